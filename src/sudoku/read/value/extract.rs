//! Takes the puzzles and the answers out of a parsed value.

use super::context::Context;
use super::record::{Member, Members, content_of, has_puzzle_key, is_chat, is_counted};
use super::shape::{Shape, diagnose, has_grid_key, holds_grid, is_grid, own_grid};
use super::tree::{Syntax, Value, unescape};
use crate::io::source::decode;
use crate::sudoku::read::answer::{Prediction, Solution};
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{count_lines, excerpt};
use crate::sudoku::read::choice::{Choice, Field, Tie, choose};
use crate::sudoku::read::damage::LOST_PUZZLE;
use crate::sudoku::read::field;
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::{Role, Topic, in_one_series};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::records::ExtraKeys;
use crate::sudoku::read::shares::Share;

/// The most grids in an object or a tuple that is taken for one record, unless a key says so.
const MAX_MEMBERS: usize = 6;
/// A longer list is one of records only if this share of it holds grids. That bounds the faults
/// that one value can make.
const MAX_DOUBTFUL_ITEMS: usize = 1000;
const GRIDS_IN_LONG_LIST: Share = Share(1, 10);

pub(super) struct Extractor<'a> {
    pub notation: &'a Notation,
    /// The file's puzzles come with solutions, so a full grid alone is no puzzle.
    pub is_paired: bool,
    pub found: &'a mut Vec<Found>,
    /// An offset in the text, and its line.
    pub mark: (usize, u64),
    /// Those found so far that are grids or plainly were.
    pub grids: usize,
}

