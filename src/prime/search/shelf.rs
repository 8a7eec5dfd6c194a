//! Keeps pages of endings for the rows above that come again.
//!
//! On a grid, h and i each touch one earlier cell, e and f. With few numbers there are few such
//! pairs, so the endings of each are made once, with numbers that may be in use by then. Elsewhere
//! only the last pages are kept, which a worker's tasks at large N mostly share.

use std::ops::Range;

use super::Plan;
use super::endings::{LONG_END, Page, SHORT_END, SPAN, add_pages};
use crate::prime::format::Style;
use crate::prime::mask::{self, ANY};

/// With more pages, about 5 MB, the shelf is cleared. All pairs of 3×3 fit up to N = 70, and those
/// under one first row up to 128. More would fall out of the third cache.
const MOST_PAGES: usize = 3500;

#[derive(Default)]
pub(super) struct Shelf {
    pages: Vec<Page>,
    /// The bytes that each ending gets in them.
    pub end_bytes: usize,
    /// The levels of e and f, if pages are kept by their numbers.
    above: Option<[usize; 2]>,
    /// By those numbers, the pages that were made.
    places: Vec<Option<Range<u32>>>,
    /// The candidates for h and for i that the last pages were made from.
    source: Vec<u64>,
}

impl Shelf {
    pub fn new(plan: &Plan, style: &Style) -> Self {
        let (max, g) = (plan.problem.max as usize, plan.depth() - 3);
        let above = match (&*plan.levels[g + 1].beside, &*plan.levels[g + 2].beside) {
            (&[e, _], &[f, _]) if max <= SPAN => Some([e, f]),
            _ => None,
        };
        let is_short = style.longest_in(g + 1) + style.longest_in(g + 2) <= SHORT_END;
        let end_bytes = if is_short { SHORT_END } else { LONG_END };
        let places = vec![None; above.map_or(0, |_| max * max)];
        Self { end_bytes, above, places, ..Self::default() }
    }

    /// Whether pages may hold more endings than the candidates allow.
    #[inline(always)]
    pub fn has_spares(&self) -> bool {
        self.above.is_some()
    }

    /// The pages with all endings after the numbers `placed`, which leave h and i these `candidates`.
    #[inline(always)]
    pub fn pages(
        &mut self,
        plan: &Plan,
        style: &Style,
        placed: &[u32],
        candidates: &[u64],
    ) -> &[Page] {
        let Some([e, f]) = self.above else { return self.exact(plan, style, candidates) };
        let key = ((placed[e] - 1) * plan.problem.max + placed[f] - 1) as usize;
        let place = match self.places[key].clone() {
            Some(place) => place,
            None => self.add(plan, style, key, [placed[e], placed[f]]),
        };
        &self.pages[place.start as usize..place.end as usize]
    }

    fn exact(&mut self, plan: &Plan, style: &Style, candidates: &[u64]) -> &[Page] {
        if self.source != candidates {
            candidates.clone_into(&mut self.source);
            self.pages.clear();
            self.add_from_source(plan, style);
        }
        &self.pages
    }

    #[cold]
    fn add(&mut self, plan: &Plan, style: &Style, key: usize, above: [u32; 2]) -> Range<u32> {
        if self.pages.len() > MOST_PAGES {
            self.pages.clear();
            self.places.fill(None);
        }
        plan.domains[(plan.depth() - 2) * plan.words..].clone_into(&mut self.source);
        for (candidates, number) in self.source.chunks_mut(plan.words).zip(above) {
            mask::intersect(candidates, plan.partners.of::<ANY>(number));
            above.iter().for_each(|&used| mask::remove(candidates, used));
        }
        let start = self.pages.len() as u32;
        self.add_from_source(plan, style);
        self.places[key].insert(start..self.pages.len() as u32).clone()
    }

    fn add_from_source(&mut self, plan: &Plan, style: &Style) {
        let texts = [2, 1].map(|back| style.pieces(plan.depth() - back));
        let candidates = self.source.split_at(plan.words).into();
        add_pages(&mut self.pages, candidates, &plan.partners, texts, self.end_bytes);
    }
}
