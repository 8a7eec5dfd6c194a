//! A worker's values of the nodes: each is made when it is asked for, and kept until its loop moves.

use std::sync::Arc;

use hashbrown::HashMap;

use super::agenda::{Agenda, Task};
use super::matrix::{self, Matrix, Packing, Product, RowSums};
use super::nodes::{Id, Node};
use crate::bits::bits;
use crate::prime::mask::{self, ANY};
use crate::simd::{Kernel, Simd};
use crate::{Cancel, Isa, Result};

#[derive(Clone, Default)]
enum Value {
    #[default]
    Unknown,
    List(Arc<Vec<u32>>),
    Vector(Arc<Vec<u128>>),
    Matrix(Arc<Matrix>),
}

pub(super) struct Values<'a> {
    agenda: &'a Agenda,
    isa: Isa,
    pub cancel: Cancel,
    values: Vec<Value>,
    /// The known nodes, by how many loops they depend on.
    known: Vec<Vec<Id>>,
    /// Each running loop's number.
    held: Vec<u32>,
    /// The memory of the known nodes that depend on no loop.
    lasting_bytes: f64,
    /// The first program of the last task.
    bundle: Option<usize>,
    /// Matrices to overwrite, by the most bytes that they take. The last is still in the cache.
    spare: HashMap<u64, Vec<Arc<Matrix>>>,
    packing: Packing,
    /// Room for a place in a list, by number.
    place_of: Vec<u32>,
}

impl<'a> Values<'a> {
    pub fn new(agenda: &'a Agenda, isa: Isa) -> Self {
        Self {
            agenda,
            isa,
            cancel: Cancel::default(),
            values: vec![Value::Unknown; agenda.nodes.len()],
            known: vec![Vec::new(); super::graph::MOST_VERTICES + 1],
            held: Vec::new(),
            lasting_bytes: 0.0,
            bundle: None,
            spare: HashMap::new(),
            packing: Packing::default(),
            place_of: vec![0; agenda.max as usize + 1],
        }
    }

    /// The memory that a worker takes beside its values.
    pub fn own_bytes(agenda: &Agenda) -> f64 {
        (agenda.nodes.len() * size_of::<Value>() + 512 * agenda.max as usize + (1 << 20)) as f64
    }

    /// Gives a loop its next number, and ends the loops inside it.
    pub fn hold(&mut self, at_loop: usize, number: u32) {
        self.forget(at_loop + 1);
        self.held.truncate(at_loop);
        self.held.push(number);
    }

    /// Gets ready for `task`, and forgets the latest values until the rest take at most `bytes`.
    /// The earliest are the simplest, which most terms share.
    pub fn begin(&mut self, task: &Task, bytes: f64, cancel: &Cancel) {
        let bundle = task.programs.start;
        self.cancel = cancel.clone();
        self.forget(1);
        if self.bundle.replace(bundle) != Some(bundle) {
            self.spare.clear();
        }
        while self.lasting_bytes > bytes
            && let Some(id) = self.known[0].pop()
        {
            self.values[id] = Value::Unknown;
            self.lasting_bytes -= self.agenda.nodes.bytes(id);
        }
    }

    /// Forgets what depends on `loops` loops or more.
    fn forget(&mut self, loops: usize) {
        for loops in loops..=self.held.len() {
            while let Some(id) = self.known[loops].pop() {
                self.release(id);
            }
        }
    }

    /// Forgets a node inside a loop.
    pub fn release(&mut self, id: Id) {
        if let Value::Matrix(matrix) = std::mem::take(&mut self.values[id]) {
            self.spare_for(id).push(matrix);
        }
    }

    fn spare_for(&mut self, id: Id) -> &mut Vec<Arc<Matrix>> {
        self.spare.entry(self.agenda.nodes.bytes(id) as u64).or_default()
    }

    pub fn list(&mut self, id: Id) -> Result<Arc<Vec<u32>>> {
        let Value::List(list) = self.value(id)? else { unreachable!("the node is a list") };
        Ok(list.clone())
    }

    pub fn vector(&mut self, id: Id) -> Result<Arc<Vec<u128>>> {
        let Value::Vector(vector) = self.value(id)? else { unreachable!("the node is a vector") };
        Ok(vector.clone())
    }

    fn matrix(&mut self, id: Id) -> Result<Arc<Matrix>> {
        let Value::Matrix(matrix) = self.value(id)? else { unreachable!("the node is a matrix") };
        Ok(matrix.clone())
    }

    fn value(&mut self, id: Id) -> Result<&Value> {
        if matches!(self.values[id], Value::Unknown) {
            self.values[id] = self.make(id)?;
            let loops = self.agenda.nodes.facts(id).loops;
            self.known[loops].push(id);
            if loops == 0 {
                self.lasting_bytes += self.agenda.nodes.bytes(id);
            }
        }
        Ok(&self.values[id])
    }