impl Extractor<'_> {
    pub fn line_at(&mut self, text: &[u8], offset: usize) -> u64 {
        let (from, line) = self.mark;
        let ends = count_lines(&text[from.min(offset)..from.max(offset)]);
        self.mark = (offset, if offset >= from { line + ends } else { line - ends });
        self.mark.1
    }

    /// Whether a grid here counts: the user has not asked for another key.
    pub fn is_wanted(&self, context: Context) -> bool {
        self.notation.settings.column.is_none()
            || context.role == Role::Asked
            || context.role.is_answer()
    }

    pub fn value(&mut self, value: Value, context: Context) {
        let (shape, before) = (Shape::of(value, self.notation), self.found.len());
        match value.kind() {
            _ if has_grid_key(value, self.notation)
                && shape.grid().is_none_or(Cells::is_full)
                && value.kind() != Syntax::Object
                && self.is_wanted(context) =>
            {
                return self.add_key(value, &shape, context);
            }
            _ if !shape.is_other() && self.is_wanted(context) => {
                return self.add(value, shape, context);
            }
            _ if !shape.is_other() => {}
            Syntax::Scalar => {}
            _ if self.compound_record(value, context) => return,
            _ => self.collection(value, context),
        }
        if !context.is_record || value.is_cut() {
            return;
        }
        let context =
            Context { name: name_in(value, self.notation).unwrap_or(context.name), ..context };
        match &mut self.found[before..] {
            [] => self.add(value, Shape::Other, context),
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
            Syntax::List if count > 1 => &[],
            Syntax::Object if !context.is_record => &[],
            Syntax::Object => name_in(parent, self.notation).unwrap_or(context.name),
            _ => context.name,
        };
        let is_model = |item: &Value| is_counted(item.key()) && is_grid(*item, notation);
        let model = parent.children().find(is_model).map(Value::key);
        let is_map = is_map_of_records(parent, notation);
        let statement = context.statement_with(parent, None, notation);
        for item in parent.children() {
            let outer = Context { name, statement: Some(&statement), ..context };
            let mut inner = outer.under(item.key(), &notation.settings);
            if inner.role == Role::OtherAnswer && Topic::of(item.key()).is_some() {
                continue;
            }
            let is_in_series = model.is_some_and(|model| in_one_series(model, item.key()))
                || is_map && has_puzzle_key(item, notation);
            inner.is_record =
                is_list || is_numbered(item.key()) || is_in_series && self.is_wanted(inner);
            inner.is_listed |= is_list || is_numbered(item.key());
            self.value(item, inner);
        }
        if self.grids == grids {
            self.found.truncate(found);
        }
    }

    /// Reads an object, a tuple or a chat as one record, unless it is a collection.
    fn compound_record(&mut self, parent: Value, context: Context) -> bool {
        let is_record = context.is_record || is_chat(parent);
        if parent.is_cut() || parent.kind() == Syntax::List && !is_record {
            return false;
        }
        let all = Members::of(parent, Context { is_record, ..context }, self.notation);
        let context = Context {
            name: name_in(parent, self.notation).unwrap_or(context.name),
            is_record,
            ..context
        };
        match choose(&all.fields) {
            Ok(Some(choice)) if self.is_sole_puzzle(&all, choice.puzzle, parent, context) => {
                self.add_record(parent, all, choice, context);
            }
            Err(Tie(a, b))
                if is_record
                    && parent.kind() == Syntax::Object
                    && self.is_wanted(context)
                    && [a, b].iter().all(|&at| all.members[at].holder.is_none()) =>
            {
                let [a, b] = [a, b].map(|at| excerpt(all.members[at].label));
                let cause = format!("has puzzles under both {a} and {b}; choose one with --column");
                self.fault(parent, Some(&cause), context);
            }
            _ => return false,
        }
        true
    }

    /// Whether the `chosen` member is the one puzzle of `parent`, and not one of several.
    fn is_sole_puzzle(
        &self,
        all: &Members,
        chosen: usize,
        parent: Value,
        context: Context,
    ) -> bool {
        let Members { members, fields, has_more } = all;
        let (field, holder) = (fields[chosen], |at: usize| members[at].holder.map(Value::start));
        let others = || (0..fields.len()).filter(|&at| at != chosen);
        let with_grids = || others().map(|at| &fields[at]).filter(|other| other.has_grids());
        let is_answer = |other: &Field| other.role <= Role::Sequel || other.could_be_answers();
        // Under a key such as `results`, a grid is an answer unless it has one beside it.
        let is_answered =
            !field.could_be_answers() && with_grids().any(|other| other.role.is_answer());
        let has_rival = || {
            others().any(|at| {
                holder(at) != holder(chosen) && fields[at].has_grids() && !is_answer(&fields[at])
            })
        };
        match field.role {
            Role::Asked => field.has_grids() || context.is_record && !has_more,
            _ if !self.is_wanted(context) => false,
            role if role.is_answer() => false,
            role if context.role.is_answer() && role < Role::Puzzle && !is_answered => false,
            _ if holder(chosen).is_some() && (*has_more || has_rival()) => false,
            role if role >= Role::Board && field.has_grids() => true,
            role if role >= Role::Board => {
                !has_more && (context.is_record || with_grids().count() > 0)
            }
            _ => {
                // Where nothing says that it is a record, its grids must.
                let mut grids = others()
                    .filter(|&at| fields[at].has_grids())
                    .map(|at| members[at].shape.grid());
                let is_pair = match (members[chosen].shape.grid(), grids.next(), grids.next()) {
                    (_, None, _) | (_, _, Some(_)) => false,
                    _ if field.could_be_answers() => false,
                    _ if parent.kind() != Syntax::Object || self.is_paired => true,
                    (Some(a), Some(Some(b)), _) => a.extends(b) || b.extends(a),
                    _ => false,
                };
                (context.is_record || is_pair)
                    && !has_more
                    && with_grids().count() < MAX_MEMBERS
                    && others().map(|at| &fields[at]).all(is_answer)
            }
        }
    }

    fn add_record(&mut self, parent: Value, all: Members, choice: Choice, context: Context) {
        let Members { mut members, fields, .. } = all;
        let (notation, field) = (self.notation, fields[choice.puzzle]);
        let Member { value, holder, .. } = members[choice.puzzle];
        let name = holder.and_then(|holder| name_in(holder, self.notation)).unwrap_or(context.name);
        let context = Context { role: field.role.max(Role::Unknown), name, ..context };
        let is_named =
            !name.is_empty() && (holder.is_some() || name_in(parent, notation).is_some());
        let is_alone = fields.iter().filter(|field| field.has_grids()).count() == 1;
        if self.is_paired && is_alone && field.is_full() && field.role < Role::Puzzle {
            return self.fault(parent, Some(LOST_PUZZLE), context);
        }
        let statement = context.statement_with(parent, Some(value), notation);
        let solution = choice.solution.map_or(&[][..], |at| members[at].value.text());
        let shape = match std::mem::replace(&mut members[choice.puzzle].shape, Shape::Other) {
            shape if shape.grid().is_some() => shape,
            shape => field::vouched_for(value.text(), statement.side(), solution, notation)
                .map_or(shape, Shape::Grid),
        };
        let line = self.line_at(parent.source, parent.start());
        self.add(value, shape, Context { statement: Some(&statement), ..context });
        let Some(found) = self.found.last_mut() else { return };
        let own = found.grid.as_ref().map_or(notation, |grid| grid.notation(notation));
        let read = |at: usize| match &members[at] {
            // It has been read already, and its text has no other grid and no markup.
            Member { shape: Shape::Grid(grid @ Cells { own: None, .. }), value, .. }
                if grid.len() == own.len
                    && own.kind.symbols == notation.kind.symbols
                    && is_just_a_grid(*value, own) =>
            {
                Solution::of_cells(&grid.values)
            }
            member => answer(member.value, fields[at].role, own),
        };
        let label = |at: usize| decode(members[at].label).into_owned();
        let prediction =
            choice.prediction.map(|at| Prediction { label: label(at), answer: read(at) });
        (found.solution, found.prediction) = (choice.solution.map(read), prediction.map(Box::new));
        let states = |item: &Value| Topic::of(item.key()).is_some_and(|topic| topic != Topic::Type);
        let keys = [parent].into_iter().chain(holder).flat_map(Value::children);
        let kept = [
            true,
            holder.is_some(),
            is_named,
            choice.solution.is_some(),
            choice.prediction.is_some(),
        ];
        let count = keys.filter(|item| !states(item)).count();
        found.extra_keys = match is_named {
            _ if count > kept.map(usize::from).iter().sum() => ExtraKeys::Others,
            true => ExtraKeys::Name,
            false => ExtraKeys::None,
        };
        found.line = if found.grid.is_ok() { line } else { found.line };
    }

    /// Accounts for a value that is a grid, or that stands where one belongs.
    #[inline(always)]
    fn add(&mut self, value: Value, shape: Shape, context: Context) {
        self.grids += usize::from(!shape.is_other());
        let grid = match shape {
            _ if context.role.is_answer() && value.kind() == Syntax::Scalar => {
                field::lone_answer(&unescape(value.text()), self.notation).ok()
            }
            Shape::Grid(grid) => Some(grid),
            _ if !self.is_wanted(context) => None,
            _ => own_grid(value, self.notation).inspect(|_| self.grids += 1),
        };
        let Some(grid) = grid else { return self.fault(value, None, context) };
        let line = self.line_at(value.source, value.start());
        self.push(Found::new(line, Ok(grid)), context);
    }

    /// Adds the puzzle that is the key of `value`, as in a map from puzzles to their solutions.
    fn add_key(&mut self, value: Value, shape: &Shape, Context { statement, .. }: Context) {
        let line = self.line_at(value.source, value.start());
        let grid = field::grid_in(value.key(), self.notation);
        let solution = (!shape.is_other()).then(|| answer(value, Role::Solution, self.notation));
        let context = Context { statement, ..Context::default() };
        self.push(Found { solution, ..Found::grid_or_fault(line, grid) }, context);
        self.grids += 1;
    }

    /// Accounts for a value that is no grid, for this `cause` or for its own.
    fn fault(&mut self, value: Value, cause: Option<&str>, context: Context) {
        self.grids += usize::from(cause.is_some());
        let (at, cause) = cause
            .map_or_else(|| diagnose(value, self.notation), |cause| (value.start(), cause.into()));
        let mut seen = Found::fault(self.line_at(value.source, at), &cause);
        seen.solution =
            context.role.is_answer().then(|| answer(value, context.role, self.notation));
        self.push(seen, context);
    }

    #[inline(always)]
    fn push(&mut self, mut seen: Found, Context { role, is_listed, name, statement, .. }: Context) {
        if let (Ok(grid), Some(statement)) =
            (&mut seen.grid, statement.filter(|own| !own.is_empty()))
        {
            statement.apply(grid, self.notation);
        }
        (seen.role, seen.is_listed, seen.name) = (role, is_listed, unescape(name).into());
        self.found.push(seen);
    }
}

