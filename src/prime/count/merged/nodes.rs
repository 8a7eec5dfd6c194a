//! The lists, vectors and matrices that the terms are made of, each described once.
//!
//! Equal descriptions get one [`Id`], so terms share what they have in common. Each node knows the
//! innermost loop that it depends on, so it is made again only when that loop moves.

use hashbrown::HashMap;

use super::cost::{self, Scale};

pub(super) type Id = usize;

/// Loops count from 0, the outermost.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// A list: the numbers of a set.
    Set(u16),
    /// A list: those of another that are partners of a loop's number.
    Narrowed { list: Id, by_loop: usize },
    /// A list: a loop's number alone.
    Held(usize),

    /// A matrix of zeros and ones: which numbers of two lists are partners.
    Partners { rows: Id, columns: Id },
    /// A matrix: some rows and columns of another.
    Submatrix { matrix: Id, rows: Id, columns: Id },
    /// A matrix.
    Transposed(Id),
    /// A matrix: two others, multiplied entry by entry.
    MatrixTimes(Id, Id),
    /// A matrix: leftᵀ × diagonal(weights) × right.
    Product { left: Id, weights: Option<Id>, right: Id },

    /// A vector of ones, over a list.
    Ones(Id),
    /// A vector: some entries of the row for a loop's number.
    Row { matrix: Id, at_loop: usize, columns: Id },
    /// A vector: some entries of another.
    Subvector { vector: Id, list: Id },
    /// A vector: two others, multiplied entry by entry.
    VectorTimes(Id, Id),
    /// A vector: the matrices, multiplied entry by entry, times a vector.
    RowSums { matrices: Vec<Id>, weights: Option<Id> },
    /// The same for a matrix of partners, which is not stored.
    PartnerSums { rows: Id, columns: Id, weights: Option<Id> },
}

impl Node {
    /// The nodes that it is made from.
    pub fn inputs(&self) -> Vec<Id> {
        match *self {
            Self::Set(_) | Self::Held(_) => vec![],
            Self::Narrowed { list: a, .. } | Self::Transposed(a) | Self::Ones(a) => vec![a],
            Self::Partners { rows: a, columns: b }
            | Self::MatrixTimes(a, b)
            | Self::Row { matrix: a, columns: b, .. }
            | Self::Subvector { vector: a, list: b }
            | Self::VectorTimes(a, b) => vec![a, b],
            Self::Submatrix { matrix, rows, columns } => vec![matrix, rows, columns],
            Self::Product { left: a, right: b, weights }
            | Self::PartnerSums { rows: a, columns: b, weights } => {
                [a, b].into_iter().chain(weights).collect()
            }
            Self::RowSums { ref matrices, weights } => {
                matrices.iter().copied().chain(weights).collect()
            }
        }
    }
}

/// What is known of a node before it is computed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// It depends on none but the outermost so many loops.
    pub loops: usize,
    /// The list of its rows or entries. A list has itself.
    pub rows: Id,
    /// The list of a matrix's columns.
    pub columns: Option<Id>,
    /// How many vertices are folded into it, which bounds its entries: see [`Scale`].
    pub inside: u8,
    /// About how many rows it has, and at most how many.
    pub len: f64,
    pub most: f64,
    pub nanoseconds: f64,
}

pub(super) struct Nodes {
    pub scale: Scale,
    all: Vec<(Node, Facts)>,
    ids: HashMap<Node, Id>,
}

