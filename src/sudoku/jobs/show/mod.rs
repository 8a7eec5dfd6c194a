//! Shows puzzles as they were read: as text, as a picture, or as a booklet to print.

mod booklet;
mod marks;
mod picture;

use quick_xml::escape::escape;

use self::booklet::{Chapter, Panel};
use self::picture::{Figure, Painter};
use super::play::{self, Game, UpTo};
use super::read::only_record;
use crate::io::Buffer;
use crate::io::text::printable;
use crate::sudoku::pipeline::{
    AnyBench, Columns, Content, Goal, Judged, Page, RECORDS, RecordJob, Reply, RowWriter, Slot,
    Speller, Spool, Table, Takes, Value, push_all, stream, stream_to,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Solver, Tally, VerdictKind};
use crate::{Cancel, Error, Fault, Flow, Format, Isa, Output, Result, Runner};

/// More would leave no room for a caption.
const MOST_PER_PAGE: usize = 20;

/// How far a booklet rates unless it is told. Beyond this, a puzzle takes a hundred times as long.
const USUAL_UP_TO: f64 = 9.5;

const COLUMNS: Columns =
    Columns { formats: &[Format::Grid, Format::Line, Format::Svg, Format::Html], ..RECORDS };

/// Shows puzzles of any size and rules as they were read.
///
/// ```
/// use gridmill::sudoku::{Format, Input, Printer};
/// use gridmill::{Output, Runner};
///
/// let (runner, mut text) = (Runner::new(), Vec::new());
/// let mut output = Output::writer(&runner, "memory", &mut text);
/// let input = Input::bytes("tiny", &b"0200\n0001\n0040\n3000\n"[..]);
/// Printer::new().write_to(&runner, input, Format::Line, &mut output)?;
/// output.finish()?;
/// assert_eq!(text, b".2.....1..4.3...\n");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printer {
    solutions: bool,
    per_page: Option<usize>,
    title: Option<String>,
    up_to: UpTo,
}

impl Printer {
    /// Shows the puzzles alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to show each puzzle's solution too. A booklet has them at the back.
    pub fn with_solutions(self, solutions: bool) -> Self {
        Self { solutions, ..self }
    }

    /// Sets the puzzles on a page of a booklet, from 1 to 20. The default depends on their size.
    pub fn with_per_page(self, per_page: Option<usize>) -> Self {
        Self { per_page, ..self }
    }

    /// Sets the heading of a booklet's pages. The default is "Sudoku".
    pub fn with_title(self, title: Option<String>) -> Self {
        Self { title, ..self }
    }

    /// Rates a booklet's puzzles up to this, and gives harder ones a lower bound. The default is 9.5.
    pub fn with_up_to(self, rating: Option<f64>) -> Self {
        Self { up_to: UpTo::new(rating), ..self }
    }

    /// How far it rates, if that was set.
    pub fn up_to(&self) -> Option<f64> {
        self.up_to.get()
    }

    /// Whether it shows solutions.
    pub fn shows_solutions(&self) -> bool {
        self.solutions
    }

    /// The puzzles on a page, if that was set.
    pub fn per_page(&self) -> Option<usize> {
        self.per_page
    }

    /// The heading, if it was set.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Writes what `gridmill sudoku show` prints. Unreadable records are reported as faults, and
    /// so are puzzles without the solution that was asked for. Only then are verdicts tallied.
    /// A table has the solutions that the records give, unless they were asked for.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        let table = table.into();
        let format = table.format();
        if format != Format::Html && (self.per_page.is_some() || self.title.is_some()) {
            return Err(Error::refused(
                "`per_page` and `title` are for a booklet; use `format` html",
            ));
        }
        if self.per_page.is_some_and(|count| !(1..=MOST_PER_PAGE).contains(&count)) {
            return Err(Error::refused(format!("give `per_page` from 1 to {MOST_PER_PAGE}")));
        }
        let game = Game::new(runner, UpTo::new(self.up_to().or(Some(USUAL_UP_TO))).reach()?);
        if self.solutions && format.is_table() {
            return Solver::new().write_to(runner, input, table, output);
        }
        let writer = RowWriter::open(&COLUMNS, table, Some(&input), output)?;
        let job = Showing { printer: self, format, writer, game };
        match format {
            Format::Svg => self.write_picture(runner, input, output),
            Format::Html => job.write_booklet(runner, input, output),
            _ => stream_to(runner, input, &job, output, drop),
        }
    }

    fn write_picture(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
        let request = Request { takes_doubtful: true, ..Request::default() };
        let (record, mut faults) = only_record(runner, input, request, "use `format` html")?;
        let mut tally = Tally { miscounted_files: faults.len() as u64, ..Tally::default() };
        let puzzle = &record.puzzle;
        let mut figures =
            vec![Figure { clues: puzzle.cells(), marks: puzzle.marks(), solution: None }];
        let asked = if self.solutions { std::slice::from_ref(puzzle) } else { &[] };
        let verdicts = Solver::new().solve_puzzles(runner, asked)?;
        match verdicts.first().map(|verdict| verdict.borrowed()) {
            None => tally.records += 1,
            Some(verdict) => {
                tally.count_many(verdict.kind, 1);
                figures.extend(
                    verdict.solution.map(|cells| Figure { solution: Some(cells), ..figures[0] }),
                );
                let (file, line) = (record.file.clone(), Some(record.line));
                faults.extend(verdict.solution.is_none().then(|| Fault {
                    file,
                    line,
                    cause: verdict.cause(),
                }));
            }
        }
        faults.iter().try_for_each(|fault| output.report(fault))?;
        let title = safe(record.name.as_deref().unwrap_or("Sudoku"));
        output.write(Painter::new(&puzzle.kind).svg(&title, &figures).as_bytes()).map(|()| tally)
    }
}

