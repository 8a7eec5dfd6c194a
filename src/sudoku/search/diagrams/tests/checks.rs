//! The checks of a model, without a search: they strike no solution, refuse every other full grid,
//! and strike what they are there for.

use super::super::board::Board;
use super::super::derive::{Areas, Known, derive, join_sums};
use super::super::diagram::{Diagram, Trace};
use super::super::model::Model;
use super::super::{DiagramSolver, LONG_SUMS};
use crate::bits::bits;
use crate::dice::Dice;
use crate::sudoku::rules::geometry::{SIDE_BY_SIDE, pairs_apart};
use crate::sudoku::rules::{Automaton, Cells, Constraint, Regions, Relation, Rule, Rules, samples};
use crate::sudoku::{Puzzle, Size};
use crate::{Isa, Progress};

fn masks_of(grid: &[u8]) -> Vec<u16> {
    grid.iter().map(|digit| 1 << (digit - 1)).collect()
}

/// Whether the checks leave every digit of a full `grid`, when they start from these `masks`.
fn is_left(model: &Model, masks: &[u16], grid: &[u8]) -> bool {
    let mut board = Board::new(model);
    board.load(model, masks.iter().copied()).is_ok()
        && masks_of(grid).iter().zip(board.masks).all(|(own, left)| own & left != 0)
}

/// Further candidates around a full `grid`: any in the `open` cells.
fn blurred(grid: &[u8], open: &[u8], dice: &mut Dice) -> Vec<u16> {
    let (mut masks, side) = (masks_of(grid), grid.len().isqrt());
    masks
        .iter_mut()
        .for_each(|mask| *mask |= (dice.below(1 << side) | 1 << dice.below(side)) as u16);
    open.iter().for_each(|&cell| masks[usize::from(cell)] = u16::MAX);
    masks
}

/// Holds the model of a constraint against its plain test: on a `grid` that keeps it, and on those
/// in which two digits have changed places, and on another one.
fn check_near(constraint: Constraint, grid: &[u8], dice: &mut Dice) {
    let (side, cells) = (grid.len().isqrt(), constraint.cells.clone());
    let rules = Rules::new().with_constraints(side, vec![constraint]).unwrap();
    let size = Size::new(side).unwrap();
    let model = Model::new(size, &rules);
    for open in [&cells[..], &[]] {
        assert!(is_left(&model, &blurred(grid, open, dice), grid), "{rules:?} on {grid:?}");
    }
    let mut others = vec![samples::grid(size, dice)];
    for _ in 0..3 {
        let a = grid[usize::from(cells[dice.below(cells.len())])];
        let b = a % side as u8 + 1;
        let swap = |&digit: &u8| if digit == a || digit == b { a + b - digit } else { digit };
        others.push(grid.iter().map(swap).collect());
    }
    for other in others {
        let holds = rules.breach(size, &other).is_none();
        assert_eq!(is_left(&model, &masks_of(&other), &other), holds, "{rules:?} on {other:?}");
    }
}

#[test]
fn the_model_of_each_rule_is_exact_at_every_size() {
    for (side, kind) in
        [9, 12, 16].into_iter().flat_map(|s| (0..samples::KINDS).map(move |k| (s, k)))
    {
        let mut dice = Dice::new(side as u64, kind as u64);
        let grid = samples::grid(Size::new(side).unwrap(), &mut dice);
        if let Some(constraint) = samples::kept_by(&grid, kind, &mut dice) {
            check_near(constraint, &grid, &mut dice);
        }
    }
}

/// The model may treat all pairs as one set of different digits, but only if the relation has no
/// direction, allows no digit twice, and no cell comes twice.
#[test]
fn the_model_of_a_relation_of_all_pairs_is_exact() {
    let relations: [fn(u8, u8) -> bool; 5] = [
        |a, b| a != b,
        |a, b| a < b,
        |a, b| a > b,
        |a, b| a != b || a == 1,
        |a, b| a != b || a == 16,
    ];
    let size = Size::new(16).unwrap();
    for (allows, cells) in relations.iter().flat_map(|one| [(one, [0, 255]), (one, [0, 0])]) {
        let rule = Rule::AllPairs(Box::new(Relation::of(16, allows)));
        let constraint = Constraint { rule, cells: cells[..].into() };
        let model = Model::new(size, &Rules::new().with_constraints(16, vec![constraint]).unwrap());
        for (a, b) in [(1, 1), (2, 2), (16, 16), (1, 2), (2, 1)] {
            let mut masks = [u16::MAX; 256];
            masks[0] = 1 << (a - 1);
            masks[usize::from(cells[1])] &= 1 << (b - 1);
            let is_alive = Board::new(&model).load(&model, masks.into_iter()).is_ok();
            assert_eq!(is_alive, allows(a, b) && (cells[1] != 0 || a == b), "{a} {b} in {cells:?}");
        }
    }
}

