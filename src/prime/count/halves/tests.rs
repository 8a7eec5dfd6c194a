use super::*;
use crate::bits::bits;
use crate::prime::tests::{Dice, board, threads};
use crate::prime::{Board, Method, Numbers, Pairs, Problem};

fn small(problem: &Problem) -> Small {
    Query::whole(problem).small().unwrap().0
}

#[test]
fn the_cut_is_the_narrowest_and_mirrored_if_it_can_be() {
    // Two rings of four with one link between them, numbered so that no order suggests that cut.
    let pairs = [(1, 3), (3, 5), (5, 7), (7, 1), (2, 4), (4, 6), (6, 8), (8, 2), (1, 2)];
    let rings = Problem::of(Board::new(pairs).unwrap(), Numbers::up_to(8).unwrap());
    let grid = |shape: &str, max| board(shape, max, &[]);
    for (problem, expected) in [
        (grid("6x6", 36), (6, true)),
        (grid("3x8", 24), (3, true)),
        (grid("8x3", 24), (3, true)),
        (grid("4x5", 20), (5, true)),
        (grid("5x5", 25), (6, false)),
        (grid("cylinder:2x8", 16), (4, true)),
        (rings, (1, false)),
    ] {
        let small = small(&problem);
        let half = cut::first_half(&small, problem.shape().columns);
        let links: u32 = bits(half).map(|cell| (small.around[cell] & !half).count_ones()).sum();
        let mirrors = |symmetry: &Vec<usize>| cut::image(half, symmetry) == small.all() ^ half;
        assert_eq!((links, small.symmetries.iter().any(mirrors)), expected, "{problem}");
        assert_eq!(half.count_ones() as usize, problem.cells() / 2);
    }
}

/// Where all numbers suit, buckets are as full as they get, and every order is a filling.
#[test]
fn full_buckets_are_joined_whole() {
    let mut dice = Dice::new(30);
    let any = |problem: Problem| problem.with_sums(crate::prime::Set::Range(0..=99));
    let count = |problem: Problem, method, dice: &mut Dice| {
        problem.with_method(method).count(&dice.runner()).unwrap()
    };
    assert_eq!(count(any(board("3x4", 12, &[])), Method::Halves, &mut dice), 479_001_600);
    let pairs = Pairs::new(dice.pairs(&Vec::from_iter(1..=12), 9, false)).unwrap();
    let dense = board("2x6", 12, &[(1, 1, 5), (2, 6, 2)]).with_pairs(pairs);
    let searched = count(dense.clone(), Method::Search, &mut dice);
    assert!(searched > 100_000);
    assert_eq!(count(dense, Method::Halves, &mut dice), searched);
}

#[test]
fn a_set_that_outgrows_its_room_gives_no_count() {
    let small = small(
        &board("4x4", 16, &[])
            .with_sums("3..31,prime".parse().unwrap())
            .with_differences("1,3,5,7,9,11".parse().unwrap()),
    );
    let case = &case::cases(&small, cut::first_half(&small, 4)).unwrap()[0];
    let count =
        |room| case.count(0, room, &mut Scratch::default(), Isa::auto(), &Cancel::default());
    let whole = count(i64::MAX).unwrap();
    assert!(whole > Some(0));
    let counts = Vec::from_iter((0..40).map(|step| count(step * step * step).unwrap()));
    let fitting = counts.iter().position(Option::is_some).unwrap();
    assert!(fitting > 0 && counts[fitting..].iter().all(|&count| count == whole), "{counts:?}");
}