impl Nodes {
    pub fn new(scale: Scale) -> Self {
        Self { scale, all: Vec::new(), ids: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.all[id].0
    }

    pub fn facts(&self, id: Id) -> &Facts {
        &self.all[id].1
    }

    /// The most memory that a node's value takes.
    pub fn bytes(&self, id: Id) -> f64 {
        let Facts { most, columns, .. } = *self.facts(id);
        128.0 + most * columns.map_or(16.0, |columns| 8.0 * (self.facts(columns).most + 8.0))
    }

    /// The list of a set of `len` numbers.
    pub fn set(&mut self, set: u16, len: f64) -> Id {
        let id = self.add(Node::Set(set));
        (self.all[id].1.len, self.all[id].1.most) = (len, len);
        id
    }

    pub fn add(&mut self, node: Node) -> Id {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let id = self.all.len();
        self.all.push((node.clone(), self.work_out_facts(&node, id)));
        self.ids.insert(node, id);
        id
    }

    fn work_out_facts(&self, node: &Node, id: Id) -> Facts {
        let rows_of = |id| self.facts(id).rows;
        let columns_of = |id| self.facts(id).columns;
        let len = |list: Option<Id>| list.map_or(1.0, |list| self.facts(list).len);
        let inputs = node.inputs();
        let mut loops = inputs.iter().map(|&input| self.facts(input).loops).max().unwrap_or(0);
        let mut inside = inputs.iter().map(|&input| self.facts(input).inside).sum();
        if let Node::Narrowed { by_loop: at, .. } | Node::Held(at) | Node::Row { at_loop: at, .. } =
            *node
        {
            loops = loops.max(at + 1);
        }
        let list = |len, most, nanoseconds| Facts {
            loops,
            rows: id,
            columns: None,
            inside: 0,
            len,
            most,
            nanoseconds,
        };
        let (rows, columns) = match *node {
            Node::Set(_) | Node::Held(_) => return list(1.0, 1.0, cost::STEP),
            Node::Narrowed { list: whole, .. } => {
                let Facts { len, most, .. } = *self.facts(whole);
                let Scale { density, most_partners, .. } = self.scale;
                return list(len * density, most.min(most_partners), cost::vector(len));
            }
            Node::Partners { rows, columns } | Node::Submatrix { rows, columns, .. } => {
                (rows, Some(columns))
            }
            Node::Transposed(matrix) => (self.columns(matrix), Some(rows_of(matrix))),
            Node::MatrixTimes(a, _) | Node::VectorTimes(a, _) => (rows_of(a), columns_of(a)),
            Node::Product { left, right, .. } => (self.columns(left), columns_of(right)),
            Node::RowSums { ref matrices, .. } => (rows_of(matrices[0]), None),
            Node::Ones(list)
            | Node::Row { columns: list, .. }
            | Node::Subvector { list, .. }
            | Node::PartnerSums { rows: list, .. } => (list, None),
        };
        let (height, width) = (len(Some(rows)), len(columns));
        inside += u8::from(matches!(
            node,
            Node::Product { .. } | Node::RowSums { .. } | Node::PartnerSums { .. }
        ));
        let nanoseconds = match *node {
            Node::Product { left, right, .. } => {
                let in_singles = inside <= self.scale.in_singles;
                let share = if left == right { 0.65 } else { 1.0 };
                share * cost::product(height, self.facts(left).len, width, in_singles)
            }
            Node::RowSums { ref matrices, .. } => {
                let slowness = if inside <= self.scale.in_doubles { 1.0 } else { 5.0 };
                slowness * cost::row_sums(height, len(columns_of(matrices[0])))
            }
            Node::PartnerSums { columns, weights, .. } => {
                let share = if weights.is_some() { 3.0 * self.scale.density } else { 0.05 };
                cost::row_sums(height, share * len(Some(columns)))
            }
            _ if columns.is_some() => cost::matrix(height, width),
            _ => cost::vector(height),
        };
        Facts { loops, rows, columns, inside, nanoseconds, ..*self.facts(rows) }
    }

    /// The list of a matrix's columns.
    pub fn columns(&self, matrix: Id) -> Id {
        self.facts(matrix).columns.expect("the node is a matrix")
    }

    /// Transposes as far inside as it can, where that is free or done once for a whole loop.
    pub fn transposed(&mut self, id: Id) -> Id {
        let node = match *self.node(id) {
            Node::Transposed(matrix) => return matrix,
            Node::Product { left, right, .. } if left == right => return id,
            Node::Partners { rows, columns } => Node::Partners { rows: columns, columns: rows },
            Node::Submatrix { matrix, rows, columns } => {
                Node::Submatrix { matrix: self.transposed(matrix), rows: columns, columns: rows }
            }
            _ => Node::Transposed(id),
        };
        self.add(node)
    }

    /// A product and its transpose are one node. Its rows are the longer list, which tends to be
    /// folded last.
    pub fn product(&mut self, left: Id, weights: Option<Id>, right: Id) -> Id {
        let rank = |id| (self.facts(self.columns(id)).len, id);
        let (first, second) = if rank(left) > rank(right) { (left, right) } else { (right, left) };
        let product = self.add(Node::Product { left: first, weights, right: second });
        if first == left { product } else { self.transposed(product) }
    }

    pub fn submatrix(&mut self, matrix: Id, rows: Id, columns: Id) -> Id {
        if (self.facts(matrix).rows, self.columns(matrix)) == (rows, columns) {
            return matrix;
        }
        self.add(Node::Submatrix { matrix, rows, columns })
    }

    pub fn subvector(&mut self, vector: Id, list: Id) -> Id {
        match *self.node(vector) {
            _ if self.facts(vector).rows == list => vector,
            Node::Row { matrix, at_loop, .. } => {
                self.add(Node::Row { matrix, at_loop, columns: list })
            }
            _ => self.add(Node::Subvector { vector, list }),
        }
    }

    /// Multiplies vectors or matrices entry by entry. `None` for no factors.
    pub fn times(&mut self, mut factors: Vec<Id>) -> Option<Id> {
        crate::sort::by_key(&mut factors, |&id| (self.facts(id).loops, id));
        factors.into_iter().reduce(|a, b| match self.facts(a).columns {
            Some(_) => self.add(Node::MatrixTimes(a, b)),
            None => self.add(Node::VectorTimes(a, b)),
        })
    }
}