fn is_just_a_grid(value: Value, notation: &Notation) -> bool {
    let text = value.text();
    value.kind() != Syntax::Scalar
        || memchr::memchr2(b'<', b'{', text).is_none() && notation.count_cells(text) == notation.len
}

/// The answer that `value` gives to a puzzle in this `notation`.
fn answer(value: Value, role: Role, notation: &Notation) -> Solution {
    let value = content_of(value);
    match value.kind() {
        _ if role == Role::OtherAnswer => Solution::Absent,
        Syntax::Scalar => field::answer(&unescape(value.text()), role.requires_answers(), notation),
        _ if value.size() == 0 && !role.requires_answers() => Solution::Absent,
        _ => {
            let grid = Shape::in_notation(value, notation).grid().cloned();
            Solution::of(grid.ok_or_else(|| diagnose(value, notation).1))
        }
    }
}

/// Whether `value` is an object of records, whatever their keys are.
pub(super) fn is_map_of_records(value: Value, notation: &Notation) -> bool {
    let is_record = |item: Value| has_puzzle_key(item, notation) && holds_grid(item, notation);
    value.kind() == Syntax::Object && value.children().any(is_record)
}

/// Whether `value` is a list whose items are records.
pub(super) fn is_list_of_grids(value: Value, notation: &Notation) -> bool {
    if value.kind() != Syntax::List || is_chat(value) {
        return false;
    }
    let count = value.children().count();
    let needed = if count <= MAX_DOUBTFUL_ITEMS { 1 } else { GRIDS_IN_LONG_LIST.of(count) };
    value.children().filter(|&item| holds_grid(item, notation)).nth(needed - 1).is_some()
}

/// Whether `key` is a row number, as pandas writes them.
pub(super) fn is_numbered(key: &[u8]) -> bool {
    !key.is_empty() && key.iter().all(u8::is_ascii_digit)
}

/// An object's name or id, or the id that leads a tuple.
fn name_in<'v>(parent: Value<'v>, notation: &Notation) -> Option<&'v [u8]> {
    let is_grid = |item: Value| is_grid(item, notation);
    let is_id = |item: &Value| Role::of(item.key(), &notation.settings) == Role::Id;
    let scalars =
        || parent.children().filter(|item| item.kind() == Syntax::Scalar && item.text() != b"null");
    let found = match parent.kind() {
        Syntax::Object => {
            scalars().find(|item| item.key() == b"name").or_else(|| scalars().find(is_id))
        }
        _ => parent.children().next().filter(|&first| {
            first.kind() == Syntax::Scalar && !is_grid(first) && parent.children().any(is_grid)
        }),
    };
    found.map(Value::text)
}
