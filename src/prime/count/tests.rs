//! Which method is chosen, and what a choice says of itself.

use std::sync::{Arc, Mutex};

use super::{Choice, Query, Tally};
use crate::prime::tests::{board, threads};
use crate::prime::{Method, Problem, Set};
use crate::run::{Flow, Shard};
use crate::{Cancel, Notice};

const SHARD: Shard = Shard { index: 1, count: 2 };

fn choose(query: Query<'_>) -> Choice<'_> {
    query.choose(&Cancel::default()).unwrap()
}

fn refusal(problem: Problem, method: Method) -> String {
    let problem = problem.with_method(method);
    Query::whole(&problem).choose(&Cancel::default()).err().unwrap().to_string()
}

/// A ledger stores its split, and merges only with shards that have the same. So a change here
/// strands the stored runs of that method.
#[test]
fn stored_shards_keep_their_method_and_their_cut() {
    let square = |problem: Problem| problem.with_sums(Set::Square);
    let asked = |problem: Problem, method| problem.with_method(method);
    let found = [
        (board("3x3", 100, &[]), None),
        (board("1x10", 10, &[]).with_coprime(true), None),
        (board("2x3", 7, &[]), None),
        (asked(board("1x10", 10, &[]), Method::Bitmask), None),
        (asked(square(board("1x15", 15, &[])), Method::Subsets), None),
        (asked(square(board("ring:32", 32, &[])), Method::Frontier), None),
        (asked(board("4x5", 20, &[]), Method::Classes), None),
        (asked(board("4x5", 20, &[]), Method::Halves), None),
        (asked(board("3x4", 12, &[(1, 2, 3)]).with_coprime(true), Method::Halves), None),
        (asked(board("2x3", 8, &[(1, 1, 2)]), Method::Halves), None),
        (asked(board("2x3", 6, &[]), Method::Halves), Some(1)),
    ]
    .map(|(problem, by)| {
        let choice = choose(Query { by, shard: SHARD, ..Query::whole(&problem) });
        choice.split().unwrap_or_else(|| format!("{} as first released", choice.name))
    });
    assert_eq!(
        found,
        [
            "formula as first released",
            "subsets as first released",
            "search as first released",
            "search as first released",
            "subsets as first released",
            "frontier",
            "classes c076b91f",
            "halves c49f2a68",
            "halves 60656944",
            "halves in parts a758677a",
            "halves in parts 2f357402",
        ]
    );
}

#[test]
fn a_later_method_takes_only_counts_that_are_worth_it() {
    let name = |problem: &Problem, shard| choose(Query { shard, ..Query::whole(problem) }).name;
    let (brief, long) = (board("4x4", 16, &[]), board("5x6", 30, &[]));
    assert_eq!(name(&brief, Shard::WHOLE), "search");
    assert_eq!([name(&long, Shard::WHOLE), name(&long, SHARD)], ["classes"; 2]);
    assert_eq!(
        Query::whole(&long).first_edition_choice(&Cancel::default()).unwrap().name,
        "search"
    );
    // Stored shards of a count of seconds were made by search.
    let middling = board("4x6", 24, &[]);
    assert_eq!([name(&middling, Shard::WHOLE), name(&middling, SHARD)], ["halves", "search"]);
}

#[test]
fn a_count_within_a_time_is_the_quickest_or_none() {
    for problem in [board("3x3", 500, &[]), board("ring:20", 20, &[])] {
        let (query, cancel) = (Query::whole(&problem), Cancel::default());
        let Choice { name, nanoseconds, .. } = choose(query);
        let within = |most| query.choose_within(most, &cancel).unwrap().map(|choice| choice.name);
        assert_eq!([within(1.01 * nanoseconds), within(nanoseconds)], [Some(name), None]);
    }
}

#[test]
fn a_method_that_is_asked_for_counts_or_says_why_not() {
    for (problem, method, why) in [
        (board("2x2", 9, &[]), Method::Formula, "only 3x3"),
        (board("2x3", 6, &[]), Method::Frontier, "only a ring or a path"),
        (board("2x3", 7, &[]), Method::Frontier, "only a ring or a path"),
        (board("1x9", 9, &[(1, 3, 1), (1, 7, 3)]), Method::Frontier, "pins only in a run"),
        (board("1x90", 90, &[]).with_coprime(true), Method::Frontier, "so many pairs"),
        (board("ring:60", 60, &[]), Method::Frontier, "of memory"),
        (board("torus:6x6", 36, &[]), Method::Halves, "there are 12"),
        (board("torus:6x6", 37, &[]), Method::Halves, "there are 12"),
        (board("2x17", 34, &[]).with_coprime(true), Method::Halves, "up to 32 cells"),
        (board("2x21", 42, &[]), Method::Halves, "up to 32 cells"),
        (board("1x65", 65, &[]), Method::Classes, "up to 64 cells"),
        (board("2x3", 500, &[]), Method::Classes, "all its numbers"),
    ] {
        let message = refusal(problem, method);
        assert!(message.contains(why) && message.ends_with("use `method` auto"), "{message}");
    }
}

#[test]
fn a_long_count_is_announced_with_what_would_help() {
    let notices = |problem: Problem, seconds: f64, obstacles: &[&str]| {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = heard.clone();
        let runner = threads(3).with_listener(move |notice| match notice {
            Notice::Remark(text) => log.lock().unwrap().push(format!("remark: {text}")),
            Notice::Warning(text) => log.lock().unwrap().push(format!("warning: {text}")),
            _ => {}
        });
        let query = Query { shard: SHARD, ..Query::whole(&problem) };

        // Three threads in each of two shards.
        match obstacles {
            [] => query.announce_search(6e9 * seconds, &runner),
            all => {
                let obstacles = all.iter().map(|&why| why.to_owned()).collect();
                Choice { nanoseconds: 6e9 * seconds, obstacles, ..query.by_search() }
                    .announce(&runner);
            }
        }
        heard.lock().unwrap().join("\n")
    };
    let problem = || board("3x3", 12, &[]);
    assert_eq!(notices(problem(), 119.0, &["a"]), "");
    let remark = notices(problem(), 120.0, &["a", "b"]);
    assert!(remark.starts_with("remark: counting by search") && remark.ends_with(" (a; b)"));
    assert!(!notices(problem(), 21_599.0, &[]).contains([';', '(']));
    let warning = notices(problem(), 21_600.0, &[]);
    assert!(warning.starts_with("warning") && warning.contains("a smaller `n`"), "{warning}");
    assert!(notices(problem().with_method(Method::Stack), 1e9, &[]).contains("`method` auto"));
    // What would have been quicker, had a pin not stood in its way.
    let pinned = board("ring:20", 20, &[(1, 1, 1), (1, 5, 3), (1, 11, 7)]);
    assert!(choose(Query::whole(&pinned)).obstacles[0].starts_with("minors take pins"));
}

#[test]
fn a_count_is_whole_only_if_it_was_not_ended() {
    let problem = board("3x3", 30, &[]);
    for (method, is_in_order) in [(Method::Formula, false), (Method::Bitmask, true)] {
        let problem = problem.clone().with_method(method);
        let choice = choose(Query { by: Some(4), ..Query::whole(&problem) });
        assert_eq!((choice.counts_in_order(), choice.is_search()), (is_in_order, is_in_order));
        for flow in [Flow::More, Flow::Enough] {
            let mut tally = Tally::default();
            choice.run(&threads(1), &mut tally, &mut |_| Ok(flow)).unwrap();
            assert_eq!(
                (tally.share == 1.0, tally.fillings == 2_488_672),
                [flow == Flow::More; 2].into()
            );
        }
    }
}

#[test]
fn a_later_method_that_is_asked_for_takes_even_a_trifle() {
    let problem = board("ring:8", 8, &[]).with_method(Method::Frontier);
    let choice = Query::whole(&problem).choose_within(1e6, &Cancel::default()).unwrap().unwrap();
    let mut tally = Tally::default();
    choice.run(&threads(1), &mut tally, &mut |_| Ok(Flow::More)).unwrap();
    assert_eq!((tally.fillings, tally.share, tally.methods()), (32, 1.0, &["frontier".into()][..]));
}
