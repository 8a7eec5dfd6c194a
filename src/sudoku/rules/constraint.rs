//! The rules that hold for some cells, as a puzzle states them.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The largest side under such rules. A cell then fits a byte, and its candidates 16 bits.
pub(crate) const MAX_SIDE: usize = 16;

/// Cells, each by its place in reading order.
pub(crate) type Cells = SmallVec<[u8; 16]>;

/// One rule, and the cells that it is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constraint {
    pub rule: Rule,
    pub cells: Cells,
}

/// What the digits of some cells must satisfy. `plain.rs` defines each.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Rule {
    Odd,
    Even,
    Distinct,
    /// One long diagonal alone.
    Diagonal,
    /// With its sum, if it has one.
    Cage(Option<i32>),
    /// A total, and the weight of each cell.
    Sum(i32, Vec<i32>),
    LittleKiller(i32),
    /// The cells come in groups of these lengths.
    EqualSum(Vec<usize>),
    /// The same, for a line that was cut at the borders of the regions.
    RegionSum(Vec<usize>),
    /// So many cells come first, and are a decimal number.
    Arrow(usize),
    DoubleArrow,
    Zipper,
    Thermometer,
    SlowThermometer,
    Palindrome,
    Between,
    /// With the least gap between its ends.
    Lockout(u8),
    Renban,
    Nabner,
    Entropic,
    Modular(u8),
    Whisper(u8),
    Difference(u8),
    Ratio(u8),
    Xv(u8),
    /// The first cell is greater than the second.
    Greater,
    /// For each cell and the next.
    Pair(Box<Relation>),
    /// For each cell and every later one.
    AllPairs(Box<Relation>),
    /// For the first two cells, the next two, and so on: the neighbours with no mark between them.
    Unmarked(Box<Relation>),
    /// At most four digits that the cells hold.
    Quadruple(Vec<u8>),
    /// The cells of these three are a row or a column, from the clue's side.
    Sandwich(i32),
    XSum(i32),
    Skyscraper(u8),
    /// The cells are a unit, and the one at this place, from 0, points.
    Indexer(usize),
    /// So many groups of one length.
    SameValues(usize),
}

/// Which digits go together: bit `b - 1` of row `a - 1` allows `a` and then `b`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Relation(pub [u16; MAX_SIDE]);

impl Relation {
    #[inline]
    pub fn of(side: usize, allows: impl Fn(u8, u8) -> bool) -> Self {
        let mut rows = [0; MAX_SIDE];
        for (a, row) in (1..).zip(&mut rows[..side]) {
            *row = (0..side as u8).fold(0, |row, b| row | u16::from(allows(a, b + 1)) << b);
        }
        Self(rows)
    }

    pub fn allows(&self, a: u8, b: u8) -> bool {
        self.0[usize::from(a - 1)] >> (b - 1) & 1 == 1
    }
}

impl Rule {
    /// What a message calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Odd => "odd cell",
            Self::Even => "even cell",
            Self::Distinct => "extra region",
            Self::Diagonal => "diagonal",
            Self::Cage(_) => "cage",
            Self::Sum(..) => "sum",
            Self::LittleKiller(_) => "little killer",
            Self::EqualSum(_) => "equal sum",
            Self::RegionSum(_) => "region sum line",
            Self::Arrow(_) => "arrow",
            Self::DoubleArrow => "double arrow",
            Self::Zipper => "zipper line",
            Self::Thermometer => "thermometer",
            Self::SlowThermometer => "slow thermometer",
            Self::Palindrome => "palindrome",
            Self::Between => "between line",
            Self::Lockout(_) => "lockout line",
            Self::Renban => "renban line",
            Self::Nabner => "nabner line",
            Self::Entropic => "entropic line",
            Self::Modular(_) => "modular line",
            Self::Whisper(_) => "whisper line",
            Self::Difference(_) => "white dot",
            Self::Ratio(_) => "black dot",
            Self::Xv(_) => "X or V",
            Self::Greater => "greater-than sign",
            Self::Pair(_) | Self::AllPairs(_) => "pair rule",
            Self::Unmarked(_) => "negative constraint",
            Self::Quadruple(_) => "quadruple",
            Self::Sandwich(_) => "sandwich",
            Self::XSum(_) => "X-sum",
            Self::Skyscraper(_) => "skyscraper",
            Self::Indexer(_) => "indexer",
            Self::SameValues(_) => "clone",
        }
    }
}

impl Constraint {
    /// The most digits in one group of [`Rule::SameValues`]. Its diagrams grow with the square.
    const LARGEST_CLONE: usize = 32;

    /// Refuses cells or numbers with which the rule means nothing in a grid of this `side`.
    pub fn new(rule: Rule, mut cells: Cells, side: usize) -> Result<Self, String> {
        // A loop comes back to its first cell, which is still one cell.
        if matches!(rule, Rule::Distinct | Rule::Renban | Rule::Nabner) {
            let mut seen = [false; MAX_SIDE * MAX_SIDE];
            cells.retain(|cell| !std::mem::replace(&mut seen[usize::from(*cell)], true));
        }
        let count = cells.len();
        let fault = match &rule {
            _ if count == 0 => "has no cells",
            Rule::Unmarked(_) => return Ok(Self { rule, cells }),
            _ if count > side * side => "has more cells than the grid",
            Rule::Sum(_, weights) if weights.len() != count => "needs one weight for each cell",
            Rule::Sum(_, weights) if weights.iter().any(|weight| weight.abs() > 100) => {
                "has a weight past 100"
            }
            Rule::EqualSum(lengths) if lengths.contains(&0) => "has an empty group",
            Rule::Arrow(bulb) if !(1..=3).contains(bulb) => "needs a bulb of 1 to 3 cells",
            Rule::Arrow(bulb) if count <= *bulb => "has no cell beyond its bulb",
            Rule::DoubleArrow | Rule::Between | Rule::Lockout(_) if count < 2 => "needs two ends",
            Rule::Entropic if !side.is_multiple_of(3) => "needs a side that 3 divides",
            Rule::Modular(0) => "needs a modulus from 1",
            Rule::Difference(_) | Rule::Ratio(_) | Rule::Xv(_) | Rule::Greater if count != 2 => {
                "needs two cells"
            }
            Rule::Quadruple(digits) if digits.len() > 4 => "has more than four digits",
            Rule::SameValues(groups) if !count.is_multiple_of(*groups) => {
                "needs groups of one size"
            }
            Rule::SameValues(groups) if count / groups > Self::LARGEST_CLONE => {
                "has more than 32 cells in a group"
            }
            _ => return Ok(Self { rule, cells }),
        };
        Err(format!("the {} {fault}", rule.name()))
    }

    /// What it counts for against the limit on a puzzle's rules: its cells, or its pairs of them.
    pub(super) fn bulk(&self) -> usize {
        let count = self.cells.len();
        match &self.rule {
            Rule::AllPairs(_) | Rule::Nabner | Rule::Renban | Rule::Modular(_) => {
                count * count.div_ceil(2)
            }
            Rule::SameValues(groups) if *groups < count => count * MAX_SIDE,
            _ => count,
        }
    }
}

/// `items` in runs of these `lengths`.
pub(crate) fn runs<'a, T>(
    mut items: &'a [T],
    lengths: &'a [usize],
) -> impl Iterator<Item = &'a [T]> {
    lengths.iter().map_while(move |&length| items.split_off(..length))
}
