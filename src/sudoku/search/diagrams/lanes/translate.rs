//! Makes a program from the checks of a model.

use smallvec::SmallVec;

use super::program::{Choice, Crossing, MOST_SETS_TO_CROSS, Paths, Program, Revision, Unit, Work};
use crate::bits::bits;
use crate::sudoku::rules::{Cells, MAX_SIDE};
use crate::sudoku::search::diagrams::board::{Board, is_single};
use crate::sudoku::search::diagrams::cells::{CellSet, MAX_CELLS};
use crate::sudoku::search::diagrams::diagram::{Diagram, END};
use crate::sudoku::search::diagrams::family::Sets;
use crate::sudoku::search::diagrams::model::{Model, Test};
use crate::sudoku::search::diagrams::terms::Group;

/// With more edges than this in all, the lanes are no faster than one node at a time.
const MOST_EDGES: usize = 400_000;
/// Up to this size, a group works out for each cell which digits its sets leave it.
const MOST_CELLS_TO_MATCH: usize = 5;
/// Singles are placed again after revisions that cost about so many cycles.
const COST_BETWEEN_SINGLES: usize = 30000;

/// What is known of the grid's cells while a program is made.
struct Translator<'a> {
    model: &'a Model,
    /// A cell's new number, if it is kept.
    numbers: [Option<u8>; MAX_CELLS],
    edges: usize,
    /// Whether the revisions that come now are optional.
    is_optional: bool,
    /// The cost of the revisions since the last singles.
    cost: usize,
    program: Program,
}

impl Program {
    /// For the node of the `board`, from which no check strikes more. It is none if the lanes would
    /// not pay.
    pub fn new(model: &Model, board: &mut Board) -> Option<Self> {
        let root = board.masks[..model.size.cells()].to_vec();
        let is_open = |cell: &u8| !is_single(root[usize::from(*cell)]);
        let mut kept: CellSet = (0..root.len()).map(|cell| cell as u8).filter(is_open).collect();
        // A diagram reads all its cells.
        (model.checks.iter())
            .filter(|check| matches!(check.test, Test::Path(_)) && check.cells.iter().any(is_open))
            .for_each(|check| kept = kept | CellSet::of(&check.cells));
        let cells: Vec<_> = kept.iter().collect();
        let mut numbers = [None; MAX_CELLS];
        cells
            .iter()
            .enumerate()
            .for_each(|(number, &cell)| numbers[usize::from(cell)] = Some(number as u8));
        let program = Self {
            root: root.clone(),
            digits: if model.side() <= 9 { 9 } else { MAX_SIDE },
            units: Vec::new(),
            memberships: Vec::new(),
            far_peers: Vec::new(),
            revisions: Vec::with_capacity(2 * model.checks.len()),
            demands: Vec::new(),
            cells: Some(cells).filter(|cells| !cells.is_empty())?,
        };
        let mut translator =
            Translator { model, numbers, edges: 0, is_optional: false, cost: 0, program };
        translator.add_units();
        translator.add(CellSet::ALL, Work::Singles);
        for (index, check) in
            model.checks.iter().enumerate().filter(|(_, check)| check.cells.iter().any(is_open))
        {
            translator.is_optional = index >= model.stated;
            match &check.test {
                Test::Unit | Test::Holds(_) => {}
                Test::Chain(number) => {
                    for piece in
                        check.cells.split(|cell| !kept.has(*cell)).filter(|piece| piece.len() > 1)
                    {
                        let cells = translator.renumber(piece);
                        translator
                            .add(CellSet::of(&cells), Work::Chain(cells, model.relations[*number]));
                    }
                }
                Test::Sum { groups, target } => translator.add_sum(
                    &check.cells,
                    groups,
                    &board.viable(&check.cells, groups, *target).ok()?,
                    *target,
                )?,
                Test::Path(diagram) => translator.add_path(&check.cells, diagram, board)?,
            }
        }
        Some(translator.program)
    }
}

