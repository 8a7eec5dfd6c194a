//! Writes all ways to fill the last three cells of a row, which is where a listing spends its time.
//!
//! Call the cells g, h and i. One h has only a few i, and a loop that short ends in a mispredicted
//! branch that costs more than its lines. So the text of every (h, i) is made ahead, in a [`Page`].
//! Each g then picks its endings as a bit mask, and one loop writes their lines with two stores each.

use super::endings::{LONG_END, Page, SHORT_END};
use super::finish::Finish;
use super::report::Report;
use super::shelf::Shelf;
use super::{Plan, Walk};
use crate::Result;
use crate::prime::format::{Piece, Style};
use crate::prime::mask;
use crate::simd::{Simd, Vector};

/// This admits prime sums up to N = 2,600 or so. Beyond that one g fills a whole task, so no ending
/// is used twice, and one h has enough i to do without them. A worker holds up to the square of
/// this many endings, at 22 bytes each.
const MOST_PARTNERS: usize = 700;
/// With fewer numbers to spare, an ending is seldom used twice.
const FEWEST_SPARE: usize = 4;
/// The most bytes that the text up to g may take.
const HEAD_BYTES: usize = 64;
/// Lines are written so many at a time. More waste stores; fewer mispredict more.
const BATCH: usize = 8;
/// So many picks are made before their lines are written. The loop over the lines then knows its
/// end early, which makes a mispredicted one cheap. More would make blocks uneven.
const PICKS_AHEAD: usize = 32;
/// What a batch may write, as far as the compiler can tell: a text's length is a byte.
const OVERHANG: usize = BATCH * (HEAD_BYTES + 256);

/// From one g to the next in [`Scratch::spaced_g`].
const STRIDE: usize = HEAD_BYTES + Piece::ROOM;

/// A worker's tables, which serve one listing.
#[derive(Default)]
pub(super) struct Scratch {
    candidates: Vec<u64>,
    shelf: Shelf,
    /// The text of each g, with [`HEAD_BYTES`] zeros on both sides. A load from before it gives the
    /// text shifted, to be ORed to the head. Storing it there would stall the head's next load.
    spaced_g: Vec<u8>,
    /// For each page, the endings that the candidates allow.
    allowed: Vec<u64>,
    picks: Vec<Pick>,
}

/// The endings of a page that may follow a g.
#[derive(Clone)]
#[repr(C, align(32))]
struct Pick {
    /// The text up to g.
    head: [u8; HEAD_BYTES],
    head_length: usize,
    page: usize,
    chosen: u64,
}

pub(super) struct LastThree<'a> {
    style: &'a Style,
    scratch: &'a mut Scratch,
    /// The most bytes of a g.
    longest_g: usize,
}

impl<'a> LastThree<'a> {
    /// `None` unless the last cells are a row of three with no other tie, and this way pays.
    pub fn new(plan: &Plan, style: &'a Style, scratch: &'a mut Scratch) -> Option<Self> {
        let g = plan.depth().checked_sub(3)?;
        let is_chained = |level: usize| {
            let ties = &plan.levels[level];
            ties.beside.iter().filter(|&&other| other >= g).eq([&(level - 1)])
                && ties.above.iter().chain(&ties.below).all(|&other| other < g)
        };
        let fits = style.longest_up_to(g) <= HEAD_BYTES && is_chained(g + 1) && is_chained(g + 2);
        let pays = plan.partners.most <= MOST_PARTNERS
            && plan.problem.max as usize >= plan.depth() + FEWEST_SPARE;
        if !fits || !pays {
            return None;
        }
        if scratch.spaced_g.is_empty() {
            scratch.shelf = Shelf::new(plan, style);
            scratch.candidates = vec![0; 2 * plan.words];
            scratch.spaced_g = vec![0; (style.pieces(g).len() + 1) * STRIDE];
            for (text, room) in style.pieces(g).iter().zip(scratch.spaced_g.chunks_mut(STRIDE)) {
                text.put(room, HEAD_BYTES);
            }
        }
        Some(Self { style, scratch, longest_g: style.longest_in(g) })
    }
}

