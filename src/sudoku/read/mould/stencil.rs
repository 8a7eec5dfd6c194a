//! The fixed text of a mould, and the cells in it.

use std::ops::Range;

use crate::simd::Vector;
use crate::sudoku::Grid;
use crate::sudoku::read::quick;

/// The bytes of the widest vector, and of each part in which bytes can be shuffled.
const BLOCK: usize = 64;
const PART: usize = 16;

/// The vector at `at`, with zeros after the end of `text`. No mould has a place for those.
#[inline(always)]
pub(super) fn load<V: Vector>(any: V, text: &[u8], at: usize) -> V {
    #[cold]
    #[inline(never)]
    fn padded(text: &[u8], start: usize) -> [u8; BLOCK] {
        std::array::from_fn(|at| text.get(start + at).copied().unwrap_or(0))
    }
    if at + V::BYTES <= text.len() { any.load(&text[at..]) } else { any.load(&padded(text, at)) }
}

/// A bit for each byte that is below the `least`, or higher by more than the `leeway`.
#[inline(always)]
pub(super) fn misfits<V: Vector>(bytes: V, least: V, leeway: V) -> u64 {
    bytes.minus(least).max(leeway).equals(leeway).top_bits() ^ u64::MAX >> (64 - V::BYTES)
}

#[repr(align(64))]
struct Block {
    /// The lowest byte that fits at each place, and how much higher one may be.
    least: [u8; BLOCK],
    leeway: [u8; BLOCK],
    /// The places of the puzzle's cells, where a blank fits too.
    cells: u64,
}

pub(super) struct Stencil {
    pub len: usize,
    blocks: Vec<Block>,
}

impl Stencil {
    /// The stencil of one `piece` of `text`, whose grids have their cells at these offsets.
    pub fn of(text: &[u8], piece: &Range<usize>, puzzle: &[usize], solution: &[usize]) -> Self {
        let block = |fixed: &[u8]| {
            let mut block = Block { least: [0; BLOCK], leeway: [u8::MAX; BLOCK], cells: 0 };
            block.least[..fixed.len()].copy_from_slice(fixed);
            block.leeway[..fixed.len()].fill(0);
            block
        };
        let mut blocks: Vec<_> = text[piece.clone()].chunks(BLOCK).map(block).collect();
        for (cells, may_be_blank) in [(puzzle, true), (solution, false)] {
            for at in cells.iter().filter(|at| piece.contains(at)).map(|at| at - piece.start) {
                let (block, at) = (&mut blocks[at / BLOCK], at % BLOCK);
                (block.least[at], block.leeway[at]) = (b'1', b'9' - b'1');
                block.cells |= u64::from(may_be_blank) << at;
            }
        }
        Self { len: piece.len(), blocks }
    }

    /// The number of blanks, if the text from `start` fits.
    #[inline(always)]
    pub fn blanks<V: Vector>(&self, any: V, text: &[u8], start: usize, blank: u8) -> Option<usize> {
        let (mut count, mut at) = (0, start);
        for block in &self.blocks {
            let (mut others, mut blanks) = (0, 0);
            for part in (0..BLOCK).step_by(V::BYTES) {
                let (least, leeway) = (&block.least[part..], &block.leeway[part..]);
                let bytes = load(any, text, at);
                others |= misfits(bytes, any.load(least), any.load(leeway)) << part;
                let is_blank = bytes.equals(any.splat(b'0')) | bytes.equals(any.splat(blank));
                blanks |= is_blank.top_bits() << part;
                at += V::BYTES;
                if at >= start + self.len {
                    break;
                }
            }
            if others != blanks & block.cells {
                return None;
            }
            count += others.count_ones();
        }
        Some(count as usize)
    }
}

/// Picks a grid's cells from among other bytes, a part at a time.
pub(super) struct Picker {
    /// None are needed if the cells stand side by side.
    parts: Vec<Part>,
}

struct Part {
    /// Its offset from the grid's first cell, and the number of cells before it.
    start: usize,
    cells_before: u8,
    /// The offsets of its own cells.
    picks: [u8; BLOCK],
}

impl Picker {
    pub fn of(cells: &[usize]) -> Self {
        let (mut parts, mut done) = (Vec::new(), 0);
        while done < cells.len() && cells[cells.len() - 1] - cells[0] >= cells.len() {
            let own = cells[done..].iter().map(|at| at - cells[done]).take_while(|&at| at < PART);
            let (start, cells_before) = (cells[done] - cells[0], done as u8);
            let mut picks = [0; BLOCK];
            done += picks.iter_mut().zip(own).map(|(pick, at)| *pick = at as u8).count();
            parts.push(Part { start, cells_before, picks });
        }
        Self { parts }
    }

    /// Fills `grid` from `text`, which starts with its first cell.
    #[inline(always)]
    pub fn pick<V: Vector>(&self, any: V, text: &[u8], grid: &mut Grid) {
        if let (true, Some(cells)) = (self.parts.is_empty(), text.first_chunk()) {
            return quick::convert(any, cells, grid);
        }
        let mut cells = [0; u8::MAX as usize + PART];
        for part in &self.parts {
            let (mut bytes, mut picked) = ([0; BLOCK], [0; BLOCK]);
            load(any, text, part.start).store(&mut bytes);
            any.load(&part.picks).look_up(bytemuck::cast::<_, [_; 4]>(bytes)[0]).store(&mut picked);
            cells[part.cells_before.into()..][..PART].copy_from_slice(&picked[..PART]);
        }
        quick::convert(any, &std::array::from_fn(|at| cells[at]), grid);
    }
}