impl Translator<'_> {
    /// Adds a revision, and singles before it if they are due.
    fn add(&mut self, watched: CellSet, work: Work) {
        if self.cost >= COST_BETWEEN_SINGLES {
            self.cost = 0;
            self.add(CellSet::ALL, Work::Singles);
        }
        let of_choice = |choice: &Choice| {
            150 * choice.crossings.len()
                + choice.cells.len() * (50 + choice.sets.len() * (2 + choice.cells.len()))
        };
        let cost = match &work {
            Work::Singles => 0,
            Work::Chain(cells, _) => 100 * cells.len(),
            Work::Sets(choice) => of_choice(choice),
            Work::Sum(_, choices, paths) => {
                choices.iter().map(of_choice).sum::<usize>() + 6 * paths.edges.len()
            }
            Work::Path(_, labels, paths) => 20 * labels.len() + 6 * paths.edges.len(),
        };
        self.cost += cost;
        self.program.revisions.push(Revision {
            is_optional: self.is_optional && cost > 0,
            work,
            watched,
            cost,
        });
    }

    /// Those of the grid's `cells` that are kept.
    fn renumber(&self, cells: &[u8]) -> Cells {
        cells.iter().filter_map(|&cell| self.numbers[usize::from(cell)]).collect()
    }

    /// The digits of those that are not.
    fn dropped_digits(&self, cells: &[u8]) -> u16 {
        let dropped = cells.iter().filter(|&&cell| self.numbers[usize::from(cell)].is_none());
        dropped.fold(0, |digits, &cell| digits | self.program.root[usize::from(cell)])
    }

    fn add_units(&mut self) {
        let (model, digits) = (self.model, self.program.digits);
        let masks: Vec<_> =
            self.program.cells.iter().map(|&cell| self.program.root[usize::from(cell)]).collect();
        let plane = |cell: u8, digit: usize| (usize::from(cell) * digits + digit) as u16;
        let mut demands = Vec::with_capacity(masks.len() + model.units.len() * digits);
        demands.extend(masks.iter().enumerate().map(|(cell, &mask)| {
            bits(mask).map(|digit| plane(cell as u8, digit)).collect::<SmallVec<_>>()
        }));
        // For each cell, its units and the grid's cells that they cover.
        let mut own = vec![(SmallVec::<[u16; 8]>::new(), CellSet::default()); masks.len()];
        for (check, &covered) in model.checks.iter().zip(&model.units) {
            let (cells, first) = (self.renumber(&check.cells), demands.len());
            demands.resize(first + digits, SmallVec::new());
            for &cell in &cells {
                bits(masks[usize::from(cell)])
                    .for_each(|digit| demands[first + digit].push(plane(cell, digit)));
                let (units, near) = &mut own[usize::from(cell)];
                units.push(self.program.units.len() as u16);
                *near = *near | covered;
            }
            let digits = model.size.all_marks() as u16 & !self.dropped_digits(&check.cells);
            self.program.units.push(Unit { set: CellSet::of(&cells), cells, digits });
        }
        for (cell, (units, near)) in own.iter().enumerate() {
            let three = |units: &[u16]| {
                std::array::from_fn(|at| units.get(at).copied().unwrap_or(model.units.len() as u16))
            };
            self.program
                .memberships
                .extend(units.chunks(3).map(|units| (cell as u8, three(units))));
            let sees = model.sees[usize::from(self.program.cells[cell])];
            let far =
                (sees ^ (sees & *near)).iter().filter_map(|peer| self.numbers[usize::from(peer)]);
            let far: Cells =
                far.filter(|&peer| masks[usize::from(peer)] & masks[cell] != 0).collect();
            self.program.far_peers.extend((!far.is_empty()).then_some((cell as u8, far)));
        }
        self.program.demands = demands;
    }

    /// The `viable` sets of a group, whose amounts get labels from `first_label` on.
    fn choice(&self, cells: &[u8], group: &Group, viable: Sets, first_label: usize) -> Choice {
        let (dropped, cells) = (self.dropped_digits(cells), self.renumber(cells));
        let any = group.family.digits(viable, MAX_SIDE).0 & !dropped;
        let mut sets = Vec::with_capacity(viable.count_ones() as usize);
        for amount in 0..group.family.by_total.len() {
            let own = viable & group.sets_of(amount);
            for index in bits(own as u64).chain(bits((own >> 64) as u64).map(|bit| bit + 64)) {
                let (set, mut order) = (group.family.sets[index], [0; MAX_SIDE]);
                order
                    .iter_mut()
                    .zip(bits(any & set).chain(bits(any & !set)))
                    .for_each(|(place, digit)| *place = digit as u8);
                sets.push(((first_label + amount) as u16, order));
            }
        }
        let own = CellSet::of(&cells);
        let crossing = |unit: &Unit| Crossing {
            away: (own ^ (own & unit.set)).iter().collect(),
            rest: (unit.set ^ (own & unit.set)).iter().collect(),
            digits: unit.digits & any,
        };
        let crossed = self.program.units.iter().filter(|unit| {
            sets.len() <= MOST_SETS_TO_CROSS
                && (own & unit.set).len() > 1
                && 2 * (own & unit.set).len() >= cells.len()
        });
        let crossings = crossed.map(crossing).collect();
        Choice {
            is_matched: (2..=MOST_CELLS_TO_MATCH).contains(&cells.len()),
            cells,
            sets,
            digits: any.count_ones() as usize,
            crossings,
        }
    }

    fn add_sum(
        &mut self,
        mut cells: &[u8],
        groups: &[Group],
        viable: &[Sets],
        mut target: i32,
    ) -> Option<()> {
        let (mut choices, mut layers, mut labels) = (Vec::new(), Vec::new(), 0);
        let looks_at = |choice: &Choice| {
            choice
                .crossings
                .iter()
                .fold(CellSet::of(&choice.cells), |all, crossing| all | CellSet::of(&crossing.rest))
        };
        for (group, &viable) in groups.iter().zip(viable) {
            let (own, stride) = (cells.split_off(..group.size)?, group.weight.abs());
            let amounts = (0..group.family.by_total.len())
                .filter(|&amount| viable & group.sets_of(amount) != 0);
            let rises: SmallVec<[_; 32]> =
                amounts.map(|amount| ((labels + amount) as u16, amount as i32 * stride)).collect();
            let choice = self.choice(own, group, viable, labels);
            // A group whose total is known has nothing more to do with the others.
            if let [(_, rise)] = rises[..] {
                target -= rise;
                if choice.cells.len() > 1 {
                    self.add(looks_at(&choice), Work::Sets(choice));
                }
            } else {
                labels += group.family.by_total.len();
                choices.push(choice);
                layers.push(rises);
            }
        }
        if !choices.is_empty() {
            let paths = Paths { labels, ..self.add_up(&layers, target)? };
            let own = choices.iter().flat_map(|choice| choice.cells.iter().copied()).collect();
            let watched =
                choices.iter().map(looks_at).fold(CellSet::default(), |all, own| all | own);
            self.add(watched, Work::Sum(own, choices, paths));
        }
        Some(())
    }

    /// The ways to the `target` with one rise from each layer. A state is a sum so far.
    fn add_up(&mut self, layers: &[SmallVec<[(u16, i32); 32]>], target: i32) -> Option<Paths> {
        let bounds = |rises: &[(u16, i32)]| Some((rises.first()?.1, rises.last()?.1));
        let (mut low, mut high) = layers
            .iter()
            .try_fold((0, 0), |(a, b), rises| bounds(rises).map(|(c, d)| (a + c, b + d)))?;
        // The sums of the present layer, and the state that the sum 0 would be.
        let (mut sums, mut zero, mut paths) = (0..=0, 0, Paths { states: 2, ..Paths::default() });
        for (index, rises) in layers.iter().enumerate() {
            let (least, most) = bounds(rises)?;
            (low, high) = (low - least, high - most);
            let next =
                (sums.start() + least).max(target - high)..=(sums.end() + most).min(target - low);
            let next_zero =
                if index + 1 == layers.len() { 1 } else { paths.states as i32 } - next.start();
            paths.states += (next.end() - next.start() + 1).max(0) as usize;
            for &(label, rise) in rises {
                let from =
                    (*sums.start()).max(next.start() - rise)..=(*sums.end()).min(next.end() - rise);
                self.edges += (from.end() - from.start() + 1).max(0) as usize;
                if self.edges > MOST_EDGES || paths.states > u16::MAX.into() {
                    return None;
                }
                paths
                    .edges
                    .extend(from.map(|sum| [(zero + sum) as u16, (next_zero + sum + rise) as u16]));
                paths.runs.push((label, paths.edges.len() as u32));
            }
            (sums, zero) = (next, next_zero);
        }
        Some(paths)
    }

    fn add_path(&mut self, cells: &[u8], diagram: &Diagram, board: &mut Board) -> Option<()> {
        diagram.follow(cells.iter().map(|&cell| board.masks[usize::from(cell)]), &mut board.trace);
        let mut edges: Vec<_> = board.trace.edges().collect();
        edges.sort_unstable_by_key(|edge| (edge.at, edge.digits));
        let (mut paths, mut labels) = (Paths { states: 2, ..Paths::default() }, Vec::new());
        let mut numbers = vec![None; diagram.len()];
        (numbers[usize::from(diagram.start)], numbers[usize::from(END)]) = (Some(0), Some(1));
        let mut number = |state: u16| {
            *numbers[usize::from(state)].get_or_insert_with(|| {
                paths.states += 1;
                paths.states as u16 - 1
            })
        };
        let cells = self.renumber(cells);
        for run in edges.chunk_by(|a, b| (a.at, a.digits) == (b.at, b.digits)) {
            paths.edges.extend(run.iter().map(|edge| [number(edge.from), number(edge.to)]));
            paths.runs.push((u16::try_from(labels.len()).ok()?, paths.edges.len() as u32));
            labels.push((run[0].at, run[0].digits));
        }
        paths.labels = labels.len();
        self.edges += paths.edges.len();
        self.add(CellSet::of(&cells), Work::Path(cells, labels, paths));
        (self.edges <= MOST_EDGES).then_some(())
    }
}
