//! The labelled fields of an object, a tuple or a chat.

use super::context::Context;
use super::shape::{Shape, has_grid_key, holds_grid};
use super::tree::{Syntax, Value, unescape};
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::choice::Field;
use crate::sudoku::read::field;
use crate::sudoku::read::labels::{self, Role, Topic};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::statement::{Statement, is_nothing};
use crate::sudoku::size::Size;

/// What the turns of a model are called in a chat.
const ASSISTANT: &[u8] = b"response";

/// A value that could be a record's puzzle or one of its answers.
pub(super) struct Member<'v> {
    pub value: Value<'v>,
    pub label: &'v [u8],
    pub shape: Shape,
    /// The object inside the record that it is a member of.
    pub holder: Option<Value<'v>>,
}

#[derive(Default)]
pub(super) struct Members<'v> {
    pub members: Vec<Member<'v>>,
    /// One for each member.
    pub fields: Vec<Field>,
    /// Other values hold grids too.
    pub has_more: bool,
}

impl<'v> Members<'v> {
    /// Those of `parent`. If it is known to be a record, they may lie in objects inside it.
    pub fn of(parent: Value<'v>, context: Context, notation: &Notation) -> Self {
        let mut all = Self::default();
        if is_chat(parent) {
            all.add_turns(parent, Role::Unknown, notation);
            return all;
        }
        all.gather(parent, None, context, notation);
        let is_own_puzzle = |(member, field): (&Member, &Field)| {
            member.holder.is_none() && field.role >= Role::Board && field.has_grids()
        };
        if all.members.iter().zip(&all.fields).any(is_own_puzzle) {
            all.retain(|member, field| member.holder.is_none() || field.role.is_answer());
        } else if !context.is_record {
            all.has_more |= all.retain(|member, _| member.holder.is_none());
        }
        all
    }

    /// Says whether any of those that go has a grid.
    fn retain(&mut self, is_kept: impl Fn(&Member, &Field) -> bool) -> bool {
        let pairs = self.members.drain(..).zip(self.fields.drain(..));
        let (kept, gone): (Vec<_>, Vec<_>) =
            pairs.partition(|(member, field)| is_kept(member, field));
        (self.members, self.fields) = kept.into_iter().unzip();
        gone.iter().any(|(_, field)| field.has_grids())
    }

    fn gather(
        &mut self,
        parent: Value<'v>,
        holder: Option<Value<'v>>,
        outer: Context,
        notation: &Notation,
    ) {
        let settings = &*notation.settings;
        let place = |asked: &Option<String>| {
            asked.as_deref().and_then(labels::asked_index).filter(|_| holder.is_none())
        };
        let asked = place(&settings.column).filter(|_| outer.role != Role::Asked);
        for (at, item) in parent.children().enumerate() {
            let own = match holder {
                Some(_) => outer.under(item.key(), settings).role,
                None => Role::of(item.key(), settings),
            };
            if has_grid_key(item, notation) {
                self.has_more = true;
                continue;
            } else if own == Role::OtherAnswer && Topic::of(item.key()).is_some() {
                continue;
            } else if is_chat(item) {
                self.add_turns(item, own, notation);
                continue;
            }
            let shape = Shape::of(item, notation);
            let role = match own {
                _ if asked == Some(at) && !shape.is_other() => Role::Asked,
                _ if place(&settings.solution_column) == Some(at) => Role::AskedSolution,
                role => role,
            };
            let is_nested = shape.is_other() && !role.requires_answers() && item.size() > 0;
            let is_part = |item: Value| item.kind() == Syntax::Object && !is_series(item, notation);
            if is_nested && is_part(item) {
                self.gather(item, Some(item), Context { role, ..outer }, notation);
            } else if is_nested && holds_grid(item, notation) {
                self.has_more = true;
            } else {
                self.has_more |= item.size() > 1 && shape.is_other() && holds_grid(item, notation);
                self.add(Member { value: item, label: item.key(), shape, holder }, role, notation);
            }
        }
    }

    /// Adds the last puzzle that the user has sent, and the model's last turn after it.
    fn add_turns(&mut self, chat: Value<'v>, role: Role, notation: &Notation) {
        let (mut puzzle, mut reply) = (None, None);
        for turn in chat.children() {
            let value = content_of(turn);
            let shape = Shape::of(value, notation);
            if is_model(turn) == Some(true) {
                reply = Some(Member { value, label: ASSISTANT, shape, holder: None });
            } else if !shape.is_other() {
                (puzzle, reply) =
                    (Some(Member { value, label: chat.key(), shape, holder: None }), None);
            }
        }
        let is_asked = role == Role::AskedSolution;
        let asked = if is_asked { role } else { Role::of(ASSISTANT, &notation.settings) };
        let role = if role.is_answer() { Role::Unknown } else { role };
        puzzle.into_iter().for_each(|member| self.add(member, role, notation));
        reply.into_iter().for_each(|member| self.add(member, asked, notation));
    }

