use super::*;
use crate::bits::bits;
use crate::prime::tests::{Dice, board};
use crate::prime::{Method, Pairs, Problem};

/// The classes on the circle and the singles, as numbers from 1, for the remainders by `modulus`.
fn circle(problem: &Problem, modulus: usize) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (small, _) = Query::whole(problem).small().unwrap();
    let class = |first| (first..problem.cells()).step_by(modulus).map(|at| 1 << at).sum();
    let Circle { classes, len } = Circle::new(&small.partners, (0..modulus).map(class).collect());
    let numbers = |&class: &u64| Vec::from_iter(bits(class).map(|at| at + 1));
    (
        classes[..len].iter().map(numbers).collect(),
        classes[len..].iter().flat_map(numbers).collect(),
    )
}

#[test]
fn prime_sums_make_a_circle_of_six_but_for_one_number() {
    let (classes, singles) = circle(&board("6x6", 36, &[]), 6);
    assert_eq!(singles, [1]);
    let remainders = Vec::from_iter(classes.iter().map(|class| class[0] % 6));
    assert!(remainders == [1, 0, 5, 2, 3, 4] || remainders == [1, 4, 3, 2, 5, 0], "{remainders:?}");
    assert_eq!(Vec::from_iter(classes.iter().map(Vec::len)), [5, 6, 6, 6, 6, 6]);
}

#[test]
fn classes_are_cut_down_until_their_orders_fit_64_bits() {
    for (cells, modulus) in [(14, 2), (60, 6), (64, 12)] {
        let problem = board(&format!("1x{cells}"), cells, &[]);
        let problem = if modulus == 12 {
            problem.with_differences("1,11,13,23,25".parse().unwrap())
        } else {
            problem
        };
        let (classes, singles) = circle(&problem, modulus);
        let orders = classes.iter().map(|class| (1..=class.len() as u128).product::<u128>());
        assert!((1 << 18..1 << 64).contains(&orders.product::<u128>()), "{classes:?}");
        assert!(classes.iter().all(|class| class.len() <= circle::LARGEST));
        assert_eq!(classes.concat().len() + singles.len(), cells as usize);
    }
}

/// Their orders take many words, and many rounds of lanes.
#[test]
fn the_largest_classes_are_counted_as_search_does() {
    let mut dice = Dice::new(31);
    for (shape, max, pins) in [("3x4", 12, &[][..]), ("2x7", 14, &[(1, 1, 14), (2, 4, 4)])] {
        let all = (1..=max).flat_map(|a| (a + 1..=max).step_by(2).map(move |b| (a, b)));
        let pairs = Pairs::new(Vec::from_iter(all.filter(|_| dice.below(5) > 0))).unwrap();
        let problem = board(shape, max, pins).with_pairs(pairs);
        let [searched, traced] = [Method::Search, Method::Classes]
            .map(|method| problem.clone().with_method(method).count(&dice.runner()).unwrap());
        assert!(searched > 0 && traced == searched, "{shape}: {traced} for {searched}");
    }
}

#[test]
fn tasks_and_their_costs_cover_the_count() {
    let (problem, cancel) = (board("4x5", 20, &[]), Cancel::default());
    let offer = |to_beat| offer(Query::whole(&problem), to_beat, &cancel).unwrap();
    let Offer::Made(cost, Way::Terms(terms)) = offer(f64::INFINITY) else { panic!("no offer") };
    let (tasks, half) = (terms.tasks(), terms.nanoseconds_before(terms.tasks() / 2));
    assert!((TASKS..4 * TASKS).contains(&tasks) && (half / cost - 0.5).abs() < 0.01);
    assert!((4e8..1e9).contains(&cost), "it takes about 0.7 s, not {cost} ns");
    assert!(matches!((offer(1.01 * cost), offer(0.99 * cost)), (Offer::Made(..), Offer::Slower)));
}

#[test]
fn random_problems_are_counted_as_brute_force_does_or_refused() {
    crate::prime::tests::graphs::hold_against_brute_force(&[Method::Classes], 200);
}

/// A small board's tasks start from whole maps, and so never go further.
#[test]
fn the_maps_under_a_start_stand_for_all_whole_ones() {
    let (small, _) = Query::whole(&board("3x4", 12, &[])).small().unwrap();
    let class = |first| (first..12).step_by(6).map(|at| 1 << at).sum();
    let maps = Maps::new(&small, &Circle::new(&small.partners, (0..6).map(class).collect()));
    let (whole, mut visited) = (maps.starts(usize::MAX).len() as u64, 0);
    for start in maps.starts(5) {
        maps.for_each(&start, &Cancel::default(), &mut |_, alike| visited += alike).unwrap();
    }
    assert!(whole > 0 && visited == whole, "{visited} of {whole}");
}
