//! Shards join to the whole, a run goes on from any place, and a full disk is foreseen.

use std::cell::Cell as Shared;
use std::io::{self, Write};
use std::rc::Rc;

use serde_json::Value;

use super::{Dice, board, threads};
use crate::prime::{Cell, Counting, Format, Listing, Method, Problem, Sums, Tally};
use crate::run::{Part, Rehearsal, Shard};
use crate::{Output, Result, Runner};

/// The output, and each place with the length of the output then.
#[derive(Default)]
struct Record {
    text: Vec<u8>,
    places: Vec<(usize, Value)>,
    room: Option<u64>,
}

struct Measured<'a>(&'a mut Vec<u8>, Rc<Shared<usize>>);

impl Write for Measured<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.1.set(self.0.len() + text.len());
        self.0.write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

type Job = Box<dyn Fn(&Runner, &Part, &mut Record) -> Result<u128>>;

fn rehearsed(job: impl Fn(&Runner, &mut Output) -> Result<Tally> + 'static) -> Job {
    Box::new(move |runner, part, record| {
        let (part, room) = (Some(part.clone()), record.room);
        let mut rehearsal = Rehearsal { part, room, ..Rehearsal::default() };
        let mut output =
            Output::plain(runner, Measured(&mut record.text, rehearsal.written.clone()));
        output.rehearsal = Some(&mut rehearsal);
        let tally = job(runner, &mut output);
        drop(output);
        record.places = rehearsal.places;
        Ok(tally?.fillings)
    })
}

fn list(listing: Listing) -> (String, Job) {
    let name = listing.to_string();
    (name, rehearsed(move |runner, output| listing.write_to(runner, Format::Line, output)))
}

fn count(problem: Problem, up_to: Option<u32>, by: Option<Cell>) -> (String, Job) {
    let counting = by.into_iter().fold(problem.counting(), Counting::with_by);
    let counting = up_to.iter().fold(counting, |all, &last| all.with_maxima(problem.max..=last));
    table(counting)
}

fn table(counting: Counting) -> (String, Job) {
    (counting.to_string(), rehearsed(move |runner, output| counting.write_to(runner, output)))
}

fn listings() -> Vec<(String, Job)> {
    let grid = board("3x3", 23, &[]);
    vec![
        list(grid.listing()),
        list(grid.listing().with_skip(100_000)),
        list(grid.listing().with_skip(5000).with_limit(90_001)),
        list(grid.listing().with_skip(1).with_limit(1 << 60)),
        list(grid.listing().with_skip(1 << 60)),
        list(board("3x3", 14, &[]).with_method(Method::Backtrack).listing()),
        list(board("ring:14", 14, &[]).with_distinct(true).listing()),
        list(board("ring:38", 38, &[]).with_sums(Sums::Square).with_distinct(true).listing()),
        list(board("1x1", 3, &[]).listing()),
        list(board("3x3", 9, &[]).listing()),
    ]
}

fn counts() -> Vec<(String, Job)> {
    let (corner, centre) = (Some(Cell::new(1, 1)), Some(Cell::new(2, 2)));
    vec![
        count(board("3x3", 130, &[]), None, None),
        count(board("3x3", 1, &[]).with_distinct(true), Some(20), None),
        count(board("3x3", 40, &[]), Some(41), centre),
        count(board("3x3", 36, &[]), None, corner),
        count(board("3x3", 14, &[]).with_method(Method::Stack), None, centre),
        count(board("3x4", 18, &[(2, 2, 5)]), None, None),
        count(board("1x12", 12, &[]), Some(13), corner),
        count(board("1x25", 25, &[]).with_sums(Sums::Square), None, None),
        count(board("1x1", 3, &[]), None, corner),
        count(board("3x3", 36, &[]).with_method(Method::Bitmask), None, corner),
        count(board("2x8", 16, &[]).with_method(Method::Bitmask), None, corner),
        count(board("3x3", 70, &[]).with_method(Method::Merged), Some(71), corner),
        count(board("3x4", 24, &[]).with_distinct(true).with_method(Method::Merged), None, None),
        count(board("4x4", 16, &[]).with_distinct(true).with_method(Method::Halves), None, None),
        count(board("4x4", 16, &[]).with_method(Method::Classes), None, None),
        count(board("ring:12", 13, &[]).with_method(Method::Minors), None, None),
        count(
            board("1x25", 25, &[]).with_sums(Sums::Square).with_method(Method::Frontier),
            None,
            None,
        ),
        count(board("2x3", 12, &[]).with_distinct(true).with_method(Method::Merged), None, corner),
        table(
            board("ring:9", 30, &[(1, 5, 29)]).counting().with_lengths(2..=9).with_maxima(28..=30),
        ),
    ]
}

