//! Rows of the form, and the ties that they leave among the columns.

/// Stands for a digit that has no label yet. It is above every label.
pub(super) const NEW: u64 = 15;

/// Nine labels of four bits each, the first on top, so that rows compare as their strings do.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row(pub u64);

impl Row {
    pub const BLANK: Self = Self(0);
    pub const ABOVE_ALL: Self = Self(0xf_ffff_ffff);

    /// The first `cells` labels.
    pub fn start(self, cells: usize) -> u64 {
        self.0 >> (36 - 4 * cells)
    }

    pub fn cells(self) -> [u8; 9] {
        std::array::from_fn(|at| self.start(at + 1) as u8 & 15)
    }

    /// A row that is blank just where both are.
    pub fn overlaid(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What may still be reordered. Blanks are lowest, so it is always at the front.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    /// The blank columns of each stack.
    pub columns: [u8; 3],
    /// The blank stacks.
    pub stacks: u8,
}

impl Ties {
    /// The ties below rows that have clues where `clues` has them.
    pub fn under(clues: Row) -> Self {
        let columns = [3, 6, 9].map(|end| {
            let stack = clues.start(end) & 0xfff;
            u8::from(stack < 0x100) + u8::from(stack < 0x10) + u8::from(stack == 0)
        });
        Self { columns, stacks: columns.map(|blank| u8::from(blank == 3)).iter().sum() }
    }
}

/// Sorts the first `tied` of three values.
#[inline(always)]
pub(super) fn sort_tied([mut a, mut b, mut c]: [u64; 3], tied: u8) -> [u64; 3] {
    if tied >= 2 {
        (a, b) = (a.min(b), a.max(b));
    }
    if tied == 3 {
        (b, c) = (b.min(c), b.max(c));
        (a, b) = (a.min(b), a.max(b));
    }
    [a, b, c]
}
