//! What the keys and lists around a value say of it.

use crate::sudoku::read::labels::Role;
use crate::sudoku::read::settings::Settings;
use crate::sudoku::read::statement::Statement;

/// What is known of a value from the values around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'a> {
    /// It stands where a grid belongs, so it is accounted for whatever it holds.
    pub is_record: bool,
    /// It is one of several under its label.
    pub is_listed: bool,
    pub role: Role,
    pub name: &'a [u8],
    /// What the keys around it state.
    pub statement: Option<&'a Statement>,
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
