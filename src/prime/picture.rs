//! Draws fillings as one SVG picture.

use std::f64::consts::TAU;
use std::fmt::{self, Write};

use super::{Problem, Shape};
use crate::run::Flow;
use crate::{Error, Output, Result};

/// The most fillings in a picture.
const MOST_FILLINGS: usize = 100;

/// Boards of up to so many cells have room between the cells, and show the sums there.
const MOST_CELLS_WITH_SUMS: usize = 256;

/// A longer ring is folded, as a path is: a circle would be mostly empty.
const LONGEST_CIRCLE: usize = 64;

/// A path of up to so many cells is not folded.
const LONGEST_ROW: usize = 16;

/// In pixels: the height of a cell, the width of a digit in it, and the edge around a board.
const HEIGHT: f64 = 32.0;
const DIGIT: f64 = 9.0;
const MARGIN: f64 = 20.0;

/// The fills of even and odd numbers.
const TINTS: [&str; 2] = ["#dcebf7", "#fdebc8"];

type Point = (f64, f64);

/// Draws the fillings that `visit_all` hands over, unless they are too many, and gives their number.
pub(super) fn write(
    problem: &Problem,
    output: &mut Output,
    visit_all: impl FnOnce(&mut dyn FnMut(&[u32]) -> Result<Flow>) -> Result<u128>,
) -> Result<u128> {
    if output.is_long_run() {
        return Err(Error::refused("a picture is drawn in one go; leave out `shard` and `resume`"));
    }
    let mut fillings = Vec::new();
    visit_all(&mut |filling| {
        fillings.push(filling.to_vec());
        Ok(if fillings.len() > MOST_FILLINGS { Flow::Enough } else { Flow::More })
    })?;
    if fillings.len() > MOST_FILLINGS {
        return Err(Error::refused(format!(
            "a picture holds at most {MOST_FILLINGS} fillings; ask for fewer, or for another `format`"
        )));
    }
    if !fillings.is_empty() {
        output.write(
            Picture { problem, layout: Layout::new(problem), fillings: &fillings }
                .to_string()
                .as_bytes(),
        )?;
    }
    Ok(fillings.len() as u128)
}

/// Where the cells of a board go.
struct Layout {
    centres: Vec<Point>,
    cell_width: f64,
    has_sums: bool,
    /// The corners of the line from the last cell of a folded ring back to the first.
    way_back: Vec<Point>,
    /// From a cell to the middle of the link that wraps round its row, and its column.
    stubs: Point,
    size: Point,
}

impl Layout {
    fn new(problem: &Problem) -> Self {
        let (Shape { columns, rows_wrap, columns_wrap, .. }, board) =
            (problem.shape(), &problem.board);
        let (cells, ring) = (board.cells(), board.is_ring());
        let (is_line, has_sums) = (board.is_line(), cells <= MOST_CELLS_WITH_SUMS);
        let cell_width = HEIGHT.max(text_width(problem.max()) + 12.0);
        let (across, down) = match (has_sums, is_line) {
            (true, _) => (cell_width + text_width(2 * problem.max()) + 12.0, HEIGHT + 28.0),
            (false, true) => (cell_width + 10.0, HEIGHT + 10.0),
            (false, false) => (cell_width + 2.0, HEIGHT + 2.0),
        };
        let at = |column: usize, row: usize| (column as f64 * across, row as f64 * down);
        let mut way_back = Vec::new();
        let centres: Vec<Point> = if board.is_drawn() || (ring && cells <= LONGEST_CIRCLE) {
            let radius = across / 2.0 / (TAU / 2.0 / cells as f64).sin();
            let angles = (0..cells).map(|cell| TAU * cell as f64 / cells as f64);
            angles.map(|angle| (radius * angle.sin(), -radius * angle.cos())).collect()
        } else if is_line && cells > LONGEST_ROW {
            let length = cells.isqrt().max(LONGEST_ROW);
            let folded = |cell: usize| match (cell / length, cell % length) {
                (row, column) if row % 2 == 0 => at(column, row),
                (row, column) => at(length - 1 - column, row),
            };
            if ring {
                let (x, y) = folded(cells - 1);
                way_back = vec![(x, y + down), (-across, y + down), (-across, 0.0)];
            }
            (0..cells).map(folded).collect()
        } else {
            (0..cells).map(|cell| at(cell % columns, cell / columns)).collect()
        };

        let points = || centres.iter().chain(&way_back);
        let low = points().fold((0.0_f64, 0.0_f64), |low, at| (low.0.min(at.0), low.1.min(at.1)));
        let high = points().fold(low, |high, at| (high.0.max(at.0), high.1.max(at.1)));
        let stub = |wraps, step: f64| if wraps && has_sums && !is_line { step / 2.0 } else { 0.0 };
        let stubs = (stub(rows_wrap, across), stub(columns_wrap, down));
        let edge = (MARGIN + stubs.0.max(cell_width / 2.0), MARGIN + stubs.1.max(HEIGHT / 2.0));
        let moved = |at: &Point| ((at.0 - low.0 + edge.0).round(), (at.1 - low.1 + edge.1).round());
        let size = ((high.0 - low.0 + 2.0 * edge.0).ceil(), (high.1 - low.1 + 2.0 * edge.1).ceil());
        let way_back = way_back.iter().map(moved).collect();
        Self {
            centres: centres.iter().map(moved).collect(),
            cell_width,
            has_sums,
            way_back,
            stubs,
            size,
        }
    }
}

