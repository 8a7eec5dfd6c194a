//! Picks the cheapest form of a count, and cuts it into tasks.

use std::cell::OnceCell;

use super::Obstacle;
use super::colex::{MOST_COLUMNS, choose};
use super::forms::{Form, Line, SCALE, Sum};
use super::order::{Order, UNIT};
use super::outer::{Prefix, Rows, Worker};
use crate::Cancel;

/// A task has about 2 to this power branches. With fewer, its last batches leave more of the lanes
/// empty; with more, there are too few tasks to share out.
const BRANCH_BITS: usize = 12;

/// But a task has fewer, down to a quarter, where it would otherwise cost more than this: about
/// three seconds, since checkpoints fall between tasks.
const MOST_TASK_COST: u128 = 1 << 37;

/// Likewise if there would be too few tasks for many cores, down to a tenth of a second each.
const TASKS_FOR_CORES: u128 = 64;
const LEAST_TASK_COST: u128 = 1 << 32;

/// The time for one unit of cost, on a Zen 3 core with AVX2.
const NANOSECONDS_PER_COST: f64 = 0.022;

/// What any task takes besides, and what the tables take for each set of a row in lanes.
const NANOSECONDS_PER_TASK: f64 = 5e4;
const NANOSECONDS_PER_SET: f64 = 200.0;

/// A count by minors, as tasks whose results add up to [`divisor`](Self::divisor) times the count.
pub(super) struct Minors {
    parts: Vec<Part>,
    /// A part, and the first rows that go to its determinant.
    tasks: Vec<(usize, u32)>,
    divisor: u128,
}

struct Part {
    sum: Sum,
    order: Order,
    /// The rows that are the same throughout a task.
    fixed: usize,
}

/// A worker's tables for the parts of one count, each made when a task first needs it.
pub(super) struct Tables(Vec<OnceCell<Rows>>);

impl Minors {
    /// Counts one in every `per_kept` fillings of `line`.
    pub fn of_line(line: &Line, per_kept: u128) -> Result<Self, Obstacle> {
        if line.allowed.len() > 2 * (MOST_COLUMNS - 1) {
            return Err(Obstacle::TooLarge);
        }
        let cheapest = |forms: Vec<Form>| {
            let plans = forms.into_iter().filter_map(Part::all);
            plans.min_by_key(|parts| parts.iter().map(Part::cost).sum::<u128>())
        };
        Self::of_parts(line.cases()?.into_iter().filter_map(cheapest).flatten().collect(), per_kept)
    }

    /// The same count by the form at `form`, if there are so many. With `reordered`, its last row is
    /// none of those that it would take in lanes, so that other columns close and other rows mirror.
    #[cfg(test)]
    pub fn by_form(line: &Line, per_kept: u128, form: usize, reordered: bool) -> Option<Self> {
        let mut parts = Vec::new();
        for forms in line.cases().ok()? {
            for sum in forms.into_iter().nth(form)? {
                let part = Part::new(sum, u32::MAX)?;
                let Order { columns, open, first_in_lanes, .. } = &part.order;
                let closed: u32 = columns[open[*first_in_lanes]..].iter().map(|old| 1 << old).sum();
                let outer = (0..).zip(&part.sum.rows).filter(|(_, row)| *row & closed != 0);
                let outer = outer.map(|(at, _)| 1 << at).sum();
                parts.push(if reordered { Part::new(part.sum, outer)? } else { part });
            }
        }
        Self::of_parts(parts, per_kept).ok()
    }

    fn of_parts(mut parts: Vec<Part>, per_kept: u128) -> Result<Self, Obstacle> {
        // Rows that touch fewer columns than they are have no minors.
        parts.retain(|part| part.order.open[0] >= part.sum.rows.len());
        let scale = SCALE as u128 * per_kept;
        let common = parts.iter().fold(scale, |all, part| gcd(all, part.sum.times.unsigned_abs()));
        parts.iter_mut().for_each(|part| part.sum.times /= common as i128);
        let mut minors = Self { parts, tasks: Vec::new(), divisor: scale / common };
        if !minors.fits_times(1) {
            return Err(Obstacle::TooLarge);
        }

        let parts = &minors.parts;
        let of_part =
            |(at, part): (usize, &Part)| (0..1 << part.fixed).map(move |chosen| (at, chosen));
        let mut sorted: Vec<_> = parts.iter().enumerate().flat_map(of_part).collect();
        crate::sort::by_cached_key(&mut sorted, |&(part, chosen)| parts[part].task_cost(chosen));
        // Dealt with reversed bits, any stretch of tasks is an even sample of the small and the large.
        let places = sorted.len().next_power_of_two();
        let reversed = |at: usize| at.reverse_bits().unbounded_shr(usize::BITS - places.ilog2());
        minors.tasks = (0..places).filter_map(|at| sorted.get(reversed(at)).copied()).collect();
        Ok(minors)
    }

