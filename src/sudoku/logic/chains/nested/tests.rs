//! The short cuts against tracing every assumption to its end.

use super::round::Round;
use super::survey::Survey;
use super::*;
use crate::sudoku::logic::chains::splits;
use crate::sudoku::logic::chains::strand::Weight;
use crate::sudoku::logic::groups::{Candidate, Group};
use crate::sudoku::logic::{Cores, Player, Reach, words};
use crate::sudoku::{Grid, Solver};
use crate::{Cancel, Isa, Runner};

/// Arto Inkala's "AI Escargot", where it first needs a nested chain.
fn stuck() -> Position {
    let clues = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
    let puzzle: Grid = clues.parse().unwrap();
    let verdicts = Solver::new().solve(&Runner::new(), &[puzzle]).unwrap();
    let mut player = Player::of_clues(&puzzle, verdicts[0].solution().unwrap());
    player.rate(Reach::Unnested, &Means::alone(Isa::auto(), &Cancel::default())).unwrap();
    player.0.position
}

/// The grids that some assumptions leave, true ones and false ones.
fn assumed(position: &Position, every: usize) -> Vec<Position> {
    let mut trace = Trace::new(position, ChainRules::DynamicPlus);
    let narrow = |candidate| {
        trace.follow(Fact::new(candidate, true), usize::MAX);
        trace.strand.contradiction.is_none().then(|| position.narrowed(&trace.left))
    };
    position.candidates().step_by(every).filter_map(narrow).collect()
}

fn assumptions(position: &Position) -> impl Iterator<Item = Fact> {
    let is_open = |candidate: &Candidate| position.size(Group::cell(candidate.cell())) > 1;
    position.candidates().filter(is_open).flat_map(|at| [true, false].map(|is| Fact::new(at, is)))
}

fn survey_all<'a>(
    search: &'a Search<WIDE>,
    position: &'a Position,
    rules: ChainRules,
) -> Survey<'a, WIDE> {
    let mut survey = Survey::new(&search.numbering, position, rules);
    let mut trace = Trace::new(position, rules);
    for assumption in assumptions(position) {
        match rules {
            ChainRules::Nested(level) => {
                search.follow(&mut trace, level, assumption, u32::MAX, &mut |_, _| {}).unwrap();
            }
            _ => trace.follow(assumption, usize::MAX),
        }
        survey.add(trace.strand.clone());
    }
    for (turn, split) in splits::all(position, rules).into_iter().enumerate() {
        survey.weigh(split, turn, u32::MAX);
    }
    survey
}

fn contents(round: &Round) -> Vec<(&Argument, Weight, &[Candidate])> {
    round.chains.iter().map(|chain| (&chain.argument, chain.weight, round.victims(chain))).collect()
}

#[test]
fn rounds_find_what_tracing_every_assumption_finds() {
    let (position, cancel) = (stuck(), Cancel::default());
    let mut found = [0; 3];
    for inner in assumed(&position, 2) {
        let (memo, means) = (Memo::default(), Means::alone(Isa::Portable, &cancel));
        let wide = Search::<WIDE>::new(&position, &memo, &means);
        let expected = survey_all(&wide, &inner, ChainRules::Dynamic).into_round();
        for isa in Isa::available() {
            let (memo, means) = (Memo::default(), Means::alone(isa, &cancel));
            let narrow = Search::<NARROW>::new(&position, &memo, &means);
            let round =
                narrow.round(&inner.options, Chains::Branching(ChainRules::Dynamic)).unwrap();
            assert_eq!(contents(&round), contents(&expected), "{isa}");
        }
        found[0] += expected.chains.len();

        let mut trace = Trace::new(&inner, ChainRules::Static);
        let refuted = assumptions(&inner).filter(|&at| at.holds() && trace.refute(at).is_some());
        let refuted: Vec<_> = refuted.map(Fact::candidate).collect();
        let round = wide.round(&inner.options, Chains::Linear).unwrap();
        let mut victims = Vec::from_iter(contents(&round).into_iter().flat_map(|it| it.2).copied());
        victims.sort_unstable();
        assert_eq!(victims, refuted);
        found[1] += refuted.len();

        if refuted.is_empty() {
            let expected = survey_all(&wide, &inner, ChainRules::Static).into_round();
            let round = wide.round(&inner.options, Chains::Branching(ChainRules::Static)).unwrap();
            assert_eq!(contents(&round), contents(&expected));
            found[2] += expected.chains.len();
        }
    }
    assert!(found.iter().all(|&chains| chains > 10), "{found:?}");
}

#[test]
fn limits_and_threads_leave_the_smallest_argument_as_it_is() {
    let (position, cancel, cores) = (stuck(), Cancel::default(), Cores::new(3));
    let means = Means { cores: Some(&cores), ..Means::alone(Isa::auto(), &cancel) };
    let memo = Memo::default();
    let search = Search::<WIDE>::new(&position, &memo, &means);
    for level in 2..=4 {
        let expected = survey_all(&search, &position, ChainRules::Nested(level)).smallest();
        let size = expected.as_ref().unwrap().0;
        assert_eq!(search.smallest(level, u32::MAX).unwrap(), expected);
        assert_eq!(search.smallest(level, size).unwrap(), expected);
        assert_eq!(search.smallest(level, size - 1).unwrap(), None);
    }
}

#[test]
fn chains_three_deep_strike_only_false_candidates_and_can_be_told() {
    let (position, cancel, memo) = (stuck(), Cancel::default(), Memo::default());
    let means = Means::alone(Isa::auto(), &cancel);
    // Under the falsehood of a false candidate, the grid is as hard and still has its solution.
    let wrong = position.candidates().find(|&candidate| !position.is_true(candidate)).unwrap();
    let mut trace = Trace::new(&position, ChainRules::DynamicPlus);
    trace.follow(Fact::new(wrong, false), usize::MAX);
    let search = Search::<NARROW>::new(&position, &memo, &means);
    let round = search.round(&trace.left, Chains::Branching(ChainRules::Nested(2))).unwrap();
    assert!(!round.chains.is_empty());
    let inner = position.narrowed(&trace.left);
    for chain in &round.chains {
        let victims = round.victims(chain);
        assert!(victims.iter().all(|&victim| !position.is_true(victim)));
        let effect = Fact::new(victims[0], false).into();
        let step = chain_step(Technique::NestedChains, 0, effect, chain.argument.clone());
        assert!(words::why(&inner, &step, Some(&memo), &means).unwrap().contains("Suppose"));
    }
}

#[test]
fn a_search_stops_when_it_is_cancelled() {
    let (position, cancel) = (stuck(), Cancel::default());
    cancel.cancel();
    let found = find(&position, u8::MAX, &Memo::default(), &Means::alone(Isa::auto(), &cancel));
    assert!(matches!(found, Err(crate::Error::Cancelled)));
}
