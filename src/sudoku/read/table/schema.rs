//! Which fields of a table's rows are the puzzle, its answers, its rules and its name.

use std::ops::Range;
use std::sync::Arc;

use crate::io::source::decode;
use crate::sudoku::read::answer::Solution;
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{excerpt, parse_number, plain, words};
use crate::sudoku::read::choice::{Choice, Field, Tie, choose};
use crate::sudoku::read::damage::not_a_cell;
use crate::sudoku::read::family::Columns;
use crate::sudoku::read::field;
use crate::sudoku::read::labels::{self, Role, Topic, in_one_series};
use crate::sudoku::read::notation::{CellCode, Notation};
use crate::sudoku::read::prose::has_words;
use crate::sudoku::read::records::Records;
use crate::sudoku::read::settings::{Settings, is_asked};
use crate::sudoku::read::shares::{Share, is_half, is_most};
use crate::sudoku::read::statement::Statement;

/// The names that an error lists.
const LISTED_NAMES: usize = 12;

/// Where a grid is in a row: in one field, or in a field for each cell.
type Span = Range<usize>;

pub(crate) struct Schema {
    pub notation: Arc<Notation>,
    pub columns: Columns,
    /// The number of fields in a row.
    pub(super) width: usize,
    /// The puzzle's column as a message names it.
    label: String,
    pub(super) name: Option<usize>,
    /// The number of columns that hold grids.
    grid_columns: usize,
    /// The puzzles have blanks, so a full grid among them has probably slipped there.
    has_blanks: bool,
    /// The user did not choose the column, so a full grid in it must be no other one's solution.
    pub(super) doubts_full_grids: bool,
    /// The answers are to be checked, so a row without one has a wrong one.
    requires_answers: bool,
    /// It has nothing but answers, so those are its records.
    holds_answers: bool,
    prediction: Option<Span>,
    /// If no column is that of the solutions: those that were empty so far, and may yet hold some.
    pub(super) vacant: Vec<usize>,
    /// The columns that speak of a record's size or its rules.
    pub(super) topics: Vec<(usize, Topic)>,
    /// The field of each cell, if the header lists the cells out of their order.
    pub(super) order: Option<Vec<usize>>,
}

impl Schema {
    /// Adds the record of a row.
    pub fn add(&self, fields: &[&[u8]], raw: &[u8], line: u64, records: &mut Records) {
        let place = &self.columns.puzzle;
        let is_tidy = place.len() == 1 && fields.len() == self.width && self.topics.is_empty();
        match is_tidy.then(|| self.notation.plain_grid(fields[place.start])).flatten() {
            Some(grid) if !self.doubts_full_grids || grid.0.contains(&0) => {
                *records.push_empty(line) = grid;
                self.describe(fields, &self.notation, records);
            }
            _ => {
                let puzzle = self.puzzle(fields).map_err(|cause| format!("line {line}{cause}"));
                records.push(line, puzzle.as_ref().map_err(String::as_str));
                let notation =
                    puzzle.as_ref().map_or(&*self.notation, |own| own.notation(&self.notation));
                self.describe(fields, notation, records);
            }
        }
        records.keep_text(raw, fields.iter().copied());
    }

    /// Whether a record is made from this column. Any other only counts if it holds a grid.
    #[cfg(feature = "tables")]
    pub fn reads(&self, at: usize) -> bool {
        let Columns { puzzle, solution, .. } = &self.columns;
        [puzzle].into_iter().chain(solution).chain(&self.prediction).any(|span| span.contains(&at))
            || self.name == Some(at)
            || self.vacant.contains(&at)
            || self.topics.iter().any(|&(column, _)| column == at)
    }

    /// Adds the name of the last record, and its answers in its own `notation`.
    #[inline]
    fn describe(&self, fields: &[&[u8]], notation: &Notation, records: &mut Records) {
        let text = |at: usize| fields.get(at).copied().unwrap_or_default();
        let answer = |place: &Span, is_required: bool| match place.len() {
            1 => field::answer(text(place.start), is_required, notation),
            _ => match self.grid(place, fields) {
                Ok(grid) if grid.blanks() == grid.len() && !is_required => Solution::Absent,
                grid => Solution::of(grid),
            },
        };
        let solution = || match &self.columns.solution {
            Some(place) => answer(place, self.requires_answers),
            None => (self.vacant.iter())
                .find_map(|&at| notation.packed(text(at)).filter(Cells::is_full))
                .map_or(Solution::Absent, |grid| Solution::of_cells(&grid.values)),
        };
        records.describe(|| (self.name.map(text).unwrap_or_default(), solution()));
        if let Some(place) = &self.prediction {
            records.predict(&self.columns.names[place.start], || answer(place, true));
        }
    }