    /// Whether `factor` times the total is sure to fit, and each product of minors to fit in 64 bits.
    /// The bit to spare is far more than rounding can take.
    pub fn fits_times(&self, factor: u128) -> bool {
        factor as f64 * self.parts.iter().map(Part::bound).sum::<f64>() < 2_f64.powi(126)
    }

    pub fn tasks(&self) -> usize {
        self.tasks.len()
    }

    /// About how long `task` takes.
    pub fn nanoseconds(&self, task: usize) -> f64 {
        let (part, chosen) = self.tasks[task];
        let part @ Part { order, fixed, .. } = &self.parts[part];
        let sets: u64 = order.open[order.first_in_lanes..].iter().map(|open| 1 << open).sum();
        let tables = (sets >> fixed) as f64 * NANOSECONDS_PER_SET;
        part.task_cost(chosen) as f64 * NANOSECONDS_PER_COST + tables + NANOSECONDS_PER_TASK
    }

    /// About the most memory that a worker takes.
    pub fn bytes(&self) -> f64 {
        self.parts.iter().map(|part| Worker::bytes(&part.order)).max().unwrap_or(0) as f64
    }

    pub fn divisor(&self) -> u128 {
        self.divisor
    }

    /// Differs if the tasks do.
    pub fn fingerprint(&self) -> u32 {
        let part = |Part { sum, order, .. }: &Part| {
            let mirrors: Vec<_> = order.mirrors.iter().map(|at| (at.row, at.column)).collect();
            format!("{:?}", (&sum.seed, sum.times, &order.rows, &order.columns, mirrors))
        };
        let parts: Vec<_> = self.parts.iter().map(|each| (part(each), each.fixed)).collect();
        crc32fast::hash(format!("{:?}", (parts, &self.tasks, self.divisor)).as_bytes())
    }

    pub fn tables(&self) -> Tables {
        Tables(self.parts.iter().map(|_| OnceCell::new()).collect())
    }

    /// The share of `task`, or `None` if cancelled. Shares must be added with wrapping: only their
    /// total is sure to fit.
    pub fn run(
        &self,
        task: usize,
        tables: &Tables,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Option<i128> {
        let (part, chosen) = self.tasks[task];
        let Part { sum, order, fixed } = &self.parts[part];
        let (rows, prefix) =
            (tables.0[part].get_or_init(|| Rows::new(order)), Prefix { fixed: *fixed, chosen });
        let share = worker.sum(order, rows, sum.seed.as_deref(), prefix, cancel)?;
        Some(share.wrapping_mul(sum.times))
    }
}

impl Part {
    fn all(form: Form) -> Option<Vec<Self>> {
        form.into_iter().map(|sum| Self::new(sum, u32::MAX)).collect()
    }

    fn new(sum: Sum, last_rows: u32) -> Option<Self> {
        let order = Order::best(&sum.rows, sum.columns, sum.seed.is_none(), last_rows)?;
        let mut part = Self { sum, order, fixed: 0 };
        let fixed =
            |bits| part.order.branch_bits().saturating_sub(bits).min(part.order.first_in_lanes);
        let for_cores = (part.cost() / LEAST_TASK_COST).min(TASKS_FOR_CORES);
        let wanted = (part.cost() / MOST_TASK_COST).max(for_cores).next_power_of_two();
        part.fixed = (wanted.ilog2() as usize).clamp(fixed(BRANCH_BITS), fixed(BRANCH_BITS - 2));
        Some(part)
    }

    fn cost(&self) -> u128 {
        self.cost_of(0, 0)
    }

    fn task_cost(&self, chosen: u32) -> u128 {
        self.cost_of(self.fixed, chosen.count_ones() as usize)
    }

    /// The cost of the terms that have `taken` of the first `fixed` rows in the determinant.
    fn cost_of(&self, fixed: usize, taken: usize) -> u128 {
        let Sum { rows, columns, seed, .. } = &self.sum;
        let (free, taken) = (rows.len() - fixed, taken + usize::from(seed.is_some()));
        let terms = |more| choose(free, more) as u128 * choose(*columns, taken + more) as u128;
        let terms = (0..=free).map(terms).sum::<u128>() >> u32::from(seed.is_none());
        terms * u128::from(self.order.cost) / u128::from(UNIT)
    }

    /// A bound on the magnitude of this part's total, and on the square of any product of minors.
    ///
    /// A ring is two perfect matchings, and Bregman's theorem bounds those by the rows' sums.
    fn bound(&self) -> f64 {
        let Sum { rows, seed, times, .. } = &self.sum;
        let factor =
            |ones: u32| (1..=ones).map(f64::from).product::<f64>().powf(1.0 / f64::from(ones));
        let of_seed = seed.as_ref().map_or(1.0, |seed| {
            let largest = seed.iter().map(|entry| entry.abs()).max().unwrap_or(0);
            largest as f64 * factor(seed.iter().filter(|&&entry| entry != 0).count() as u32)
        });
        let matchings = of_seed * rows.iter().map(|row| factor(row.count_ones())).product::<f64>();
        2.0 * times.unsigned_abs() as f64 * matchings * matchings
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
