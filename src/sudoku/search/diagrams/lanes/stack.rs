//! The nodes that wait for a lane, and their way into the planes and back.
//!
//! A waiting node is a row of bits, one for each plane. The lanes have the same bits as columns, so
//! each round transposes 256 nodes, in blocks of 128 planes.

use smallvec::SmallVec;

use super::super::cells::CellSet;
use crate::simd::Vector;

pub(super) const LANES: usize = 256;
/// The planes of a block, and the bytes that a node has of it.
pub(super) const BLOCK: usize = 128;
const PIECE: usize = BLOCK / 8;

/// A set of lanes has as many members as one of cells.
#[inline(always)]
pub(super) fn lanes_of<V: Vector>(lanes: V) -> CellSet {
    CellSet(bytemuck::pod_read_unaligned(V::bytes(&[lanes])))
}

/// Where a node comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The demand that was guessed last, if any.
    pub guess: Option<u16>,
    /// Its share of the whole search, if all guesses were even.
    pub share: f32,
}

#[derive(Clone)]
pub(super) struct Stack {
    /// The bytes of a node.
    pub width: usize,
    pub bytes: Vec<u8>,
    pub origins: Vec<Origin>,
}

impl Stack {
    pub fn new(planes: usize) -> Self {
        let width = planes.div_ceil(BLOCK) * PIECE;
        Self {
            width,
            bytes: Vec::with_capacity(2 * LANES * width),
            origins: Vec::with_capacity(2 * LANES),
        }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn push(&mut self, node: &[u8], origin: Origin) {
        self.bytes.extend_from_slice(node);
        self.origins.push(origin);
    }

    /// Takes every other node out, as a stack of its own.
    pub fn halve(&mut self) -> Self {
        let mut halves = [(); 2].map(|()| Self { bytes: Vec::new(), origins: Vec::new(), ..*self });
        for (index, (node, &origin)) in self.bytes.chunks(self.width).zip(&self.origins).enumerate()
        {
            halves[index % 2].push(node, origin);
        }
        let [kept, given] = halves;
        *self = kept;
        given
    }

    /// Cuts the node at `index` into at most so many `parts`, which share out its `planes` of the
    /// demand `guess`. All but the first go on top.
    #[inline(always)]
    pub fn split(&mut self, index: usize, guess: u16, planes: &[u16], parts: usize) {
        let (start, mut live, mut count) = (index * self.width, [0; 17], 0);
        for &plane in planes {
            live[count] = usize::from(plane);
            count += usize::from(self.bytes[start + usize::from(plane / 8)] >> (plane % 8) & 1);
        }
        let parts = parts.min(count);
        if parts < 2 {
            return;
        }
        let origin = Origin { guess: Some(guess), share: self.origins[index].share / parts as f32 };
        self.origins[index] = origin;
        for &plane in &live[..count] {
            self.bytes[start + plane / 8] ^= 1 << (plane % 8);
        }
        let mut end = count;
        for part in (0..parts).rev() {
            let own = if part == 0 { start } else { self.bytes.len() };
            if part > 0 {
                self.bytes.extend_from_within(start..start + self.width);
                self.origins.push(origin);
            }
            let first = if parts == 2 { part * count / 2 } else { part * count / parts };
            for &plane in &live[first..end] {
                self.bytes[own + plane / 8] |= 1 << (plane % 8);
            }
            end = first;
        }
    }

    /// Moves the top nodes into the lowest lanes, and their origins into `origins`.
    #[inline(always)]
    pub fn pop_into<V: Vector>(
        &mut self,
        rows: &mut [V],
        planes: &mut [V],
        origins: &mut SmallVec<[Origin; LANES]>,
    ) {
        let first = self.len().saturating_sub(LANES);
        let bytes = V::bytes_mut(rows);
        for (lane, node) in self.bytes[first * self.width..].chunks_exact(self.width).enumerate() {
            for (block, piece) in
                bytes.chunks_exact_mut(BLOCK * V::BYTES).zip(node.as_chunks::<PIECE>().0)
            {
                block[offset(lane as u8)..][..PIECE].copy_from_slice(piece);
            }
        }
        origins.clear();
        origins.extend_from_slice(&self.origins[first..]);
        self.origins.truncate(first);
        self.bytes.truncate(first * self.width);
        for (rows, planes) in
            rows.as_chunks::<BLOCK>().0.iter().zip(planes.as_chunks_mut::<BLOCK>().0)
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

    /// Adds the node of a `lane`, from what [`to_rows`] made.
    #[inline(always)]
    pub fn push_lane<V: Vector>(&mut self, rows: &[V], lane: u8, origin: Origin) {
        for block in V::bytes(rows).chunks_exact(BLOCK * V::BYTES) {
            self.bytes.extend_from_slice(&block[offset(lane)..][..PIECE]);
        }
        self.origins.push(origin);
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

/// Where the piece of a lane lies in a block of rows.
#[inline(always)]
fn offset(lane: u8) -> usize {
    let lane = usize::from(lane);
    (lane % 8 * 16 + lane / 8 % 16) * 32 + lane / 128 * PIECE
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

/// The same for the bytes of each half of sixteen vectors.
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
