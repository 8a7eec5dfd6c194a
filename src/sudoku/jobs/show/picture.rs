//! Draws a grid in SVG. All styles are attributes, so that it looks the same in any program.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::marks::{self, Marks};
use crate::sudoku::puzzle::Kind;

const CELL: usize = marks::CELL as usize;
/// The height of a line of the legend, and about the width of a character there.
const LEGEND_LINE: usize = 24;
const LEGEND_CHARACTER: usize = 9;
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
    /// The room around the grid.
    margin: usize,
    /// What stands under the grids, and its height.
    legend: (String, usize),
    /// By value, safe in XML.
    symbols: Vec<String>,
}

impl<'a> Painter<'a> {
    pub fn new(kind: &'a Kind) -> Self {
        let symbol = |value| escape(kind.symbols.text_of(value)).into_owned();
        let marks = Marks::of(kind.size.side(), &kind.rules);
        let margin = if marks.outside.is_empty() { MARGIN } else { CELL };
        Self {
            kind,
            frame: frame(kind, &marks),
            margin,
            legend: legend(&marks, kind.size.side() * CELL + margin),
            symbols: (0..=kind.size.side() as u8).map(symbol).collect(),
        }
    }

    /// An `svg` element with the figures side by side. `title` is for screen readers.
    pub fn svg(&self, title: &str, figures: &[Figure<'_>]) -> String {
        let (margin, (legend, below)) = (self.margin, &self.legend);
        let square = self.kind.size.side() * CELL + 2 * margin;
        let (width, height) = (figures.len() * (square + CELL) - CELL, square + below);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" text-anchor=\"middle\" \
             font-family=\"Helvetica, Arial, sans-serif\">\n<title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        for (k, figure) in figures.iter().enumerate() {
            let left = margin + k * (square + CELL);
            _ = writeln!(svg, "<g transform=\"translate({left} {margin})\">\n{}", self.frame);
            self.cells(figure, &mut svg);
            svg.push_str("</g>\n");
        }
        if *below > 0 {
            let style = "font-size=\"16\" text-anchor=\"start\"";
            _ = writeln!(svg, "<g transform=\"translate({margin} {square})\" {style}>{legend}</g>");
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
            // Where a record states rules, it marks only the cells that it restricts.
            let (is_stated, all) = (!self.kind.stated.is_classic(), self.kind.size.all_marks());
            for cell in blanks.into_iter().filter(|&cell| !is_stated || marks[cell] != all) {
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

/// The names of the colours, and of the rules that are not drawn, in lines of this `width`; and their height.
fn legend(marks: &Marks, width: usize) -> (String, usize) {
    let keys = marks.legend.iter().map(|(colour, name)| (Some(*colour), name.clone()));
    let undrawn = marks.undrawn.iter().enumerate().map(|(index, name)| {
        let end = if index + 1 < marks.undrawn.len() { "," } else { "" };
        (None, format!("{}{name}{end}", if index == 0 { "Not drawn: " } else { "" }))
    });
    let (mut svg, mut x, mut y) = (String::new(), width, 0);
    for (index, (colour, text)) in keys.chain(undrawn).enumerate() {
        let swatch = colour.map_or(0, |_| 22);
        let length = swatch * 3 / 2 + text.len() * LEGEND_CHARACTER;
        if x + length > width || index == marks.legend.len() {
            (x, y) = (0, y + LEGEND_LINE);
        }
        colour.inspect(|colour| {
            _ = write!(svg, "<path d=\"M{x} {}h16v14h-16z\" fill=\"{colour}\"/>", y - 13)
        });
        _ = write!(svg, "<text x=\"{}\" y=\"{y}\">{text}</text>", x + swatch);
        x += length;
    }
    (svg, if y == 0 { 0 } else { y + LEGEND_LINE / 2 })
}

fn frame(Kind { size, rules, .. }: &Kind, marks: &Marks) -> String {
    let (side, length) = (size.side(), size.side() * CELL);
    let [mut shades, mut thin, mut thick] = [const { String::new() }; 3];
    for unit in rules.units(*size).iter().filter(|unit| matches!(unit.kind, "diagonal" | "window"))
    {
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
    let apart = |a, b| !rules.is_latin() && rules.region_of(*size, a) != rules.region_of(*size, b);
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
        "<path d=\"{shades}\" fill=\"{SHADE}\"/>{}{}<path d=\"{thin}\" stroke=\"#888\"/>\
         <path d=\"{thick}M0 0h{length}v{length}H0z\" fill=\"none\" stroke=\"#000\" \
         stroke-width=\"{stroke}\" stroke-linecap=\"square\"/>{}",
        marks.shades, marks.lines, marks.over
    )
}
