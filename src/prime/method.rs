//! The ways to list and count.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;

/// How to find the fillings. Results never depend on it.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Method, Problem};
///
/// let problem = Problem::new("3x3".parse()?, 12)?.with_method(Method::Backtrack);
/// assert_eq!(problem.count(&Runner::new())?, 768);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The fastest one that fits the problem.
    #[default]
    Auto,
    /// Search in which a cell's candidates are an AND of bit masks.
    Bitmask,
    /// The textbook loop, with trial division.
    Backtrack,
    /// Depth-first search over an explicit stack of states.
    Stack,
    /// Counts without searching: for 3×3 with prime sums and no pins. It cannot list.
    Formula,
    /// Counts without searching, by merging cells: for a small board and a large N. It cannot list.
    Merged,
    /// Counts without searching, by determinants and permanents: for a ring or path of all its
    /// numbers, of which two classes take turns. It cannot list.
    Minors,
    /// Counts without searching, over the sets of used numbers: for a short ring or path of all its
    /// numbers. It cannot list.
    Subsets,
    /// Counts by joining the fillings of two halves: for a board of all its numbers. It cannot list.
    Halves,
    /// Counts without searching, one allowed pair at a time: for a ring or path of all its numbers,
    /// which have few partners. It cannot list.
    Frontier,
    /// Counts without searching, by products of matrices: for a board of all its numbers, whose
    /// remainders meet as those of prime sums do. It cannot list.
    Classes,
    /// [`Bitmask`](Self::Bitmask) as [`Auto`](Self::Auto) runs it: a count goes through just one of
    /// the fillings that are alike.
    Search,
}

impl Method {
    /// Whether it goes through the fillings, so that it can list them.
    pub fn can_list(self) -> bool {
        matches!(self, Self::Auto | Self::Search | Self::Bitmask | Self::Backtrack | Self::Stack)
    }
}

names!(Method, "method");
