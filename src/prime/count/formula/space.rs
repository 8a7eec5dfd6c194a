//! Buffers that a change of the window reuses.

use super::gram::Gram;

/// Buffers that are kept only to save allocating them.
#[derive(Default)]
pub(super) struct CornerSpace {
    /// The sides next to the corner.
    pub sides: Vec<usize>,
    /// Their halves.
    pub halves: Vec<u16>,
    /// v, by side from the first: all ones or all zeros.
    pub mask: Vec<i32>,
    /// Likewise, what a row of M gains.
    pub steps: Vec<i16>,
    /// Likewise x = M v, in the end for M without the corner.
    pub reach: Vec<i32>,
    /// By other corner from the first: what P gains there at a side next to both.
    pub gains: Vec<i32>,
}

/// Buffers that are kept only to save allocating them.
#[derive(Default)]
pub(super) struct SideSpace {
    /// The corners next to the side: the columns of C.
    pub corners: Vec<u16>,
    /// The columns of the ones in one row of C.
    pub ones: Vec<u16>,
    /// The side's row m of M, by other side from the first. A vector of zeros follows.
    pub shared: Vec<i16>,
    /// The side's row of U, likewise.
    pub weighted: Vec<i32>,
    /// The side's row of P, by column of C.
    pub edge_walks: Vec<i32>,
    /// C.
    pub by_side: Gram,
    /// Cᵀ.
    pub by_corner: Gram,
}
