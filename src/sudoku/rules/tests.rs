//! The rules against examples, and their parts against their plain tests. No search is involved.

use super::constraint::runs;
use super::geometry::{diagonal_from, square_from};
use super::*;
use crate::bits::bits;
use crate::dice::Dice;
use crate::sudoku::Puzzle;

type Demand = Box<dyn Fn(&[u8]) -> bool>;

/// What a part asks of a full grid, by its definition.
fn demand_of(part: Part, side: usize) -> Demand {
    let on = |cells: &[u8], test: Demand| -> Demand {
        let cells = cells.to_vec();
        Box::new(move |grid| test(&Vec::from_iter(cells.iter().map(|&cell| grid[cell as usize]))))
    };
    let mutual = |cells: &[u8], relation: Relation| {
        let test = move |digits: &[u8]| {
            (0..digits.len()).all(|j| (0..j).all(|i| relation.allows(digits[i], digits[j])))
        };
        on(cells, Box::new(test))
    };
    let set_of = |digits: &[u8]| digits.iter().fold(0, |set, digit| set | 1 << (digit - 1));
    match part {
        Part::Only(cells, set) => on(cells, Box::new(move |digits| set_of(digits) & !set == 0)),
        Part::Holds(cells, set) => on(cells, Box::new(move |digits| set & !set_of(digits) == 0)),
        Part::Differ(cells) => {
            let mut cells = cells.to_vec();
            cells.sort_unstable();
            cells.dedup();
            mutual(&cells, Relation::of(side, |a, b| a != b))
        }
        Part::Same(cells) => mutual(cells, Relation::of(side, |a, b| a == b)),
        Part::Mutual(cells, &relation) => mutual(cells, relation),
        Part::Chain(cells, &relation) => {
            on(cells, Box::new(move |digits| digits.is_sorted_by(|&a, &b| relation.allows(a, b))))
        }
        Part::Sum(terms, total) => {
            let (cells, weights): (Vec<_>, Vec<_>) = terms.unzip();
            let term = |(&digit, weight): (&u8, &i32)| i32::from(digit) * weight;
            on(
                &cells,
                Box::new(move |all| total == all.iter().zip(&weights).map(term).sum::<i32>()),
            )
        }
        Part::Path(cells, automaton) => {
            on(cells, Box::new(move |digits| samples::accepts(automaton, side, digits)))
        }
    }
}

/// The test of a full grid that all its parts make.
fn by_parts(constraint: &Constraint, side: usize) -> impl Fn(&[u8]) -> bool + use<> {
    let mut demands = Vec::new();
    constraint.parts(side, &mut |part| demands.push(demand_of(part, side)));
    move |grid| demands.iter().all(|demand| demand(grid))
}

/// From text such as `19g`.
fn digits(text: &str) -> Vec<u8> {
    text.chars().map(|digit| digit.to_digit(17).unwrap() as u8).collect()
}

fn first_cells(count: usize) -> Cells {
    (0..count).map(|cell| cell as u8).collect()
}

fn size(side: usize) -> Size {
    Size::new(side).unwrap()
}

fn rules_of(iss: &str) -> Rules {
    iss.parse::<Puzzle>().unwrap().rules().clone()
}

