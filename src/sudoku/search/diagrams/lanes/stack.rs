//! The nodes that wait for a lane, each as a bit for each plane.

use super::rows::{BLOCK, PIECE, Rows};
use crate::sudoku::rules::MAX_SIDE;

/// Where a node comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The demand that was guessed last, if any.
    pub guess: Option<u16>,
    /// Its share of the whole search, if all guesses were even.
    pub share: f32,
}

pub(super) struct Stack {
    /// The bytes of a node.
    pub width: usize,
    pub bytes: Vec<u8>,
    pub origins: Vec<Origin>,
}

impl Stack {
    pub fn new(planes: usize) -> Self {
        Self { width: planes.div_ceil(BLOCK) * PIECE, bytes: Vec::new(), origins: Vec::new() }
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
    pub fn split(&mut self, index: usize, guess: u16, planes: &[u16], parts: usize) {
        let (start, mut live, mut count) = (index * self.width, [0; MAX_SIDE + 1], 0);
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

    /// Moves the top nodes into the lowest of the `rows`, and their origins into `origins`.
    pub fn pop_into(&mut self, mut rows: Rows, origins: &mut Vec<Origin>) {
        let first = self.len().saturating_sub(rows.lanes);
        for (lane, node) in self.bytes[first * self.width..].chunks_exact(self.width).enumerate() {
            rows.write(lane, node);
        }
        origins.clear();
        origins.extend(self.origins.drain(first..));
        self.bytes.truncate(first * self.width);
    }

    /// Adds the node of a `lane`.
    pub fn push_row(&mut self, rows: &Rows, lane: usize, origin: Origin) {
        rows.read(lane, &mut self.bytes);
        self.origins.push(origin);
    }
}
