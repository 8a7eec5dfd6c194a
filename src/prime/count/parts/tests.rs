use super::*;
use crate::prime::tests::{board, reference, threads};
use crate::prime::{Cell, Set};

fn parts(problem: Problem, cut: Cut, len: u64) -> Parts {
    Parts { problem, by: None, cut, len, each: 0.0, method: "" }
}

fn cost(offer: Result<Offer>) -> Option<f64> {
    if let Offer::Made(nanoseconds, _) = offer.unwrap() { Some(nanoseconds) } else { None }
}

#[test]
fn the_number_of_parts_is_exact_up_to_its_limit() {
    let sizes = [(5, 0), (5, 2), (5, 5), (4, 5), (24, 12), (60, 58), (1 << 22, 1)];
    assert_eq!(sizes.map(|(n, k)| choose(n, k).unwrap()), [1, 10, 1, 0, 2_704_156, 1770, 1 << 22]);
    assert_eq!([choose(25, 12), choose(65_535, 30_000)], [None; 2]);
}

#[test]
fn each_set_of_spare_numbers_is_left_out_once() {
    let all = parts(board("2x2", 7, &[(1, 2, 3)]), Cut::Spare(3, vec![1, 2, 4, 5, 6, 7]), 20);
    let sets = Vec::from_iter((0..20).map(|nth| all.part(nth).unwrap().0.numbers));
    for (nth, set) in sets.iter().enumerate() {
        assert!(set.count() == 4 && set.rank(3).is_some() && !sets[..nth].contains(set), "{set}");
    }
}

#[test]
fn sums_by_a_cell_are_those_of_brute_force() {
    let odd = |problem: Problem| problem.with_sums(Set::Listed((1..20).step_by(2).collect()));
    for problem in [
        board("2x3", 8, &[]).with_distinct(true),
        board("2x3", 7, &[(1, 1, 2)]),
        board("2x3", 6, &[(1, 1, 6)]),
        odd(board("ring:6", 6, &[])).with_distinct(true),
    ] {
        let all = reference::fillings(&problem, u64::MAX).unwrap();
        let problem = problem.with_method(Method::Frontier);
        let problem =
            if problem.board.is_line() { problem } else { problem.with_method(Method::Halves) };
        for cell in [0, 2] {
            let count = |number| all.iter().filter(|it| it[cell] == number).count() as u128;
            let found = problem.count_by(&threads(2), Cell::new(1, cell + 1)).unwrap();
            assert_eq!(found, Vec::from_iter((1..=problem.max).map(count)), "{problem}, by {cell}");
        }
    }
}

#[test]
fn a_sum_costs_what_its_parts_do_and_bids_only_below_the_best() {
    let (problem, cancel) =
        (board("ring:16", 17, &[]).with_method(Method::Minors), Cancel::default());
    let offer = |to_beat| cost(offer_spare(Query::whole(&problem), to_beat, &cancel));
    let all = parts(problem.clone(), Cut::Spare(1, Vec::from_iter(1..=17)), 17);
    let each = |nth| Query::whole(&all.part(nth).unwrap().0).choose(&cancel).unwrap().nanoseconds;
    let (whole, exact) = (offer(f64::INFINITY).unwrap(), (0..17).map(each).sum::<f64>());
    assert!((0.5..2.0).contains(&((whole - 17.0 * OVERHEAD) / exact)), "{whole} for {exact}");
    assert_eq!([offer(1.001 * whole), offer(0.999 * whole)], [Some(whole), None]);
    let full = board("ring:16", 16, &[]);
    assert_eq!(cost(offer_spare(Query::whole(&full), f64::INFINITY, &cancel)), None);
}

#[test]
fn a_sum_that_might_overflow_is_refused() {
    let steps = board("1x108", 108, &[]).with_differences(Set::Range(1..=3));
    let steps = steps.with_method(Method::Frontier);
    let add = |len| parts(steps.clone(), Cut::Cell(0), len).add(0, &mut [0], &threads(1));
    assert!(add(108).is_ok());
    assert!(add(MOST_PARTS).unwrap_err().to_string().contains("2^127"));
}

#[test]
fn large_parts_take_turns() {
    let workers = |each| {
        let all = Parts { each, ..parts(board("2x2", 4, &[]), Cut::Cell(0), 4) };
        Sum(&all, &threads(1)).most_workers()
    };
    assert_eq!([workers(LARGE / 2.0), workers(2.0 * LARGE)], [usize::MAX, 1]);
}

#[test]
fn a_pinned_cell_is_judged_by_its_one_part() {
    let problem = board("2x5", 10, &[(1, 1, 1)]).with_method(Method::Halves);
    for number in 1..=10 {
        let problem = Problem { pins: [(0, number)].into(), ..problem.clone() };
        let query = Query { by: Some(0), ..Query::whole(&problem) };
        assert!(cost(offer_pinned(query, f64::INFINITY, &Cancel::default())).is_some(), "{number}");
    }
}

#[test]
fn a_part_stops_when_its_task_is_cancelled() {
    let (all, runner) = (parts(board("2x2", 4, &[]), Cut::Cell(0), 4), threads(1));
    let (sum, cancel) = (Sum(&all, &runner), Cancel::default());
    cancel.cancel();
    assert!(matches!(sum.worker(Isa::auto(), 2)(0, &mut [0], &cancel), Err(Error::Cancelled)));
}