#[test]
fn each_rule_means_what_its_examples_say() {
    let rising = || Box::new(Relation::of(9, |a, b| a + 1 < b));
    // A rule, the side, digits that keep it, and digits that break it.
    let examples = [
        (Rule::Odd, 16, "1 f 39", "2 g 38"),
        (Rule::Even, 16, "2 g 48", "1 f 49"),
        (Rule::Distinct, 9, "5 193", "11 191 199"),
        (Rule::Cage(None), 9, "193", "191"),
        (Rule::Cage(Some(12)), 9, "39 156", "66 38 49 282"),
        (Rule::Sum(5, vec![2, -1, 0]), 9, "311 799", "131 411"),
        (Rule::LittleKiller(12), 9, "66 282", "65 67"),
        (Rule::EqualSum(vec![2, 1, 3]), 9, "336114", "336115 346114 337114"),
        (Rule::RegionSum(vec![2, 2, 2]), 9, "142332", "142333 152332"),
        (Rule::Arrow(1), 9, "33 633 9216", "34 336"),
        (Rule::Arrow(2), 16, "1275 19g3 1183", "2175 1bg5 1ag4 1agggggge"),
        (Rule::Arrow(3), 16, "112ggggggg", "121ggggggg 113ggggggg"),
        (Rule::DoubleArrow, 9, "352 4736", "12 353 4726"),
        (Rule::Zipper, 9, "5 19 352 1234 14736", "353 1235 14836"),
        (Rule::Thermometer, 9, "5 129", "11 132 21"),
        (Rule::SlowThermometer, 9, "1129", "1121"),
        (Rule::Palindrome, 9, "5 121 1221", "12 1231"),
        (Rule::Between, 9, "11 132234 5341", "224 244 254 214"),
        (Rule::Lockout(4), 9, "15 2176 691772", "14 226 266 246"),
        (Rule::Renban, 9, "5 342 98", "13 334 235"),
        (Rule::Nabner, 9, "5 1539", "11 152"),
        (Rule::Entropic, 9, "34 67 34716", "13 46 79 343 3474"),
        (Rule::Entropic, 12, "459 8c1", "14 58 9c"),
        (Rule::Modular(3), 9, "12645", "14 121 1235"),
        (Rule::Whisper(5), 9, "16193", "15 162"),
        (Rule::Difference(2), 9, "13 97", "12 14 33"),
        (Rule::Ratio(3), 16, "13 f5", "14 33 g5"),
        (Rule::Xv(10), 9, "19 55", "18 56"),
        (Rule::Greater, 9, "21", "12 22"),
        (Rule::Pair(rising()), 9, "135", "134 31"),
        (Rule::AllPairs(Box::new(Relation::of(9, |a, b| a != b + 1))), 9, "134", "241"),
        (Rule::Unmarked(rising()), 9, "5913", "5912 5613"),
        (Rule::Quadruple(vec![3, 1, 3]), 9, "1339 3313", "1399 3339"),
        (Rule::Quadruple(vec![1, 2, 3, 4]), 9, "4231", "5231 4235"),
        (Rule::Sandwich(0), 6, "216345 345261", "126345"),
        (Rule::Sandwich(7), 6, "213465 652134", "213564 162345"),
        (Rule::XSum(9), 6, "315246 342156", "314256 415326 135246"),
        (Rule::Skyscraper(3), 6, "215634 156234", "145623 561234"),
        (Rule::Indexer(1), 6, "123456 214563 132456", "134562 231456"),
        (Rule::SameValues(2), 9, "55 1221 1123432411", "56 1423 112122"),
        (Rule::SameValues(3), 9, "555 122112", "556 122113"),
    ];
    for (rule, side, kept, broken) in examples {
        for (all, is_kept) in [(kept, true), (broken, false)] {
            for grid in all.split(' ').map(digits) {
                let own = Constraint::new(rule.clone(), first_cells(grid.len()), side).unwrap();
                let verdicts = [own.holds(side, &grid), by_parts(&own, side)(&grid)];
                assert_eq!(verdicts, [is_kept; 2], "{rule:?} on {grid:?}");
            }
        }
    }
}

/// A walk through digits stays near those that keep the rule, where a fault would show.
#[test]
fn the_parts_of_a_rule_hold_just_if_its_plain_test_does() {
    for kind in 0..samples::KINDS {
        let (mut dice, mut met) = (Dice::new(5, kind as u64), [0; 2]);
        for (side, length) in
            [4, 6, 9, 12, 16].into_iter().flat_map(|s| (1..11).map(move |l| (s, l)))
        {
            let Some(own) = samples::of_length(length, kind, side, &mut dice) else { continue };
            let (by_parts, mut grid) = (by_parts(&own, side), samples::grid(size(side), &mut dice));
            let is_of_a_unit = matches!(
                own.rule,
                Rule::Sandwich(_) | Rule::XSum(_) | Rule::Skyscraper(_) | Rule::Indexer(_)
            );
            let mut held = false;
            for _ in 0..150 {
                let [a, b] = [(); 2].map(|()| usize::from(own.cells[dice.below(own.cells.len())]));
                let before = (grid[a], grid[b]);
                if is_of_a_unit {
                    grid.swap(a, b);
                } else {
                    grid[a] = 1 + dice.below(side) as u8;
                    grid[b] = 1 + dice.below(side) as u8;
                }
                let holds = own.holds(side, &grid);
                assert_eq!(by_parts(&grid), holds, "{own:?} on {grid:?}");
                met[usize::from(holds)] += 1;
                if held && !holds {
                    (grid[a], grid[b]) = before;
                }
                held |= holds;
            }
        }
        assert!(met[0].min(met[1]) > 20, "rule {kind} broke and held {met:?} times");
    }
}

