//! What a record's keys or columns say of its size and its rules.

use super::characters::{excerpt, is_delimiter, lines, place_in, words};
use super::jigsaw::are_boxes;
use super::labels::Topic;
use super::notation::{Cells, Doubt, Notation};
use super::prose::has_scientific_number;
use super::settings::Settings;
use super::shares::is_half;
use super::variants;
use crate::io::source::decode;
use crate::sudoku::rules::{Regions, Rules};
use crate::sudoku::size::Size;

/// The lines under a key in free text that are taken for its value: a map of the largest size.
const MAX_VALUE_LINES: usize = 2 * Size::MAX_SIDE + 1;
/// The keys of free text that are remembered. It bounds the work for each record.
const MAX_CLAUSES: usize = 64;

/// Whether a value says nothing at all.
pub(super) fn is_nothing(value: &[u8]) -> bool {
    let words = ["", "null", "none", "nan", "na", "n/a", "false", "no", "[]", "{}"];
    words.iter().any(|word| value.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Clause {
    topic: Topic,
    key: String,
    value: String,
    /// It is not known to which of several puzzles it belongs.
    is_stray: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Statement(Vec<Clause>);

/// What a statement comes to for a grid of one size.
#[derive(Default)]
struct Terms {
    rules: Rules,
    /// Keys with words that are not read, and keys with anything else that is not.
    prose: Vec<String>,
    structures: Vec<String>,
}

impl Statement {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds what stands under `key`. If it `is_stray`, a rule in it is named and not applied.
    pub fn add(
        &mut self,
        topic: Topic,
        key: &[u8],
        value: &[u8],
        is_stray: bool,
        settings: &Settings,
    ) {
        if !is_nothing(value) && !settings.ignores(key) {
            let [key, value] = [key, value.trim_ascii()].map(|text| decode(text).into_owned());
            let clause = Clause { topic, key, value, is_stray };
            if !self.0.contains(&clause) && self.0.len() < MAX_CLAUSES {
                self.0.push(clause);
            }
        }
    }

    pub fn extend(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn has_key(&self, key: &[u8]) -> bool {
        self.0.iter().any(|clause| clause.key == decode(key))
    }

    /// The side that it gives, as a size or by a map.
    pub fn side(&self) -> Option<usize> {
        let size = |clause: &Clause| match clause.topic {
            Topic::Size => clause.value.trim_end_matches(".0").parse().ok(),
            Topic::Regions => clause.value.parse().ok().map(|map: Regions| map.size()),
            _ => None,
        };
        self.0.iter().find_map(size).map(Size::side)
    }

    /// Whether it would change or put in doubt a puzzle in this notation.
    pub fn matters(&self, notation: &Notation) -> bool {
        !self.terms(notation).is_ok_and(|terms| terms.is_empty())
    }

    /// Gives `grid` these rules, or the reason why it cannot be answered.
    pub fn apply(&self, grid: &mut Cells, file: &Notation) {
        let terms = self.terms(grid.notation(file));
        if terms.as_ref().is_ok_and(Terms::is_empty) {
            return;
        }
        let own = grid.amend(file);
        let stated = terms.and_then(|terms| {
            let kind =
                own.notation.kind.stating(&terms.rules).map_err(|error| error.to_string())?;
            Ok((kind, terms))
        });
        match stated {
            Ok((kind, Terms { prose, mut structures, .. })) => {
                // Prose beside rules that are applied is taken to describe them.
                if kind.rules.is_classic() { &mut structures } else { &mut own.unread }
                    .extend(prose);
                own.doubts.extend(structures.iter().map(|key| Doubt::of_key(key)));
                own.notation.kind = kind;
            }
            Err(cause) => own.refusal = own.refusal.take().or(Some(cause)),
        }
    }

    fn terms(&self, notation: &Notation) -> Result<Terms, String> {
        let (mut terms, mut needs) = (Terms::default(), Vec::new());
        for clause @ Clause { key, .. } in &self.0 {
            let ignore = format!("give --ignore {key} to read the puzzle without it");
            let shown = excerpt(key.as_bytes());
            let rules = clause.rules(notation, &mut terms, &mut needs);
            let rules = rules.map_err(|cause| format!("under {shown}: {cause}; {ignore}"))?;
            let flags = &notation.settings.rules;
            if !clause.is_stray {
                terms.rules = terms.rules.and(&rules).map_err(|error| error.to_string())?;
            } else if flags.and(&rules).ok().as_ref() != Some(flags) {
                return Err(format!(
                    "it is not clear to which puzzles the rules under {shown} belong; give them as \
                     --variant or --regions, or give each puzzle its own in CSV or JSON Lines"
                ));
            }
        }
        let has =
            |is_there: fn(&Rules) -> bool| is_there(&terms.rules) || is_there(&notation.kind.rules);
        match needs.into_iter().find(|&(_, _, is_there)| !has(is_there)) {
            Some((variant, key, _)) => Err(format!("the variant {variant} needs {key} beside it")),
            None => Ok(terms),
        }
    }

    /// The keys in free text or XML that could state a rule, unless the text is of one puzzle.
    pub fn in_text(text: &[u8], is_one_puzzle: bool, settings: &Settings) -> Self {
        let mut found = Self::default();
        let has_keys = memchr::memchr3(b':', b'=', b'>', text).is_some();
        for (line, end) in lines(text).take_while(|_| has_keys) {
            let is_tagged = line.trim_ascii_start().starts_with(b"<");
            let is_lead = |byte: &&u8| b" \t-#/%".contains(byte);
            let line = &line[line.iter().take_while(is_lead).count()..];
            if !is_tagged && !line.first().is_some_and(u8::is_ascii_alphabetic) {
                continue;
            }
            for key in words(line).take(if is_tagged { usize::MAX } else { 1 }) {
                let place = place_in(line, key);
                let (sign, rest) =
                    line[place.end..].trim_ascii_start().split_first().unwrap_or((&0, &[]));
                let signs: &[u8] = if is_tagged { b"=>" } else { b":=" };
                let is_key = signs.contains(sign) && !line[..place.start].ends_with(b"/");
                let Some(topic) = Topic::of(key).filter(|&topic| is_key && topic != Topic::Size)
                else {
                    continue;
                };
                let value = match rest.trim_ascii() {
                    [quote @ (b'"' | b'\''), inner @ ..] if inner.contains(quote) => {
                        inner.split(|byte| byte == quote).next().unwrap_or(inner)
                    }
                    rest if rest.iter().all(|&byte| is_delimiter(byte) || byte == b'-') => {
                        value_below(&text[end..])
                    }
                    rest => rest.split(|&byte| is_tagged && byte == b'<').next().unwrap_or(rest),
                };
                found.add(topic, key, value, !is_one_puzzle, settings);
            }
        }
        found
    }
}

/// The lines at the start of `text` that go on with the key above them.
fn value_below(text: &[u8]) -> &[u8] {
    let goes_on = |(line, _): &(&[u8], usize)| {
        !line.trim_ascii().is_empty()
            && (line[0].is_ascii_whitespace() || !line.iter().any(|byte| b":=<".contains(byte)))
    };
    &text[..lines(text).take(MAX_VALUE_LINES).take_while(goes_on).last().map_or(0, |(_, end)| end)]
}

impl Terms {
    fn is_empty(&self) -> bool {
        self.rules.is_classic() && self.prose.is_empty() && self.structures.is_empty()
    }
}

/// A variant, the key that it needs, and the test of whether that was given.
type Need = (&'static str, &'static str, fn(&Rules) -> bool);

impl Clause {
    /// The rules that it states. What is not read goes into `terms`.
    fn rules(
        &self,
        notation: &Notation,
        terms: &mut Terms,
        needs: &mut Vec<Need>,
    ) -> Result<Rules, String> {
        let (value, size) = (&*self.value, notation.kind.size);
        let unquoted = || value.replace(['[', ']', '(', ')', '"', '\''], " ").replace("- ", ",");
        let mut named = |names: &str| {
            let named = Rules::of_names(&names.replace('\n', ","))?;
            needs.extend(named.needs_cages.then_some::<Need>((
                "killer",
                "cages",
                Rules::has_cages,
            )));
            let has_regions = |rules: &Rules| rules.regions().is_some();
            needs.extend(named.needs_regions.then_some::<Need>(("jigsaw", "regions", has_regions)));
            Ok(named.rules)
        };
        let is_true = ["true", "yes", "1"].iter().any(|word| value.eq_ignore_ascii_case(word));
        let is_number = value.parse::<f64>().is_ok();
        let symbols = value.chars().filter(|sign| sign.is_alphanumeric()).count();
        match self.topic {
            Topic::Size => Ok(Rules::new()),
            Topic::Variant => named(&unquoted()),
            Topic::OneRule if is_true => named(&self.key).or_else(|_| {
                terms.structures.push(self.key.clone());
                Ok(Rules::new())
            }),
            Topic::Regions if has_scientific_number(value.as_bytes()) => {
                Err("a spreadsheet turned the map into a number".into())
            }
            Topic::Regions if !is_half(symbols, size.cells()) => Ok(Rules::new()),
            Topic::Regions => {
                let map: Regions =
                    unquoted().parse().map_err(|error: crate::Error| error.to_string())?;
                let is_usual = are_boxes(map.to_string().as_bytes(), size);
                Ok(if is_usual { Rules::new() } else { Rules::new().with_regions(map) })
            }
            _ if is_number => Ok(Rules::new()),
            Topic::Cages => variants::cages(value, size),
            Topic::Rules | Topic::OneRule => named(&unquoted()).or_else(|_: String| {
                let is_keyed =
                    value.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
                let is_structure = is_keyed || value.starts_with(['[', '{', '-']);
                if is_structure { &mut terms.structures } else { &mut terms.prose }
                    .push(self.key.clone());
                Ok(Rules::new())
            }),
        }
    }
}
