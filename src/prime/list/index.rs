//! From a filling to its place in the listing, and back, for many fillings.
//!
//! A place is a sum over the cells: of the fillings that agree up to a cell and have a smaller
//! number there. Those counts are kept, since fillings share their first cells.

use hashbrown::HashMap;

use super::steps::{self, FEW};
use crate::prime::count::Query;
use crate::prime::mask::{self, ANY};
use crate::prime::search::{Plan, Search, Span, Walk};
use crate::prime::{Method, Problem, Tally};
use crate::run::{Flow, Route};
use crate::{Cancel, Result, Runner};

/// Past this much memory, all that is kept below the first cell is dropped.
const MOST_BYTES: usize = 128 << 20;
/// A count of fewer nanoseconds is made for all of a cell's numbers, to serve later fillings too.
const CHEAP: f64 = 2e7;
/// The steps that are tried from the last filling, for input that is a stretch of the listing.
const NEAR: u64 = 1 << 10;

pub(in crate::prime) struct Index {
    plan: Plan,
    /// By the numbers of the cells before the one that it counts.
    tables: HashMap<Vec<u32>, CellCounts>,
    /// All the fillings that start with some numbers, one after another.
    listed: HashMap<Vec<u32>, Vec<u32>>,
    bytes: usize,
    /// The last filling that was ranked, and its place.
    last: Option<(Vec<u32>, u128)>,
}

#[derive(Default)]
struct CellCounts {
    /// The fillings with a number below 1, below 2, and so on as far as is known.
    below: Vec<u128>,
    /// The portions of the count that were made so far. Once they add up, the whole is cheaper.
    spent: f64,
}

impl Index {
    pub fn new(problem: &Problem, cancel: &Cancel) -> Result<Self> {
        problem.check_searchable()?;
        let plan = Plan::for_listing(&problem.clone().with_method(Method::Auto), cancel)?;
        Ok(Self { plan, tables: HashMap::new(), listed: HashMap::new(), bytes: 0, last: None })
    }

    /// How many fillings come before `filling`, which must be one.
    pub fn rank(&mut self, runner: &Runner, filling: &[u32]) -> Result<u128> {
        let filling = &self.plan.problem.numbers.ranks(filling)[..];
        let near = match self.last.take().filter(|(last, _)| **last <= *filling) {
            Some((last, rank)) => {
                self.walk_between(&last, filling, NEAR, &runner.cancel)?.map(|more| rank + more)
            }
            None => None,
        };
        let rank = near.map_or_else(|| self.rank_by_cells(runner, filling), Ok)?;
        self.last = Some((filling.to_vec(), rank));
        Ok(rank)
    }

    fn rank_by_cells(&mut self, runner: &Runner, filling: &[u32]) -> Result<u128> {
        let (mut rank, mut most) = (0, u128::MAX);
        for (cell, &number) in filling.iter().enumerate() {
            let (start, at) = (&filling[..cell], number as usize - 1);
            if most <= FEW || cell + 2 >= filling.len() {
                let rest = self.walk_between(start, filling, u64::MAX, &runner.cancel)?;
                return Ok(rank + rest.unwrap_or(0));
            }
            if self.tables.get(start).is_none_or(|table| table.below.len() <= at) {
                let mut walk = Walk::<ANY>::new(&self.plan);
                let candidates = walk.jump(start);
                let smaller = mask::numbers(candidates).take_while(|&other| other < number).count();
                let portion = smaller as f64 / mask::len(candidates) as f64;
                if smaller == 0 {
                    continue;
                }
                if !self.count_below(runner, start, number, portion)? {
                    return Ok(rank + self.search_between(runner, start, filling)?);
                }
            }
            let below = &self.tables[start].below;
            rank += below[at];
            most = below.get(at + 1).map_or(most, |next| next - below[at]);
        }
        Ok(rank)
    }