#[test]
fn a_variant_forbids_the_same_pairs_in_its_parts_and_in_its_plain_test() {
    let pairs = [
        (Variant::AntiKnight, 80, 0),
        (Variant::AntiKing, 50, 0),
        (Variant::NonConsecutive, 60, 1),
    ];
    for (variant, count, gap) in pairs {
        let (rules, mut named) = (Rules::new().with_variant(variant), Vec::new());
        rules.parts(size(6), &mut |part| match part {
            Part::Differ(&[a, b]) => named.push((a.into(), b.into())),
            Part::Chain(&[a, b], relation) => {
                assert_eq!(
                    [1, 2, 4, 5, 6].map(|b| relation.allows(3, b)),
                    [true, false, false, true, true]
                );
                named.push((a.into(), b.into()));
            }
            _ => panic!("{variant} has a part that is no pair"),
        });
        assert_eq!(named.len(), count);
        for (a, b) in (0..36).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let breaks = |first: u8, second: u8| {
                let mut grid = [0; 36];
                (grid[a], grid[b]) = (first, second);
                rules.breach(size(6), &grid).is_some()
            };
            // A king's straight moves are left to the rows and columns.
            let is_left = variant == Variant::AntiKing && geometry::touch(6, a as u8, b as u8);
            assert_eq!(breaks(1, 1 + gap), named.contains(&(a, b)) || is_left, "{variant} {a} {b}");
            assert!(!breaks(1, 2 - gap) && !breaks(4, 2) && !breaks(0, 1) && !breaks(0, 0));
        }
    }
}

#[test]
fn a_breach_names_its_rule_and_its_place() {
    let breach = |iss: &str, cells: &str| {
        rules_of(&format!(".Shape~4x4{iss}")).breach(size(4), &digits(&format!("{cells:0<16}")))
    };
    assert_eq!(breach(".AntiKing", "01001").unwrap(), "r1c2 and r2c1 break the anti-king rule");
    assert_eq!(
        breach(".Thermo~R1C2~R1C3", "032").unwrap(),
        "the thermometer at r1c2 does not hold"
    );
    assert_eq!(breach(".Windoku.Thermo~R1C1~R1C2~R1C3", "032"), None);
    assert_eq!(
        breach(".StrictXV", "0023").unwrap(),
        "the negative constraint at r1c3 does not hold"
    );
}