    fn make(&mut self, id: Id) -> Result<Value> {
        let Agenda { nodes, sets, partners, .. } = self.agenda;
        let inside = nodes.facts(id).inside;
        let list = |list| Value::List(Arc::new(list));
        let vector = |vector| Value::Vector(Arc::new(vector));
        Ok(match *nodes.node(id) {
            Node::Set(set) => list(mask::numbers(sets.mask(set)).collect()),
            Node::Held(at_loop) => list(vec![self.held[at_loop]]),
            Node::Narrowed { list: whole, by_loop } => list(self.narrowed(whole, by_loop)?),
            Node::Partners { .. }
            | Node::Submatrix { .. }
            | Node::Transposed(_)
            | Node::MatrixTimes(..)
            | Node::Product { .. } => Value::Matrix(self.make_matrix(id)?),
            Node::Ones(over) => vector(vec![1; self.list(over)?.len()]),
            Node::Row { matrix, at_loop, columns } => vector(self.row(matrix, at_loop, columns)?),
            Node::Subvector { vector: whole, list } => {
                let (entries, places) =
                    (self.vector(whole)?, self.places(list, nodes.facts(whole).rows)?);
                vector(places.into_iter().map(|place| entries[place]).collect())
            }
            Node::VectorTimes(a, b) => {
                let (a, b) = (self.vector(a)?, self.vector(b)?);
                vector(a.iter().zip(b.iter()).map(|(a, b)| a * b).collect())
            }
            Node::RowSums { ref matrices, weights } => {
                vector(self.row_sums(matrices, weights, inside <= nodes.scale.in_doubles)?)
            }
            Node::PartnerSums { rows, columns, weights } => {
                let (rows, columns) = (&self.list(rows)?, &self.list(columns)?);
                let weights = weights.map(|weights| self.vector(weights)).transpose()?;
                let (weights, cancel) = (weights.as_deref(), &self.cancel);
                vector(self.isa.run(PartnerSums { partners, rows, columns, weights, cancel })?)
            }
        })
    }

    fn make_matrix(&mut self, id: Id) -> Result<Arc<Matrix>> {
        let mut room = self.spare_for(id).pop().unwrap_or_default();
        let result = Arc::get_mut(&mut room).expect("no one holds a forgotten matrix");
        let nodes = &self.agenda.nodes;
        match *nodes.node(id) {
            Node::Partners { rows, columns } => self.partners(rows, columns, result)?,
            Node::Submatrix { matrix, rows, columns } => {
                self.submatrix(matrix, rows, columns, result)?;
            }
            Node::Transposed(other) => self.matrix(other)?.transpose_into(result),
            Node::MatrixTimes(a, b) => self.matrix(a)?.times_into(&*self.matrix(b)?, result),
            Node::Product { left, weights, right } => {
                let (left, right) = (&*self.matrix(left)?, &*self.matrix(right)?);
                let weights = &self.doubles(weights, left.rows)?;
                let in_singles = nodes.facts(id).inside <= nodes.scale.in_singles;
                let (packing, cancel) = (&mut self.packing, &self.cancel);
                self.isa.run(Product {
                    left,
                    weights,
                    right,
                    in_singles,
                    result,
                    packing,
                    cancel,
                })?;
            }
            _ => unreachable!("the node is a matrix"),
        }
        Ok(room)
    }

    fn narrowed(&mut self, list: Id, by_loop: usize) -> Result<Vec<u32>> {
        let (held, mut numbers) = (self.held[by_loop], self.list(list)?.to_vec());
        let (partners, mut len) = (self.agenda.partners.of::<ANY>(held), 0);
        // Without a branch, which would be a guess for every number.
        for at in 0..numbers.len() {
            let number = numbers[at];
            numbers[len] = number;
            len += usize::from(mask::has(partners, number) & (number != held));
        }
        numbers.truncate(len);
        Ok(numbers)
    }

    fn partners(&mut self, rows: Id, columns: Id, matrix: &mut Matrix) -> Result<()> {
        let (rows, columns) = (self.list(rows)?, self.list(columns)?);
        matrix.reshape(rows.len(), columns.len());
        for (row, &number) in rows.iter().enumerate() {
            let (entries, partners) = (matrix.row_mut(row), self.agenda.partners.of::<ANY>(number));
            for (entry, &other) in entries.iter_mut().zip(columns.iter()) {
                *entry = [0.0, 1.0][usize::from(mask::has(partners, other))];
            }
            if mask::has(partners, number)
                && let Ok(itself) = columns.binary_search(&number)
            {
                entries[itself] = 0.0;
            }
        }
        Ok(())
    }

