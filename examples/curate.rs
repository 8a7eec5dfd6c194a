//! Builds a small test set through the library alone: generates puzzles, audits them, and drops
//! those that a training set holds in any disguise.
//!
//! `cargo run --release --no-default-features --example curate -- data/train.csv`

use gridmill::sudoku::{Checker, Deduper, Fate, Generator, Input};
use gridmill::{Error, Flow, Runner};

fn main() -> gridmill::Result<()> {
    let runner = Runner::new();
    let made = Generator::new(1).generate(&runner, 1000)?;
    let (puzzles, solutions): (Vec<_>, Vec<_>) =
        made.iter().map(|new| (new.puzzle, new.solution)).unzip();

    let checker = Checker::new().with_minimal(true);
    let audit = checker.check(&runner, &puzzles, Some(&solutions), |fault| {
        eprintln!("{fault}");
        Ok(Flow::More)
    })?;

    let (mut deduper, training) = (Deduper::new(), Input::paths(std::env::args_os().skip(1)));
    deduper.exclude_input(&runner, training, |fault| Err(Error::callback(fault.clone())))?;
    let fates = deduper.sift(&runner, &puzzles)?;
    for (puzzle, _) in puzzles.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Kept) {
        println!("{puzzle}");
    }
    eprintln!("{} of {} unique and audited", audit.tally.unique, puzzles.len());
    Ok(())
}
