//! Draws the cages, lines, dots and outside clues of a puzzle, and keeps a list of what it cannot.

use std::fmt::Write;

use crate::sudoku::rules::geometry::{ray, touch};
use crate::sudoku::rules::{Constraint, Rule, Rules, Variant};

/// The side of a cell, in SVG's units. It divides by 2 to 6, so pencil marks sit at whole numbers.
pub(super) const CELL: i32 = 60;
/// Bulbs, thermometers and the marks of parity.
const GREY: &str = "#c8c8c8";

type Point = (i32, i32);

/// What the rules add to a picture.
#[derive(Default)]
pub(super) struct Marks {
    side: i32,
    /// What lies under the grid's lines: shades, and then lines. And what lies over them.
    pub shades: String,
    pub lines: String,
    pub over: String,
    /// The colours that stand for a rule, each with its name.
    pub legend: Vec<(&'static str, String)>,
    /// The names of the rules that hold, but that the picture does not show.
    pub undrawn: Vec<String>,
    /// The places of the clues outside the grid.
    pub outside: Vec<Point>,
    /// For each cell, how many outlines run around it.
    outlines: Vec<i32>,
    /// The steps of the lines so far, each by the sum of its two points.
    steps: Vec<Point>,
}

impl Marks {
    pub fn of(side: usize, rules: &Rules) -> Self {
        let mut marks =
            Self { side: side as i32, outlines: vec![0; side * side], ..Self::default() };
        let unseen = rules
            .variants()
            .filter(|variant| !matches!(variant, Variant::Diagonal | Variant::Windoku));
        marks.undrawn.extend(unseen.map(|variant| variant.name().to_owned()));
        for constraint in rules.constraints() {
            let name = constraint.rule.name().to_owned();
            if marks.draw(constraint).is_none() && !marks.undrawn.contains(&name) {
                marks.undrawn.push(name);
            }
        }
        marks
    }

