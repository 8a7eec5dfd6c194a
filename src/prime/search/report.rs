//! Gathers what a task finds, and sends it on in blocks.

use std::mem;

use crate::Result;
use crate::io::Buffer;
use crate::prime::format::Style;
use crate::run::Outlet;

/// What comes with a block.
#[derive(Default)]
pub(in crate::prime) struct Gathered {
    pub fillings: u128,
    /// Counts by the number in the keyed cell, if there is one. A number may come more than once.
    pub by_key: Vec<(u32, u128)>,
    pub nodes: u64,
    /// The bound before which all is now done.
    pub next: Vec<u32>,
}

pub(super) struct Report<'a, 'b> {
    pub outlet: &'a mut Outlet<'b, Gathered>,
    pub style: Option<&'a Style>,
    /// The level whose number the counts are split by.
    pub key: Option<usize>,
    /// Nodes after which a block is sent, full or not.
    pub patience: u64,
    /// The bytes that make a block full.
    pub block_bytes: usize,
    pub gathered: Gathered,
}

impl Report<'_, '_> {
    /// Takes one filling.
    #[inline]
    pub fn filling(&mut self, numbers: &[u32]) {
        if let Some(style) = self.style {
            let buffer = self.buffer();
            let written = style.put(numbers, buffer.spare(style.room()));
            buffer.advance(written);
        }
        self.count(numbers, 1);
    }

    /// Counts `fillings` that start with `placed`.
    #[inline(always)]
    pub fn count(&mut self, placed: &[u32], fillings: u64) {
        let fillings = u128::from(fillings);
        self.gathered.fillings += fillings;
        let Some(key) = self.key else { return };
        match self.gathered.by_key.last_mut() {
            Some((number, count)) if *number == placed[key] => *count += fillings,
            _ => self.gathered.by_key.push((placed[key], fillings)),
        }
    }

    #[inline(always)]
    pub fn buffer(&mut self) -> &mut Buffer {
        self.outlet.buffer()
    }

    /// Counts a node, before which all is done, and sends a block if one is due.
    #[inline(always)]
    pub fn visit(&mut self, node: &[u32]) -> Result<()> {
        self.gathered.nodes += 1;
        if self.is_due() { self.send(node.to_vec()) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.gathered.nodes >= self.patience || self.buffer().len() >= self.block_bytes
    }

    #[cold]
    pub fn send(&mut self, next: Vec<u32>) -> Result<()> {
        self.outlet.send(Gathered { next, ..mem::take(&mut self.gathered) })
    }
}
