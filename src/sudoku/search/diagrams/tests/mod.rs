//! The search against brute force, which tests full grids by the rules' plain meaning.

mod checks;

use super::*;
use crate::dice::Dice;
use crate::sudoku::rules::{Cells, Constraint, Rule, Variant, samples};

/// Every completion of `cells` under the units alone, in order.
fn completions(size: Size, rules: &Rules, cells: &[u8]) -> Vec<Vec<u8>> {
    fn fill(cells: &mut [u8], side: u8, peers: &[Vec<usize>], all: &mut Vec<Vec<u8>>) {
        let Some(cell) = cells.iter().position(|&digit| digit == 0) else {
            return all.push(cells.to_vec());
        };
        for digit in 1..=side {
            if peers[cell].iter().all(|&peer| cells[peer] != digit) {
                cells[cell] = digit;
                fill(cells, side, peers, all);
                cells[cell] = 0;
            }
        }
    }
    let mut all = Vec::new();
    fill(&mut cells.to_vec(), size.side() as u8, &rules.peers(size), &mut all);
    all
}

/// Clues, and all their completions.
struct Base {
    size: Size,
    rules: Rules,
    clues: Vec<u8>,
    grids: Vec<Vec<u8>>,
}

impl Base {
    fn new(side: usize, rules: Rules, clue: impl Fn(usize, usize) -> usize) -> Self {
        let size = Size::new(side).unwrap();
        let clues: Vec<_> =
            (0..size.cells()).map(|cell| clue(cell / side, cell % side) as u8).collect();
        Self { size, grids: completions(size, &rules, &clues), rules, clues }
    }

    /// A regular grid, in which the cells that `are_blank` have lost their digits.
    fn regular(side: usize, are_blank: impl Fn(usize, usize, usize) -> bool) -> Self {
        let (high, wide) = Size::new(side).unwrap().boxes().unwrap();
        Self::new(side, Rules::new(), |row, column| {
            let digit = (row % high * wide + row / high + column) % side + 1;
            if are_blank(row, column, digit) { 0 } else { digit }
        })
    }

    fn candidates(&self) -> Vec<u32> {
        self.clues
            .iter()
            .map(|&digit| if digit == 0 { self.size.all_marks() } else { 1 << (digit - 1) })
            .collect()
    }

    /// Holds the search against brute force under these further `rules`. Returns the count.
    fn check(&self, rules: Rules, isa: Isa) -> usize {
        let (rules, puzzle, cancel) =
            (self.rules.and(&rules).unwrap(), self.candidates(), Cancel::default());
        let expected: Vec<_> =
            self.grids.iter().filter(|grid| rules.breach(self.size, grid).is_none()).collect();
        let mut solver = DiagramSolver::new(self.size, &rules, isa, &Progress::default());
        let mut found: Vec<_> =
            solver.collect(&puzzle, u64::MAX, &cancel).unwrap().chunks(puzzle.len()).collect();
        found.sort_unstable();
        assert!(
            found == expected,
            "{} solutions, not {}, on {isa} under {rules:?}",
            found.len(),
            expected.len()
        );
        assert_eq!(solver.solve(&puzzle, &cancel).unwrap(), expected.len().min(2) as u64);
        assert!(
            expected.first().is_none_or(|smallest| solver.solution() == &smallest[..]),
            "{rules:?}"
        );
        if let Some(known) = expected.last() {
            let cells = [puzzle.len() / 2, puzzle.len() - 1];
            let differs = |grid: &&Vec<u8>| cells.iter().any(|&cell| grid[cell] != known[cell]);
            let can_differ = solver.can_differ(&puzzle, &cells, known, &cancel).unwrap();
            assert_eq!(can_differ, expected.iter().any(differs), "{rules:?}");
        }
        expected.len()
    }

    /// The same under random constraints of these `kinds`, which one of its grids keeps if they are to `suit`.
    fn check_random(&self, kinds: &[usize], suit: bool, dice: &mut Dice, isa: Isa) -> usize {
        let (grid, side) = (&self.grids[dice.below(self.grids.len())], self.size.side());
        let one = |&kind: &usize| {
            if suit {
                samples::kept_by(grid, kind, dice)
            } else {
                samples::random(kind, side, dice)
            }
        };
        let constraints: Vec<_> = kinds.iter().filter_map(one).collect();
        if constraints.is_empty() {
            0
        } else {
            self.check(Rules::new().with_constraints(side, constraints).unwrap(), isa)
        }
    }
}