fn text_width(number: u32) -> f64 {
    DIGIT * f64::from(number.max(1).ilog10() + 1)
}

struct Picture<'a> {
    problem: &'a Problem,
    layout: Layout,
    fillings: &'a [Vec<u32>],
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ((width, height), count) = (self.layout.size, self.fillings.len());
        // So many side by side make the sheet about square.
        let across = ((count as f64 * height / width).sqrt().ceil() as usize).clamp(1, count);
        let sheet = (width * across as f64, height * count.div_ceil(across) as f64);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" text-anchor="middle">"#,
            sheet.0, sheet.1
        )?;
        writeln!(f, "<title>{}</title>", self.problem.outline())?;
        writeln!(f, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        for (nth, filling) in self.fillings.iter().enumerate() {
            let (x, y) = (width * (nth % across) as f64, height * (nth / across) as f64);
            writeln!(f, r#"<g transform="translate({x} {y})">"#)?;
            self.links(f, filling)?;
            self.cells(f, filling)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

impl Picture<'_> {
    /// The lines between neighbours, and their sums.
    fn links(&self, f: &mut fmt::Formatter, filling: &[u32]) -> fmt::Result {
        let (board, Layout { centres, has_sums, way_back, stubs, .. }) =
            (&self.problem.board, &self.layout);
        let (is_grid, columns) = (!board.is_line() && !board.is_drawn(), board.shape.columns);
        if !has_sums && is_grid {
            return Ok(());
        }
        let mut sums = String::new();
        writeln!(f, r##"<g fill="none" stroke="#9aa5b1" stroke-width="1.5">"##)?;
        for cell in 0..filling.len() {
            for next in board.neighbours(cell).filter(|&next| next < cell) {
                let corners =
                    if (cell, next) == (filling.len() - 1, 0) { &way_back[..] } else { &[] };
                let (from, to) = (centres[cell], centres[next]);
                let stub = match cell - next {
                    step if !is_grid || step == 1 || step == columns => None,
                    step if step < columns => Some((stubs.0, 0.0)),
                    _ => Some((0.0, stubs.1)),
                };
                // A link that wraps leaves the board on both sides.
                let lines = match stub {
                    Some((x, y)) => {
                        vec![vec![from, (from.0 + x, from.1 + y)], vec![to, (to.0 - x, to.1 - y)]]
                    }
                    None => vec![[&[from], corners, &[to]].concat()],
                };
                for points in &lines {
                    let text: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
                    writeln!(f, r#"<polyline points="{}"/>"#, text.join(" "))?;
                }
                if *has_sums && self.problem.rules.sums().is_some() {
                    let end = lines[0][1];
                    let middle = (from.0.midpoint(end.0), from.1.midpoint(end.1));
                    let (x, y) = if stub.is_some() { end } else { middle };
                    let sum = filling[cell] + filling[next];
                    let width = 0.75 * text_width(sum) + 4.0;
                    write!(
                        sums,
                        r#"<rect x="{}" y="{}" width="{width}" height="14" "#,
                        x - width / 2.0,
                        y - 7.0
                    )?;
                    writeln!(sums, r#"fill="white"/><text x="{x}" y="{}">{sum}</text>"#, y + 4.0)?;
                }
            }
        }
        writeln!(f, "</g>\n<g class=\"sums\" font-size=\"11\" fill=\"#a3231a\">\n{sums}</g>")
    }

    /// The numbers, on a tint for odd or even. A pinned one has a dark edge.
    fn cells(&self, f: &mut fmt::Formatter, filling: &[u32]) -> fmt::Result {
        let (Layout { centres, cell_width: width, .. }, shape) =
            (&self.layout, self.problem.shape());
        let round = if shape.rows == 1 || shape.columns == 1 { HEIGHT / 2.0 } else { 4.0 };
        writeln!(f, r##"<g class="cells" font-size="15" fill="#1f2933" stroke-width="2">"##)?;
        for (cell, (&number, (x, y))) in filling.iter().zip(centres).enumerate() {
            let (left, top, tint) = (x - width / 2.0, y - HEIGHT / 2.0, TINTS[number as usize % 2]);
            let edge =
                if self.problem.pins.contains_key(&cell) { r##" stroke="#1f2933""## } else { "" };
            write!(
                f,
                r#"<rect x="{left}" y="{top}" width="{width}" height="{HEIGHT}" rx="{round}" "#
            )?;
            writeln!(f, r#"fill="{tint}"{edge}/><text x="{x}" y="{}">{number}</text>"#, y + 5.0)?;
        }
        writeln!(f, "</g>")
    }
}
