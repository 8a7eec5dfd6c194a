use super::cells::CellSearch;
use super::links::LinkSearch;
use super::*;
use crate::dice::Dice;
use crate::prime::{Cell, Method, Shape, Sums};
use crate::{Error, Flow};

fn problem(shape: &str, sums: &str) -> Problem {
    let shape: Shape = shape.parse().unwrap();
    Problem::new(shape, shape.cells() as u32).unwrap().with_sums(sums.parse().unwrap())
}

fn find(problem: &Problem, seed: u64) -> Found {
    problem.finding(seed).with_patience(Duration::MAX).run(&Runner::new()).unwrap()
}

/// Checks a filling with nothing from the crate.
fn assert_fills(problem: &Problem, allows: impl Fn(u32) -> bool) -> Vec<u32> {
    let Found::Filling(filling) = find(problem, 3) else { panic!("no filling of {problem}") };
    let (mut sorted, columns) = (filling.clone(), problem.shape().columns);
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(1..=problem.max), "{problem}");
    assert!(
        filling.chunks(columns).flat_map(|row| row.windows(2)).all(|two| allows(two[0] + two[1]))
    );
    assert!(filling.iter().zip(&filling[columns..]).all(|(above, below)| allows(above + below)));
    assert!(!problem.board.is_ring() || allows(filling[0] + filling[columns - 1]));
    filling
}

fn is_prime(sum: u32) -> bool {
    (2..=sum.isqrt()).all(|divisor| !sum.is_multiple_of(divisor))
}

#[test]
fn fills_large_and_narrow_boards() {
    for shape in
        ["4x4", "6x6", "13x13", "100x100", "255x255", "2x500", "700x3", "ring:60000", "1x65535"]
    {
        assert_fills(&problem(shape, "prime"), is_prime);
    }
    for shape in ["1x25", "ring:32", "1x60", "1x10000", "ring:10000"] {
        assert_fills(&problem(shape, "square"), |sum| sum.isqrt().pow(2) == sum);
    }
}

#[test]
fn fills_large_boards_of_every_kind() {
    let with = |shape: &str, numbers: &str| {
        Problem::of(shape.parse::<Shape>().unwrap(), numbers.parse().unwrap())
    };
    let ladder = (1..500)
        .map(|cell| (cell, cell + 1))
        .chain((1..498).step_by(2).map(|cell| (cell, cell + 3)));
    for problem in [
        problem("cylinder:30x40", "prime"),
        problem("torus:30x30", "prime").with_distinct(true),
        with("20x20", "0..399"),
        with("ring:1000", "1000..1500,2001..2499"),
        with("30x30", "1..900").with_coprime(true),
        with("ring:5000", "1..5000").with_differences(Sums::Square),
        Problem::of(crate::prime::Board::new(ladder).unwrap(), "1..500".parse().unwrap()),
    ] {
        let found = problem.finding(3).run(&Runner::new()).unwrap();
        let Found::Filling(filling) = found else { panic!("no filling of {problem}") };
        assert_eq!(problem.checker().fault(&filling), None, "{problem}");
    }
}

/// With cubes, rotations alone would not do.
#[test]
fn settles_tight_chains() {
    for shape in ["1x305", "ring:473"] {
        assert_fills(&problem(shape, "cube"), |sum| (1..10).any(|root| root * root * root == sum));
    }
    for (shape, sums) in
        [("1x24", "square"), ("ring:31", "square"), ("1x304", "cube"), ("3x3", "prime")]
    {
        assert!(matches!(find(&problem(shape, sums), 1), Found::Impossible(_)), "{shape}");
    }
}

#[test]
fn keeps_pins_on_large_boards() {
    for (shape, every) in
        [("60x60", 7), ("60x60", 500), ("2x400", 90), ("ring:5000", 700), ("1x2000", 9)]
    {
        let mut pinned = problem(shape, "prime");
        let Found::Filling(other) = find(&pinned, 8) else { panic!() };
        for cell in (5..other.len()).step_by(every) {
            pinned = pinned.clone().with_pin(pinned.shape().cell(cell), other[cell]).unwrap();
        }
        let filling = assert_fills(&pinned, is_prime);
        assert!(pinned.pins.iter().all(|(&cell, &number)| filling[cell] == number));
    }
}