impl Finish for LastThree<'_> {
    const USES_VECTORS: bool = true;

    fn cells(&self) -> usize {
        3
    }

    #[inline(always)]
    fn finish<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        walk: &mut Walk<'_, WORDS>,
        report: &mut Report,
    ) -> Result<()> {
        if mask::is_empty(walk.untried()) {
            return Ok(());
        }
        let (plan, level, words) = (walk.plan, walk.placed().len(), walk.words());
        let Scratch { candidates, shelf, spaced_g, allowed, picks } = &mut *self.scratch;
        let (all_h, all_i) = candidates[..2 * words].split_at_mut(words);
        walk.candidates(level + 1, all_h);
        walk.candidates(level + 2, all_i);
        let (all_h, all_i) = candidates[..2 * words].split_at(words);
        let (has_spares, end_bytes) = (shelf.has_spares(), shelf.end_bytes);
        let pages = shelf.pages(plan, self.style, walk.placed(), candidates);
        if allowed.len() < pages.len() {
            allowed.resize(pages.len(), u64::MAX);
        }
        if has_spares {
            for nth in 0..pages.len() {
                allowed[nth] = pages[nth].among(simd, all_h, all_i);
            }
        }
        if picks.len() < PICKS_AHEAD + pages.len() {
            let blank = Pick { head: [0; _], head_length: 0, page: 0, chosen: 0 };
            picks.resize(PICKS_AHEAD + pages.len(), blank);
        }
        let (allowed, picks) = (&allowed[..pages.len()], &mut picks[..]);
        let (zero, mut start) = (simd.splat(0), [0; HEAD_BYTES + Piece::ROOM]);
        let before_g = self.style.put(walk.placed(), &mut start);
        let (shifted_g, texts_g) = (&spaced_g[HEAD_BYTES - before_g..], self.style.pieces(level));
        while let Some(first) = mask::pop(walk.untried()) {
            if report.is_due() {
                report.send([walk.placed(), &[first]].concat())?;
            }
            let (untried, mut next) = (walk.untried(), Some(first));
            let (mut nodes, mut picked, mut fillings) = (0, 0, 0);
            while let Some(g) = next {
                let (partners, nth) = (plan.partners.of::<WORDS>(g), g as usize - 1);
                let text_g = &shifted_g[nth * STRIDE..][..HEAD_BYTES];
                let head_length = before_g + texts_g[nth].len;
                for (page, pick) in picks[picked..][..pages.len()].iter_mut().enumerate() {
                    let chosen = pages[page].after::<S, WORDS>(simd, g, partners) & allowed[page];
                    (pick.head_length, pick.page, pick.chosen) = (head_length, page, chosen);
                    for part in 0..HEAD_BYTES / S::Vector::BYTES {
                        let at = part * S::Vector::BYTES;
                        let head = zero.load(&start[at..]) | zero.load(&text_g[at..]);
                        head.store(&mut pick.head[at..]);
                    }
                    fillings += chosen.count_ones() as usize;
                }
                (nodes, picked) = (nodes + 1, picked + pages.len());
                next = if picked < PICKS_AHEAD { mask::pop(untried) } else { None };
            }
            let (picks, buffer) = (&picks[..picked], report.buffer());
            let room = buffer.spare(fillings * self.style.longest + OVERHANG);
            // Shorter stores straddle fewer cache lines.
            let written = match (before_g + self.longest_g, end_bytes) {
                (..=16, SHORT_END) => write::<16, 0, SHORT_END>(picks, pages, room),
                (..=32, SHORT_END) => write::<32, 0, SHORT_END>(picks, pages, room),
                (_, SHORT_END) => write::<32, 32, SHORT_END>(picks, pages, room),
                (..=32, _) => write::<32, 0, LONG_END>(picks, pages, room),
                _ => write::<32, 32, LONG_END>(picks, pages, room),
            };
            buffer.advance(written);
            report.gathered.fillings += fillings as u128;
            report.gathered.nodes += nodes;
        }
        Ok(())
    }
}

/// Writes the lines of `picks`, and returns their length. The text up to g is stored in two parts, of
/// `HEAD` and `MORE` bytes, so that each stays in a register. The pages give `END` bytes to an ending.
#[inline(always)]
fn write<const HEAD: usize, const MORE: usize, const END: usize>(
    picks: &[Pick],
    pages: &[Page],
    room: &mut [u8],
) -> usize {
    let mut at = 0;
    for pick in picks {
        let (&head, more) = pick.head.split_first_chunk::<HEAD>().expect("no head is longer");
        let &more = more.first_chunk::<MORE>().expect("no head is longer");
        let (head_length, mut chosen) = (pick.head_length.min(HEAD + MORE), pick.chosen);
        let Page { texts, lengths, .. } = &pages[pick.page];
        // The last batch runs on with empty endings, whose heads are taken back.
        let surplus = chosen.count_ones().wrapping_neg() as usize % BATCH * head_length;
        while chosen != 0 {
            let (batch, mut filled) = (&mut room[at..at + OVERHANG], 0);
            for _ in 0..BATCH {
                let ending = chosen.trailing_zeros() as usize;
                batch[filled..][..HEAD].copy_from_slice(&head);
                batch[filled + HEAD..][..MORE].copy_from_slice(&more);
                batch[filled + head_length..][..END].copy_from_slice(&texts[ending * END..][..END]);
                filled += head_length + usize::from(lengths[ending]);
                chosen &= chosen.wrapping_sub(1);
            }
            at += filled;
        }
        at -= surplus;
    }
    at
}
