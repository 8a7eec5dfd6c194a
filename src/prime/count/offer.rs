//! What a method answers when it is asked for a count.

use super::terms::Terms;
use super::turn::Turn;

pub(super) enum Offer {
    /// About so many nanoseconds.
    Made(f64, Way),
    /// The method cannot make this count, for a reason that a user may be able to mend.
    Unfit(String),
    /// It would be no quicker, or is for another kind of board.
    Slower,
}

pub(super) enum Way {
    Formula,
    /// Search steps in if the sets turn out not to fit.
    Subsets,
    Search(Turn),
    Terms(Box<dyn Terms>),
}
