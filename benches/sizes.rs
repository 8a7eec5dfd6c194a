//! Other sizes and pencil marks on one thread, beside MiniSat and CaDiCaL if they are installed.
//!
//! `cargo bench --bench sizes -- [NAME]` reads the public files in `../shared`. A peer gets only
//! the choices that the clues leave, and to prove uniqueness it is told the solution to exclude.
//! Writing its formula and starting its process are not counted.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use gridmill::sudoku::{self, Format, Generator, Input, Puzzle, Size, Solver};
use gridmill::{Error, Flow, Result, Runner};

/// A file, whether one solution is enough, the peer, and the ratio to reach.
const RACES: [(&str, bool, &str, f64); 4] = [
    ("corpora/16x16.txt", false, "minisat", 10.0),
    ("sizes/top44.txt", false, "minisat", 2.0),
    ("sizes/acs-25x25-45.txt", true, "cadical", 1.0),
    ("sizes/sukaku-51.txt", false, "minisat", 1.0),
];
/// Small puzzles in a file, and how many of them are different.
const BULK: usize = 1_000_000;
const DIFFERENT: usize = 10_000;
/// The exit codes of a SAT solver that has an answer.
const ANSWERED: [i32; 2] = [10, 20];

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let runner = Runner::new().with_threads(1)?;
    for (name, first, peer, target) in RACES.into_iter().filter(|race| race.0.contains(&filter)) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
        if !path.is_file() {
            println!("{name}: skipped, as it is not in ../shared");
            continue;
        }
        let mut puzzles = Vec::new();
        sudoku::for_each_puzzle(&runner, Input::files([path]), |record| {
            puzzles.push(record.map_err(Error::callback)?.puzzle);
            Ok(Flow::More)
        })?;
        let start = Instant::now();
        let verdicts = Solver::new().first(first).solve_puzzles(&runner, &puzzles)?;
        let (ours, count) = (start.elapsed().as_secs_f64(), puzzles.len() as f64);
        print!("{name}: {:.3} ms a puzzle", ours * 1e3 / count);
        let each = puzzles.iter().zip(&verdicts).map(|(puzzle, verdict)| {
            let formula = formula(puzzle, verdict.solution().filter(|_| !first));
            Some(seconds(peer, &formula)? - seconds(peer, "p cnf 1 1\n1 0\n")?)
        });
        match each.sum::<Option<f64>>() {
            Some(theirs) => {
                let (each, ratio) = (theirs * 1e3 / count, theirs / ours);
                println!("; {peer} {each:.3} ms, {ratio:.1} times as long (target {target})");
            }
            None => println!("; {peer} is not installed"),
        }
    }
    for size in [Size::new(4)?, Size::new(6)?].into_iter().filter(|_| "bulk".contains(&filter)) {
        let made = Generator::new(1).with_size(size).generate_puzzles(&runner, DIFFERENT as u64)?;
        let text: String = made.iter().map(|new| format!("{}\n", new.puzzle)).collect();
        let input = Input::bytes("bulk", text.repeat(BULK / DIFFERENT).into_bytes());
        let start = Instant::now();
        let tally = Solver::new().write(&runner, input, Format::Line, std::io::sink())?;
        let millions = tally.unique as f64 / start.elapsed().as_secs_f64() / 1e6;
        println!("bulk {size}, text to text: {millions:.2} million a second (target 1)");
    }
    Ok(())
}

fn seconds(program: &str, formula: &str) -> Option<f64> {
    let file = tempfile::NamedTempFile::new().ok()?;
    std::fs::write(&file, formula).ok()?;
    // MiniSat's preprocessing takes longer than it saves here.
    let options: &[&str] =
        if program == "minisat" { &["-no-pre", "-verb=0"] } else { &["-q", "-n"] };
    let start = Instant::now();
    let status = Command::new(program)
        .args(options)
        .arg(file.path())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .ok()?;
    assert!(status.code().is_some_and(|code| ANSWERED.contains(&code)), "{program}: {status}");
    Some(start.elapsed().as_secs_f64())
}

/// In DIMACS: exactly one value for each blank, and one place for each missing value in each unit.
fn formula(puzzle: &Puzzle, excluded: Option<&Puzzle>) -> String {
    let (side, cells) = (puzzle.size().side(), puzzle.cells());
    let (high, wide) = puzzle.size().boxes().expect("classic rules");
    let units = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        [row, side + column, 2 * side + row / high * high + column / wide]
    };
    let mut given = vec![0u32; 3 * side];
    for (cell, &value) in cells.iter().enumerate() {
        units(cell).iter().for_each(|&unit| given[unit] |= 1 << value >> 1);
    }
    let (mut groups, mut exclusion, mut variables) =
        (vec![Vec::new(); 4 * side * side], Vec::new(), 0i32);
    for cell in (0..cells.len()).filter(|&cell| cells[cell] == 0) {
        let marks = puzzle.marks().map_or(u32::MAX, |marks| marks[cell]);
        let open = units(cell).iter().fold(marks, |open, &unit| open & !given[unit]);
        for digit in (0..side).filter(|digit| open >> digit & 1 == 1) {
            variables += 1;
            groups[3 * side * side + cell].push(variables);
            units(cell).iter().for_each(|unit| groups[unit * side + digit].push(variables));
            if excluded.is_some_and(|solution| usize::from(solution.cells()[cell]) == digit + 1) {
                exclusion.push(-variables);
            }
        }
    }
    let mut clauses = vec![exclusion];
    for group in groups {
        for (k, one) in group.iter().enumerate() {
            clauses.extend(group[..k].iter().map(|other| vec![-one, -other]));
        }
        clauses.push(group);
    }
    clauses.retain(|clause| !clause.is_empty());
    let mut text = format!("p cnf {variables} {}\n", clauses.len());
    for clause in clauses {
        clause.iter().for_each(|literal| _ = write!(text, "{literal} "));
        text += "0\n";
    }
    text
}