/// Users' text as it may stand in XML or HTML.
fn safe(text: &str) -> String {
    // XML has no way to write these two.
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

struct Showing<'a> {
    printer: &'a Printer,
    format: Format,
    writer: RowWriter,
    game: Game,
}

/// A booklet's entries for one record.
struct Leaf {
    puzzle: Panel,
    solution: Option<Panel>,
}

impl Showing<'_> {
    fn write_booklet(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
        let title = safe(self.printer.title().unwrap_or("Sudoku"));
        let (mut front, mut back) = (Chapter::new("puzzles"), Chapter::new("answers"));
        let (mut spool, back_title) = (Spool::new(), format!("{title}: solutions"));
        output.set_header(booklet::start(&title).as_bytes());
        let tally = stream(runner, input, self, None, |_, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            let (mut puzzles, mut solutions) = (String::new(), String::new());
            for Leaf { puzzle, solution } in &note.extra {
                front.add(&title, puzzle, &mut puzzles);
                solution.iter().for_each(|entry| back.add(&back_title, entry, &mut solutions));
            }
            spool.write(solutions.as_bytes())?;
            output.write(puzzles.as_bytes()).map(|()| Flow::More)
        })?;
        output.write(front.close().as_bytes())?;
        spool.copy_to(runner, output)?;
        output.write([back.close(), booklet::END].concat().as_bytes()).map(|()| tally)
    }

    /// Such as `hard 4.2`, for a classic 9×9 puzzle with one solution. Else it is empty.
    fn rating(
        &self,
        page: &Page,
        slot: Slot,
        verdict: Option<&VerdictRef>,
        cancel: &Cancel,
    ) -> Result<String> {
        let verdict = verdict.filter(|_| page.kind().is_classic_nine());
        let Some(mut player) = verdict.and_then(|verdict| play::player(page, slot, verdict)) else {
            return Ok(String::new());
        };
        let rating = self.game.play(cancel, |means| player.rate(self.game.reach, means))?.hardest;
        Ok(format!("{} {rating}", rating.grade()))
    }

    fn write_line(
        page: &Page,
        slot: Slot,
        verdict: Option<&VerdictRef>,
        reply: &mut Reply<Vec<Leaf>>,
    ) {
        let speller = Speller::new(page.kind());
        let speller = if verdict.is_some() { speller.for_csv() } else { speller };
        let unwritten = speller.record(page, slot, reply.out()).err();
        if let Some(cause) = unwritten {
            reply.out().push(b"unwritable");
            reply.note.faults.push(page.fault(slot, cause));
        }
        let out = reply.out();
        if let Some(verdict) = verdict {
            if verdict.kind != VerdictKind::Unreadable {
                out.push(b",");
            }
            verdict.solution.inspect(|cells| speller.line(cells, out));
            out.push(verdict.remark().as_bytes());
        }
        out.push(b"\n");
    }

    fn write_grid(page: &Page, slot: Slot, verdict: Option<&VerdictRef>, out: &mut Buffer) {
        let speller = Speller::new(page.kind());
        page.name(slot).inspect(|name| push_all(out, [&printable(name), "\n"]));
        let stated = Some(&page.kind().stated)
            .filter(|rules| !rules.is_classic() && page.cells(slot).is_some());
        stated.inspect(|rules| push_all(out, ["rules: ", &rules.summary(), "\n"]));
        speller.ruled_record(page, slot, out);
        match verdict {
            Some(VerdictRef { kind, solution: Some(cells), .. }) => {
                let several = *kind == VerdictKind::Several;
                push_all(
                    out,
                    ["\nsolution", if several { ", the smallest of several\n" } else { "\n" }],
                );
                speller.ruled(cells, out);
            }
            Some(fault) => push_all(out, [&fault.remark(), "\n"]),
            None => {}
        }
        out.push(b"\n");
    }

    fn leaf(
        &self,
        painter: &Painter,
        page: &Page,
        slot: Slot,
        verdict: Option<&VerdictRef>,
        rating: &str,
    ) -> Leaf {
        let (name, side) = (safe(page.name(slot).unwrap_or("")), page.kind().size.side());
        let note = match verdict.map(|verdict| verdict.kind) {
            Some(VerdictKind::Several) => "several solutions".to_owned(),
            Some(VerdictKind::NoSolution | VerdictKind::Invalid) => "no solution".to_owned(),
            _ => [rating, &booklet::rules_note(&page.kind().rules)].join(" ").trim().to_owned(),
        };
        let entry = |figure: Option<Figure>, per_page| {
            let cause = || {
                format!("<p>{}</p>\n", safe(&verdict.map(VerdictRef::cause).unwrap_or_default()))
            };
            let title = if name.is_empty() { "Sudoku" } else { &name };
            let body = figure.map_or_else(cause, |figure| painter.svg(title, &[figure]));
            Panel { name: name.clone(), note: note.clone(), body, per_page }
        };
        let puzzle =
            page.cells(slot).map(|clues| Figure { clues, marks: page.marks(slot), solution: None });
        let solved = puzzle.zip(verdict.and_then(|verdict| verdict.solution));
        let solved = solved.map(|(puzzle, cells)| Figure { solution: Some(cells), ..puzzle });
        let per_page =
            self.printer.per_page.unwrap_or(booklet::puzzles_per_page(side, page.has_marks()));
        Leaf {
            puzzle: entry(puzzle, per_page),
            solution: self
                .printer
                .solutions
                .then(|| entry(solved, booklet::solutions_per_page(side))),
        }
    }
}

