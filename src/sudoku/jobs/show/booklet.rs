//! Lays figures out on the pages of an HTML file that needs nothing else.

use std::fmt::Write;

use crate::sudoku::Rules;

/// Pages fit both A4 and Letter, within the margins.
const STYLE: &str = "\
@page { margin: 12mm }
body { margin: 0; font: 11pt Helvetica, Arial, sans-serif; color: #000; background: #fff }
section { width: 182mm; height: 250mm; margin: auto; display: grid; gap: 7mm 10mm; break-inside: avoid;
  grid-template: 8mm repeat(var(--rows), minmax(0, 1fr)) / repeat(var(--columns), minmax(0, 1fr)) }
section + section { break-before: page }
@media screen { section { padding: 12mm; border-bottom: 1px solid #bbb } }
h1 { grid-column: 1 / -1; margin: 0; font-size: 14pt }
h1, .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
figure { margin: 0; container-type: size }
figure > * { width: min(100cqw, 100cqh - 7mm); margin: 0 auto }
figcaption { height: 7mm; display: flex; gap: .6em; white-space: nowrap }
.name { flex: 1 }
.note { color: #444 }
.answers { font-size: 9pt }
svg { display: block; height: auto; max-height: calc(100cqh - 7mm); print-color-adjust: exact }
p { overflow-wrap: anywhere }
";

pub(super) const END: &str = "</body>\n</html>\n";

/// `title` must be safe in HTML, as must all text in this file.
pub(super) fn start(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n"
    )
}

/// The most figures to a page on which a grid of this side has cells large enough to write in.
pub(super) fn puzzles_per_page(side: usize, has_marks: bool) -> usize {
    match side {
        ..=6 => 6,
        7..=10 if !has_marks => 4,
        7..=16 => 2,
        _ => 1,
    }
}

/// The same, for cells that are only read.
pub(super) fn solutions_per_page(side: usize) -> usize {
    match side {
        ..=10 => 12,
        11..=16 => 6,
        _ => 2,
    }
}

/// What tells a player why some cells are shaded.
pub(super) fn rules_note(rules: &Rules) -> String {
    rules.variant_list().unwrap_or_default()
}

/// One puzzle or solution, with what stands above it.
pub(super) struct Panel {
    pub name: String,
    /// Such as the rating.
    pub note: String,
    /// An `svg` or a `p` element.
    pub body: String,
    /// The most such entries to a page.
    pub per_page: usize,
}

/// The puzzles, or the solutions.
pub(super) struct Chapter {
    class: &'static str,
    entries: u64,
    /// The places on the open page, and how many of them are free.
    places: usize,
    free: usize,
}

impl Chapter {
    pub fn new(class: &'static str) -> Self {
        Self { class, entries: 0, places: 0, free: 0 }
    }

    pub fn add(&mut self, heading: &str, entry: &Panel, html: &mut String) {
        let Panel { name, note, body, per_page } = entry;
        if self.free == 0 || self.places != *per_page {
            html.push_str(self.close());
            // About four rows to three columns, as the page is.
            let columns = (1..).find(|columns| columns * (columns + 1) >= *per_page).unwrap_or(1);
            let (class, rows) = (self.class, per_page.div_ceil(columns));
            _ = writeln!(
                html,
                "<section class=\"{class}\" style=\"--columns: {columns}; --rows: {rows}\">\n\
                 <h1>{heading}</h1>"
            );
            (self.places, self.free) = (*per_page, *per_page);
        }
        (self.entries, self.free) = (self.entries + 1, self.free - 1);
        _ = writeln!(
            html,
            "<figure>\n<figcaption><b>{}</b><span class=\"name\">{name}</span>\
             <span class=\"note\">{note}</span></figcaption>\n{body}</figure>",
            self.entries
        );
    }

    /// What ends the open page, if there is one.
    pub fn close(&self) -> &'static str {
        if self.entries > 0 { "</section>\n" } else { "" }
    }
}
