//! Nested chains: dynamic chains that, when stuck, look for other chains in the grid as they have
//! left it.
//!
//! Each such look is a *round*. It finds the smallest inner chain against every candidate that has
//! one, and strikes them all, smallest first. The size of an argument counts its inner chains too.
//!
//! A step takes some thousand rounds, and most find little or nothing. So a round first asks which
//! assumptions lead anywhere, for all at once (`links`, `lanes`), and traces only those (`forcing`,
//! `branching`). Many assumptions leave the same grid, so rounds are remembered (`memo`).

mod branching;
mod forcing;
mod lanes;
mod links;
mod memo;
mod numbering;
mod round;
mod search;
mod survey;
#[cfg(test)]
mod tests;

pub(in crate::sudoku::logic) use self::memo::Memo;
pub(in crate::sudoku::logic) use self::round::Groups;
use self::search::Search;
use super::trace::Trace;
use super::{chain_step, largest_size};
use crate::Result;
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact};
use crate::sudoku::logic::deduction::Deduction;
use crate::sudoku::logic::means::Means;
use crate::sudoku::logic::position::{Options, Position};
use crate::sudoku::logic::technique::Technique;

const FIRST_LEVEL: u8 = 2;
const TENTHS_PER_LEVEL: u8 = 5;

/// Sets of this many words hold the candidates of most hard positions, and of all.
const NARROW: usize = 4;
const WIDE: usize = 729_usize.div_ceil(64);

/// A kind of inner chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Chains {
    /// Forcing chains and cycles.
    Linear,
    Branching(ChainRules),
}

/// The inner chains of a level. The second kind is tried when the first finds nothing.
fn chains_of(level: u8) -> impl Iterator<Item = Chains> + Clone {
    let (first, second) = match level {
        ..=2 => (Chains::Linear, None),
        3 => (Chains::Linear, Some(ChainRules::Static)),
        4 => (Chains::Branching(ChainRules::Dynamic), None),
        _ => (Chains::Branching(ChainRules::Dynamic), Some(ChainRules::Nested(level - 3))),
    };
    std::iter::once(first).chain(second.map(Chains::Branching))
}

/// The smallest argument of the lowest level that has one. `None` means that it rates above
/// `most_tenths`; so may one that is found.
pub(in crate::sudoku::logic) fn find(
    position: &Position,
    most_tenths: u8,
    memo: &Memo,
    means: &Means,
) -> Result<Option<Deduction>> {
    let technique = Technique::NestedChains;
    // Even the smallest nested chain gains a tenth.
    let bases = (technique.base_tenths()..most_tenths).step_by(TENTHS_PER_LEVEL.into());
    for (level, base) in (FIRST_LEVEL..).zip(bases) {
        // Whether a level has a larger argument matters only if the next may have a fitting one.
        let room = Some(most_tenths - base).filter(|&room| room <= TENTHS_PER_LEVEL);
        let limit = room.map_or(u32::MAX, |room| largest_size(room) as u32);
        let found = match is_narrow(position) {
            true => Search::<NARROW>::new(position, memo, means).smallest(level, limit)?,
            false => Search::<WIDE>::new(position, memo, means).smallest(level, limit)?,
        };
        if let Some((size, conclusion, argument)) = found {
            let step = chain_step(technique, size as usize, conclusion.into(), argument);
            return Ok(Some(step.harder_by(base - technique.base_tenths())));
        }
    }
    Ok(None)
}

fn is_narrow(position: &Position) -> bool {
    position.candidates().count() <= 64 * NARROW
}

/// An inner chain, to be put into words.
pub(in crate::sudoku::logic) struct Inner {
    /// What the outer chain had left by then.
    pub options: Options,
    pub argument: Argument,
    pub groups: Groups,
}

/// Follows an assumption of a step again. The inner chains come in the order of their numbers.
pub(in crate::sudoku::logic) fn retrace<'a>(
    position: &'a Position,
    level: u8,
    assumption: Fact,
    memo: &Memo,
    means: &Means,
) -> Result<(Trace<'a>, Vec<Inner>)> {
    let (mut trace, mut inner) = (Trace::new(position, ChainRules::Nested(level)), Vec::new());
    let watch = &mut |options: &Options, chain: &round::Chain| {
        let (argument, groups) = (chain.argument.clone(), chain.groups);
        inner.push(Inner { options: *options, argument, groups });
    };
    let search = Search::<WIDE>::new(position, memo, means);
    search.follow(&mut trace, level, assumption, u32::MAX, watch)?;
    Ok((trace, inner))
}
