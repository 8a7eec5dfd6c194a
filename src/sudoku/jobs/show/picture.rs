//! Draws a grid in SVG. All styles are attributes, so that it looks the same in any program.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::sudoku::puzzle::Kind;
use crate::sudoku::rules::COMMON_UNITS;

/// The side of a cell, in SVG's units. It divides by 2 to 6, so pencil marks sit at whole numbers.
const CELL: usize = 60;
/// Room around the grid for its thick border.
const MARGIN: usize = 4;
/// The cells of a variant's extra units.
const SHADE: &str = "#e2e2e2";
/// A solution's digits where the puzzle has no clue. It is also told apart in black and white.
const INK: &str = "#1d4f9c";

/// A puzzle, with its pencil marks or with its solution.
#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub clues: &'a [u8],
    pub marks: Option<&'a [u32]>,
    pub solution: Option<&'a [u8]>,
}

/// Draws grids of one kind.
pub(super) struct Painter<'a> {
    kind: &'a Kind,
    /// The shades and lines, which all grids share.
    frame: String,
    /// By value, safe in XML.
    symbols: Vec<String>,
}

impl<'a> Painter<'a> {
    pub fn new(kind: &'a Kind) -> Self {
        let symbol = |value| escape(kind.symbols.text_of(value)).into_owned();
        Self {
            kind,
            frame: frame(kind),
            symbols: (0..=kind.size.side() as u8).map(symbol).collect(),
        }
    }

    /// An `svg` element with the figures side by side. `title` is for screen readers.
    pub fn svg(&self, title: &str, figures: &[Figure<'_>]) -> String {
        let height = self.kind.size.side() * CELL + 2 * MARGIN;
        let width = figures.len() * (height + CELL) - CELL;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" text-anchor=\"middle\" \
             font-family=\"Helvetica, Arial, sans-serif\">\n<title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        for (k, figure) in figures.iter().enumerate() {
            let left = MARGIN + k * (height + CELL);
            _ = writeln!(svg, "<g transform=\"translate({left} {MARGIN})\">\n{}", self.frame);
            self.cells(figure, &mut svg);
            svg.push_str("</g>\n");
        }
        svg + "</svg>\n"
    }

    fn cells(&self, figure: &Figure<'_>, svg: &mut String) {
        let side = self.kind.size.side();
        let corner = |cell: usize| (cell % side * CELL, cell / side * CELL);
        let (clues, blanks): (Vec<_>, Vec<_>) =
            (0..side * side).partition(|&cell| figure.clues[cell] != 0);
        let whole = |cells: &[usize], values: &[u8]| -> Vec<_> {
            cells.iter().map(|&cell| (corner(cell), values[cell])).collect()
        };
        self.texts("font-weight=\"bold\"", CELL, &whole(&clues, figure.clues), svg);
        if let Some(solution) = figure.solution {
            self.texts(&format!("fill=\"{INK}\""), CELL, &whole(&blanks, solution), svg);
        } else if let Some(marks) = figure.marks {
            let across = (side - 1).isqrt() + 1;
            let (step, mut small) = (CELL / across, Vec::new());
            for cell in blanks {
                let (x, y) = corner(cell);
                let marked = (0..side).filter(|digit| marks[cell] >> digit & 1 == 1);
                small.extend(
                    marked.map(|d| ((x + d % across * step, y + d / across * step), d as u8 + 1)),
                );
            }
            self.texts("fill=\"#444\"", step, &small, svg);
        }
    }

    /// Writes each value in the middle of a square of `room`, given by its top left corner.
    fn texts(&self, style: &str, room: usize, values: &[((usize, usize), u8)], svg: &mut String) {
        let two_digits = self.kind.symbols.width() > 1;
        let font =
            room * if room < CELL {
                75
            } else if two_digits {
                55
            } else {
                62
            } / 100;
        // Digits and capitals are about 0.7 of the font high. Not every program centres text itself.
        let (right, down) = (room / 2, room / 2 + font * 35 / 100);
        _ = write!(svg, "<g font-size=\"{font}\" {style}>");
        for &((x, y), value) in values {
            let (x, y, symbol) = (x + right, y + down, &self.symbols[usize::from(value)]);
            _ = write!(svg, "<text x=\"{x}\" y=\"{y}\">{symbol}</text>");
        }
        svg.push_str("</g>\n");
    }
}

fn frame(Kind { size, rules, .. }: &Kind) -> String {
    let (side, length) = (size.side(), size.side() * CELL);
    let [mut shades, mut thin, mut thick] = [const { String::new() }; 3];
    for unit in rules.units(*size).iter().skip(COMMON_UNITS * side) {
        for cell in &unit.cells {
            _ = write!(
                shades,
                "M{} {}h{CELL}v{CELL}h-{CELL}z",
                cell % side * CELL,
                cell / side * CELL
            );
        }
    }
    for line in (1..side).map(|line| line * CELL) {
        _ = write!(thin, "M{line} 0v{length}M0 {line}h{length}");
    }
    // Larger grids are printed at a smaller scale.
    let stroke = if side > 12 { 2 * MARGIN - 1 } else { MARGIN };
    let apart = |a, b| rules.region_of(*size, a) != rules.region_of(*size, b);
    for cell in 0..size.cells() {
        let (x, y) = (cell % side * CELL, cell / side * CELL);
        if x > 0 && apart(cell, cell - 1) {
            _ = write!(thick, "M{x} {y}v{CELL}");
        }
        if y > 0 && apart(cell, cell - side) {
            _ = write!(thick, "M{x} {y}h{CELL}");
        }
    }
    format!(
        "<path d=\"{shades}\" fill=\"{SHADE}\"/><path d=\"{thin}\" stroke=\"#888\"/>\
         <path d=\"{thick}M0 0h{length}v{length}H0z\" fill=\"none\" stroke=\"#000\" \
         stroke-width=\"{stroke}\" stroke-linecap=\"square\"/>"
    )
}
