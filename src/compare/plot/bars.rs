//! A race: each entrant's rate as a bar, on a log scale.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{AXIS_HEIGHT, Area, COLOURS, Drawn, FAINT_INK, GRID, INK, decades, text, tick, widest};
use crate::compare::heat::{Heat, Standing};
use crate::compare::table::coverage;
use gridmill::text::rounded;

const ROW_HEIGHT: u32 = 32;
/// Between a bar and the labels at its ends.
const GAP: i32 = 8;

pub(super) struct Bars {
    item: &'static str,
    bars: Vec<Bar>,
}

struct Bar {
    name: String,
    rate: Option<f64>,
    /// The rates of the fastest and of the slowest round.
    extremes: Option<[f64; 2]>,
    caption: String,
    colour: RGBAColor,
}

impl Bars {
    pub fn new(heat: &Heat) -> Self {
        let bar = |standing: &Standing| {
            let rate = standing.own.as_ref().and_then(|own| own.rate());
            let (whole, covered) = (standing.whole().is_some(), coverage(heat, standing));
            let caption = match rate.map(rounded) {
                Some(rate) if whole => rate,
                Some(rate) => format!("{rate} ({covered})"),
                None => covered,
            };
            let is_peer = standing.label.threads.is_none();
            let colour = COLOURS[usize::from(is_peer)].mix(if whole { 1.0 } else { 0.45 });
            let extremes = (standing.own.as_ref().filter(|_| rate.is_some())).and_then(|own| {
                Some(own.extremes()?.map(|seconds| own.lap.items as f64 / seconds))
            });
            Bar { name: standing.label.name.clone(), rate, extremes, caption, colour }
        };
        Self { item: heat.scale.item(), bars: heat.ranked().into_iter().map(bar).collect() }
    }

    pub fn height(&self) -> u32 {
        self.bars.len() as u32 * ROW_HEIGHT
    }

    /// `all` are the picture's panels of bars. They share one axis, so that lengths compare.
    pub fn draw(&self, area: &Area<'_>, all: &[&Self]) -> Drawn {
        let all = || all.iter().flat_map(|panel| &panel.bars);
        let rates =
            decades(all().flat_map(|bar| bar.extremes.into_iter().flatten().chain(bar.rate)));
        let whiskers = match self.bars.iter().any(|bar| bar.extremes.is_some()) {
            true => "; bar: the median round; whisker: the slowest to the fastest",
            false => "",
        };
        let rows = self.bars.len() as f64;
        let mut chart = ChartBuilder::on(area)
            .margin_left(widest(all().map(|bar| &bar.name)) + GAP as u32)
            .margin_right(widest(all().map(|bar| &bar.caption)))
            .x_label_area_size(AXIS_HEIGHT)
            .build_cartesian_2d(rates.clone().log_scale(), 0.0..rows)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(FAINT_INK)
            .label_style(text(15, FAINT_INK, HPos::Center))
            .x_labels(9)
            .x_label_formatter(&|&rate| tick(rounded(rate)))
            .x_desc(format!("{}s a second (log scale){whiskers}", self.item))
            .draw()?;
        let plot = chart.plotting_area();
        let (left, top) = area.get_base_pixel();
        for (row, Bar { name, rate, extremes, caption, colour }) in self.bars.iter().enumerate() {
            let (middle, end) = (rows - row as f64 - 0.5, rate.unwrap_or(rates.start));
            if rate.is_some() {
                let corners = [(rates.start, middle + 0.34), (end, middle - 0.34)];
                plot.draw(&Rectangle::new(corners, colour.filled()))?;
            }
            if let &Some([fastest, slowest]) = extremes {
                let cap = |rate| [0.0, 0.14, -0.14, 0.0].map(|rise| (rate, middle + rise));
                plot.draw(&PathElement::new([cap(slowest), cap(fastest)].concat(), INK))?;
            }
            let end = extremes.map_or(end, |[fastest, _]| fastest);
            for (label, rate, gap, side) in
                [(name, rates.start, -GAP, HPos::Right), (caption, end, GAP, HPos::Left)]
            {
                let (x, y) = plot.map_coordinate(&(rate, middle));
                area.draw_text(label, &text(16, INK, side), (x - left + gap, y - top))?;
            }
        }
        Ok(())
    }
}
