//! Takes the puzzles and the answers out of a parsed value.

use super::shape::{Shape, diagnose, has_grid_key, holds_grid};
use super::tree::{Kind, Value, unescape};
use crate::sudoku::read::characters::{count_lines, excerpt};
use crate::sudoku::read::damage::LOST_PUZZLE;
use crate::sudoku::read::find;
use crate::sudoku::read::labels::{self, Column, Role, Tie, in_one_series};
use crate::sudoku::read::notation::{Cells, Notation};
use crate::sudoku::read::pairs::Sighting;
use crate::sudoku::read::records::Solution;
use crate::sudoku::read::settings::Settings;
use crate::sudoku::read::shares::Share;

/// The most grids in an object or a tuple that is taken for one record, unless a key says so.
const MAX_MEMBERS: usize = 6;
/// A longer list is one of records only if this share of it holds grids. That bounds the faults
/// that one value can make.
const MAX_DOUBTFUL_ITEMS: usize = 1000;
const GRIDS_IN_LONG_LIST: Share = Share(1, 10);

/// What is known of a value from the values around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'a> {
    /// It stands where a grid belongs, so it is accounted for whatever it holds.
    pub is_record: bool,
    /// It is one of several under its label.
    pub is_listed: bool,
    pub role: Role,
    pub name: &'a [u8],
}

impl<'a> Context<'a> {
    /// The context of a value under `key`. A collection's role holds for all that is in it.
    pub fn under(self, key: &'a [u8], settings: &Settings) -> Self {
        if key.is_empty() {
            return self;
        }
        let own = Role::of(key, settings);
        let is_inherited = self.role == Role::Asked && !own.is_answer()
            || self.role.is_answer() && own < Role::Puzzle && own != Role::AskedSolution;
        let name = if own >= Role::Board || !self.name.is_empty() { self.name } else { key };
        Self { is_record: false, role: if is_inherited { self.role } else { own }, name, ..self }
    }
}

pub(super) struct Extractor<'a> {
    pub notation: &'a Notation,
    pub settings: &'a Settings,
    /// The file's puzzles come with solutions, so a full grid alone is no puzzle.
    pub is_paired: bool,
    pub found: &'a mut Vec<Sighting>,
    /// An offset in the text, and its line.
    pub mark: (usize, u64),
    /// The sightings so far that are grids or plainly were.
    pub grids: usize,
}

/// A member of an object or a tuple that could be its puzzle or its solution.
type Member<'v> = (Value<'v>, Shape);

