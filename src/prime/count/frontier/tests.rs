use super::*;
use crate::prime::tests::{board, reference, threads};
use crate::prime::{Method, Problem, Set};
use crate::run::Shard;

#[test]
fn a_count_that_outgrows_its_memory_is_refused() {
    let problem = board("ring:46", 46, &[]).with_sums(Set::Square);
    let links = Ring::new(&problem, &Partners::new(&problem)).unwrap().links.unwrap();
    let steps = degrees::steps(&Order::new(&links).links).unwrap();
    let patterns = degrees::patterns(&steps, u64::MAX, &Cancel::default()).unwrap().unwrap();
    let for_patterns = 8 * patterns.iter().map(Vec::len).sum::<usize>() as u64;
    let outcome = layers::count::<u64>(&threads(2), &steps, &patterns, for_patterns + 1000);
    assert_eq!(outcome.unwrap(), Outcome::NoRoom);
    assert!(within(1000, &steps, &threads(2)).unwrap_err().to_string().contains("1.0 kB"));
    // OEIS A071984.
    assert_eq!(within(1 << 30, &steps, &threads(2)).unwrap(), 69_623);
}

/// The rings with steps of up to 3 obey a linear recurrence, as the short ones show.
#[test]
fn counts_go_on_past_64_bits_and_stop_at_128() {
    let rings = |cells: u32| {
        let ring = board(&format!("ring:{cells}"), cells, &[]).with_differences(Set::Range(1..=3));
        ring.with_distinct(true).with_method(Method::Frontier).count(&threads(1))
    };
    let excess = |last: u32| {
        let count = |back| rings(last - back).unwrap().cast_signed();
        count(0) - count(1) - count(2) - count(4) - count(5)
    };
    assert!(rings(90).unwrap() > 1 << 64);
    assert_eq!(excess(90), excess(12));
    assert!(rings(200).unwrap_err().to_string().contains("2^128"));
}

fn square_ring(cells: u32) -> Order {
    let problem = board(&format!("ring:{cells}"), cells, &[]).with_sums(Set::Square);
    Order::new(&Ring::new(&problem, &Partners::new(&problem)).unwrap().links.unwrap())
}

fn patterns(links: &[order::Link]) -> Vec<Vec<u64>> {
    let steps = degrees::steps(links).unwrap();
    degrees::patterns(&steps, u64::MAX, &Cancel::default()).unwrap().unwrap()
}

#[test]
fn a_better_order_has_fewer_patterns() {
    let (mut order, all) = (square_ring(46), |links: &[_]| patterns(links).concat().len());
    let first = (order.states, all(&order.links));
    order.improve(2048, &Cancel::default()).unwrap();
    let better = (order.states, all(&order.links));
    assert!(first.0 < 1.3e5 && better.0 < 0.7 * first.0, "{first:?}, and then {better:?}");
    assert!(first.1 < 23_000 && better.1 < first.1, "{first:?}, and then {better:?}");
}

/// A kept pattern is on the way to a ring if it has one before it and one after it.
#[test]
fn only_patterns_that_lead_on_are_kept() {
    let links = square_ring(40).links;
    let (steps, patterns) = (degrees::steps(&links).unwrap(), patterns(&links));
    for (step, layers) in steps.iter().zip(patterns.windows(2)) {
        let sources =
            |&after| [0, 1].into_iter().filter_map(move |taken| step.before(after, taken));
        assert!(layers[1].iter().all(|after| sources(after).any(|it| layers[0].contains(&it))));
        let reached = Vec::from_iter(layers[1].iter().flat_map(sources));
        assert!(layers[0].iter().all(|before| reached.contains(before)));
    }
}

#[test]
fn a_frontier_has_room_for_just_so_many_numbers() {
    // Every number of a ring opens before any is closed, each with one of its two links.
    let links = |numbers: usize| {
        let link = |first| order::Link { ends: [first, (first + 1) % numbers], is_forced: false };
        Vec::from_iter((0..numbers).step_by(2).chain((1..numbers).step_by(2)).map(link))
    };
    let steps = degrees::steps(&links(degrees::MOST_SLOTS)).unwrap();
    assert_eq!(within(1 << 30, &steps, &threads(1)).unwrap(), 1);
    assert!(degrees::steps(&links(degrees::MOST_SLOTS + 1)).is_none());
}