fn four() -> Base {
    Base::new(4, Rules::new(), |_, _| 0)
}

fn six() -> Base {
    Base::regular(6, |row, column, _| row > 1 || row == 1 && column > 2)
}

#[test]
fn each_rule_agrees_with_brute_force() {
    let (bases, isas) = ([four(), six()], Vec::from_iter(Isa::available()));
    assert_eq!(bases[0].grids.len(), 288);
    for kind in 0..samples::KINDS {
        let mut dice = Dice::new(1, kind as u64);
        for (base, rounds) in bases.iter().zip([12, 3]) {
            let check = |round: usize| {
                base.check_random(&[kind], round % 4 != 3, &mut dice, isas[round % isas.len()])
            };
            assert!(
                (0..rounds).map(check).sum::<usize>() > 0 || kind == 3,
                "rule {kind} had no solution"
            );
        }
    }
}

#[test]
fn mixes_of_rules_agree_with_brute_force() {
    let bases = [
        (four(), 60),
        (Base::new(4, Rules::new().without_boxes(), |_, _| 0), 10),
        (
            Base::new(
                4,
                Rules::new().with_regions("AAAB CABB CCDB CDDD".parse().unwrap()),
                |_, _| 0,
            ),
            10,
        ),
        (six(), 20),
        (Base::regular(9, |row, _, digit| digit <= 3 || row < 2), 6),
        (Base::regular(12, |row, column, _| row < 3 && column % 4 < 3), 3),
        (
            Base::regular(16, |row, column, _| {
                row < 4 && column % 4 < 1 || row > 13 && column % 4 == 1
            }),
            3,
        ),
    ];
    for (index, (base, rounds)) in bases.iter().enumerate() {
        for isa in Isa::available() {
            let mut dice = Dice::new(2, index as u64);
            for _ in 0..*rounds {
                let kinds: Vec<_> =
                    (0..2 + dice.below(5)).map(|_| dice.below(samples::KINDS)).collect();
                base.check_random(&kinds, true, &mut dice, isa);
            }
        }
    }
}

#[test]
fn derived_sums_lose_no_solution() {
    let (six, mut dice) = (six(), Dice::new(3, 0));
    for cages in (2..14).chain(2..14) {
        assert!(
            six.check_random(&vec![samples::KINDS - 1; cages], true, &mut dice, Isa::auto()) > 0
        );
    }
}

#[test]
fn each_variant_agrees_with_brute_force() {
    let open = Base::new(
        6,
        Rules::new(),
        |row, column| if row == 0 { [1, 3, 5, 2, 4, 6][column] } else { 0 },
    );
    assert_eq!(open.grids.len(), 28_200_960 / 720);
    for variant in [Variant::AntiKnight, Variant::AntiKing, Variant::NonConsecutive] {
        four().check(Rules::new().with_variant(variant), Isa::auto());
        assert!(
            open.check(Rules::new().with_variant(variant), Isa::auto()) > 0
                || variant == Variant::AntiKnight
        );
    }
}

/// These three rules together, known as the miracle sudoku, allow 72 grids.
#[test]
fn restarts_count_no_solution_twice() {
    let rules = [Variant::AntiKnight, Variant::AntiKing, Variant::NonConsecutive]
        .into_iter()
        .fold(Rules::new(), Rules::with_variant);
    for isa in Isa::available() {
        let mut solver = DiagramSolver::new(Size::NINE, &rules, isa, &Progress::default());
        assert_eq!(solver.count(&[0x1ff; 81], u64::MAX, &Cancel::default()).unwrap(), 72, "{isa}");
    }
}