impl Extractor<'_> {
    pub fn line_at(&mut self, text: &[u8], offset: usize) -> u64 {
        let (from, line) = self.mark;
        let ends = count_lines(&text[from.min(offset)..from.max(offset)]);
        self.mark = (offset, if offset >= from { line + ends } else { line - ends });
        self.mark.1
    }

    /// Whether a grid here counts: the user has not asked for another key.
    pub fn is_wanted(&self, context: Context) -> bool {
        self.settings.column.is_none() || context.role == Role::Asked || context.role.is_answer()
    }

    pub fn value(&mut self, value: Value, context: Context) {
        let (shape, before) = (Shape::of(value, self.notation), self.found.len());
        match value.kind() {
            _ if has_grid_key(value, self.notation)
                && shape.grid().is_none_or(Cells::is_full)
                && value.kind() != Kind::Object
                && self.is_wanted(context) =>
            {
                return self.add_key(value, &shape);
            }
            _ if !shape.is_other() && self.is_wanted(context) => {
                return self.add(value, shape, context);
            }
            _ if !shape.is_other() => {}
            Kind::Scalar => {}
            _ if self.compound_record(value, context) => return,
            _ => self.collection(value, context),
        }
        if !context.is_record || value.is_cut() {
            return;
        }
        let context = Context { name: name_in(value, self).unwrap_or(context.name), ..context };
        match &mut self.found[before..] {
            [] => self.fault(value, None, context),
            // It is alone in its record, so it cannot answer the one before.
            [answer] if !context.role.is_answer() => answer.is_alone = true,
            _ => {}
        }
    }

    /// If any item of a list is a grid, every item is a record. So is every one of a series of keys.
    fn collection(&mut self, parent: Value, context: Context) {
        let (found, grids, notation) = (self.found.len(), self.grids, self.notation);
        let count = parent.children().count();
        let is_list = is_list_of_grids(parent, notation);
        let name = match parent.kind() {
            Kind::List if count > 1 => &[],
            Kind::Object if !context.is_record => &[],
            Kind::Object => name_in(parent, self).unwrap_or(context.name),
            _ => context.name,
        };
        let is_model =
            |item: &Value| is_counted(item.key()) && !Shape::of(*item, notation).is_other();
        let model = parent.children().find(is_model).map(Value::key);
        for item in parent.children() {
            let speaker = speaker_of(item);
            let (key, is_list) = (speaker.unwrap_or(item.key()), is_list && speaker.is_none());
            let mut inner = Context { name, ..context }.under(key, self.settings);
            let is_in_series = model.is_some_and(|model| in_one_series(model, item.key()));
            inner.is_record =
                is_list || is_numbered(item.key()) || is_in_series && self.is_wanted(inner);
            inner.is_listed |= is_list || is_numbered(item.key());
            self.value(item, inner);
        }
        if self.grids == grids {
            self.found.truncate(found);
        }
    }

    /// Reads an object or a tuple as one record, unless it is a collection.
    fn compound_record(&mut self, parent: Value, context: Context) -> bool {
        let is_object = parent.kind() == Kind::Object;
        if parent.is_cut() || parent.kind() == Kind::List && !context.is_record {
            return false;
        }
        let (members, columns, has_more) = self.members(parent, context);
        let context = Context { name: name_in(parent, self).unwrap_or(context.name), ..context };
        let chosen = match labels::puzzle(&columns) {
            Ok(Some(chosen)) => chosen,
            Err(Tie(a, b)) if context.is_record && is_object && self.is_wanted(context) => {
                let [a, b] = [a, b].map(|at| excerpt(members[at].0.key()));
                let cause = format!("has puzzles under both {a} and {b}; choose one with --column");
                self.fault(parent, Some(&cause), context);
                return true;
            }
            _ => return false,
        };
        let column = columns[chosen];
        let others = || columns.iter().enumerate().filter(|&(at, _)| at != chosen).map(|(_, c)| c);
        // Under a key such as `results`, a grid is an answer unless it has one beside it.
        let is_answered = !column.could_be_answers()
            && others().any(|other| other.role.is_answer() && other.has_grids());
        let is_sole_puzzle = match column.role {
            Role::Asked => column.has_grids() || context.is_record && !has_more,
            _ if !self.is_wanted(context) => false,
            role if role.is_answer() => false,
            role if context.role.is_answer() && role < Role::Puzzle && !is_answered => false,
            role if role >= Role::Board && column.has_grids() => true,
            Role::Puzzle => !has_more && (context.is_record || members.len() > 1),
            _ => {
                let is_answer =
                    |other: &Column| other.role <= Role::Sequel || other.could_be_answers();
                // Where nothing says that it is a record, its grids must.
                let is_pair = || match &members[..] {
                    _ if column.could_be_answers() => false,
                    [_, _] if !is_object || self.is_paired => true,
                    [(_, Shape::Grid(a)), (_, Shape::Grid(b))] => a.extends(b) || b.extends(a),
                    _ => false,
                };
                (context.is_record || is_pair())
                    && !has_more
                    && members.len() <= MAX_MEMBERS
                    && others().all(is_answer)
            }
        };
        if !is_sole_puzzle {
            return false;
        }
        let context = Context { role: column.role.max(Role::Unknown), ..context };
        let is_alone = !others().any(Column::has_grids);
        if self.is_paired && is_alone && column.is_full() && column.role < Role::Puzzle {
            self.fault(parent, Some(LOST_PUZZLE), context);
            return true;
        }
        let answer = labels::solution(&columns, chosen).map(|at| match &members[at] {
            (_, Shape::Grid(grid)) => Solution::of(Ok(&grid.values)),
            (value, _) => self.solution(*value, columns[at].role),
        });
        let promised = || {
            let is_named = |item: &Value| {
                labels::promises_answers(item.key()) && item.start() != members[chosen].0.start()
            };
            let item = parent.children().find(is_named)?;
            Some(self.solution(item, Role::of(item.key(), self.settings)))
        };
        let solution = answer.or_else(promised);
        let line = self.line_at(parent.source, parent.start());
        let Some((value, shape)) = members.into_iter().nth(chosen) else { return false };
        self.add(value, shape, context);
        if let Some(seen) = self.found.last_mut() {
            seen.line = if seen.grid.is_ok() { line } else { seen.line };
            seen.solution = solution;
        }
        true
    }

    /// The members that could be the puzzle or the solution, and whether others hold grids too.
    fn members<'v>(
        &self,
        parent: Value<'v>,
        context: Context,
    ) -> (Vec<Member<'v>>, Vec<Column>, bool) {
        let (mut members, mut columns, mut has_more) = (Vec::new(), Vec::new(), false);
        let place = |asked: &Option<String>| asked.as_deref().and_then(labels::asked_index);
        let asked = place(&self.settings.column).filter(|_| context.role != Role::Asked);
        for (at, item) in parent.children().enumerate() {
            if has_grid_key(item, self.notation) {
                has_more = true;
                continue;
            }
            let shape = Shape::of(item, self.notation);
            let mut column = Column::new(match Role::of(item.key(), self.settings) {
                _ if asked == Some(at) && !shape.is_other() => Role::Asked,
                _ if place(&self.settings.solution_column) == Some(at) => Role::AskedSolution,
                role => role,
            });
            if !shape.is_other() {
                column.add(shape.grid());
            } else if item.size() > 0 && holds_grid(item, self.notation) {
                has_more = true;
                continue;
            } else if column.role != Role::AskedSolution
                && (column.role < Role::Puzzle || item.kind() != Kind::Scalar)
            {
                continue;
            }
            members.push((item, shape));
            columns.push(column);
        }
        (members, columns, has_more)
    }

    fn solution(&self, value: Value, role: Role) -> Solution {
        let notation = self.notation;
        match Shape::of(value, notation) {
            _ if role == Role::OtherAnswer => Solution::Absent,
            _ if value.kind() == Kind::Scalar => {
                find::solution(&unescape(value.text()), role.requires_answers(), notation)
            }
            Shape::Grid(grid) => Solution::of(Ok(&grid.values)),
            _ if value.size() == 0 && !role.requires_answers() => Solution::Absent,
            _ => Solution::of(Err(&diagnose(value, notation).1)),
        }
    }

    #[inline(always)]
    fn add(&mut self, value: Value, shape: Shape, context: Context) {
        self.grids += 1;
        let Shape::Grid(grid) = shape else { return self.fault(value, None, context) };
        let line = self.line_at(value.source, value.start());
        self.push(Sighting::new(line, Ok(grid)), context);
    }

    /// Adds the puzzle that is the key of `value`, as in a map from puzzles to their solutions.
    fn add_key(&mut self, value: Value, shape: &Shape) {
        let line = self.line_at(value.source, value.start());
        let grid = find::grid_in(value.key(), self.notation);
        let solution = (!shape.is_other()).then(|| self.solution(value, Role::Solution));
        self.found.push(Sighting { solution, ..Sighting::grid_or_fault(line, grid) });
        self.grids += 1;
    }

    /// Accounts for a value that is no grid, for this `cause` or for its own.
    fn fault(&mut self, value: Value, cause: Option<&str>, context: Context) {
        self.grids += usize::from(cause.is_some());
        let (at, cause) = cause
            .map_or_else(|| diagnose(value, self.notation), |cause| (value.start(), cause.into()));
        let mut seen = Sighting::fault(self.line_at(value.source, at), &cause);
        seen.solution = context.role.is_answer().then(|| self.solution(value, context.role));
        self.push(seen, context);
    }

    #[inline(always)]
    fn push(&mut self, mut seen: Sighting, Context { role, is_listed, name, .. }: Context) {
        (seen.role, seen.is_listed, seen.name) = (role, is_listed, unescape(name).into());
        self.found.push(seen);
    }
}

