//! The one rule that tells a puzzle from its answer by a label: a column's name, a key, a prefix
//! such as `Solution:`, or a section such as `[State]`.

use smallvec::SmallVec;

use super::cells::Cells;
use super::characters::{parse_number, words};
use super::records::Records;
use super::settings::{Settings, is_asked};

/// What a label says of its grid. Later ones have the better claim to be the puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// An answer other than the one that the user asked for, a player's notes, or a map.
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
            b"input" | b"initial" | b"start" | b"cell" => Self::Board,
            _ if is_learnt(&name, settings) => Self::Solution,
            b"solution" | b"answer" | b"sol" => Self::Solution,
            b"target" | b"output" | b"result" | b"label" => Self::Solution,
            b"pred" | b"gues" | b"attempt" | b"generation" => Self::Prediction,
            b"pencilmark" | b"region" | b"cage" => Self::OtherAnswer,
            b"state" | b"progres" | b"current" => Self::Sequel,
            b"id" | b"name" | b"title" | b"puzzle_id" | b"puzzleid" => Self::Id,
            _ if name.len() < "quiz".len() => Self::Unknown,
            _ => {
                let has = |part: &[u8]| {
                    name.windows(part.len()).any(|own| own[0] == part[0] && own == part)
                };
                let part = PARTS.iter().find(|(part, _)| has(part.as_bytes()));
                match part.map_or(Self::Unknown, |(_, role)| *role) {
                    _ if has(b"model") && (has(b"answer") || has(b"output")) => Self::Prediction,
                    role => role,
                }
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

/// Whether a label with this `role` means the answers even where it holds no grid. `label` or
/// `result` may then be a class, `solutions` a count, and `response_time` anything.
pub(super) fn promises_answers(label: &[u8], role: Role) -> bool {
    const ENDINGS: &str = "prediction predictions response responses completion completions \
        guess attempt answer output solution grid board text";
    match role {
        Role::Prediction => {
            let stem: SmallVec<[u8; 32]> = stem(label).collect();
            ENDINGS.split(' ').any(|ending| stem.ends_with(ending.as_bytes()))
        }
        _ => role == Role::Solution && is_asked("solution", label),
    }
}

/// What a label speaks of, if it is a record's size or its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Size,
    Variant,
    Regions,
    Cages,
    /// Prose, or anything else that may hide a rule.
    Rules,
    /// It is the name of a rule, as in `diagonal: true`.
    OneRule,
    /// Anything, which matters only if it is the name of a rule, as in `type: killer`.
    Type,
}

impl Topic {
    #[inline]
    pub fn of(label: &[u8]) -> Option<Self> {
        let is_kept = |byte: &&u8| !b" _-".contains(byte);
        let mut letters = label.iter().filter(is_kept).map(u8::to_ascii_lowercase);
        let name: SmallVec<[u8; 16]> = letters.by_ref().take(16).collect();
        let name = name.strip_suffix(b"s").unwrap_or(&name);
        Some(match name {
            b"size" | b"gridsize" | b"boardsize" => Self::Size,
            b"variant" => Self::Variant,
            b"region" => Self::Regions,
            b"cage" => Self::Cages,
            b"rule" | b"ruleset" | b"constraint" => Self::Rules,
            b"varianttype" | b"variantname" | b"sudokuvariant" | b"puzzlevariant" => Self::Rules,
            b"type" | b"kind" | b"puzzletype" | b"sudokutype" | b"gametype" => Self::Type,
            _ => match name.strip_prefix(b"is").or(name.strip_prefix(b"has")).unwrap_or(name) {
                b"diagonal" | b"windoku" | b"antiknight" | b"antiking" | b"nonconsecutive"
                | b"disjoint" | b"killer" | b"jigsaw" | b"killercage" | b"thermo"
                | b"thermometer" | b"arrow" | b"sandwich" | b"kropki" | b"whisper" | b"renban" => {
                    Self::OneRule
                }
                _ => return None,
            },
        })
    }
}