/// Such sums have several groups, groups that are cut, and totals that pass a word of bits.
#[test]
fn the_model_of_a_long_or_heavy_sum_is_exact() {
    let mut dice = Dice::new(6, 0);
    for round in 0..120 {
        let side = [6, 9, 16][round % 3];
        let grid = samples::grid(Size::new(side).unwrap(), &mut dice);
        let (length, reach) = (1 + dice.below(2 * side), side * (1 + dice.below(side)));
        let cells: Cells = (0..length).map(|_| dice.below(reach) as u8).collect();
        let choices = [&[1][..], &[1, -1], &[2, -3], &[-1, 7, 100]][round % 4];
        let weights = Vec::from_iter((0..length).map(|_| choices[dice.below(choices.len())]));
        let term = |(&cell, weight): (&u8, &i32)| i32::from(grid[usize::from(cell)]) * weight;
        let total = cells.iter().zip(&weights).map(term).sum();
        check_near(Constraint { rule: Rule::Sum(total, weights), cells }, &grid, &mut dice);
    }
}

#[test]
fn each_of_many_checks_is_run() {
    let (size, grid) = (Size::new(4).unwrap(), [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]);
    let greater = |cells: [u8; 2]| Constraint { rule: Rule::Greater, cells: cells[..].into() };
    for broken in 0..130 {
        let mut all = vec![greater([1, 0]); 130];
        all[broken] = greater([0, 1]);
        let model = Model::new(size, &Rules::new().with_constraints(4, all).unwrap());
        assert!(!is_left(&model, &masks_of(&grid), &grid), "{broken}");
    }
}

/// Sums of a `grid` over patches of up to so many cells. A few cells are in none, or in two.
fn patches(grid: &[u8], largest: usize, dice: &mut Dice) -> Rules {
    let side = grid.len().isqrt();
    let mut all = Vec::from_iter((0..grid.len()).map(|cell| vec![cell as u8]));
    let mut borders = Vec::from_iter(pairs_apart(side, SIDE_BY_SIDE));
    dice.shuffle(&mut borders);
    for pair in &borders {
        let [a, b] = pair.map(|cell| all.iter().position(|own| own.contains(&cell)).unwrap());
        if a != b && all[a].len() + all[b].len() <= largest {
            let joined = all.remove(a.max(b));
            all[a.min(b)].extend(joined);
        }
    }
    all.remove(dice.below(all.len()));
    all.extend(borders[..2].iter().map(|pair| pair.to_vec()));
    let sum = |cells: &Vec<u8>| {
        let total = cells.iter().map(|&cell| i32::from(grid[usize::from(cell)])).sum();
        Constraint { rule: Rule::LittleKiller(total), cells: cells[..].into() }
    };
    Rules::new().with_constraints(side, all.iter().map(sum).collect()).unwrap()
}

/// A check that is not woken when one of its cells changes would let a wrong grid pass.
fn assert_each_check_watches_its_cells(model: &Model) {
    let mut expected = vec![0u64; model.watchers.len()];
    for (index, check) in model.checks.iter().enumerate() {
        for &cell in &check.cells {
            expected[usize::from(cell) * model.words + index / 64] |= 1 << (index % 64);
        }
    }
    assert!(model.watchers == expected);
}

