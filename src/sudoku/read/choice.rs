//! The one chooser: which of a record's fields is its puzzle, its solution and its prediction.
//!
//! A field is a column of a table, a member of an object or a word of a line. Its label speaks
//! first, and then what it holds. Where nothing shows the end of a record, [`part_of`] judges each
//! grid as it comes.

use super::cells::Cells;
use super::found::Found;
use super::labels::{Role, in_one_series, promises_answers};
use super::shares::is_most;

/// A field's label, and what it holds in one record or in a sample.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub role: Role,
    /// Its label means the answers even if it holds no grid.
    promises_answers: bool,
    /// Grids with blanks, and those of them that have only a few.
    open: usize,
    nearly_full: usize,
    full: usize,
    damaged: usize,
    /// What else it holds.
    has_numbers: bool,
    has_text: bool,
    /// Something that is no grid as far as gridmill can tell, and yet has room for one.
    pub is_bulky: bool,
}

impl Field {
    pub fn new(label: &[u8], role: Role) -> Self {
        Self { role, promises_answers: promises_answers(label, role), ..Self::default() }
    }

    /// Counts a grid, or the remains of one.
    pub fn add(&mut self, grid: Option<&Cells>) {
        match grid.filter(|grid| !grid.is_void()) {
            Some(grid) => self.add_blanks(grid.blanks(), grid.len().isqrt()),
            None => self.damaged += 1,
        }
    }

    /// Counts a grid with so many blanks.
    pub fn add_blanks(&mut self, blanks: usize, side: usize) {
        self.full += usize::from(blanks == 0);
        self.open += usize::from(blanks > 0);
        self.nearly_full += usize::from((1..side).contains(&blanks));
    }

    /// Notes content that is no grid.
    pub fn add_other(&mut self, text: &[u8]) {
        let is_number = matches!(text, b"true" | b"false" | b"True" | b"False")
            || str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok_and(f64::is_finite));
        self.has_numbers |= is_number;
        self.has_text |= !is_number && !matches!(text, b"" | b"null");
    }

    pub fn grids(&self) -> usize {
        self.open + self.full + self.damaged
    }

    pub fn has_grids(&self) -> bool {
        self.grids() > 0
    }

    pub fn is_vacant(&self) -> bool {
        !self.has_grids() && !self.has_numbers && !self.has_text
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
            Role::Board if !self.has_grids() && self.is_bulky => (Claim::NameAlone, Role::Board),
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

/// What speaks for a field as the puzzle. Later ones count for more.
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

/// The places of a record's parts among its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub puzzle: usize,
    pub solution: Option<usize>,
    pub prediction: Option<usize>,
}

/// Two fields with an equal claim to be the puzzle.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Tie(pub usize, pub usize);

type Test = fn(&Field) -> bool;

/// What makes a field the solution, and the prediction, from the best claim down.
const SOLUTION: [Test; 5] = [
    |field| field.role == Role::AskedSolution,
    |field| field.role == Role::Solution && field.has_grids(),
    |field| field.role > Role::Prediction && field.is_full(),
    |field| field.role > Role::Sequel && field.could_be_answers(),
    |field| field.role == Role::Solution && field.promises_answers,
];
const PREDICTION: [Test; 3] = [
    |field| field.promises_answers && (field.has_grids() || field.has_text),
    Field::has_grids,
    |field| field.promises_answers && !field.has_numbers,
];

/// It is `None` if no field could be the puzzle.
pub(super) fn choose(fields: &[Field]) -> Result<Option<Choice>, Tie> {
    let Some(puzzle) = puzzle(fields)? else { return Ok(None) };
    let best = |tests: &[Test], is_eligible: Test| {
        let others = (0..fields.len()).filter(|&at| at != puzzle && is_eligible(&fields[at]));
        tests.iter().find_map(|test| others.clone().find(|&at| test(&fields[at])))
    };
    Ok(Some(Choice {
        puzzle,
        solution: best(&SOLUTION, |_| true),
        prediction: best(&PREDICTION, |field| field.role == Role::Prediction),
    }))
}

fn puzzle(fields: &[Field]) -> Result<Option<usize>, Tie> {
    let Some(best) = fields.iter().filter_map(Field::claim).max() else { return Ok(None) };
    let mut claimants = (0..fields.len()).filter(|&at| fields[at].claim() == Some(best));
    let Some(at) = claimants.next() else { return Ok(None) };
    let chosen = &fields[at];
    // A field of damaged grids gives no answers, so it need not be the only one.
    let rival = claimants.next().filter(|_| chosen.open + chosen.full > 0);
    // Full grids beside open ones are the solutions, whatever the label says.
    let open = fields.iter().position(Field::is_open).filter(|_| chosen.is_full());
    match rival.or(open).filter(|_| chosen.role != Role::Asked) {
        Some(rival) => Err(Tie(at.min(rival), at.max(rival))),
        None => Ok(Some(at)),
    }
}

/// What a grid is to the puzzles before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Puzzle,
    Answer,
    /// A later state of the last puzzle, be it finished or not.
    Sequel,
}