impl RecordJob for Showing<'_> {
    type Worker = AnyBench;
    type Extra = Vec<Leaf>;

    const TAKES: Takes = Takes::All;

    fn request(&self) -> Request {
        let details = self.format != Format::Line;
        self.writer.request(Request { details, takes_doubtful: true, ..Request::default() })
    }

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(&self, bench: &mut AnyBench, page: &Page, reply: &mut Reply<Vec<Leaf>>) -> Result<()> {
        let painter = (self.format == Format::Html).then(|| Painter::new(page.kind()));
        let rows = self.writer.rows(page)?;
        let show = |slot: Slot, verdict: Option<&VerdictRef>, reply: &mut Reply<Vec<Leaf>>| {
            let asked = verdict.filter(|verdict| {
                self.printer.solutions || verdict.kind == VerdictKind::Unreadable
            });
            match asked {
                Some(verdict) => reply.note.tally.count_many(verdict.kind, 1),
                None => reply.note.tally.records += 1,
            }
            let fault = asked.filter(|verdict| verdict.solution.is_none());
            reply.note.faults.extend(fault.map(|verdict| page.fault(slot, verdict.cause())));
            match (&painter, self.format) {
                (Some(painter), _) => {
                    let rating = self.rating(page, slot, verdict, reply.cancel())?;
                    reply.note.extra.push(self.leaf(painter, page, slot, verdict, &rating));
                    return reply.send();
                }
                (_, Format::Line) => Self::write_line(page, slot, asked, reply),
                _ if self.format.is_table() => {
                    rows.put(
                        slot,
                        [Value::puzzle(page, slot), Value::given_solution(page, slot)],
                        reply,
                    );
                }
                _ => Self::write_grid(page, slot, asked, reply.out()),
            }
            Ok(())
        };
        if self.printer.solutions || (painter.is_some() && page.kind().is_classic_nine()) {
            return bench.judge(
                page,
                Goal::Smallest,
                reply,
                |Judged { slot, verdict, .. }, reply| show(slot, Some(&verdict), reply),
            );
        }
        page.slots().try_for_each(|slot| match slot.content {
            Content::Puzzle(_) => show(slot, None, reply),
            Content::Unreadable(cause) => show(slot, Some(&VerdictRef::unreadable(cause)), reply),
        })
    }
}
