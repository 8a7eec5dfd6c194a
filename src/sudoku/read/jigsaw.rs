//! Notices a jigsaw that is drawn or mapped with no key, so that it is never taken for a classic
//! puzzle in silence.

use super::cells::Doubt;
use super::characters::{lines, plain, words};
use super::notation::Notation;
use crate::sudoku::size::Size;

/// The first puzzle and its map are within so many grids' worth of lines.
const GRIDS_LOOKED_AT: usize = 5;
/// Two patterns of walls may be two ways to draw boxes.
const MIN_WALL_PATTERNS: usize = 3;

fn doubt(what: &str, notation: &Notation) -> Option<Doubt> {
    let settings = &notation.settings;
    let fix = "give the regions with --regions, or under a key or column called regions".into();
    (settings.rules.regions().is_none() && !settings.ignores(b"regions"))
        .then(|| Doubt { what: what.into(), fix })
}

/// The doubt that a text raises whose rows have their walls in different places.
pub(super) fn drawn_walls(text: &[u8], notation: &Notation) -> Option<Doubt> {
    (text.contains(&b'|') || !text.is_ascii()).then_some(())?;
    let (mut patterns, mut scratch) = (Vec::new(), Vec::new());
    for (line, _) in lines(text).take(GRIDS_LOOKED_AT * notation.side) {
        let line = plain(line, &mut scratch);
        if !line.contains(&b'|') || line.contains(&b'+') {
            continue;
        }
        let (mut cells, mut walls) = (0, 0u32);
        for part in line.split(|&byte| byte == b'|') {
            walls |= 1 << cells.min(notation.side);
            cells += words(part).filter(|word| notation.field_cell(word).is_some()).count();
        }
        if cells == notation.side && !patterns.contains(&walls) {
            patterns.push(walls);
        }
    }
    (patterns.len() >= MIN_WALL_PATTERNS).then(|| doubt("the drawn regions", notation))?
}

/// The doubt that a text raises which has a map of regions, as a word or as rows.
pub(super) fn loose_map(text: &[u8], notation: &Notation) -> Option<Doubt> {
    let (size, mut rows) = (notation.kind.size, Vec::new());
    let has_map = lines(text).take(GRIDS_LOOKED_AT * notation.side).any(|(line, _)| {
        let start = rows.len();
        rows.extend(words(line).flatten().take(notation.side + 1));
        if rows.len() - start != notation.side {
            rows.clear();
        }
        let last_rows = rows.len().checked_sub(notation.len).map(|start| &rows[start..]);
        words(line).chain(last_rows).any(|labels| is_map(labels, size))
    });
    doubt("the map of regions", notation).filter(|_| has_map)
}

/// Whether each label marks a patch of a region's size, and these are not just the boxes.
fn is_map(labels: &[u8], size: Size) -> bool {
    let side = size.side();
    let is_in_patch = |at: usize| {
        let neighbours = [at.wrapping_sub(side), at.wrapping_sub(1), at + 1, at + side];
        neighbours.iter().any(|&other| labels.get(other) == Some(&labels[at]))
            && labels.iter().filter(|&&label| label == labels[at]).count() == side
    };
    labels.len() == size.cells() && (0..labels.len()).all(is_in_patch) && !are_boxes(labels, size)
}

/// Whether a map with these labels shows the usual boxes.
pub(super) fn are_boxes(labels: &[u8], size: Size) -> bool {
    let mut firsts = [None; Size::MAX_SIDE];
    let is_alike = |(at, label)| firsts[size.box_of(at)].get_or_insert(label) == &label;
    size.boxes().is_some()
        && labels.len() == size.cells()
        && labels.iter().enumerate().all(is_alike)
}