/// What `seen` is, after the `last` puzzle, and where some puzzle `lacks_answer`.
#[inline]
pub(super) fn part_of(seen: &Found, last: Option<&Found>, lacks_answer: bool) -> Part {
    let fits = || last.is_some_and(|last| seen.answers(last));
    let is_sequel = |last: &Found| {
        let is_alike = seen.name == last.name || in_one_series(&seen.name, &last.name);
        !(last.is_nearly_full() || is_alike && last.role == Role::Sequel)
            && (fits() || lacks_answer && seen.is_nearly_full())
    };
    match seen.role {
        // Under `Output:` there may as well be a generator's puzzle.
        Role::Solution if seen.is_open() && !seen.is_listed && !fits() => Part::Puzzle,
        role if role.is_answer() => Part::Answer,
        Role::Sequel if last.is_some_and(is_sequel) => Part::Sequel,
        _ => Part::Puzzle,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sudoku::read::settings::Settings;

    /// Fields such as `quizzes:open`.
    fn choice(fields: &str) -> Result<Option<Choice>, Tie> {
        let field = |text: &str| {
            let (label, content) = text.split_once(':').unwrap();
            let mut field =
                Field::new(label.as_bytes(), Role::of(label.as_bytes(), &Settings::default()));
            match content {
                "open" => field.add_blanks(9, 9),
                "nearly" => field.add_blanks(8, 9),
                "full" => field.add_blanks(0, 9),
                "damaged" => field.add(None),
                other => field.add_other(other.as_bytes()),
            }
            field.is_bulky = content == "bulk";
            field
        };
        choose(&fields.split(' ').map(field).collect::<Vec<_>>())
    }

    fn puzzle(fields: &str) -> Result<Option<usize>, Tie> {
        choice(fields).map(|choice| choice.map(|choice| choice.puzzle))
    }

    #[test]
    fn the_name_decides_and_then_the_content() {
        assert_eq!(puzzle("mask:open Puzzle:open"), Ok(Some(1)));
        assert_eq!(puzzle("id:text a:full b:open clues:text"), Ok(Some(2)));
        assert_eq!(puzzle("grid:full masked:open"), Ok(Some(1)));
        assert_eq!(puzzle("puzzle:text grid:open"), Ok(Some(1)));
        assert_eq!(puzzle("a:nearly b:open"), Ok(Some(1)));
        assert_eq!(puzzle("id:text solution:full"), Ok(Some(1)));
        assert_eq!(puzzle("other:open grid:open"), Ok(Some(1)));
        assert_eq!(puzzle("answer:open other:open"), Ok(Some(1)));
        assert_eq!(puzzle("a:damaged b:open"), Ok(Some(1)));
        assert_eq!(puzzle("solution:full board:text"), Ok(Some(0)));
        assert_eq!(puzzle("id:text note:text"), Ok(None));
    }

    #[test]
    fn a_solution_never_stands_in_for_a_lost_puzzle() {
        assert_eq!(puzzle("a:full b:damaged"), Ok(Some(1)));
        assert_eq!(puzzle("answer:full question:text"), Ok(Some(1)));
        assert_eq!(puzzle("solution:full board:bulk"), Ok(Some(1)));
    }

    #[test]
    fn doubt_is_a_tie() {
        assert_eq!(puzzle("left:open right:open"), Err(Tie(0, 1)));
        assert_eq!(puzzle("left:full right:full"), Err(Tie(0, 1)));
        assert_eq!(puzzle("puzzle:full solution:open"), Err(Tie(0, 1)));
    }

    #[test]
    fn the_column_that_was_asked_for_is_the_solution_whatever_it_holds() {
        let mut fields =
            [Role::Puzzle, Role::Unknown, Role::AskedSolution].map(|role| Field::new(b"", role));
        fields[0].add_blanks(9, 9);
        fields[1].add_blanks(0, 9);
        assert_eq!(choose(&fields).unwrap().unwrap().solution, Some(2));
    }

    #[test]
    fn a_lone_full_grid_is_not_its_own_solution() {
        let alone = Choice { puzzle: 0, solution: None, prediction: None };
        assert_eq!(choice("grid:full"), Ok(Some(alone)));
    }

    #[test]
    fn a_column_is_vacant_until_it_holds_anything() {
        let mut fields = [Field::default(); 4];
        fields[0].add_other(b"null");
        fields[1].add_other(b"7");
        fields[2].add_other(b"easy");
        fields[3].add(None);
        assert_eq!(fields.map(|field| field.is_vacant()), [true, false, false, false]);
    }

    #[test]
    fn a_prediction_is_never_the_solution_and_a_number_is_no_prediction() {
        for (others, solution, prediction) in [
            ("answer:full prediction:full", Some(1), Some(2)),
            ("model_answer:full", None, Some(1)),
            ("response:sorry x:full", Some(2), Some(1)),
            ("completion: response:full", None, Some(2)),
            ("model_output:", None, Some(1)),
            ("attempt:3 response_time:slow label:easy", None, None),
            ("predicted_rating:hard pred:full solution:", Some(3), Some(2)),
            ("regions:full state:nearly", None, None),
            ("a:nearly b:full", Some(2), None),
            ("a:nearly", Some(1), None),
            ("answer:text", None, None),
            ("other:text", None, None),
            ("pred:full response:sorry", None, Some(2)),
            ("pred:full response:full", None, Some(2)),
            ("response:true", None, None),
        ] {
            let expected = Choice { puzzle: 0, solution, prediction };
            assert_eq!(choice(&format!("puzzle:open {others}")), Ok(Some(expected)), "{others}");
        }
    }
}
