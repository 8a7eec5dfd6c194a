//! A task of a count or a listing at any size, and what comes back from one of a listing.

pub(super) struct Piece {
    pub candidates: Vec<u32>,
    /// A rough share of the whole that lies in this piece and those before it.
    pub reach: f64,
}

pub(super) struct Lines {
    pub count: u64,
    pub nodes: u64,
    /// That of the piece.
    pub reach: f64,
}
