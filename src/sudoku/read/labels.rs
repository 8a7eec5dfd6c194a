//! The one rule that tells a puzzle from its answer by a label: a column's name, a key, a prefix
//! such as `Solution:`, or a section such as `[State]`.

use smallvec::SmallVec;

use super::characters::{parse_number, words};
use super::notation::Cells;
use super::records::Records;
use super::settings::Settings;
use super::shares::is_most;

/// What a label says of its grid. Later ones have the better claim to be the puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// An answer other than the one that the user asked for, or a player's notes.
    OtherAnswer,
    /// A model's answer.
    Prediction,
    Solution,
    AskedSolution,
    /// It may be an answer, or a game in progress, if it follows from the puzzle before it.
    Sequel,
    Id,
    #[default]
    Unknown,
    /// As in `puzzle_string`.
    Mention,
    /// As in `grid`, which some use for the solution.
    Board,
    Puzzle,
    Asked,
}

/// Words that tell as a part of a label. The first that is found counts.
const PARTS: [(&str, Role); 10] = [
    ("unsolved", Role::Mention),
    ("predict", Role::Prediction),
    ("response", Role::Prediction),
    ("completion", Role::Prediction),
    ("solution", Role::Solution),
    ("answer", Role::Solution),
    ("solved", Role::Solution),
    ("truth", Role::Solution),
    ("puzzle", Role::Mention),
    ("quiz", Role::Mention),
];

impl Role {
    /// The role of a column's name or a key.
    #[inline]
    pub fn of(name: &[u8], settings: &Settings) -> Self {
        let is = |asked: &Option<String>| asked.as_ref().is_some_and(|asked| is_asked(asked, name));
        if is(&settings.column) {
            return Self::Asked;
        } else if is(&settings.solution_column) {
            return Self::AskedSolution;
        } else if name.is_empty() {
            return Self::Unknown;
        }
        let mut name = SmallVec::<[u8; 32]>::from_slice(name);
        name.make_ascii_lowercase();
        let role = match name.strip_suffix(b"s").unwrap_or(&name) {
            b"puzzle" | b"quiz" | b"quizze" | b"question" | b"problem" => Self::Puzzle,
            b"mission" | b"unsolved" => Self::Puzzle,
            b"board" | b"grid" | b"sudoku" | b"given" | b"clue" => Self::Board,
            b"input" | b"initial" | b"start" => Self::Board,
            _ if is_learnt(&name, settings) => Self::Solution,
            b"solution" | b"answer" | b"sol" => Self::Solution,
            b"target" | b"output" | b"result" | b"label" => Self::Solution,
            b"pred" | b"gues" | b"attempt" | b"generation" => Self::Prediction,
            b"pencilmark" => Self::OtherAnswer,
            b"state" | b"progres" | b"current" => Self::Sequel,
            b"id" | b"name" | b"title" | b"puzzle_id" | b"puzzleid" => Self::Id,
            _ => {
                let has = |part: &[u8]| name.windows(part.len()).any(|own| own.iter().eq(part));
                let part = PARTS.iter().find(|(part, _)| has(part.as_bytes()));
                part.map_or(Self::Unknown, |(_, role)| *role)
            }
        };
        match role {
            role if role.is_answer() && settings.solution_column.is_some() => Self::OtherAnswer,
            role => role,
        }
    }

    /// The role of text above or before a grid. Only a key of one word is sure to mean an answer:
    /// `Solved` or `Unique solution` may as well be a remark on the puzzle above.
    pub fn of_title(title: &[u8], is_key: bool, settings: &Settings) -> Self {
        if is_learnt(title, settings) {
            return Self::of(title, settings);
        }
        let words = title.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        let words = words.filter(|word| word.first().is_some_and(u8::is_ascii_alphabetic));
        let role = |word: &[u8]| match Self::of(word, settings) {
            Self::Unknown if without_number(word).len() < word.len() => {
                Self::of(without_number(word), settings)
            }
            role => role,
        };
        let (least, most, count) = words
            .map(role)
            .fold((Self::Unknown, Self::Unknown, 0), |(least, most, count), role| {
                (least.min(role), most.max(role), count + 1)
            });
        match least {
            _ if most == Self::Asked => most,
            Self::AskedSolution => least,
            _ if least.is_answer() && count == 1 && is_key => least,
            _ if least <= Self::Sequel => Self::Sequel,
            _ => most,
        }
    }

    pub fn is_answer(self) -> bool {
        self <= Self::AskedSolution
    }