#[test]
fn a_rule_that_means_nothing_is_refused() {
    // A rule, its cells at 16×16, and a part of the refusal.
    let cases = [
        (Rule::Cage(None), 0, "has no cells"),
        (Rule::Cage(None), 256, ""),
        (Rule::Cage(None), 257, "more cells than the grid"),
        (Rule::Unmarked(Box::default()), 258, ""),
        (Rule::Sum(1, vec![100, -100]), 2, ""),
        (Rule::Sum(1, vec![1, -101]), 2, "weight past 100"),
        (Rule::Sum(1, vec![1]), 2, "one weight for each"),
        (Rule::EqualSum(vec![2, 0]), 2, "empty group"),
        (Rule::Arrow(0), 5, "bulb of 1 to 3"),
        (Rule::Arrow(4), 5, "bulb of 1 to 3"),
        (Rule::Arrow(2), 2, "no cell beyond"),
        (Rule::Arrow(3), 2, "no cell beyond"),
        (Rule::Between, 1, "two ends"),
        (Rule::Entropic, 3, "side that 3 divides"),
        (Rule::Modular(0), 3, "modulus from 1"),
        (Rule::Xv(5), 3, "needs two cells"),
        (Rule::Greater, 1, "needs two cells"),
        (Rule::Quadruple(vec![1; 5]), 4, "more than four"),
        (Rule::SameValues(0), 4, "groups of one size"),
        (Rule::SameValues(3), 4, "groups of one size"),
        (Rule::SameValues(2), 64, ""),
        (Rule::SameValues(2), 66, "more than 32"),
    ];
    for (rule, count, cause) in cases {
        let given = Constraint::new(rule.clone(), first_cells(count), 16).err().unwrap_or_default();
        assert!(given.contains(cause) && given.is_empty() == cause.is_empty(), "{rule:?}: {given}");
    }
    let ring = |rule| Constraint::new(rule, Cells::from_slice(&[4, 255, 4]), 16).unwrap().cells;
    assert_eq!([&ring(Rule::Renban)[..], &ring(Rule::Zipper)], [&[4, 255][..], &[4, 255, 4]]);
}

#[test]
fn the_rules_of_a_puzzle_have_a_limit() {
    for (rule, cells, most) in [
        (Rule::Zipper, 200, 100),
        (Rule::Nabner, 10, 400),
        (Rule::SameValues(2), 50, 25),
        (Rule::SameValues(50), 50, 400),
    ] {
        let one = Constraint { rule, cells: first_cells(cells) };
        let full = Rules::new().with_constraints(16, vec![one.clone(); most]).unwrap();
        assert!(full.with_constraints(16, vec![one]).is_err());
    }
}

#[test]
fn rules_that_are_joined_all_hold() {
    let [cage, line, latin, map, other_map, large] = [
        "4x4.Cage~3~R1C1~R1C2.AntiKing",
        "4x4.Thermo~R1C1~R1C2.Cage~7~R4C1~R4C2.AntiKing.Windoku",
        "4x4.NoBoxes",
        "4x4.NoBoxes.Jigsaw~AAABCABBCCDBCDDD",
        "4x4.NoBoxes.Jigsaw~AAAABBBBCCCCDDDD",
        "6x6.Thermo~R1C1~R1C2",
    ]
    .map(|iss| rules_of(&format!(".Shape~{iss}")));
    let none = Rules::new();
    for rules in [&cage, &line, &latin, &map, &none] {
        for same in [rules.and(&none), none.and(rules), rules.and(rules)] {
            assert_eq!(&same.unwrap(), rules);
        }
    }
    let all = cage.and(&latin).unwrap().and(&line).unwrap();
    assert_eq!(all.summary(), "no boxes, windoku, anti-king, cage ×2, thermometer");
    assert_eq!([latin.and(&map).unwrap(), map.and(&latin).unwrap()], [map.clone(), map.clone()]);
    assert_eq!(map.clone().without_boxes().summary(), "jigsaw");
    assert!(map.and(&other_map).is_err() && cage.and(&large).is_err());
    assert!(cage.has_cages() && all.has_cages() && !large.has_cages());
}

/// The solvers and the generator take short cuts by these answers.
#[test]
fn short_cuts_are_allowed_only_where_they_are_sound() {
    for (iss, has_only_units, treats_digits_alike) in [
        (".Shape~9x9", true, true),
        (".Diagonal~1.Diagonal~-1.Windoku.DisjointSets", true, true),
        (".Shape~4x4.NoBoxes.Jigsaw~AAABCABBCCDBCDDD", true, true),
        (".NoBoxes", false, true),
        (".AntiKnight", false, true),
        (".AntiKing", false, true),
        (".AntiConsecutive", false, false),
        (".Thermo~R1C1~R1C2", false, false),
    ] {
        let rules = rules_of(iss);
        assert_eq!(rules.is_classic(), iss == ".Shape~9x9", "{iss}");
        assert_eq!(rules.has_only_units(), has_only_units, "{iss}");
        assert_eq!(rules.treats_digits_alike(), treats_digits_alike, "{iss}");
    }
    assert!(!Rules::new().with_variant(Variant::Killer).treats_digits_alike());
}