#[test]
fn every_derived_sum_holds_in_the_solution() {
    let (mut dice, mut derived) = (Dice::new(7, 0), [0; 4]);
    for (round, side) in [6, 9, 9, 12, 16].repeat(3).into_iter().enumerate() {
        let size = Size::new(side).unwrap();
        let grid = samples::grid(size, &mut dice);
        let rules = patches(&grid, 3 + round % 7, &mut dice);
        let rows = Regions::from_labels(&Vec::from_iter((0..size.cells()).map(|cell| cell / side)));
        let rules = match round {
            1 => rules.without_boxes(),
            5 => rules.with_regions(rows.unwrap()),
            _ => rules,
        };
        let mut model = Model::new(size, &rules);
        let (solution, all) = (masks_of(&grid), size.all_marks() as u16);
        let masks = Vec::from_iter(solution.iter().map(|&own| [own, all][dice.below(5).min(1)]));
        for (way, derived) in derived.iter_mut().enumerate() {
            match Areas::ALL.get(way) {
                Some(&areas) => derive(&mut model, &masks, areas, LONG_SUMS, &mut Known::new()),
                None => join_sums(&mut model),
            }
            *derived += model.checks.len() - model.stated;
            assert!(is_left(&model, &solution, &grid), "round {round}, way {way}");
            assert_each_check_watches_its_cells(&model);
            model.forget_derived();
        }
    }
    assert!(derived.iter().all(|&sums| sums > 0), "{derived:?}");
}

/// What deduction leaves in some cells of a puzzle, such as `12 345`, or `none`.
fn deduced(iss: &str, cells: &[usize]) -> String {
    let puzzle: Puzzle = iss.parse().unwrap();
    let mut solver =
        DiagramSolver::new(puzzle.size(), puzzle.rules(), Isa::auto(), &Progress::default());
    if !solver.deduce(&puzzle.candidates()) {
        return "none".to_owned();
    }
    let digits = |&cell: &usize| {
        bits(solver.masks()[cell]).map(|bit| (bit + 1).to_string()).collect::<String>()
    };
    Vec::from_iter(cells.iter().map(digits)).join(" ")
}

/// A `Sum` item over some cells of a 9×9, each given as its row and its column.
fn sum(total: i32, cells: &str) -> String {
    let name = |cell: &str| format!("~R{}C{}", &cell[..1], &cell[1..]);
    format!(".Sum~{total}{}", cells.split(' ').map(name).collect::<String>())
}

#[test]
fn the_checks_strike_what_a_solver_of_puzzles_would() {
    for (iss, cells, left) in [
        (".Cage~4~R1C1~R1C2", &[0, 2][..], "13 2456789"),
        (".Cage~24~R1C1~R5C5~R9C9", &[0], "789"),
        (".Sum~4~R1C1~R5C5", &[0], "123"),
        (".Sum~7_=_2_-1~R1C1~R5C5", &[0, 40], "45678 13579"),
        (".Arrow~R1C1~R5C4~R5C5~R5C6", &[0, 40], "6789 123456"),
        (".Thermo~R1C1~R2C4~R3C7", &[0, 12, 24], "1234567 2345678 3456789"),
        (".Renban~R1C1~R5C5~R9C9.~R1C1_1", &[40], "23"),
        (".Renban~R1C1~R1C2~R1C3~R1C4~R1C5", &[8], "12346789"),
        (".Sandwich~4~R1.~R1C1_1", &[1, 2], "4 9"),
        (".XSum~R1~7~", &[0, 1], "2 5"),
        (".Between~R1C1~R5C5~R9C9.~R1C1_7", &[40, 80], "234568 123459"),
        (".Quad~R1C1~5.~R1C1_1~R1C2_2", &[17], "12346789"),
        (".Palindrome~R1C1~R1C2", &[], "none"),
        (".Palindrome~R1C1~R5C5.Palindrome~R5C5~R1C9", &[], "none"),
        (".Palindrome~R1C1~R5C5.Sum~4~R1C9~R5C5", &[8], "13"),
        (".AllDifferent~R1C1~R1C2~R1C3~R1C4~R1C5~R1C6~R1C7~R1C8~R1C9~R5C5", &[], "none"),
    ] {
        assert_eq!(deduced(iss, cells), left, "{iss}");
    }
    // From 64 above the least sum, only the bounds count.
    for (total, left) in [(72, "123456789"), (73, "123456789"), (74, "23456789"), (80, "89")] {
        assert_eq!(deduced(&sum(total, "11 24 37 42 55 68 73 86 99"), &[0]), left);
    }
}