    /// It is none if the constraint has no picture, or one that would mislead.
    fn draw(&mut self, Constraint { rule, cells }: &Constraint) -> Option<()> {
        let points: Vec<_> = cells.iter().map(|&cell| self.centre(cell)).collect();
        let ends = [points[0], points[points.len() - 1]];
        let (x, y) = ends[0];
        match rule {
            Rule::Odd => {
                write!(self.shades, r#"<circle cx="{x}" cy="{y}" r="23" fill="{GREY}"/>"#).ok()
            }
            Rule::Even => write!(
                self.shades,
                r#"<path d="M{} {}h44v44h-44z" fill="{GREY}"/>"#,
                x - 22,
                y - 22
            )
            .ok(),
            Rule::Distinct => self
                .outline(cells, r##"stroke="#8fb4d9" stroke-width="3""##, None)
                .map(|()| self.key("#8fb4d9", rule.name().into())),
            Rule::Diagonal => {
                let across = if x < CELL { -CELL / 2 } else { CELL / 2 };
                let corners =
                    [(x + across, y - CELL / 2), (ends[1].0 - across, ends[1].1 + CELL / 2)];
                self.stroke(&corners, "#8fb4d9", 2)
            }
            Rule::Cage(total) => self.outline(
                cells,
                r##"stroke="#000" stroke-width="1.3" stroke-dasharray="4 3""##,
                *total,
            ),
            Rule::Arrow(bulb) => self.arrow(&points[..*bulb], &points[*bulb..]),
            Rule::Thermometer => self.thermometer(&points, GREY),
            Rule::SlowThermometer => {
                self.key("#e6d3a8", rule.name().into());
                self.thermometer(&points, "#e6d3a8")
            }
            Rule::Between | Rule::DoubleArrow | Rule::Lockout(_) => {
                let (colour, name) = look(rule)?;
                self.key(colour, name);
                self.line(&points, colour, 4);
                let style = format!(
                    r##"fill="#fff" fill-opacity=".7" stroke="{colour}" stroke-width="3""##
                );
                ends.iter().try_for_each(|(x, y)| match rule {
                    Rule::Lockout(_) => write!(
                        self.lines,
                        r#"<path d="M{x} {}l27 27l-27 27l-27 -27z" {style}/>"#,
                        y - 27
                    )
                    .ok(),
                    _ => write!(self.lines, r#"<circle cx="{x}" cy="{y}" r="24" {style}/>"#).ok(),
                })
            }
            Rule::Difference(_) | Rule::Ratio(_) | Rule::Xv(_) | Rule::Greater => {
                (cells.len() == 2 && touch(self.side as usize, cells[0], cells[1]))
                    .then(|| self.sign(rule, ends))?
            }
            Rule::Quadruple(digits) => self.quadruple(&points, digits),
            Rule::LittleKiller(total) => self.little_killer(cells, *total),
            Rule::Sandwich(clue) | Rule::XSum(clue) => self.beside(rule, &points, *clue),
            Rule::Skyscraper(seen) => self.beside(rule, &points, (*seen).into()),
            Rule::Indexer(place) => {
                let (colour, name) = match (ends[0].1 == ends[1].1, ends[0].0 == ends[1].0) {
                    (true, _) => ("#f6d0d0", "column indexer"),
                    (_, true) => ("#cfe3f7", "row indexer"),
                    _ => ("#d3edd0", "box indexer"),
                };
                // A cell may point in several ways, so the colours are see-through.
                let (x, y) = (points[*place].0 - CELL / 2, points[*place].1 - CELL / 2);
                self.key(colour, name.into());
                write!(
                    self.shades,
                    r#"<path d="M{x} {y}h{CELL}v{CELL}h-{CELL}z" fill="{colour}" opacity=".7"/>"#
                )
                .ok()
            }
            _ => {
                let (colour, name) = look(rule)?;
                self.key(colour, name);
                self.line(&points, colour, 13)
            }
        }
    }

    fn centre(&self, cell: u8) -> Point {
        (
            i32::from(cell) % self.side * CELL + CELL / 2,
            i32::from(cell) / self.side * CELL + CELL / 2,
        )
    }

    fn key(&mut self, colour: &'static str, name: String) {
        if !self.legend.iter().any(|(_, known)| *known == name) {
            self.legend.push((colour, name));
        }
    }

    fn stroke(&mut self, points: &[Point], colour: &str, width: i32) -> Option<()> {
        // With its first point twice, a line of one cell is a spot.
        let points: String =
            [points[0]].iter().chain(points).map(|(x, y)| format!("{x},{y} ")).collect();
        let style = r#"fill="none" stroke-linecap="round" stroke-linejoin="round""#;
        write!(
            self.lines,
            r#"<polyline points="{}" stroke="{colour}" stroke-width="{width}" {style}/>"#,
            points.trim_end()
        )
        .ok()
    }

    /// A stroke that is moved aside where it would hide an earlier line.
    fn line(&mut self, points: &[Point], colour: &str, width: i32) -> Option<()> {
        let own: Vec<_> =
            points.windows(2).map(|two| (two[0].0 + two[1].0, two[0].1 + two[1].1)).collect();
        let earlier =
            own.iter().map(|step| self.steps.iter().filter(|other| *other == step).count()).max();
        let shift = [0, 8, -8][earlier.unwrap_or(0) % 3];
        self.steps.extend(own);
        self.stroke(
            &Vec::from_iter(points.iter().map(|(x, y)| (x + shift, y + shift))),
            colour,
            width,
        )
    }

    /// Writes `text` with its middle at a point.
    fn text(&mut self, (x, y): Point, size: i32, colour: &str, text: &str) -> Option<()> {
        let y = y + size * 35 / 100;
        write!(
            self.over,
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{text}</text>"#
        )
        .ok()
    }

    fn thermometer(&mut self, points: &[Point], colour: &str) -> Option<()> {
        self.stroke(&points[..1], colour, 46);
        self.line(points, colour, 18)
    }

    fn arrow(&mut self, bulb: &[Point], shaft: &[Point]) -> Option<()> {
        const COLOUR: &str = "#888";
        let distance = |(x, y): &&Point| (x - shaft[0].0).pow(2) + (y - shaft[0].1).pow(2);
        let points = [&[*bulb.iter().min_by_key(distance)?], shaft].concat();
        let (from, (x, y)) = (points[points.len() - 2], points[points.len() - 1]);
        self.stroke(&points, COLOUR, 3);
        self.stroke(&head(from, (x, y), 13.0), COLOUR, 3);
        self.stroke(bulb, COLOUR, 50);
        self.stroke(bulb, "#fff", 44)
    }

    /// A line just inside the border of some cells, with a `total` in its first corner.
    fn outline(&mut self, cells: &[u8], style: &str, total: Option<i32>) -> Option<()> {
        let (side, mut reached) = (self.side, vec![cells[0]]);
        while let Some(&next) = cells.iter().find(|&cell| {
            !reached.contains(cell)
                && reached.iter().any(|other| touch(side as usize, *cell, *other))
        }) {
            reached.push(next);
        }
        // The parts of a cage would pass for cages of their own, and a cell that counts twice would not show.
        (reached.len() == cells.len()).then_some(())?;
        let depth = cells.iter().map(|&cell| self.outlines[usize::from(cell)]).max()?;
        cells.iter().for_each(|&cell| self.outlines[usize::from(cell)] = depth + 1);
        let (inset, centres) =
            (5 + 4 * depth.min(4), Vec::from_iter(cells.iter().map(|&cell| self.centre(cell))));
        let (has, mut path) = (|x, y| centres.contains(&(x, y)), String::new());
        for (&(x, y), (dx, dy)) in centres
            .iter()
            .flat_map(|centre| [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|out| (centre, out)))
        {
            // Each end of an edge stops short at an outer corner, and runs on at an inner one.
            let end = |turn: i32| {
                let (ax, ay) = (-dy * turn, dx * turn);
                let beyond = match (
                    has(x + ax * CELL, y + ay * CELL),
                    has(x + (ax + dx) * CELL, y + (ay + dy) * CELL),
                ) {
                    (false, _) => -inset,
                    (true, is_inner) => inset * i32::from(is_inner),
                };
                let (out, along) = (CELL / 2 - inset, CELL / 2 + beyond);
                format!("{} {}", x + dx * out + ax * along, y + dy * out + ay * along)
            };
            if !has(x + dx * CELL, y + dy * CELL) {
                _ = write!(path, "M{}L{}", end(-1), end(1));
            }
        }
        _ = write!(self.over, r#"<path d="{path}" {style}/>"#);
        let Some(total) = total.map(|total| total.to_string()) else { return Some(()) };
        let ((x, y), width) = (self.centre(*cells.iter().min()?), 8 * total.len() as i32 + 2);
        let (left, top) = (x - CELL / 2 + 3 + 19 * depth.min(2), y - CELL / 2 + 3);
        _ = write!(self.over, r##"<path d="M{left} {top}h{width}v13h-{width}z" fill="#fff"/>"##);
        self.text((left + width / 2, top + 6), 14, "#000", &total)
    }

    /// A dot, a letter or a sign on the side between two cells.
    fn sign(&mut self, rule: &Rule, [from, to]: [Point; 2]) -> Option<()> {
        let (x, y) = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
        let (fill, rim, text) = match *rule {
            Rule::Difference(gap) => ("#fff", "#000", (gap != 1).then(|| gap.to_string())),
            Rule::Ratio(ratio) => ("#000", "#000", (ratio != 2).then(|| ratio.to_string())),
            Rule::Xv(total @ (5 | 10)) => {
                ("#fff", "none", Some(if total == 5 { "V" } else { "X" }.to_owned()))
            }
            Rule::Greater => {
                let tip = (x + (to.0 - from.0) / 15, y + (to.1 - from.1) / 15);
                let [(a, b), (c, d), (e, f)] = head(from, tip, 12.0);
                return write!(self.over, r##"<path d="M{a} {b}L{c} {d}L{e} {f}" fill="none" stroke="#000" stroke-width="2.5"/>"##).ok();
            }
            _ => return None,
        };
        let radius = if text.is_some() { 10 } else { 7 };
        _ = write!(
            self.over,
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{rim}" stroke-width="1.5"/>"#
        );
        let (size, colour) =
            (if rim == "none" { 20 } else { 14 }, if fill == "#000" { "#fff" } else { "#000" });
        text.map_or(Some(()), |text| self.text((x, y), size, colour, &text))
    }

    fn quadruple(&mut self, points: &[Point], digits: &[u8]) -> Option<()> {
        let (x, y) = points.iter().min().map(|(x, y)| (x + CELL / 2, y + CELL / 2))?;
        let is_around = |&(a, b): &Point| (a - x).abs().max((b - y).abs()) < CELL;
        (points.len() == 4 && points.iter().all(is_around)).then_some(())?;
        _ = write!(
            self.over,
            r##"<circle cx="{x}" cy="{y}" r="18" fill="#fff" stroke="#000" stroke-width="1.5"/>"##
        );
        let rows =
            digits.chunks(2).map(|row| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" "));
        let top = if digits.len() > 2 { y - 7 } else { y };
        (0..).zip(rows).try_for_each(|(row, text)| {
            self.text((x, top + 14 * row), if self.side > 9 { 11 } else { 14 }, "#000", &text)
        })
    }

    /// The first of these `places` that has no clue yet, which it then has.
    fn claim(&mut self, places: &[Point]) -> Option<usize> {
        let free = places.iter().position(|place| !self.outside.contains(place))?;
        self.outside.push(places[free]);
        Some(free)
    }

    /// A clue before the first of these cells. A sandwich's may also stand after the last.
    fn beside(&mut self, rule: &Rule, points: &[Point], clue: i32) -> Option<()> {
        let before = |a: Point, b: Point| (2 * a.0 - b.0, 2 * a.1 - b.1);
        let places = [
            before(points[0], points[1]),
            before(points[points.len() - 1], points[points.len() - 2]),
        ];
        let place =
            places[self.claim(&places[..if matches!(rule, Rule::Sandwich(_)) { 2 } else { 1 }])?];
        let (colour, name) = look(rule)?;
        self.key(colour, name);
        self.text(place, 26, colour, &clue.to_string())
    }

    fn little_killer(&mut self, cells: &[u8], total: i32) -> Option<()> {
        // Each way to stand outside the grid and look along exactly these cells.
        let mut views = Vec::new();
        for (start, (down, right)) in [cells[0], cells[cells.len() - 1]]
            .into_iter()
            .flat_map(|start| [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|step| (start, step)))
        {
            let (row, column) = (i32::from(start) / self.side, i32::from(start) % self.side);
            let own = ray(self.side as usize, (row, column), (down, right));
            let is_outside =
                [row - down, column - right].iter().any(|index| !(0..self.side).contains(index));
            if is_outside && (own[..] == *cells || own.iter().rev().eq(cells)) {
                let (x, y) = self.centre(start);
                views.push(((x - right * CELL, y - down * CELL), (right, down)));
            }
        }
        let ((x, y), (dx, dy)) =
            views[self.claim(&Vec::from_iter(views.iter().map(|view| view.0)))?];
        let (from, tip) = ((x + 14 * dx, y + 14 * dy), (x + 25 * dx, y + 25 * dy));
        self.stroke(&[from, tip], "#000", 2);
        self.stroke(&head(from, tip, 7.0), "#000", 2);
        self.text((x, y), 22, "#000", &total.to_string())
    }
}

/// The colour and the legend of a rule that is told from others by those.
fn look(rule: &Rule) -> Option<(&'static str, String)> {
    let (colour, detail) = match *rule {
        Rule::Palindrome => ("#bdbdbd", String::new()),
        Rule::Renban => ("#e9b3f0", String::new()),
        Rule::Whisper(gap) => {
            (if gap == 4 { "#ffbe7a" } else { "#93e093" }, format!(", {gap} apart"))
        }
        Rule::RegionSum(_) => ("#8fd0f5", String::new()),
        Rule::Entropic => ("#f9c9b6", String::new()),
        Rule::Modular(modulus) => ("#7fd8cc", format!(", modulo {modulus}")),
        Rule::Zipper => ("#b9b0f0", String::new()),
        Rule::Nabner => ("#ecd96a", String::new()),
        Rule::Between => ("#8a8a8a", String::new()),
        Rule::DoubleArrow => ("#d9775f", String::new()),
        Rule::Lockout(gap) => ("#5f8fd9", format!(", ends {gap} apart")),
        Rule::Sandwich(_) => ("#000", String::new()),
        Rule::XSum(_) => ("#b3261e", String::new()),
        Rule::Skyscraper(_) => ("#1b7a3a", String::new()),
        _ => return None,
    };
    Some((colour, format!("{}{detail}", rule.name())))
}

/// The two barbs and the `tip` of an arrow that comes `from` a point.
fn head(from: Point, tip: Point, length: f64) -> [Point; 3] {
    let (dx, dy) = (f64::from(tip.0 - from.0), f64::from(tip.1 - from.1));
    let scale = length / (2.0 * (dx * dx + dy * dy)).sqrt().max(1.0);
    let barb = |turn: f64| {
        (
            tip.0 - ((dx + turn * dy) * scale).round() as i32,
            tip.1 - ((dy - turn * dx) * scale).round() as i32,
        )
    };
    [barb(1.0), tip, barb(-1.0)]
}
