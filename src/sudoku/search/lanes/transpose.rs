//! Turns 64 planes into a word for each lane, and back.
//!
//! Plane `i` holds bit `i` of every lane's word. Transposing 8×8 bits leaves a byte per lane, and
//! riffling eight vectors of those gathers each lane's bytes. Neither step crosses a 16-byte part,
//! so vectors of any width do it alike.

use super::set::MAX_LANES;
use crate::simd::Vector;

/// Either 64 planes, or a word for each lane, in an order of their own: see [`Words::slot`].
#[derive(Clone, Copy)]
pub(super) struct Words<V>(pub [V; 64]);

impl<V: Vector> Words<V> {
    const SLOTS: [u16; MAX_LANES] = {
        let (mut slots, mut lane) = ([0; MAX_LANES], 0);
        while lane < V::BITS {
            let (part, byte, bit) = (lane / 128, lane / 8 % 16, lane % 8);
            slots[lane] = ((byte / 2 * 8 + bit) * (V::BYTES / 8) + 2 * part + byte % 2) as u16;
            lane += 1;
        }
        slots
    };

    /// Where a lane's word is.
    #[inline(always)]
    pub fn slot(lane: usize) -> usize {
        usize::from(Self::SLOTS[lane % V::BITS])
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> u64 {
        u64::from_le_bytes(V::bytes(&self.0).as_chunks().0[slot % V::BITS])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, word: u64) {
        V::bytes_mut(&mut self.0).as_chunks_mut().0[slot % V::BITS] = word.to_le_bytes();
    }

    /// Turns the first `planes` planes into the words' low bits, and clears the rest.
    #[inline(always)]
    pub fn turn_to_words(&mut self, planes: usize) {
        let (zero, rows) = (self.0[0].splat(0), self.0.as_chunks_mut::<8>().0);
        for byte in 0..planes / 8 {
            rows[byte] = transpose_bits(rows[byte]);
        }
        if !planes.is_multiple_of(8) {
            let mut last = rows[planes / 8];
            last[planes % 8..].fill(zero);
            rows[planes / 8] = transpose_bits(last);
        }
        for bit in 0..8 {
            let mut v = [zero; 8];
            for byte in 0..planes.div_ceil(8) {
                v[byte] = rows[byte][bit];
            }
            v = riffle(riffle(riffle(v)));
            for i in 0..8 {
                rows[i][bit] = v[i];
            }
        }
    }

    /// Turns the words' low bits into the first `planes` planes. The rest mean nothing.
    #[inline(always)]
    pub fn turn_to_planes(&mut self, planes: usize) {
        let rows = self.0.as_chunks_mut::<8>().0;
        for bit in 0..8 {
            let mut v = [rows[0][bit]; 8];
            for i in 0..8 {
                v[i] = rows[i][bit];
            }
            v = riffle(riffle(riffle(riffle(v))));
            for byte in 0..planes.div_ceil(8) {
                rows[byte][bit] = v[byte];
            }
        }
        for byte in 0..planes.div_ceil(8) {
            rows[byte] = transpose_bits(rows[byte]);
        }
    }
}

/// Swaps bit `j` of vector `i` with bit `i` of vector `j`, in every byte.
#[inline(always)]
fn transpose_bits<V: Vector>(mut v: [V; 8]) -> [V; 8] {
    swap_blocks::<V, 1>(&mut v, 0x55);
    swap_blocks::<V, 2>(&mut v, 0x33);
    swap_blocks::<V, 4>(&mut v, 0x0f);
    v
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

/// Rotates the seven bits that number a vector and a byte of its part by one.
#[inline(always)]
fn riffle<V: Vector>(v: [V; 8]) -> [V; 8] {
    let mut riffled = v;
    for i in 0..4 {
        (riffled[2 * i], riffled[2 * i + 1]) = v[i].interleave(v[i + 4]);
    }
    riffled
}
