//! A report as an SVG: one panel for each section.

mod bars;
mod lines;

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Report;
use super::report::Section;
use gridmill::{Error, Result};

const WIDTH: u32 = 800;
const HEADING_HEIGHT: u32 = 52;
const MARGIN: u32 = 16;
/// The room for a panel's title, and for the labels under its axis.
const TITLE_HEIGHT: u32 = 38;
const AXIS_HEIGHT: u32 = 46;
/// The width of a character of a label. The viewer picks the font, so this is a generous guess.
const CHAR_WIDTH: u32 = 8;
/// Longer headings would leave the picture.
const MAX_HEADING_CHARS: usize = 88;

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const FAINT_INK: RGBColor = RGBColor(0x57, 0x60, 0x6a);
const GRID: RGBColor = RGBColor(0xe1, 0xe4, 0xe8);
/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Report {
    pub fn plot(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg)
            .map_err(|why| Error::Refused(format!("cannot draw the plot: {why}")))?;
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let panels: Vec<_> = self.sections.iter().map(|section| self.panel(section)).collect();
        let height = HEADING_HEIGHT + panels.iter().map(Panel::height).sum::<u32>() + MARGIN / 2;
        let page = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let left = MARGIN as i32;
        page.draw_text(&shortened(&self.work), &text(20, INK, HPos::Left), (left, 22))?;
        page.draw_text(&shortened(&self.machine()), &text(16, FAINT_INK, HPos::Left), (left, 44))?;
        let (mut all_bars, mut all_lines) = (Vec::new(), Vec::new());
        for panel in &panels {
            match panel {
                Panel::Bars(bars) => all_bars.push(bars),
                Panel::Lines(lines) => all_lines.push(lines),
            }
        }
        let mut rest = page.split_vertically(HEADING_HEIGHT).1;
        for (section, panel) in self.sections.iter().zip(&panels) {
            let area;
            (area, rest) = rest.split_vertically(panel.height());
            area.draw_text(section.title(), &text(17, INK, HPos::Left), (left, 22))?;
            let area = area.margin(TITLE_HEIGHT, 0, MARGIN, MARGIN);
            match panel {
                Panel::Bars(bars) => bars.draw(&area, &all_bars),
                Panel::Lines(lines) => lines.draw(&area, &all_lines),
            }?;
        }
        page.present()
    }

    fn panel(&self, section: &Section) -> Panel {
        if section.is_sweep {
            Panel::Lines(lines::LineChart::over_sizes(section))
        } else if self.rules.thread_counts.len() > 1 && !section.whole_processes {
            Panel::Lines(lines::LineChart::over_threads(&section.heats[0]))
        } else {
            Panel::Bars(bars::Bars::new(&section.heats[0]))
        }
    }
}

enum Panel {
    Bars(bars::Bars),
    Lines(lines::LineChart),
}

impl Panel {
    fn height(&self) -> u32 {
        TITLE_HEIGHT
            + AXIS_HEIGHT
            + match self {
                Self::Bars(bars) => bars.height(),
                Self::Lines(lines) => lines.height(),
            }
    }
}

fn text(size: u32, colour: RGBColor, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour).pos(Pos::new(side, VPos::Center))
}

fn shortened(heading: &str) -> String {
    match heading.char_indices().nth(MAX_HEADING_CHARS) {
        Some((end, _)) => format!("{}…", &heading[..end]),
        None => heading.to_owned(),
    }
}

fn widest<'a>(labels: impl Iterator<Item = &'a String>) -> u32 {
    labels.map(|label| label.chars().count() as u32 * CHAR_WIDTH).max().unwrap_or(0)
}

/// The powers of ten around `values`. The lowest is well below them, so that every bar shows.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(1.0);
    let most = values.reduce(f64::max).unwrap_or(1.0);
    // A hair wider, or rounding could cost the outer ones their labels.
    0.999 * 10f64.powf((least / 1.5).log10().floor())..1.001 * 10f64.powf(most.log10().ceil())
}

/// A figure without the zeros that a power of ten has after its point.
fn tick(figure: String) -> String {
    figure.replace(".00", "").replace("10.0", "10")
}