    fn grid(&self, place: &Span, fields: &[&[u8]]) -> Result<Cells, String> {
        grid_at(place, fields, self.order.as_deref(), &self.notation)
    }

    /// The row's puzzle, or what is to follow "line 2".
    pub(super) fn puzzle(&self, fields: &[&[u8]]) -> Result<Cells, String> {
        let (label, count, width) = (&self.label, fields.len(), self.width);
        if count != width && self.is_misshapen(fields) {
            return Err(format!(" has {count} fields, where the table has {width}"));
        }
        let (notation, text) =
            (&*self.notation, |at: usize| fields.get(at).copied().unwrap_or_default());
        let mut statement = Statement::default();
        for &(at, topic) in &self.topics {
            let key = self.columns.names[at].as_bytes();
            statement.add(topic, key, text(at), false, &notation.settings);
        }
        let Columns { puzzle, solution, .. } = &self.columns;
        let grid = match self.holds_answers {
            true if puzzle.len() == 1 => field::lone_answer(text(puzzle.start), notation),
            _ => self.grid(puzzle, fields),
        };
        let mut grid = grid.or_else(|why| {
            let solution = solution.as_ref().map_or(&[][..], |place| text(place.start));
            let own = field::vouched_for(text(puzzle.start), statement.side(), solution, notation);
            own.ok_or_else(|| format!("{label} {why}"))
        })?;
        statement.apply(&mut grid, notation);
        if self.doubts_full_grids && grid.is_full() && grid.own.is_none() {
            let is_solution = || !grid.has_clash(notation);
            let solution = self.columns.solution.as_ref().map(|place| self.grid(place, fields));
            if self.has_blanks && solution.as_ref().is_some_and(Result::is_err) && is_solution() {
                return Err(format!("{label} holds a solution; its row has lost a field"));
            }
            let others = fields.iter().filter_map(|field| self.notation.packed(field));
            let is_its_puzzle =
                |other: Cells| (1..other.len()).contains(&other.blanks()) && grid.extends(&other);
            if others.chain(solution.and_then(Result::ok)).any(is_its_puzzle) && is_solution() {
                return Err(format!(
                    "{label} holds the solution to the puzzle beside it; mend the row, or give --column"
                ));
            }
        }
        Ok(grid)
    }

    /// Whether a row with too few or too many fields has its cells shifted, or is two rows in one.
    #[cold]
    fn is_misshapen(&self, fields: &[&[u8]]) -> bool {
        let words = fields.iter().flat_map(|field| words(field));
        let grids = words.map(|word| word.len() / self.notation.packed_len());
        self.columns.puzzle.len() > 1
            || fields.len() > self.width && grids.sum::<usize>() > self.grid_columns
            || fields.iter().skip(self.width).any(|field| self.notation.packed(field).is_some())
    }
}

fn grid_at(
    place: &Span,
    fields: &[&[u8]],
    order: Option<&[usize]>,
    notation: &Notation,
) -> Result<Cells, String> {
    if place.len() == 1 {
        return field::grid_in(fields.get(place.start).copied().unwrap_or_default(), notation);
    }
    let field = |at: usize| fields.get(order.map_or(at, |order| order[at])).copied();
    let own = place.clone().map_while(field);
    notation.cells(own.clone().map(|field| entry(field, notation)), place.len()).ok_or_else(|| {
        let stranger = own.clone().find(|field| entry(field, notation).is_none());
        stranger.map_or("has too few fields".into(), |field| not_a_cell(field, notation))
    })
}

/// Whether a row has a field for each cell.
pub(super) fn is_wide(fields: &[&[u8]], notation: &Notation) -> bool {
    /// So many cells may be damaged. For 9×9 that is six, which is less than a row.
    const DAMAGED: Share = Share(1, 12);
    /// A spreadsheet pads a title of up to this many fields with empty ones.
    const MAX_TITLE_FIELDS: usize = 4;
    fields.len() >= notation.len && {
        let cells = fields.iter().filter(|field| entry(field, notation).is_some()).count();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let is_title = cells < fields.len() && filled <= MAX_TITLE_FIELDS;
        cells >= notation.len - DAMAGED.of(notation.len) && !is_title
    }
}

#[inline(always)]
fn entry(field: &[u8], notation: &Notation) -> Option<CellCode> {
    notation.entry(field).or_else(|| notation.entry(plain(field, &mut Vec::new())))
}

