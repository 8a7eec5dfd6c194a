//! The nodes' way into the planes and back.
//!
//! A waiting node is a row of bits, one for each plane. The lanes have the same bits as columns, so
//! each round transposes its nodes, in blocks of 128 planes.

use crate::simd::Vector;

/// The planes of a block, and the bytes that a node has of it.
pub(super) const BLOCK: usize = 128;
pub(super) const PIECE: usize = BLOCK / 8;

/// The node of each lane, laid out for [`to_planes`] or by [`to_rows`].
pub(super) struct Rows<'a> {
    bytes: &'a mut [u8],
    pub lanes: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn of<V: Vector>(rows: &'a mut [V]) -> Self {
        Self { bytes: V::bytes_mut(rows), lanes: V::BITS }
    }

    /// Where the piece of a lane lies in the first block. Each 16-byte part of a vector has 128 lanes.
    fn start(&self, lane: usize) -> usize {
        (lane % 8 * 16 + lane / 8 % 16) * (self.lanes / 8) + lane / 128 * PIECE
    }

    pub fn write(&mut self, lane: usize, node: &[u8]) {
        let mut at = self.start(lane);
        for piece in node.as_chunks::<PIECE>().0 {
            self.bytes[at..][..PIECE].copy_from_slice(piece);
            at += self.lanes * PIECE;
        }
    }

    /// Adds the node of a `lane` to `nodes`.
    pub fn read(&self, lane: usize, nodes: &mut Vec<u8>) {
        let mut at = self.start(lane);
        while let Some(piece) = self.bytes.get(at..at + PIECE) {
            nodes.extend_from_slice(piece);
            at += self.lanes * PIECE;
        }
    }
}

#[inline(always)]
pub(super) fn to_planes<V: Vector>(rows: &[V], planes: &mut [V]) {
    for (rows, planes) in rows.as_chunks::<BLOCK>().0.iter().zip(planes.as_chunks_mut::<BLOCK>().0)
    {
        for (bit, sixteen) in rows.as_chunks().0.iter().enumerate() {
            let turned = transpose_bytes(*sixteen);
            for byte in 0..PIECE {
                planes[8 * byte + bit] = turned[byte];
            }
        }
        transpose_bits(planes);
    }
}

/// Turns the planes into rows, and leaves them useless.
#[inline(always)]
pub(super) fn to_rows<V: Vector>(planes: &mut [V], rows: &mut [V]) {
    for (rows, planes) in
        rows.as_chunks_mut::<BLOCK>().0.iter_mut().zip(planes.as_chunks_mut::<BLOCK>().0)
    {
        transpose_bits(planes);
        for (bit, sixteen) in rows.as_chunks_mut::<PIECE>().0.iter_mut().enumerate() {
            let mut gathered = [planes[0]; PIECE];
            for byte in 0..PIECE {
                gathered[byte] = planes[8 * byte + bit];
            }
            *sixteen = transpose_bytes(gathered);
        }
    }
}

/// In each eight vectors and each byte, bit `i` of vector `j` changes places with bit `j` of vector `i`.
#[inline(always)]
fn transpose_bits<V: Vector>(planes: &mut [V; BLOCK]) {
    for eight in planes.as_chunks_mut::<8>().0 {
        let mut own = *eight;
        for (shift, mask) in [(4, 0x0f), (2, 0x33), (1, 0x55)] {
            for low in 0..8 {
                if low & shift == 0 {
                    let swapped = (own[low].shift_right(shift as u32) ^ own[low | shift])
                        & own[0].splat(mask);
                    own[low | shift] = own[low | shift] ^ swapped;
                    own[low] = own[low] ^ swapped.shift_left(shift as u32);
                }
            }
        }
        *eight = own;
    }
}

/// The same for the bytes of each 16-byte part of sixteen vectors.
#[inline(always)]
fn transpose_bytes<V: Vector>(mut sixteen: [V; PIECE]) -> [V; PIECE] {
    for _ in 0..4 {
        let before = sixteen;
        for i in 0..8 {
            (sixteen[2 * i], sixteen[2 * i + 1]) = before[i].interleave(before[i + 8]);
        }
    }
    sixteen
}