    /// Whether an answer that is left out is a wrong one.
    pub fn requires_answers(self) -> bool {
        matches!(self, Self::Prediction | Self::AskedSolution)
    }
}

/// What is left of a label without its numbers, its punctuation and its case.
fn stem(label: &[u8]) -> impl Iterator<Item = u8> {
    label
        .iter()
        .filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        .map(u8::to_ascii_lowercase)
}

fn is_learnt(label: &[u8], settings: &Settings) -> bool {
    settings.answer_label.as_ref().is_some_and(|known| stem(label).eq(stem(known)))
}

/// The name that a full grid has after each puzzle, as `A` or `Lösung` may be. Like a column of full
/// grids, it means the answers in any language. If it stands just once, its grid must fit.
pub(super) fn answer_label(records: &Records) -> Option<Vec<u8>> {
    let named = |at| Some((records.name(at).unwrap_or_default().as_bytes(), records.get(at).ok()?));
    let (answers, puzzles): (Vec<_>, Vec<_>) =
        (0..records.len()).filter_map(named).partition(|(_, grid)| grid.is_nearly_full());
    let ((label, answer), (first_name, puzzle)) = (answers.first()?, puzzles.first()?);
    let all_are =
        |grids: &[(&[u8], Cells)], label| grids.iter().all(|own| stem(own.0).eq(stem(label)));
    let is_own = stem(label).next().is_some()
        && all_are(&answers, label)
        && !puzzles.iter().any(|own| stem(own.0).eq(stem(label)));
    // The sample may end between a puzzle and its answer.
    let is_regular = answers.len().abs_diff(puzzles.len()) <= 1 + records.unreadable().len();
    let is_proved = answers.len() > 1 || answer.extends(puzzle) && all_are(&puzzles, first_name);
    (is_own && is_regular && is_proved).then(|| label.to_vec())
}

fn without_number(name: &[u8]) -> &[u8] {
    let end = name.iter().rposition(|&byte| !byte.is_ascii_digit() && byte != b'_');
    &name[..end.map_or(0, |last| last + 1)]
}

/// Whether `line` is one word such as `Solutions`, under which all the answers may follow.
pub(super) fn heads_answers(line: &[u8], settings: &Settings) -> bool {
    let mut words = words(line).filter(|word| word.iter().any(u8::is_ascii_alphanumeric));
    matches!((words.next(), words.next()), (Some([.., b's' | b'S']), None))
        && Role::of_title(line, true, settings) <= Role::Sequel
}

/// Whether `name` is what the user asked for.
pub(super) fn is_asked(asked: &str, name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(asked.trim().as_bytes())
}

/// The index from 0 of the column that the user asked for by number.
pub(super) fn asked_index(asked: &str) -> Option<usize> {
    (parse_number(asked.trim().as_bytes())? as usize).checked_sub(1)
}

/// Whether two labels differ in their numbers alone, as `Grid 01` and `Grid 02` do.
pub(super) fn in_one_series(a: &[u8], b: &[u8]) -> bool {
    let is_stem = |byte: &&u8| !byte.is_ascii_digit();
    a != b
        && !a.is_empty()
        && !b.is_empty()
        && a.iter().filter(is_stem).eq(b.iter().filter(is_stem))
}

/// A column of a table or a member of an object: its label's role, and what a sample of it holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Column {
    pub role: Role,
    /// Grids with blanks, and those of them that have only a few.
    open: usize,
    nearly_full: usize,
    full: usize,
    damaged: usize,
}

impl Column {
    pub fn new(role: Role) -> Self {
        Self { role, ..Self::default() }
    }

    /// Counts a grid, or the remains of one.
    pub fn add(&mut self, grid: Option<&Cells>) {
        match grid {
            Some(grid) if grid.is_full() => self.full += 1,
            Some(grid) => {
                self.open += 1;
                self.nearly_full += usize::from(grid.is_nearly_full());
            }
            None => self.damaged += 1,
        }
    }

    pub fn grids(&self) -> usize {
        self.open + self.full + self.damaged
    }

    pub fn has_grids(&self) -> bool {
        self.grids() > 0
    }

    pub fn is_open(&self) -> bool {
        self.open > self.full
    }

    pub fn is_full(&self) -> bool {
        self.full > 0 && !self.is_open()
    }

    /// Whether most of its grids are full or nearly so.
    pub fn could_be_answers(&self) -> bool {
        is_most(self.full + self.nearly_full, self.open + self.full)
    }