#[test]
fn the_estimate_of_memory_follows_the_fillings() {
    let problem = board("4x5", 20, &[]);
    let halves = Halves::new(&small(&problem), 5, 1, &Cancel::default()).unwrap().unwrap();
    let (case, mut scratch) = (&halves.cases[0].0, Scratch::default());
    let room = (halves.bytes / FILLING_BYTES) as i64;
    let mut fits = |room| {
        let count = |nth| case.count(nth, room, &mut scratch, Isa::auto(), &Cancel::default());
        (0..case.sets()).map(count).all(|count| count.unwrap().is_some())
    };
    assert_eq!([fits(room / 4), fits(2 * room)], [false, true]);
    assert!(halves.most_workers() >= threads(2).threads());
    let before = Vec::from_iter((0..=halves.tasks()).map(|task| halves.nanoseconds_before(task)));
    assert!(before[0] == 0.0 && before.is_sorted_by(|a, b| a < b));
}

#[test]
fn random_problems_are_counted_as_brute_force_does_or_refused() {
    crate::prime::tests::graphs::hold_against_brute_force(&[Method::Halves], 200);
}

#[test]
fn special_layouts_are_counted_as_search_does() {
    let apart = Board::new([(1, 2), (2, 3), (4, 5), (5, 6)]).unwrap();
    for problem in [
        // Sets with more bits than a pile has.
        board("2x10", 20, &[(1, 1, 1)]),
        // A symmetry swaps the halves.
        board("4x4", 16, &[]),
        // Either class may lead, and no symmetry swaps them.
        Problem::of(
            Board::new([(1, 2), (2, 3), (3, 4), (4, 1), (4, 5), (5, 6)]).unwrap(),
            Numbers::up_to(6).unwrap(),
        ),
        // No link across the cut.
        Problem::of(apart, Numbers::up_to(6).unwrap()).with_coprime(true),
    ] {
        let [searched, joined] = [Method::Search, Method::Halves]
            .map(|method| problem.clone().with_method(method).count(&threads(2)).unwrap());
        assert!(searched > 0 && joined == searched, "{problem}: {joined} for {searched}");
    }
}

#[test]
fn swaps_narrow_a_cut_however_the_cells_are_numbered() {
    let (mut dice, grid, mut total) = (Dice::new(32), board("6x6", 36, &[]).board, 0);
    for _ in 0..4 {
        let mut names = Vec::from_iter(1..=36);
        dice.shuffle(&mut names);
        let links = (0..36).flat_map(|a| grid.neighbours(a).map(move |b| (a, b)));
        let drawn = Board::new(links.map(|(a, b)| (names[a], names[b]))).unwrap();
        let small = small(&Problem::of(drawn, Numbers::up_to(36).unwrap()));
        let half = cut::first_half(&small, 36);
        total += bits(half).map(|cell| (small.around[cell] & !half).count_ones()).sum::<u32>();
    }
    // A diagonal has 10 links.
    assert!(total <= 4 * 8, "{total}");
}

#[test]
fn the_limits_are_just_reached() {
    let coprime = |shape, max| board(shape, max, &[]).with_coprime(true);
    for problem in [coprime("torus:4x4", 16), coprime("2x16", 32), board("2x20", 40, &[])] {
        let small = small(&problem);
        assert!(case::cases(&small, cut::first_half(&small, problem.shape().columns)).is_ok());
    }
}

#[test]
fn a_set_can_be_cancelled() {
    let (small, cancel) = (small(&board("4x4", 16, &[])), Cancel::default());
    let case = &case::cases(&small, cut::first_half(&small, 4)).unwrap()[0];
    cancel.cancel();
    let count = case.count(0, i64::MAX, &mut Scratch::default(), Isa::auto(), &cancel);
    assert!(matches!(count, Err(Error::Cancelled)));
}

#[test]
fn the_tasks_of_two_cases_follow_each_other() {
    let lopsided = Board::new([(1, 2), (2, 3), (3, 4), (4, 1), (4, 5), (5, 6)]).unwrap();
    let small = small(&Problem::of(lopsided, Numbers::up_to(6).unwrap()));
    let halves = Halves::new(&small, 6, 1, &Cancel::default()).unwrap().unwrap();
    let [(_, tasks, first), (_, _, second)] = &halves.cases[..] else { panic!("not two cases") };
    assert_eq!(halves.nanoseconds_before(tasks + 1), *tasks as f64 * first + second);
}