/// Brute force cannot reach the sizes at which the lanes have large cages and long sums.
#[test]
fn the_lanes_find_what_one_node_at_a_time_finds() {
    let (cancel, isas, mut all) = (Cancel::default(), Vec::from_iter(Isa::available()), 0);
    for round in 0..18 {
        let (side, mut dice) = ([9, 9, 10][round % 3], Dice::new(9, round as u64));
        let size = Size::new(side).unwrap();
        let grid = samples::grid(size, &mut dice);
        let mut constraints = Vec::new();
        for _ in 0..2 + round % 5 {
            let (first, step) = (dice.below(4 * side), [1, 1, 2, side + 1][dice.below(4)]);
            let cells = (first..).step_by(step).take(2 + dice.below(6)).map(|cell| cell as u8);
            let cells: Cells = cells.filter(|&cell| usize::from(cell) < 5 * side).collect();
            let total = cells.iter().map(|&cell| i32::from(grid[usize::from(cell)])).sum();
            let kinds = [Rule::Cage(Some(total)), Rule::LittleKiller(total)];
            let kinds = kinds.map(|rule| Constraint { rule, cells: cells.clone() });
            constraints.extend(kinds.into_iter().find(|own| samples::is_kept(own, &grid)));
        }
        constraints.extend(
            (0..3).filter_map(|_| samples::kept_by(&grid, dice.below(samples::KINDS), &mut dice)),
        );
        let rules = Rules::new().with_constraints(side, constraints).unwrap();
        let mut puzzle = Vec::from_iter(grid.iter().map(|digit| 1 << (digit - 1)));
        let mut solver =
            DiagramSolver::new(size, &rules, isas[round / 3 % isas.len()], &Progress::default());
        for cell in 0..grid.len() {
            puzzle[cell] = size.all_marks();
            if cell >= 2 * side && solver.search(&puzzle, 60, 0, Some(0), &cancel).unwrap() == 60 {
                break;
            }
        }
        let sorted = |solver: &DiagramSolver| {
            let mut found =
                Vec::from_iter(solver.found.solutions.chunks(grid.len()).map(<[u8]>::to_vec));
            found.sort_unstable();
            found
        };
        solver.search(&puzzle, u64::MAX, u64::MAX, Some(0), &cancel).unwrap();
        let expected = sorted(&solver);
        assert!(expected.contains(&grid));
        solver.found.begin(grid.len(), u64::MAX, u64::MAX);
        assert!(solver.deduce(&puzzle));
        // The second node differs only in a cell that is placed, so it has no solution.
        let mut nodes = solver.masks().repeat(2);
        nodes[2 * grid.len() - 1] ^= size.all_marks() as u16;
        if solver.use_lanes(&mut nodes, &cancel).unwrap() {
            assert!(sorted(&solver) == expected, "round {round}: {rules:?}");
            all += expected.len();
        }
        assert_eq!(solver.count(&puzzle, u64::MAX, &cancel).unwrap(), expected.len() as u64);
    }
    assert!(all > 1000, "{all}");
}

#[test]
fn solutions_that_come_late_to_a_run_are_known_after_its_restart() {
    let (mut found, digits) = (Found::default(), Vec::from_iter((0..16).map(|bit| [1 << bit])));
    found.begin(1, u64::MAX, 1);
    digits[..8].iter().for_each(|node| found.add(node));
    assert!(found.may_restart());
    found.keep_all_until_restart();
    digits[8..12].iter().for_each(|node| found.add(node));
    found.restart();
    assert!(!found.only_counts() && !found.may_restart());
    digits.iter().for_each(|node| found.add(node));
    assert_eq!((found.count, found.solutions.len()), (16, 12));
}

/// Checkpoints name the pieces that these cut.
#[test]
fn estimates_and_cuts_are_the_same_on_every_instruction_set() {
    let (rules, cancel) = (Rules::new().with_variant(Variant::AntiKnight), Cancel::default());
    let cut = |isa| {
        let mut solver = DiagramSolver::new(Size::NINE, &rules, isa, &Progress::default());
        solver.prepare(&[0x1ff; 81], &cancel).unwrap();
        (solver.estimate(&[0x1ff; 81]).nodes, solver.split(&[0x1ff; 81], false).unwrap())
    };
    let all: Vec<_> = Isa::available().map(cut).collect();
    assert!(all[0].0 > 0.0 && all.iter().all(|own| *own == all[0]));
}

/// The sums that a search derives hold only where it has looked.
#[test]
fn a_cut_after_a_search_loses_no_solution() {
    let cage = Constraint { rule: Rule::Cage(Some(11)), cells: [1, 2][..].into() };
    let rules = Rules::new().with_constraints(6, vec![cage]).unwrap();
    let mut solver =
        DiagramSolver::new(Size::new(6).unwrap(), &rules, Isa::auto(), &Progress::default());
    let (whole, mut part) = ([63; 36], [63; 36]);
    let expected = solver.split(&whole, true).unwrap();
    assert!(expected.iter().map(|piece| piece[0]).eq([1, 2, 4, 8]));
    part[0] = 1 << 3;
    assert_eq!(solver.count(&part, 2, &Cancel::default()).unwrap(), 2);
    assert_eq!(solver.split(&whole, true).unwrap(), expected);
}