    fn claim(&self) -> Option<(Claim, Role)> {
        Some(match self.role {
            Role::Asked => (Claim::Asked, Role::Asked),
            Role::Puzzle if !self.has_grids() => (Claim::NameAlone, Role::Puzzle),
            _ if !self.has_grids() => return None,
            role if role.is_answer() => (Claim::Answers, role),
            Role::Puzzle => (Claim::Named, Role::Puzzle),
            role if self.is_full() => (Claim::Full, role),
            role if role > Role::Unknown => (Claim::Named, role),
            _ if !self.is_open() => (Claim::Damaged, Role::Unknown),
            _ if self.could_be_answers() => (Claim::NearlyFull, Role::Unknown),
            _ => (Claim::Open, Role::Unknown),
        })
    }
}

/// What speaks for a column as that of the puzzles. Later ones count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Answers,
    Full,
    NameAlone,
    Damaged,
    NearlyFull,
    Open,
    Named,
    Asked,
}

/// Two columns with an equal claim.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Tie(pub usize, pub usize);

/// The column of the puzzles.
pub(crate) fn puzzle(columns: &[Column]) -> Result<Option<usize>, Tie> {
    let Some(best) = columns.iter().filter_map(Column::claim).max() else { return Ok(None) };
    let mut claimants = (0..columns.len()).filter(|&at| columns[at].claim() == Some(best));
    let Some(at) = claimants.next() else { return Ok(None) };
    let chosen = &columns[at];
    // A column of damaged grids gives no answers, so it need not be the only one.
    let rival = claimants.next().filter(|_| chosen.open + chosen.full > 0);
    // Full grids beside open ones are the solutions, whatever the header says.
    let open = columns.iter().position(Column::is_open).filter(|_| chosen.is_full());
    match rival.or(open).filter(|_| chosen.role != Role::Asked) {
        Some(rival) => Err(Tie(at.min(rival), at.max(rival))),
        None => Ok(Some(at)),
    }
}

/// The column of the answers to the puzzles in another.
pub(crate) fn solution(columns: &[Column], puzzle: usize) -> Option<usize> {
    let in_order_of_claim: [fn(&Column) -> bool; 5] = [
        |column| column.role == Role::AskedSolution,
        |column| column.role == Role::Solution && column.has_grids(),
        |column| column.role == Role::Prediction && column.has_grids(),
        Column::is_full,
        |column| column.role != Role::Sequel && column.could_be_answers(),
    ];
    let others =
        (0..columns.len()).filter(|&at| at != puzzle && columns[at].role != Role::OtherAnswer);
    in_order_of_claim
        .iter()
        .find_map(|has_claim| others.clone().find(|&at| has_claim(&columns[at])))
}

/// Whether a label means the answers even where none of a sample is a grid. `label` or `result`
/// may then be a class, and `solutions` a count.
pub(super) fn promises_answers(name: &[u8]) -> bool {
    is_asked("solution", name) || is_asked("prediction", name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Columns such as `quizzes:open`.
    fn choice(columns: &str) -> Result<Option<usize>, Tie> {
        let column = |text: &str| {
            let (name, content) = text.split_once(':').unwrap();
            let [open, full, damaged] =
                ["open", "full", "damaged"].map(|c| usize::from(c == content));
            let role = Role::of(name.as_bytes(), &Settings::default());
            Column { role, open, full, damaged, nearly_full: 0 }
        };
        puzzle(&columns.split(' ').map(column).collect::<Vec<_>>())
    }

    #[test]
    fn the_name_decides_and_then_the_content() {
        assert_eq!(choice("mask:open Puzzle:open"), Ok(Some(1)));
        assert_eq!(choice("id:text a:full b:open clues:text"), Ok(Some(2)));
        assert_eq!(choice("grid:full masked:open"), Ok(Some(1)));
        assert_eq!(choice("puzzle:text grid:open"), Ok(Some(1)));
        assert_eq!(choice("id:text solution:full"), Ok(Some(1)));
        assert_eq!(choice("id:text note:text"), Ok(None));
    }

    #[test]
    fn a_solution_never_stands_in_for_a_lost_puzzle() {
        assert_eq!(choice("a:full b:damaged"), Ok(Some(1)));
        assert_eq!(choice("answer:full question:text"), Ok(Some(1)));
    }

    #[test]
    fn doubt_is_a_tie() {
        assert_eq!(choice("left:open right:open"), Err(Tie(0, 1)));
        assert_eq!(choice("puzzle:full solution:open"), Err(Tie(0, 1)));
    }
}