#[test]
fn rules_refuse_a_size_that_they_do_not_fit() {
    let with = |variant| Rules::new().with_variant(variant);
    let map = rules_of(".Shape~4x4.NoBoxes.Jigsaw~AAABCABBCCDBCDDD");
    for (rules, fits, side, cause) in [
        (map, 4, 6, "map in `regions` is 4×4"),
        (rules_of(".Thermo~R1C1~R1C2"), 9, 6, "rules are for 9×9"),
        (Rules::new(), 25, 7, "has no boxes"),
        (with(Variant::Windoku), 25, 6, "square boxes"),
        (with(Variant::Windoku).without_boxes(), 4, 7, "square boxes"),
        (with(Variant::Disjoint).without_boxes(), 6, 7, "disjoint needs boxes"),
        (with(Variant::AntiKing), 16, 18, "too large"),
    ] {
        rules.check(size(fits)).unwrap();
        assert!(rules.check(size(side)).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(
        [Variant::Killer, Variant::Jigsaw].iter().all(|&own| with(own).check(size(9)).is_err())
    );
}

#[test]
fn units_lie_where_they_are_drawn() {
    // Each cell shows the number of the last unit of this kind that has it.
    let drawn = |iss: &str, side: usize, kind: &str| {
        let (rules, mut map) =
            (rules_of(&format!(".Shape~{side}x{side}{iss}")), vec!['.'; side * side]);
        let all = [rules.units(size(side)), rules.implied_units(size(side))].concat();
        for unit in all.iter().filter(|unit| unit.kind == kind) {
            assert!(unit.cells.len() == side && unit.cells.is_sorted(), "{unit:?}");
            unit.cells.iter().for_each(|&cell| map[cell] = (b'0' + unit.number as u8).into());
        }
        Vec::from_iter(map.chunks(side).map(String::from_iter)).join(" ")
    };
    assert_eq!(drawn("", 4, "row"), "1111 2222 3333 4444");
    assert_eq!(drawn("", 4, "column"), "1234 1234 1234 1234");
    assert_eq!(drawn("", 6, "box"), "111222 111222 333444 333444 555666 555666");
    assert_eq!(drawn(".NoBoxes.Jigsaw~DDDBCDBBCCABCAAA", 4, "region"), "1112 3122 3342 3444");
    assert_eq!(drawn(".Diagonal~1.Diagonal~-1", 4, "diagonal"), "1..2 .12. .21. 2..1");
    assert_eq!(drawn(".DisjointSets", 6, "disjoint group")[..20], *"123123 456456 123123");
    assert_eq!(
        drawn(".Windoku", 9, "window"),
        "......... .111.222. .111.222. .111.222. ......... .333.444. .333.444. .333.444. ........."
    );
    assert_eq!(
        drawn(".Windoku", 9, "gap"),
        "977798889 3...3...3 3...3...3 3...3...3 977798889 6...6...6 6...6...6 6...6...6 977798889"
    );
    let count = |iss: &str| {
        let rules = rules_of(&format!(".Shape~16x16{iss}"));
        [rules.units(size(16)).len(), rules.implied_units(size(16)).len()]
    };
    assert_eq!(["", ".NoBoxes", ".Windoku"].map(count), [[48, 0], [32, 0], [57, 7]]);
    assert_eq!(Rules::new().without_boxes().region_of(size(4), 4), 1);
    assert_eq!(Rules::new().peers(size(4))[5], [0, 1, 4, 6, 7, 9, 13]);
}

#[test]
fn each_edge_has_its_diagonals() {
    let all = (0..16).map(|start| {
        let cells = diagonal_from(4, start).unwrap_or_default();
        cells.iter().map(|cell| format!("{cell:x}")).collect::<String>()
    });
    assert_eq!(Vec::from_iter(all).join(","), "05af,14,258,369c,49e,,,72,8d,,,b61,,da7,eb,");
    let corners = (0..16).filter(|&corner| square_from(4, corner).is_some());
    assert_eq!(Vec::from_iter(corners), [0, 1, 2, 4, 5, 6, 8, 9, 10]);
    assert_eq!(square_from(4, 6).unwrap()[..], [6, 7, 10, 11]);
    assert!(runs(&[1, 2, 3], &[2, 1]).eq([&[1, 2][..], &[3]]));
}

#[test]
fn iss_strings_are_written_as_they_were_read() {
    for text in [
        ".Shape~9x9",
        ".Shape~7x7.NoBoxes.~R7C6_7",
        ".Shape~4x4.NoBoxes.Jigsaw~0001201122312333",
        ".Diagonal~1.Diagonal~-1.Windoku.AntiKnight.AntiKing.DisjointSets.AntiConsecutive",
        ".Shape~5x5.NoBoxes.Pair~AAAAB~_~R1C1~R2C2",
        &format!(".Shape~16x16.Pair~{}P~_~R1C1~R2C2", "A".repeat(42)),
        ".Diagonal~1",
        ".Diagonal~-1",
        ".Shape~16x16.~R1C1_1_3_5_7_9_11_13_15.Cage~0~RaCg~RgCa.~R1C2_2_16",
        ".Shape~6x6.~R1C1_2_4_6.AllDifferent~R1C1~R5C5.Cage~7~R1C1~R1C2",
        ".Sum~9~R1C1~R5C5.Sum~9_=_1_-2~R1C1~R5C5.EqualSum~R1C1~-~R5C5~R5C6",
        ".LittleKiller~9~R1C3.LittleKiller~9~R7C1.LittleKiller~9~R3C9.LittleKiller~9~R9C7",
        ".RegionSumLine~R1C2~R1C3~R1C4.Arrow~R1C1~R1C2.PillArrow~2~R1C1~R1C2~R1C3~R1C4",
        ".WhiteDot~R1C1~R1C2.BlackDot~R2C1~R1C1.X~R1C1~R1C2.V~R1C1~R2C1.GreaterThan~R1C2~R1C1",
        ".Quad~R2C3~1~1~5.Sandwich~0~C3.XSum~R2~10~.Skyscraper~C9~~3.Indexing~C~R1C2.Indexing~R~R1C2",
        ".Lockout~4~R1C1~R1C2.Modular~3~R1C1~R1C2.Whisper~4~R1C1~R1C2.Entropic~R1C1~R1C2",
        ".Shape~4x4.Pair~x-J~_~R1C1~R1C2.PairX~_AB~_~R1C1~R1C2~R1C3.SameValues~2~R1C1~R2C3",
    ] {
        assert_eq!(text.parse::<Puzzle>().unwrap().to_iss().unwrap(), text);
    }
}

#[test]
fn a_rule_without_its_own_iss_item_is_written_as_another_or_refused() {
    let written = |rule, cells: &[u8]| {
        let own = Constraint { rule, cells: cells.into() };
        let rules = Rules::new().with_constraints(4, vec![own]).unwrap();
        iss::write(size(4), &rules, &[15; 16]).ok().map(|text| text.replace(".Shape~4x4", ""))
    };
    // The pairs that the key of a `Pair` or a `PairX` allows.
    let allowed = |rule, cells: &[u8]| {
        let rules = rules_of(&format!(".Shape~4x4{}", written(rule, cells).unwrap()));
        let (Rule::Pair(relation) | Rule::AllPairs(relation)) = &rules.constraints()[0].rule else {
            panic!("{rules:?}")
        };
        let row = |(a, &row): (usize, &u16)| bits(row).map(move |b| format!("{}{}", a + 1, b + 1));
        Vec::from_iter(relation.0.iter().enumerate().flat_map(row)).join(" ")
    };
    assert_eq!(allowed(Rule::Difference(1), &[3, 4]), "12 21 23 32 34 43");
    assert_eq!(allowed(Rule::Difference(2), &[0, 1]), "13 24 31 42");
    assert_eq!(allowed(Rule::Ratio(2), &[0, 5]), "12 21 24 42");
    assert_eq!(allowed(Rule::Ratio(3), &[0, 1]), "13 31");
    assert_eq!(allowed(Rule::Nabner, &[0, 1]), "13 14 24 31 41 42");
    assert_eq!(allowed(Rule::SlowThermometer, &[0, 1]), "11 12 13 14 22 23 24 33 34 44");
    for (rule, cells, expected) in [
        (Rule::Xv(5), &[0, 2][..], Some(".Sum~5~R1C1~R1C3")),
        (Rule::Xv(10), &[0, 2], Some(".Sum~10~R1C1~R1C3")),
        (Rule::LittleKiller(5), &[4, 1], Some(".LittleKiller~5~R1C2")),
        (Rule::LittleKiller(5), &[8, 2, 5], Some(".LittleKiller~5~R1C3")),
        (Rule::LittleKiller(5), &[0, 5], Some(".Sum~5~R1C1~R2C2")),
        (Rule::RegionSum(vec![1, 1]), &[0, 1], Some(".EqualSum~R1C1~-~R1C2")),
        (Rule::Unmarked(Box::default()), &[0, 1, 2, 3], Some(".Pair~AAA~_~R1C1~R1C2~~R1C3~R1C4")),
        (Rule::Greater, &[0, 2], None),
        (Rule::Entropic, &[0, 1], None),
        (Rule::Quadruple(vec![1]), &[0, 1, 4, 6], None),
        (Rule::Quadruple(vec![1]), &[0, 1, 4, 5, 6], None),
        (Rule::Quadruple(vec![1]), &[3, 7], None),
        (Rule::Indexer(0), &[0, 1, 4, 5], None),
    ] {
        assert_eq!(written(rule, cells).as_deref(), expected);
    }
    let (tall, disjoint) =
        (Size::with_boxes(3, 2).unwrap(), Rules::new().with_variant(Variant::Disjoint));
    let mut marks = [63; 36];
    marks[1] = 0;
    assert_eq!(
        iss::write(tall, &Rules::new(), &marks).unwrap(),
        ".Shape~6x6.NoBoxes.Jigsaw~001122001122001122334455334455334455.~R1C2_1~R1C2_2"
    );
    assert!(iss::write(tall, &disjoint, &marks).is_err());
    let latin = rules_of(".RegionSumLine~R1C1~R1C2").without_boxes();
    assert_eq!(iss::write(size(9), &latin, &[511; 81]).unwrap(), ".NoBoxes.EqualSum~R1C1~R1C2");
    assert!(iss::write(size(18), &Rules::new(), &[]).is_err());
}

#[test]
fn variants_are_known_by_their_names() {
    let names = |text| {
        Rules::of_names(text).map(|named| {
            (named.rules.variant_list().unwrap_or_default(), named.needs_cages, named.needs_regions)
        })
    };
    for (text, list, needs_cages, needs_regions) in [
        ("Anti Knight + Sudoku X", "diagonal,anti-knight", false, false),
        ("hyper killer", "windoku", true, false),
        ("['Irregular', 'non_consecutive']", "non-consecutive", false, true),
        ("standard and 9", "", false, false),
    ] {
        assert_eq!(names(text), Ok((list.to_owned(), needs_cages, needs_regions)));
    }
    assert!(names("anti queen").unwrap_err().contains("\"anti queen\" is no variant"));
}

#[test]
fn a_map_of_regions_is_read_by_characters_or_by_words() {
    let read = |text: &str| match text.parse::<Regions>() {
        Ok(map) => map.to_string(),
        Err(error) => error.to_string(),
    };
    assert_eq!(read("[1,1,1,0]\n[7,1,0,0]\n[7,7,3,0]\n[7,3,3,3]"), "AAABCABBCCDBCDDD");
    assert_eq!(read("10 10 10 2 3 10 2 2 3 3 4 2 3 4 4 4"), "AAABCABBCCDBCDDD");
    assert!(read("10 10 10 2 3 10 2 2 3 3 4 2 3 4 4 10").contains("region \"10\" has 5 cells"));
    assert!(read("AAAB CABB CCDB CDDA").contains("region \"A\" has 5 cells"));
    assert!(read("AAAB CABB CCDB CDD").contains("has 15 cells"));
}
