//! The command: arguments to checked options, progress, messages and exit codes. It never searches.

mod bar;
mod compare;
mod demo;
mod endings;
mod exit;
mod formats;
mod help;
mod long;
mod manual;
mod merge;
mod numbers;
mod options;
mod panics;
mod paths;
mod prime;
pub(crate) mod samples;
mod seed;
mod session;
mod spelling;
mod stop;
mod sudoku;
mod summary;
mod terminal;

use std::ffi::OsString;
use std::io::Write;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use exit::Exit;
use gridmill::Isa;
use options::Common;
use session::Session;

/// Exhaustive search on number grids: prime-sum fillings and sudoku in bulk.
#[derive(Parser)]
#[command(
    name = "gridmill",
    max_term_width = 100,
    after_help = "\
Examples:
  gridmill demo
  gridmill prime count -n 100
  gridmill sudoku solve puzzles.csv -o solutions.txt"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    /// Fill a board with different numbers, so that neighbours add up to primes
    #[command(
        subcommand,
        after_help = "\
Examples:
  gridmill prime list -n 20 --format grid --limit 5
  gridmill prime count -n 1000
  gridmill prime count --shape ring:20 --fix r1c1=1"
    )]
    Prime(prime::Command),
    /// Solve, count, rate, audit and generate sudoku puzzles
    #[command(
        subcommand,
        after_help = "\
Examples:
  gridmill sudoku solve puzzles.csv -o solutions.txt
  gridmill sudoku check train.csv.gz
  gridmill sudoku generate --count 1000 --seed 1"
    )]
    Sudoku(sudoku::Command),
    /// Race methods, instruction sets, thread counts and outside programs
    #[command(
        subcommand,
        after_help = "\
Examples:
  gridmill compare sudoku --plot race.svg
  gridmill compare prime -n 10..30"
    )]
    Compare(compare::Command),
    Merge(merge::Args),
    Completions(manual::Completions),
    Man(manual::ManPage),
}

fn version() -> &'static str {
    // clap keeps only static text; this is made once or twice in a process.
    format!("{} ({})", env!("CARGO_PKG_VERSION"), Isa::auto()).leak()
}

/// With every subcommand and option.
fn command() -> clap::Command {
    let mut command = Cli::command().version(version());
    command.build();
    command
}

/// With just the job that the first two `arguments` name. The whole takes longer to build than a
/// small job takes to run.
fn narrow_command(arguments: &[OsString]) -> Option<clap::Command> {
    let (name, with_jobs): (_, fn(_) -> _) = match arguments.get(1)?.to_str()? {
        "prime" => ("prime", prime::Command::augment_subcommands),
        "sudoku" => ("sudoku", sudoku::Command::augment_subcommands),
        _ => return None,
    };
    let job = with_jobs(clap::Command::new(name)).find_subcommand(arguments.get(2)?)?.clone();
    let top = clap::Command::new("gridmill").disable_help_subcommand(true);
    Some(Common::augment_args(top).subcommand(clap::Command::new(name).subcommand(job)))
}

/// Runs the command that `arguments` name, and gives its exit code.
pub(crate) fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<_> = arguments.into_iter().collect();
    if matches!(&arguments[..], [_, flag] if flag == "--version" || flag == "-V") {
        // As clap does, which would build the whole command first.
        writeln!(std::io::stdout(), "gridmill {}", version()).ok();
        return Exit::Done as u8;
    }
    panics::report_those_of_damaged_files_once();
    let narrow = narrow_command(&arguments).and_then(|mut command| {
        command.try_get_matches_from_mut(&arguments).ok().map(|matches| (command, matches))
    });
    // Help and mistakes are told from the whole.
    let (_, matches) = narrow.unwrap_or_else(|| help::parse_or_exit(command(), &arguments));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let exit = run(cli).unwrap_or_else(|error| {
        terminal::say(&spelling::with_flags(&format!("gridmill: {error:#}")));
        Exit::Failed
    });
    exit as u8
}

fn run(mut cli: Cli) -> anyhow::Result<Exit> {
    // These search nothing, so they have no summary.
    cli.common.quiet |= matches!(cli.command, Command::Completions(_) | Command::Man(_));
    let session = Session::new(cli.common)?;
    match cli.command {
        Command::Demo(args) => args.run(&session),
        Command::Prime(command) => command.run(&session),
        Command::Sudoku(command) => command.run(&session),
        Command::Compare(command) => command.run(&session),
        Command::Merge(args) => args.run(&session),
        Command::Completions(args) => args.run(&session),
        Command::Man(args) => args.run(&session),
    }
}