/// A table's names, and its first rows.
pub(crate) struct Sample<'a> {
    pub names: &'a [&'a [u8]],
    pub rows: &'a [Vec<&'a [u8]>],
    /// The number of fields that most rows have.
    pub width: usize,
    pub notation: &'a Arc<Notation>,
}

impl Sample<'_> {
    /// How to read the table, unless no column holds grids.
    pub fn schema(&self, settings: &Settings) -> Result<Option<Schema>, String> {
        let width = self.width.max(self.names.len());
        let find = |asked: &Option<String>, setting| {
            asked.as_deref().map(|asked| self.find_asked(asked, setting, width)).transpose()
        };
        let asked = find(&settings.column, "column")?;
        let answers = find(&settings.solution_column, "solution_column")?;
        let places = self.places(width, [asked, answers])?;
        let role = |at| match Role::of(self.name(at), settings) {
            _ if asked == Some(at) => Role::Asked,
            _ if answers == Some(at) => Role::AskedSolution,
            Role::Asked | Role::AskedSolution => Role::Unknown,
            role => role,
        };
        let columns: Vec<_> = places.iter().map(|at| self.survey(at, role(at.start))).collect();
        let chosen = choose(&columns).map_err(|Tie(a, b)| {
            let (a, b) = (self.label(&places[a]), self.label(&places[b]));
            format!("both {a} and {b} could hold the puzzles; choose one with `column`")
        })?;
        let Some(Choice { puzzle: chosen, solution, prediction }) = chosen else { return Ok(None) };
        let named = (0..width).find(|&at| is_asked("name", self.name(at)));
        let id = columns.iter().position(|column| column.role == Role::Id);
        let unnamed_id = (self.name(0).is_empty() && !columns[0].has_grids()).then_some(0);
        let puzzle = places[chosen].clone();
        let is_taken = |at: &usize| puzzle.contains(at) || answers == Some(*at);
        let topic = |at| Some((at, Topic::of(self.name(at))?)).filter(|_| !is_taken(&at));
        let is_prompt = |text: &&[u8]| {
            has_words(text, self.notation) && field::grid_in(text, self.notation).is_ok()
        };
        let is_vacant = |&at: &usize| {
            let may_answer = matches!(columns[at].role, Role::Unknown | Role::Solution);
            solution.is_none() && may_answer && columns[at].is_vacant()
        };
        Ok(Some(Schema {
            vacant: (0..places.len()).filter(is_vacant).map(|at| places[at].start).collect(),
            topics: (0..width).filter_map(topic).collect(),
            prediction: prediction.map(|at| places[at].clone()),
            holds_answers: columns[chosen].role.is_answer(),
            notation: self.notation.clone(),
            width: if puzzle.len() > 1 { self.width } else { width },
            label: match puzzle.len() {
                1 if width > 1 => format!(", {},", self.label(&puzzle)),
                _ => String::new(),
            },
            name: named.or(id.map(|at| places[at].start)).or(unnamed_id),
            grid_columns: columns.iter().filter(|c| is_most(c.grids(), self.rows.len())).count(),
            has_blanks: columns[chosen].is_open(),
            doubts_full_grids: asked.is_none() && places.len() > 1,
            requires_answers: solution.is_some_and(|at| columns[at].role.requires_answers()),
            order: self.order(&places, width),
            columns: Columns {
                names: (0..width).map(|at| decode(self.name(at)).into()).collect(),
                solution: solution.map(|at| places[at].clone()),
                has_prose: puzzle.len() == 1
                    && self.rows.iter().filter_map(|row| row.get(puzzle.start)).any(is_prompt),
                puzzle,
            },
        }))
    }

    fn name(&self, column: usize) -> &[u8] {
        self.names.get(column).copied().unwrap_or_default()
    }

    fn label(&self, place: &Span) -> String {
        match self.name(place.start) {
            [] => format!("column {}", place.start + 1),
            name => format!("column {}", excerpt(name)),
        }
    }

    /// The column that the user named. Where names are numbers, a number is still a place.
    fn find_asked(&self, asked: &str, setting: &str, width: usize) -> Result<usize, String> {
        let is_named = |&at: &usize| is_asked(asked, decode(self.name(at)).as_bytes());
        let by_place = labels::asked_index(asked).filter(|&at| at < width);
        by_place.or_else(|| (0..width).find(is_named)).ok_or_else(|| {
            let names = self.names.iter().filter(|name| !name.is_empty()).take(LISTED_NAMES);
            let names: String = names.map(|name| format!("{}, ", excerpt(name))).collect();
            let or = if names.is_empty() { "" } else { "or " };
            format!("there is no column {asked:?}; give `{setting}` {names}{or}a number from 1 to {width}")
        })
    }

    fn survey(&self, place: &Span, role: Role) -> Field {
        let (notation, mut column) = (&**self.notation, Field::new(self.name(place.start), role));
        for row in self.rows {
            let text = row.get(place.start).copied().unwrap_or_default();
            let is_grid_like = match place.len() {
                1 => field::is_grid_like(text, notation),
                _ => row.len() == self.width,
            };
            if is_grid_like && place.len() == 1 && role.is_answer() {
                column.add(field::lone_answer(text, notation).ok().as_ref());
            } else if is_grid_like {
                column.add(grid_at(place, row, None, notation).ok().as_ref());
            } else if role == Role::Solution && field::is_bare(text, notation) {
                column.add(None);
            } else {
                column.add_other(text);
                column.is_bulky |= text.len() >= notation.len || field::is_bare(text, notation);
            }
        }
        column
    }

    /// Every place that could hold a grid: a run of columns of single cells, or any other column.
    fn places(&self, width: usize, asked: [Option<usize>; 2]) -> Result<Vec<Span>, String> {
        let (is_cell_column, len) = (self.cell_columns(width), self.notation.len);
        let (mut places, mut at) = (Vec::new(), 0);
        // As in `p1,s1,p2,s2`.
        let in_series = |at, step| in_one_series(self.name(at), self.name(at + step));
        while at < width {
            let run = is_cell_column[at..].iter().take_while(|&&is_cell| is_cell).count();
            let is_before_asked =
                asked.iter().flatten().any(|asked| (at + 1..at + len).contains(asked));
            let is_interleaved = || in_series(at, 2) && !in_series(at, 1);
            let length = if run < len || is_before_asked {
                1
            } else if asked[0].is_some() || run % len == 0 && !is_interleaved() {
                len
            } else {
                return Err(format!(
                    "its rows have {run} fields that could be cells; \
                     give `column` the first of the puzzle's {len}, which must be side by side"
                ));
            };
            places.push(at..at + length);
            at += length;
        }
        Ok(places)
    }

    /// For each column, whether it holds one cell in most rows, under a name that could be a cell's.
    fn cell_columns(&self, width: usize) -> Vec<bool> {
        let is_whole = |row: &&Vec<&[u8]>| row.len() == self.width && is_wide(row, self.notation);
        let rows: Vec<_> = self.rows.iter().filter(is_whole).collect();
        let is_numbered = |at: usize| {
            self.name(at).iter().any(u8::is_ascii_digit) && !self.name(at).starts_with(b"Unnamed")
        };
        let names_tell = (0..width).filter(|&at| is_numbered(at)).count() >= self.notation.len;
        let has_gaps = rows.iter().any(|row| row[..self.width - 1].contains(&&[][..]));
        let is_cell_column = |at: usize| {
            let fields = rows.iter().filter_map(|row| row.get(at));
            let cells =
                fields.filter(|f| entry(f, self.notation).is_some() && (has_gaps || !f.is_empty()));
            is_half(cells.count(), rows.len().max(1)) && (!names_tell || is_numbered(at))
        };
        (0..width).map(is_cell_column).collect()
    }

    /// The columns with each grid's cells row by row, unless that is how they stand.
    fn order(&self, places: &[Span], width: usize) -> Option<Vec<usize>> {
        let rank = |at: &usize| rank(self.name(*at), self.notation.side as u64);
        let mut order: Vec<_> = (0..width).collect();
        for place in places {
            let columns = &mut order[place.clone()];
            let Some(mut ranks) = columns.iter().map(rank).collect::<Option<Vec<_>>>() else {
                continue;
            };
            crate::sort::ascending(&mut ranks);
            if ranks.windows(2).all(|pair| pair[1] - pair[0] == 1) {
                crate::sort::by_key(columns, rank);
            }
        }
        (!order.is_sorted()).then_some(order)
    }
}

/// A cell's place, from a name such as `c12` or `r2c4`. In `2_4` or `B4` the row could be either.
fn rank(name: &[u8], side: u64) -> Option<u64> {
    let numbers: Vec<_> =
        name.split(|byte| !byte.is_ascii_digit()).filter_map(parse_number).collect();
    match (name.first()?.to_ascii_lowercase(), &numbers[..]) {
        (_, &[place]) => Some(place),
        (b'r', &[row, column]) => row.checked_mul(side)?.checked_add(column),
        _ => None,
    }
}
