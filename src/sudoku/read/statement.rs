//! What a record's keys or columns say of its size and its rules.

use super::cells::{Cells, Doubt};
use super::characters::{excerpt, words};
use super::jigsaw::are_boxes;
use super::labels::Topic;
use super::notation::Notation;
use super::prose::has_scientific_number;
use super::settings::Settings;
use super::shares::is_half;
use super::variants;
use crate::io::source::decode;
use crate::sudoku::rules::{Named, Regions, Rules};
use crate::sudoku::size::Size;

/// The keys that are remembered. It bounds the work for each record.
const MAX_CLAUSES: usize = 64;

/// Whether a value says nothing at all.
pub(super) fn is_nothing(value: &[u8]) -> bool {
    let words = ["", "null", "none", "nan", "na", "n/a", "false", "no", "[]", "{}"];
    words.iter().any(|word| value.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a value has the name of some rule in it, be that one applied or not.
fn mentions_rule(value: &[u8]) -> bool {
    let is_variant =
        |named: Named| lacks(&Rules::new(), &named).is_some() || !named.rules.is_classic();
    words(value).any(|word| Topic::of(word) == Some(Topic::OneRule))
        || Rules::of_names(&decode(value)).is_ok_and(is_variant)
}

/// The variant that is `named` and the key that it needs, unless the `rules` have what that holds.
fn lacks(rules: &Rules, named: &Named) -> Option<(&'static str, &'static str)> {
    let cages = (named.needs_cages && !rules.has_cages()).then_some(("killer", "cages"));
    cages.or((named.needs_regions && rules.regions().is_none()).then_some(("jigsaw", "regions")))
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

/// What a clause comes to.
enum Meaning {
    Rules(Rules),
    Names(Named),
    /// Names that may be meant otherwise. They are in doubt, unless those rules hold anyway.
    Hint(Named),
    /// Words that are not read, and anything else that is not.
    Prose,
    Structure,
}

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
        let is_idle = is_nothing(value) || topic == Topic::Type && !mentions_rule(value);
        if !is_idle && !settings.ignores(key) {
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

    /// Whether a puzzle in this notation could not be answered.
    pub fn refuses(&self, notation: &Notation) -> bool {
        self.terms(notation).is_err()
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
        let (mut terms, mut names, mut hints) = (Terms::default(), Vec::new(), Vec::new());
        let and = |a: &Rules, b: &Rules| a.and(b).map_err(|error| error.to_string());
        let implies =
            |rules: &Rules, more: &Rules| rules.and(more).is_ok_and(|both| both == *rules);
        for clause @ Clause { key, .. } in &self.0 {
            let (shown, mut rules) = (|| excerpt(key.as_bytes()), Rules::new());
            match clause.meaning(notation.kind.size).map_err(|cause| {
                format!(
                    "under {}: {cause}; give --ignore {key} to read the puzzle without it",
                    shown()
                )
            })? {
                Meaning::Rules(own) => rules = own,
                Meaning::Names(named) => {
                    rules = named.rules.clone();
                    names.push(named);
                }
                Meaning::Hint(named) => hints.push((key, named)),
                Meaning::Prose => terms.prose.push(key.clone()),
                Meaning::Structure => terms.structures.push(key.clone()),
            }
            if !clause.is_stray {
                terms.rules = and(&terms.rules, &rules)?;
            } else if !implies(&notation.settings.rules, &rules) {
                return Err(format!(
                    "it is not clear to which puzzles the rules under {} belong; give them as \
                     --variant or --regions, or give each puzzle its own in CSV or JSON Lines",
                    shown()
                ));
            }
        }
        // Rules that contradict those of the notation are refused when they are applied.
        let all = and(&notation.kind.rules, &terms.rules).unwrap_or_else(|_| terms.rules.clone());
        if let Some((variant, key)) = names.iter().find_map(|named| lacks(&all, named)) {
            return Err(format!("the variant {variant} needs {key} beside it"));
        }
        hints.retain(|(_, named)| lacks(&all, named).is_some() || !implies(&all, &named.rules));
        terms.structures.extend(hints.into_iter().map(|(key, _)| key.clone()));
        Ok(terms)
    }
}

impl Terms {
    fn is_empty(&self) -> bool {
        self.rules.is_classic() && self.prose.is_empty() && self.structures.is_empty()
    }
}

impl Clause {
    fn meaning(&self, size: Size) -> Result<Meaning, String> {
        let value = &*self.value;
        let unquoted = || value.replace(['[', ']', '(', ')', '"', '\''], " ").replace("- ", ",");
        let is_true = ["true", "yes", "1"].iter().any(|word| value.eq_ignore_ascii_case(word));
        let symbols = value.chars().filter(|sign| sign.is_alphanumeric()).count();
        let nothing = Meaning::Rules(Rules::new());
        Ok(match self.topic {
            Topic::Size => nothing,
            Topic::Variant => Meaning::Names(Rules::of_names(&unquoted())?),
            Topic::Type => Rules::of_names(&unquoted()).map_or(Meaning::Structure, Meaning::Hint),
            Topic::OneRule if is_true => {
                Rules::of_names(&self.key).map_or(Meaning::Structure, Meaning::Names)
            }
            Topic::Regions if has_scientific_number(value.as_bytes()) => {
                return Err("a spreadsheet turned the map into a number".into());
            }
            Topic::Regions if !is_half(symbols, size.cells()) => nothing,
            Topic::Regions => match unquoted().parse::<Regions>().map_err(|why| why.to_string())? {
                map if are_boxes(map.to_string().as_bytes(), size) => nothing,
                map => Meaning::Rules(Rules::new().with_regions(map)),
            },
            _ if value.parse::<f64>().is_ok() => nothing,
            Topic::Cages => Meaning::Rules(variants::cages(value, size)?),
            Topic::Rules | Topic::OneRule => {
                let is_keyed =
                    value.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
                let is_structure = is_keyed || value.starts_with(['[', '{', '-']);
                let unread = if is_structure { Meaning::Structure } else { Meaning::Prose };
                Rules::of_names(&unquoted()).map_or(unread, Meaning::Names)
            }
        })
    }
}