/// If this is a message of a chat, the label that its speaker stands for.
fn speaker_of(message: Value) -> Option<&'static [u8]> {
    match message.children().find(|member| matches!(member.key(), b"role" | b"from"))?.text() {
        b"assistant" | b"gpt" | b"model" => Some(b"response"),
        b"user" | b"human" | b"system" => Some(b""),
        _ => None,
    }
}

/// Whether `value` is a list whose items are records.
pub(super) fn is_list_of_grids(value: Value, notation: &Notation) -> bool {
    let count = if value.kind() == Kind::List { value.children().count() } else { return false };
    let needed = if count <= MAX_DOUBTFUL_ITEMS { 1 } else { GRIDS_IN_LONG_LIST.of(count) };
    value.children().filter(|&item| holds_grid(item, notation)).nth(needed - 1).is_some()
}

/// Whether `key` is a row number, as pandas writes them.
pub(super) fn is_numbered(key: &[u8]) -> bool {
    !key.is_empty() && key.iter().all(u8::is_ascii_digit)
}

/// Whether `key` may be one of a series, as `day 3` is.
pub(super) fn is_counted(key: &[u8]) -> bool {
    key.last().is_some_and(u8::is_ascii_digit)
}

/// An object's name or id, or the id that leads a tuple.
fn name_in<'v>(parent: Value<'v>, extractor: &Extractor) -> Option<&'v [u8]> {
    let is_grid = |item: Value| !Shape::of(item, extractor.notation).is_other();
    let scalars =
        || parent.children().filter(|item| item.kind() == Kind::Scalar && item.text() != b"null");
    let found = match parent.kind() {
        Kind::Object => scalars().find(|item| item.key() == b"name").or_else(|| {
            scalars().find(|item| Role::of(item.key(), extractor.settings) == Role::Id)
        }),
        _ => parent.children().next().filter(|&first| {
            first.kind() == Kind::Scalar && !is_grid(first) && parent.children().any(is_grid)
        }),
    };
    found.map(Value::text)
}