fn run(job: &Job, runner: &Runner, shard: Shard, place: Option<Value>) -> (Record, u128) {
    let mut record = Record::default();
    let fillings = job(runner, &Part { shard, place }, &mut record).unwrap();
    (record, fillings)
}

fn shards(job: &Job, count: u32, dice: &mut Dice) -> Vec<Vec<u8>> {
    (1..=count).map(|index| run(job, &dice.runner(), Shard { index, count }, None).0.text).collect()
}

#[test]
fn the_shards_of_a_listing_join_to_the_whole() {
    let mut dice = Dice::new(7);
    for (name, job) in listings() {
        let (whole, parts) = (shards(&job, 1, &mut dice).concat(), shards(&job, 5, &mut dice));
        assert!(parts.concat() == whole, "{name}");
        let longest = parts.iter().map(Vec::len).max().unwrap();
        assert!(whole.len() < 100_000 || longest < whole.len() / 5 * 11 / 10, "{name}");
    }
}

#[test]
fn the_shards_of_a_count_add_up_line_by_line() {
    let table = |text: &Vec<u8>| -> Vec<Vec<i128>> {
        // In 24ths, so that every share is whole.
        let number = |word: &str| {
            let (sum, divisor) = word.split_once('/').unwrap_or((word, "1"));
            sum.parse::<i128>().unwrap() * 24 / divisor.parse::<i128>().unwrap()
        };
        let numbers = |line: &str| line.split(' ').map(number).collect();
        str::from_utf8(text).unwrap().lines().map(numbers).collect()
    };
    let mut dice = Dice::new(8);
    for (name, job) in counts() {
        let mut left = table(&shards(&job, 1, &mut dice)[0]);
        for part in shards(&job, 5, &mut dice).iter().map(table) {
            assert_eq!(part.len(), left.len(), "{name}");
            for (left, mut line) in left.iter_mut().zip(part) {
                *left.last_mut().unwrap() -= line.pop().unwrap();
                assert_eq!(left[..line.len()], line, "{name}");
            }
        }
        assert!(left.iter().all(|line| line.last() == Some(&0)), "{name}");
    }
}

#[test]
fn a_run_from_any_place_writes_just_the_rest() {
    let mut dice = Dice::new(9);
    for (name, job) in listings().into_iter().chain(counts()) {
        for shard in [Shard::WHOLE, Shard { index: 2, count: 3 }] {
            let (whole, fillings) = run(&job, &threads(3), shard, None);
            let last = whole.places.len() - 1;
            for nth in [0, dice.below(last + 1), last / 2, last] {
                let (length, place) = whole.places[nth].clone();
                let rest = run(&job, &dice.runner(), shard, Some(place));
                assert!(rest.0.text == whole.text[length..], "{name}, place {nth} of {shard}");
                assert_eq!(rest.1, fillings, "{name}, place {nth} of {shard}");
            }
        }
    }
}

#[test]
fn only_a_listing_that_cannot_fit_is_refused() {
    let attempt = |listing: Listing, room: u64| {
        let mut record = Record { room: Some(room), ..Record::default() };
        let outcome = list(listing).1(&threads(2), &Part::WHOLE, &mut record);
        outcome.map(|_| record.text.len()).map_err(|error| (error.to_string(), record.text.len()))
    };
    let small = board("3x3", 12, &[]).listing();
    let size = attempt(small.clone(), u64::MAX).unwrap();
    assert_eq!(attempt(small.clone(), size as u64), Ok(size));
    let (message, written) = attempt(small, 10_000).unwrap_err();
    assert!(message.contains("has 768 fillings, so it takes at least 13.8 kB"), "{message}");
    assert_eq!(written, 0);

    let huge = board("3x3", 5000, &[]).listing();
    assert!(attempt(huge.clone(), 10_000).unwrap_err().0.contains("has at least"));
    assert!(attempt(huge.with_limit(100), 10_000).is_ok());
}
