//! The nodes in the lanes, in their two shapes, and the transposition between them.
//!
//! As **planes**, vector `i` holds bit `i` of every lane's [`Record`]. As **records**, the same
//! memory holds each lane's record in six 16-byte pieces, so that one lane can be copied out or in:
//!
//! ```text
//!              vector 128k + 0        vector 128k + 1             vector 128k + 127
//! piece k:   | lane 0 | lane 128 |  | lane 1 | lane 129 |  ...  | lane 127 | lane 255 |
//! ```
//!
//! Each run of 128 vectors turns from one shape to the other in place, by transposing 16×16 bytes
//! and 8×8 bits. Neither step crosses a 16-byte part, so vectors of any width do it alike.

use super::record::{self, Record};
use crate::simd::Vector;

const PIECES: usize = size_of::<Record>() / 16;

pub(super) struct Planes<V>([V; 128 * PIECES]);

impl<V: Vector> Planes<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self([zero; 128 * PIECES])
    }

    #[inline(always)]
    pub fn of_box(&mut self, &Block { corner, .. }: &Block) -> BoxPlanes<'_, V> {
        let (eights, nines) = self.0.split_at_mut(record::bit(0, 8));
        let eights = eights[8 * corner..].first_chunk_mut().expect("a box's corner");
        BoxPlanes { eights, nines: nines[corner..].first_chunk_mut().expect("a box's corner") }
    }

    /// Gives each lane's record a byte, of which `bits[i]` holds bit `i`.
    #[inline(always)]
    pub fn set_choice(&mut self, bits: [V; 8]) {
        self.0[8 * record::CHOICE..][..8].copy_from_slice(&bits);
    }

    #[inline(always)]
    pub fn turn_to_records(&mut self) {
        for piece in self.0.as_chunks_mut::<128>().0 {
            transpose_bits(piece);
            transpose_bytes(piece);
        }
    }

    #[inline(always)]
    pub fn turn_to_planes(&mut self) {
        for piece in self.0.as_chunks_mut::<128>().0 {
            transpose_bytes(piece);
            transpose_bits(piece);
        }
    }

    #[inline(always)]
    fn offset(lane: usize, byte: usize) -> usize {
        let lane = lane % V::BITS;
        (byte / 16 * 128 + lane % 128) * V::BYTES + lane / 128 * 16 + byte % 16
    }

    #[inline(always)]
    pub fn copy_record(&self, lane: usize, record: &mut Record) {
        let bytes = V::bytes(&self.0);
        for k in 0..PIECES {
            record[16 * k..][..16].copy_from_slice(&bytes[Self::offset(lane, 16 * k)..][..16]);
        }
    }

    #[inline(always)]
    pub fn set_record(&mut self, lane: usize, record: &Record) {
        let bytes = V::bytes_mut(&mut self.0);
        for k in 0..PIECES {
            bytes[Self::offset(lane, 16 * k)..][..16].copy_from_slice(&record[16 * k..][..16]);
        }
    }

    /// One byte of a lane's record.
    #[inline(always)]
    pub fn byte(&mut self, lane: usize, byte: usize) -> &mut u8 {
        &mut V::bytes_mut(&mut self.0)[Self::offset(lane, byte)]
    }
}

/// Where one of the nine boxes lies.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub index: usize,
    /// Its top left cell.
    pub corner: usize,
    /// The other boxes of its band, and of its stack.
    pub band: [usize; 2],
    pub stack: [usize; 2],
}

impl Block {
    pub const fn in_order(order: [usize; 9]) -> [Self; 9] {
        let (mut blocks, mut i) =
            ([Self { index: 0, corner: 0, band: [0; 2], stack: [0; 2] }; 9], 0);
        while i < 9 {
            let (index, top) = (order[i], order[i] / 3 * 3);
            let (band, stack) = (
                [top + (index + 1) % 3, top + (index + 2) % 3],
                [(index + 3) % 9, (index + 6) % 9],
            );
            blocks[i] = Self { index, corner: 9 * top + index % 3 * 3, band, stack };
            i += 1;
        }
        blocks
    }
}

/// A window on the planes of one box. Its fixed size lets constant places go unchecked.
pub(super) struct BoxPlanes<'a, V> {
    eights: &'a mut [V; 8 * 21],
    nines: &'a mut [V; 21],
}

impl<V: Vector> BoxPlanes<'_, V> {
    /// The plane of `digit + 1` at `place`, which counts the box's cells row by row.
    #[inline(always)]
    pub fn at(&mut self, place: usize, digit: usize) -> &mut V {
        self.in_row(place / 3, place % 3, digit)
    }

    #[inline(always)]
    pub fn in_row(&mut self, row: usize, column: usize, digit: usize) -> &mut V {
        let cell = 9 * row + column;
        if digit < 8 { &mut self.eights[8 * cell + digit] } else { &mut self.nines[cell] }
    }
}

/// Swaps bit `j` of vector `8b + i` with bit `i` of vector `8b + j`, in every byte.
#[inline(always)]
fn transpose_bits<V: Vector>(piece: &mut [V; 128]) {
    for rows in piece.as_chunks_mut::<8>().0 {
        let mut v = *rows;
        swap_blocks::<V, 1>(&mut v, 0x55);
        swap_blocks::<V, 2>(&mut v, 0x33);
        swap_blocks::<V, 4>(&mut v, 0x0f);
        *rows = v;
    }
}

#[inline(always)]
fn swap_blocks<V: Vector, const SIZE: usize>(v: &mut [V; 8], low_bits: u8) {
    for pair in 0..4 {
        let i = pair / SIZE * 2 * SIZE + pair % SIZE;
        let differ = (v[i].shift_right(SIZE as u32) ^ v[i + SIZE]) & v[i].splat(low_bits);
        v[i + SIZE] = v[i + SIZE] ^ differ;
        v[i] = v[i] ^ differ.shift_left(SIZE as u32);
    }
}

/// Swaps byte `j` of vector `8i + g` with byte `i` of vector `8j + g`, in every part.
#[inline(always)]
fn transpose_bytes<V: Vector>(piece: &mut [V; 128]) {
    for g in 0..8 {
        let mut v = [piece[g]; 16];
        for i in 0..16 {
            v[i] = piece[8 * i + g];
        }
        // Each riffle rotates the eight bits of (vector, byte) by one; four swap the two.
        v = riffle(riffle(riffle(riffle(v))));
        for i in 0..16 {
            piece[8 * i + g] = v[i];
        }
    }
}

#[inline(always)]
fn riffle<V: Vector>(v: [V; 16]) -> [V; 16] {
    let mut riffled = v;
    for i in 0..8 {
        (riffled[2 * i], riffled[2 * i + 1]) = v[i].interleave(v[i + 8]);
    }
    riffled
}