    /// Fills in the table after `start` up to `number`. False if passing in rows is quicker.
    fn count_below(
        &mut self,
        runner: &Runner,
        start: &[u32],
        number: u32,
        portion: f64,
    ) -> Result<bool> {
        let (problem, cell) = (self.narrowed(start), start.len());
        let spent = portion + self.tables.get(start).map_or(0.0, |table| table.spent);
        let whole = Query { by: Some(cell), ..Query::whole(&problem) };
        let (choice, is_cheap) = match whole.choose_within(CHEAP, &runner.cancel)? {
            Some(choice) => (Some(choice), true),
            None => (steps::count_by(runner, &problem, cell, |_| spent)?, false),
        };
        let (mut tally, mut known) = (Tally::default(), problem.max);
        let Some(choice) = choice else {
            self.tables.entry_ref(start).or_default().spent = spent;
            return Ok(false);
        };
        choice.run(runner, &mut tally, &mut |tally| {
            if is_cheap || tally.searched_up_to() < number {
                return Ok(Flow::More);
            }
            known = number - 1;
            Ok(Flow::Enough)
        })?;
        self.keep(start, &tally.by[..known as usize], spent);
        Ok(true)
    }

    fn keep(&mut self, start: &[u32], counts: &[u128], spent: f64) {
        let mut below = vec![0];
        counts.iter().for_each(|count| below.push(below[below.len() - 1] + count));
        self.make_room(size_of_val(&*below));
        self.tables.insert(start.to_vec(), CellCounts { below, spent });
    }

    fn make_room(&mut self, bytes: usize) {
        if self.bytes + bytes > MOST_BYTES {
            self.tables.retain(|start, _| start.is_empty());
            self.listed.clear();
            self.bytes = 0;
        }
        self.bytes += bytes;
    }

    /// The problem whose fillings are those that begin with `start`, as some do.
    fn narrowed(&self, start: &[u32]) -> Problem {
        let pin = |problem: Problem, (cell, &number)| problem.narrowed(cell, number);
        let narrowed = start.iter().enumerate().try_fold(self.plan.problem.clone(), pin);
        narrowed.expect("the start of a filling obeys the pins")
    }

    /// The fillings from the bound `from` up to `filling`, if they take at most so many steps.
    fn walk_between(
        &self,
        from: &[u32],
        filling: &[u32],
        steps: u64,
        cancel: &Cancel,
    ) -> Result<Option<u128>> {
        let (&last, start) = filling.split_last().expect("a board has a cell");
        let (mut walk, mut passed) = (Walk::<ANY>::new(&self.plan), 0);
        walk.seek(from);
        for _ in 0..steps {
            if walk.placed().len() == start.len() {
                if walk.placed() == start {
                    walk.keep_untried(1..=last - 1);
                    return Ok(Some(passed + u128::from(mask::len(walk.untried()))));
                }
                passed += u128::from(mask::len(walk.untried()));
                walk.untried().fill(0);
            }
            cancel.check()?;
            assert!(walk.step(), "the filling is in the listing");
        }
        Ok(None)
    }

    /// The same on all workers, however long it takes.
    fn search_between(&self, runner: &Runner, from: &[u32], filling: &[u32]) -> Result<u128> {
        let (span, mut passed) = (Span { from: from.to_vec(), until: Some(filling.to_vec()) }, 0);
        let search = Search { plan: &self.plan, style: None, key: None };
        search.run(runner, &span, from.to_vec(), Route::default(), |_, gathered, _| {
            passed += gathered.fillings;
            Ok(Flow::More)
        })?;
        Ok(passed)
    }

    /// The filling with `rank` before it, among the `total` that there are.
    pub fn filling(&mut self, runner: &Runner, mut rank: u128, total: u128) -> Result<&[u32]> {
        let (cells, mut start, mut left) = (self.plan.depth(), Vec::new(), total);
        while left > FEW {
            if !self.tables.contains_key(&start) {
                let problem = self.narrowed(&start);
                let counts = problem.count_by(runner, problem.shape().cell(start.len()))?;
                self.keep(&start, &counts, 1.0);
            }
            let below = &self.tables[&start].below;
            let number = below.partition_point(|&count| count <= rank);
            (rank, left) = (rank - below[number - 1], below[number] - below[number - 1]);
            start.push(number as u32);
        }
        if !self.listed.contains_key(&start) {
            let (listing, mut all) = (self.narrowed(&start).listing(), Vec::new());
            listing.for_each(runner, |filling| all.extend_from_slice(filling))?;
            self.make_room(size_of_val(&*all));
            self.listed.insert(start.clone(), all);
        }
        Ok(&self.listed[&start][rank as usize * cells..][..cells])
    }
}