    fn add(&mut self, member: Member<'v>, role: Role, notation: &Notation) {
        let (Member { value, shape, .. }, mut field) = (&member, Field::new(member.label, role));
        let is_bare = || value.kind() == Syntax::Scalar && field::is_bare(value.text(), notation);
        if !shape.is_other() {
            field.add(shape.grid());
        } else if role == Role::Solution && is_bare() {
            field.add(None);
        } else if role.is_answer() {
            let is_empty = value.size() == 0 && value.kind() != Syntax::Scalar;
            field.add_other(if is_empty { b"" } else { value.text() });
        } else if role >= Role::Board {
            field.is_bulky = value.size() >= Size::MIN_SIDE.pow(2) || is_bare();
            if !field.is_bulky && (role < Role::Puzzle || value.kind() != Syntax::Scalar) {
                return;
            }
        } else {
            return;
        }
        // A prompt may repeat the puzzle that has a key of its own.
        let is_twin = |(other, own): (&Member, &Field)| {
            let is_open = |grid: &&Cells| !grid.is_nearly_full() && !role.is_answer();
            !own.role.is_answer()
                && shape.grid().filter(is_open).is_some_and(|grid| other.shape.grid() == Some(grid))
        };
        match self.members.iter().zip(&self.fields).position(is_twin) {
            Some(at) if self.fields[at].role < role => {
                (self.members[at], self.fields[at]) = (member, field)
            }
            Some(_) => {}
            None => {
                self.members.push(member);
                self.fields.push(field);
            }
        }
    }
}

/// Whether the members of `object` are puzzles of their own, under keys such as `day 1`.
fn is_series(object: Value, notation: &Notation) -> bool {
    object.children().any(|item| is_counted(item.key()) && holds_grid(item, notation))
}

/// Whether `key` may be one of a series, as `day 3` is.
pub(super) fn is_counted(key: &[u8]) -> bool {
    key.last().is_some_and(u8::is_ascii_digit)
}

/// Whether `value` is an object with a key that can only mean its puzzle.
pub(super) fn has_puzzle_key(value: Value, notation: &Notation) -> bool {
    let is_puzzle = |item: Value| Role::of(item.key(), &notation.settings) >= Role::Puzzle;
    value.kind() == Syntax::Object
        && value.children().any(|item| item.kind() != Syntax::Object && is_puzzle(item))
}

/// If this is a turn of a chat, whether it is the model's.
fn is_model(turn: Value) -> Option<bool> {
    match turn.children().find(|member| matches!(member.key(), b"role" | b"from"))?.text() {
        b"assistant" | b"gpt" | b"model" => Some(true),
        b"user" | b"human" | b"system" | b"developer" | b"tool" => Some(false),
        _ => None,
    }
}

pub(super) fn is_chat(value: Value) -> bool {
    value.kind() == Syntax::List
        && value.children().next().is_some_and(|turn| is_model(turn).is_some())
}

/// What a turn or a reply says, inside the wrappers that chat programs put around it.
pub(super) fn content_of(value: Value<'_>) -> Value<'_> {
    let is_wrapper = |item: &Value| match item.key() {
        [] => item.kind() == Syntax::Object || value.size() == 1,
        key => matches!(key, b"content" | b"value" | b"text" | b"parts" | b"message" | b"choices"),
    };
    value.children().filter(is_wrapper).last().map_or(value, content_of)
}

impl Context<'_> {
    /// What holds in this context, and what the keys of `parent` state.
    pub fn statement_with(
        self,
        parent: Value,
        puzzle: Option<Value>,
        file: &Notation,
    ) -> Statement {
        let mut statement = statement_of(parent, puzzle, file);
        self.statement.inspect(|outer| statement.extend(outer));
        statement
    }
}

/// What the keys of `parent` state, but for the one that is its `puzzle`. Without one it is a
/// collection, where a list under such a key may have an item for each puzzle.
fn statement_of(parent: Value, puzzle: Option<Value>, notation: &Notation) -> Statement {
    let mut statement = Statement::default();
    let is_other = |item: &Value| puzzle.is_none_or(|puzzle| puzzle.start() != item.start());
    for item in parent.children().take_while(|_| parent.kind() != Syntax::List).filter(is_other) {
        if Topic::of(item.key()).is_some() {
            state(item, puzzle.is_none(), notation, &mut statement);
        } else if item.kind() == Syntax::Object {
            let inner = statement_of(item, puzzle, notation);
            let is_record = || {
                is_counted(item.key())
                    || has_puzzle_key(item, notation)
                    || holds_grid(item, notation)
            };
            if !inner.is_empty() && (puzzle.is_some() || !is_record()) {
                statement.extend(&inner);
            }
        }
    }
    statement
}

/// Adds what `item` states, if its key has a topic.
pub(super) fn state(item: Value, is_shared: bool, notation: &Notation, statement: &mut Statement) {
    let Some(topic) = Topic::of(item.key()) else { return };
    let (is_scalar, mut scalars) =
        (item.kind() == Syntax::Scalar, item.scalars().filter(|text| !is_nothing(text)).peekable());
    let value = match topic {
        _ if is_scalar => unescape(item.text()),
        _ if scalars.peek().is_none() => return,
        Topic::Variant | Topic::Regions => Vec::from_iter(scalars).join(&b',').into(),
        _ => item.source_text().into(),
    };
    let is_stray = is_shared && !is_scalar && topic == Topic::Variant;
    statement.add(topic, item.key(), &value, is_stray, &notation.settings);
}