/// Each proof is held against the listing by itself, since a guess would hide a wrong one.
#[test]
fn agrees_with_the_listing_on_random_small_problems() {
    let (mut dice, runner, mut outcomes) =
        (Dice::new(17, 2), Runner::new().with_threads(1).unwrap(), [0; 2]);
    for seed in 0..2000 {
        let shape = match dice.below(3) {
            0 => Shape::ring(3 + dice.below(6)),
            1 => Shape::grid(1, 1 + dice.below(8)),
            _ => Shape::grid(1 + dice.below(3), 1 + dice.below(3)),
        };
        let shape = shape.unwrap();
        let max = (shape.cells()
            + dice.below(2) * dice.below(if shape.cells() < 7 { 4 } else { 2 }))
            as u32;
        let (parities, tenths) = (dice.below(8), 3 + dice.below(7));
        let kept = |sum: &u32| {
            (parities > 3 || sum % 2 == parities.min(1) as u32) && dice.below(10) < tenths + 2
        };
        let sums = Sums::Listed((1..2 * max).filter(kept).collect());
        let mut problem =
            Problem::new(shape, max).unwrap().with_sums(sums).with_method(Method::Backtrack);
        for _ in 0..dice.below(3) {
            let cell = [0, shape.cells() - 1, dice.below(shape.cells())][dice.below(3)];
            let number = 1 + dice.below(max as usize) as u32;
            problem = problem.clone().with_pin(shape.cell(cell), number).unwrap_or(problem);
        }
        let problem = problem.with_distinct(dice.below(2) == 0);

        let found = find(&problem, seed);
        let (mut exists, mut is_listed) = (false, false);
        let look = |filling: &[u32]| {
            (exists, is_listed) = (true, matches!(&found, Found::Filling(ours) if ours == filling));
            Ok(if is_listed { Flow::Enough } else { Flow::More })
        };
        problem.listing().try_for_each(&runner, look).unwrap();
        assert_eq!(exists, is_listed, "{problem}: {found:?}");
        outcomes[usize::from(exists)] += 1;

        let board = Board::new(&problem);
        if obstacles::first(&board).is_none() {
            let mut effort = Effort::new(&runner, None);
            let effort = effort.start_turn(usize::MAX);
            let by_cells =
                CellSearch::new(&board).map(|mut search| search.go_on(&mut dice, effort));
            for turn in by_cells
                .into_iter()
                .chain(LinkSearch::new(&board).map(|mut search| search.go_on(effort)))
            {
                match turn {
                    Turn::Filling(filling) => {
                        assert!(problem.finding(0).is_filling(&filling), "{problem}")
                    }
                    turn => assert!(turn == Turn::Exhausted && !exists, "{problem}"),
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 400), "{outcomes:?}");
}

#[test]
fn the_last_check_catches_each_kind_of_fault() {
    let finding = problem("ring:4", "prime").with_pin(Cell::new(1, 1), 1).unwrap().finding(0);
    assert!(finding.is_filling(&[1, 2, 3, 4]));
    for wrong in
        [&[3, 2, 1, 4][..], &[1, 2, 1, 4], &[1, 2, 5, 6], &[1, 3, 2, 4], &[1, 2, 3], &[1, 2, 3, 0]]
    {
        assert!(!finding.is_filling(wrong), "{wrong:?}");
    }
}

#[test]
fn patience_and_cancelling_end_a_hopeless_search() {
    let hopeless =
        Problem::new("20x20".parse().unwrap(), 65_535).unwrap().with_sums(Sums::Square).finding(1);
    let runner = Runner::new();
    let brief = hopeless.clone().with_patience(Duration::from_millis(50));
    assert_eq!(brief.run(&runner).unwrap(), Found::Undecided);
    let (cancel, progress) = (runner.cancel_handle(), runner.progress_handle());
    let before = progress.status().done;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while progress.status().done == before {
                std::thread::yield_now();
            }
            cancel.cancel();
        });
        assert!(matches!(hopeless.run(&runner), Err(Error::Cancelled)));
    });
}
