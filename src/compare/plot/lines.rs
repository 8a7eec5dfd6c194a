//! A sweep over N or over threads: a line for each entrant, on a log scale.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{AXIS_HEIGHT, Area, COLOURS, Drawn, FAINT_INK, GRID, INK, decades, text, tick, widest};
use crate::compare::heat::{Heat, Standing};
use crate::compare::report::Section;
use gridmill::text::{rounded, span};

const MIN_HEIGHT: u32 = 320;
const LEGEND_ROW_HEIGHT: u32 = 22;
/// The room for a line's sample in the legend.
const SWATCH_WIDTH: u32 = 48;

pub(super) struct LineChart {
    x_title: &'static str,
    y_title: String,
    y_figure: fn(f64) -> String,
    lines: Vec<Line>,
}

struct Line {
    name: String,
    points: Vec<(i32, f64)>,
}

impl LineChart {
    pub fn over_sizes(section: &Section) -> Self {
        let lines = section.careers().map(|(name, career)| {
            let timings = career.iter().filter_map(|(_, standing)| standing.whole());
            let points = timings.map(|timing| (timing.size as i32, timing.median())).collect();
            let name = match career.last().map(|(_, standing)| standing.status()) {
                None | Some("finished") => name.to_owned(),
                Some(status) => format!("{name} ({status})"),
            };
            Line { name, points }
        });
        let y_title = "time (log scale)".to_owned();
        Self { x_title: "N", y_title, y_figure: span, lines: lines.collect() }
    }

    pub fn over_threads(heat: &Heat) -> Self {
        let all_series = heat.standings.chunk_by(|a, b| a.label.series == b.label.series);
        let lines = all_series.map(|series| {
            let failed = series.iter().find(|standing| standing.failure.is_some());
            // All points of a line must be for the same work.
            let cut_off = failed.is_some() && heat.common_size().is_some();
            let point = |standing: &Standing| {
                let timing = if cut_off { &standing.common } else { &standing.own };
                Some((standing.label.threads? as i32, timing.as_ref()?.rate()?))
            };
            let mut points: Vec<_> = series.iter().filter_map(point).collect();
            points.sort_by_key(|&(threads, _)| threads);
            let name = match failed {
                Some(failed) => format!("{} ({})", failed.label.series, failed.status()),
                None => series[0].label.series.clone(),
            };
            Line { name, points }
        });
        let y_title = format!("{}s a second (log scale)", heat.scale.item());
        Self { x_title: "threads", y_title, y_figure: rounded, lines: lines.collect() }
    }

    pub fn height(&self) -> u32 {
        MIN_HEIGHT.max(self.lines.len() as u32 * LEGEND_ROW_HEIGHT)
    }

    /// `all` are the picture's panels of lines. They share their axes, so that heights compare.
    pub fn draw(&self, area: &Area<'_>, all: &[&Self]) -> Drawn {
        let all = || all.iter().flat_map(|panel| &panel.lines);
        let points = all().flat_map(|line| &line.points);
        let first = points.clone().map(|point| point.0).min().unwrap_or(0);
        let last = points.clone().map(|point| point.0).max().unwrap_or(0).max(first + 1);
        let legend_width = SWATCH_WIDTH + widest(all().map(|line| &line.name));
        let (area, legend) = area.split_horizontally(area.dim_in_pixel().0 - legend_width);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(8)
            .margin_right(12)
            .x_label_area_size(AXIS_HEIGHT)
            .y_label_area_size(72)
            .build_cartesian_2d(first..last, decades(points.map(|point| point.1)).log_scale())?;
        chart
            .configure_mesh()
            // With no light lines at all, plotters overflows on a whole-number axis.
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(FAINT_INK)
            .label_style(text(15, FAINT_INK, HPos::Center))
            .y_label_formatter(&|&figure| tick((self.y_figure)(figure)))
            .x_desc(self.x_title)
            .y_desc(&self.y_title)
            .draw()?;
        for (index, Line { name, points }) in self.lines.iter().enumerate() {
            let colour = COLOURS[index % COLOURS.len()];
            // Once the colours are used up, hollow dots tell the lines apart.
            let dot =
                ShapeStyle { filled: (index / COLOURS.len()).is_multiple_of(2), ..colour.into() };
            chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, dot)))?;
            let y = 14 + (index as u32 * LEGEND_ROW_HEIGHT) as i32;
            legend.draw(&PathElement::new([(10, y), (38, y)], colour.stroke_width(2)))?;
            legend.draw(&Circle::new((24, y), 3, dot))?;
            legend.draw_text(name, &text(16, INK, HPos::Left), (SWATCH_WIDTH as i32, y))?;
        }
        Ok(())
    }
}
