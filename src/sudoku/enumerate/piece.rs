//! A task of a count or a listing at any size.

pub(super) struct Piece {
    pub candidates: Vec<u32>,
    /// A rough share of the whole that lies in this piece and those before it.
    pub reach: f64,
}