    fn submatrix(&mut self, matrix: Id, rows: Id, columns: Id, part: &mut Matrix) -> Result<()> {
        let (nodes, whole) = (&self.agenda.nodes, self.matrix(matrix)?);
        let rows = self.places(rows, nodes.facts(matrix).rows)?;
        let columns = self.places(columns, nodes.columns(matrix))?;
        part.reshape(rows.len(), columns.len());
        for (to, from) in rows.into_iter().enumerate() {
            let (to, from) = (part.row_mut(to), whole.row(from));
            if columns.len() == whole.columns {
                to.copy_from_slice(&from[..whole.columns]);
            } else {
                to.iter_mut().zip(&columns).for_each(|(to, &column)| *to = from[column]);
            }
        }
        Ok(())
    }

    fn row(&mut self, matrix: Id, at_loop: usize, columns: Id) -> Result<Vec<u128>> {
        let (nodes, entries) = (&self.agenda.nodes, self.matrix(matrix)?);
        let rows = self.list(nodes.facts(matrix).rows)?;
        let row = entries.row(rows.partition_point(|&number| number < self.held[at_loop]));
        let places = self.places(columns, nodes.columns(matrix))?;
        Ok(places.into_iter().map(|place| matrix::whole(row[place])).collect())
    }

    fn row_sums(&mut self, matrices: &[Id], weights: Option<Id>, fits: bool) -> Result<Vec<u128>> {
        let matrices: Vec<_> = matrices.iter().map(|&id| self.matrix(id)).collect::<Result<_>>()?;
        let matrices: &Vec<_> = &matrices.iter().map(|matrix| &**matrix).collect();
        let columns = matrices[0].columns;
        if fits {
            let weights = &self.doubles(weights, columns)?;
            return Ok(self.isa.run(RowSums { matrices, weights }));
        }
        let weights = weights.map_or_else(|| Ok(vec![1; columns].into()), |id| self.vector(id))?;
        Ok(matrix::wide_row_sums(matrices, &weights))
    }

    /// Weights that are known to be within the mantissa, padded like a row. `None` gives ones.
    fn doubles(&mut self, weights: Option<Id>, len: usize) -> Result<Vec<f64>> {
        let mut doubles = vec![1.0; matrix::padded(len)];
        if let Some(weights) = weights {
            for (double, &weight) in doubles.iter_mut().zip(self.vector(weights)?.iter()) {
                *double = weight as i64 as f64;
            }
        }
        Ok(doubles)
    }

    /// Where the numbers of the list `part` stand in the list `whole`.
    fn places(&mut self, part: Id, whole: Id) -> Result<Vec<usize>> {
        let (part, whole) = (self.list(part)?, self.list(whole)?);
        if let [only] = **part {
            return Ok(vec![whole.partition_point(|&number| number < only)]);
        }
        for (place, &number) in (0..).zip(whole.iter()) {
            self.place_of[number as usize] = place;
        }
        Ok(part.iter().map(|&number| self.place_of[number as usize] as usize).collect())
    }
}

/// For each of `rows`, the sum of the weights of its partners among `columns`.
struct PartnerSums<'a> {
    partners: &'a crate::prime::partners::Partners,
    rows: &'a [u32],
    columns: &'a [u32],
    weights: Option<&'a Vec<u128>>,
    cancel: &'a Cancel,
}

impl Kernel for PartnerSums<'_> {
    type Output = Result<Vec<u128>>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Result<Vec<u128>> {
        let Self { partners, rows, columns, weights, cancel } = self;
        let mut among = vec![0; mask::words(columns.last().copied().unwrap_or(0))];
        columns.iter().for_each(|&number| mask::insert(&mut among, number));
        let mut by_bit = vec![0; weights.map_or(0, |_| 64 * among.len())];
        for (&number, &weight) in columns.iter().zip(weights.into_iter().flatten()) {
            by_bit[number as usize - 1] = weight;
        }
        let mut sums = Vec::with_capacity(rows.len());
        for &number in rows {
            cancel.check()?;
            let (beside, (word, bit)) = (partners.of::<ANY>(number), mask::place(number));
            let itself = among.get(word).is_some_and(|among| among & beside[word] & bit != 0);
            let mut sum = 0;
            if weights.is_none() {
                sum = u128::from(mask::common(beside, &among) - u64::from(itself));
            } else {
                for ((beside, among), weights) in
                    beside.iter().zip(&among).zip(by_bit.as_chunks::<64>().0)
                {
                    for place in bits(beside & among) {
                        sum += weights[place];
                    }
                }
                sum -= if itself { by_bit[number as usize - 1] } else { 0 };
            }
            sums.push(sum);
        }
        Ok(sums)
    }
}