#[test]
fn the_rule_of_45_finds_cells_inside_and_outside() {
    let row = sum(20, "11 12 13 14");
    assert_eq!(deduced(&(sum(20, "15 16 17 18") + &row), &[8]), "5");
    assert_eq!(deduced(&(sum(30, "15 16 17 18 19 29") + &row), &[17]), "5");
    assert_eq!(deduced(&(sum(15, "15 16 17") + &row + ".~R1C8_7"), &[8]), "3");
    assert_eq!(deduced(&(sum(26, "15 16 17 18 19") + &row), &[]), "none");
    // Two rows, two columns and three boxes in a corner, with one cell left of each.
    let rows = ["11 21 12 22", "13 23 14 24", "15 25 16 26", "17 27 18 28 19"];
    let boxes = [
        "11 12 13 14 15 16",
        "21 22 23 24 25 26",
        "31 41 51 61",
        "32 42 52 62",
        "33 34 35 43 53 63",
    ];
    let killer = |cages: &[&str], turn: fn(&str) -> String| -> String {
        cages.iter().map(|cells| sum(5 * cells.split(' ').count() as i32, &turn(cells))).collect()
    };
    assert_eq!(deduced(&killer(&rows, str::to_owned), &[17]), "5");
    assert_eq!(deduced(&killer(&rows, |cells| cells.chars().rev().collect()), &[73]), "5");
    assert_eq!(deduced(&killer(&boxes, str::to_owned), &[23]), "5");
}

#[test]
fn most_of_our_killers_need_no_guess() {
    let killers = include_str!("../../../../../data/killer.txt").lines();
    let all_cells = Vec::from_iter(0..81);
    let solved = killers.filter(|killer| deduced(killer, &all_cells).len() == 2 * 81 - 1).count();
    assert!(solved >= 8, "{solved} of ten");
}

#[test]
fn long_sums_side_by_side_are_joined() {
    // Each needs 12 at least. Together they have six cells in each of two boxes, and need 42.
    let lines = ["11 22 33 14 25 36", "12 23 31 15 26 34"];
    for (total, has_solution) in [(30, true), (19, false)] {
        let puzzle: Puzzle =
            lines.iter().map(|cells| sum(total, cells)).collect::<String>().parse().unwrap();
        let mut model = Model::new(Size::NINE, puzzle.rules());
        let is_alive =
            |model: &Model| Board::new(model).load(model, [0x1ff; 81].into_iter()).is_ok();
        assert!(is_alive(&model));
        join_sums(&mut model);
        assert_eq!(is_alive(&model), has_solution);
    }
}

#[test]
fn a_diagram_keeps_just_the_digits_of_accepted_words() {
    let (mut dice, mut trace) = (Dice::new(8, 0), Trace::default());
    let words =
        Vec::from_iter((0..625).map(|n| [1, 5, 25, 125].map(|unit| (n / unit % 5 + 1) as u8)));
    // The dead state, the end, the start, five first digits, and twice six gaps between two ends.
    assert_eq!(Diagram::of(Automaton::Between, 5, 4).len(), 3 + 5 + 2 * 6);
    for automaton in [
        Automaton::Between,
        Automaton::Lockout(2),
        Automaton::Holding([2, 2, 5, 0]),
        Automaton::Sandwich(3),
        Automaton::AsOften(3),
    ] {
        let diagram = Diagram::of(automaton, 5, 4);
        for _ in 0..30 {
            let (masks, mut expected) =
                ([(); 4].map(|()| (dice.below(32) | dice.below(32)) as u16), [0; 4]);
            for word in words.iter().filter(|word| samples::accepts(automaton, 5, &word[..])) {
                let own = word.map(|digit| 1 << (digit - 1));
                if (0..4).all(|at| own[at] & masks[at] != 0) {
                    (0..4).for_each(|at| expected[at] |= own[at]);
                }
            }
            diagram.follow(masks.into_iter(), &mut trace);
            assert_eq!(trace.supported, expected, "{automaton:?} on {masks:?}");
            let mut of_edges = [0; 4];
            trace.edges().for_each(|edge| of_edges[usize::from(edge.at)] |= edge.digits);
            assert_eq!(of_edges, expected);
        }
    }
}