#[test]
fn the_order_takes_its_share_of_the_time_and_each_shard_pays_for_all() {
    let (problem, cancel) = (board("ring:58", 58, &[]).with_sums(Set::Square), Cancel::default());
    let frontier = || Frontier { order: Some(square_ring(58)), alternates: false, weight: 1 };
    let round = 1024.0 * square_ring(58).nanoseconds_per_move();
    let spent = |to_beat, most| frontier().improve(to_beat, most, &cancel).unwrap() / round;
    let to_beat = |rounds: f64| rounds * round / ORDER_SHARE;
    assert_eq!([spent(to_beat(0.9), 4096), spent(to_beat(2.9), 4096)], [0.0, 1.0]);
    assert_eq!([spent(to_beat(3.1), 1024), spent(to_beat(3.1), 2048)], [1.0, 3.0]);
    let cost = |count| {
        let query = Query { shard: Shard { index: 1, count }, ..Query::whole(&problem) };
        let Offer::Made(cost, _) = offer(query, 0.0, &cancel).unwrap() else { panic!("no offer") };
        cost
    };
    assert_eq!([cost(1), cost(3)], [1.0, 3.0].map(|all| all * (frontier().states() * STATE_COST)));
}

#[test]
fn random_problems_are_counted_as_brute_force_does_or_refused() {
    crate::prime::tests::graphs::hold_against_brute_force(&[Method::Frontier], 200);
}

/// Its frontier reaches into the second word of the mates, and its layers take several rounds.
#[test]
fn a_poor_order_gives_the_same_count() {
    let ends = (0..28_usize).flat_map(|b| [13, 3, 1].map(|gap| Some([b.checked_sub(gap)?, b])));
    let links = Vec::from_iter(ends.flatten().map(|ends| order::Link { ends, is_forced: false }));
    let steps = degrees::steps(&links).unwrap();
    let slots = steps.iter().flat_map(|step| step.ends).map(|end| end.slot).max();
    let widest = patterns(&links).iter().map(Vec::len).max();
    assert!(slots >= Some(13) && widest > Some(4096), "{slots:?} {widest:?}");
    // By search: the rings of 28 with the differences 1, 3 and 13.
    let runner = threads(1);
    assert_eq!(within(1 << 30, &steps, &runner).unwrap(), 10_877_619);
    let status = runner.progress.status();
    assert_eq!(Some(status.done), status.total);
}

#[test]
fn pins_are_taken_just_where_they_leave_one_stretch() {
    for shape in ["1x6", "ring:6"] {
        let bare = board(shape, 6, &[]).with_coprime(true).with_method(Method::Frontier);
        for pinned in 0..64_usize {
            let pin = |problem: Problem, cell| {
                problem.with_pin(bare.shape().cell(cell), [5, 2, 3, 4, 1, 6][cell]).unwrap()
            };
            let problem = crate::bits::bits(pinned as u64).fold(bare.clone(), pin);
            let before = pinned << 1 | if bare.board.is_ring() { pinned >> 5 } else { 1 };
            let is_one_stretch = (before & !pinned & 63).count_ones() <= 1;
            let expected = reference::fillings(&problem, u64::MAX).unwrap().len() as u128;
            let found = problem.count(&threads(1)).ok();
            assert_eq!(found, is_one_stretch.then_some(expected), "{problem}");
        }
    }
}

#[test]
fn a_long_count_needs_room_for_its_patterns_and_two_layers() {
    let ends = (0..50_usize).flat_map(|b| [3, 2, 1].map(|gap| Some([b.checked_sub(gap)?, b])));
    let links = Vec::from_iter(ends.flatten().map(|ends| order::Link { ends, is_forced: false }));
    let (steps, patterns) = (degrees::steps(&links).unwrap(), patterns(&links));
    let room = 8 * patterns.concat().len() as u64;
    let count = |room| layers::count::<u64>(&threads(1), &steps, &patterns, room).unwrap();
    assert!(matches!([count(room), count(room + 4096)], [Outcome::NoRoom, Outcome::Rings(1..)]));
}
