//! Reads a chain back from its words, and checks each sentence on the pencil marks alone.

use super::marks::{Mark, Marks, clash, units};

/// That a mark is true, or false.
pub type Fact = (Mark, bool);

const INDENT: &str = "    ";

/// What the `why` of a step proves. It panics at a sentence that does not follow.
pub fn proven(marks: &Marks, why: &str) -> Vec<Fact> {
    let further = why.lines().skip(1).map(|line| line.strip_prefix(INDENT).unwrap());
    prove(marks, &Vec::from_iter(why.lines().take(1).chain(further)))
}

struct Sentence<'a> {
    text: &'a str,
    /// The indented lines after it.
    reason: Vec<&'a str>,
}

fn sentences<'a>(lines: &[&'a str]) -> Vec<Sentence<'a>> {
    let mut all: Vec<Sentence> = Vec::new();
    for line in lines {
        match line.strip_prefix(INDENT) {
            Some(inner) => all.last_mut().unwrap().reason.push(inner),
            None => all.extend(line.split(". ").map(|text| Sentence { text, reason: Vec::new() })),
        }
    }
    all
}

fn numbers(text: &str) -> Vec<u8> {
    text.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

/// The marks that a clause lists, each as a row, a column and a digit.
fn marks_in(text: &str) -> Vec<Mark> {
    numbers(text).as_chunks().0.to_vec()
}

/// The places of `digit` in a unit of the kind that `clause` names.
fn group(marks: &Marks, clause: &str, unit: u8, digit: u8) -> Vec<Mark> {
    let kind = ["row", "column", "box"].iter().position(|kind| clause.contains(kind)).unwrap();
    marks.0.iter().copied().filter(|&mark| units(mark)[kind] == unit && mark[2] == digit).collect()
}

pub fn in_cell(marks: &Marks, cell: &[u8]) -> Vec<Mark> {
    marks.0.iter().copied().filter(|mark| mark[..2] == *cell).collect()
}

fn prove(marks: &Marks, lines: &[&str]) -> Vec<Fact> {
    let all = sentences(lines);
    let (first, (last, body)) = (all[0].text, all.split_last().unwrap());
    if first.starts_with("If ") {
        return prove_by_ring(marks, first);
    }
    if first.starts_with("Suppose ") {
        let (facts, mark) = (follow(marks, body), marks_in(last.text)[0]);
        assert!(facts.contains(&(mark, true)) && facts.contains(&(mark, false)), "{lines:#?}");
        return vec![(facts[0].0, !facts[0].1)];
    }
    let strands = body[1..].chunk_by(|_, next| !next.text.starts_with("Suppose "));
    let strands: Vec<_> = strands.map(|strand| follow(marks, strand)).collect();
    let (named, all_true) =
        (numbers(first), |group: Vec<_>| group.into_iter().map(|mark| (mark, true)));
    let cases: Vec<_> = match first.split(' ').next() {
        Some("Either") => [true, false].map(|holds| (marks_in(first)[0], holds)).into(),
        Some("In") => all_true(group(marks, first, named[0], named[1])).collect(),
        _ => all_true(in_cell(marks, &named[..2])).collect(),
    };
    // Inner chains that were found together are told in turn, so an earlier one may have struck a case.
    let is_covered = |case: &Fact| strands.iter().any(|facts| facts[0] == *case);
    assert!(cases.iter().all(is_covered), "{lines:#?}");
    let conclusion = (marks_in(last.text)[0], !last.text.contains("not"));
    assert!(strands.iter().all(|facts| facts.contains(&conclusion)), "{lines:#?}");
    vec![conclusion]
}

fn prove_by_ring(marks: &Marks, text: &str) -> Vec<Fact> {
    let ring = marks_in(text);
    assert!(ring.len() % 2 == 1 && ring.first() == ring.last(), "{text}");
    for (at, pair) in ring.windows(2).enumerate() {
        let [from, to] = [pair[0], pair[1]];
        let kinds = ["row", "column", "box"].into_iter().zip(units(from));
        let groups = kinds.map(|(kind, unit)| group(marks, kind, unit, from[2]));
        let is_link = (groups.chain([in_cell(marks, &from[..2])]))
            .any(|group| group.iter().all(|mark| pair.contains(mark)));
        assert!(if at % 2 == 0 { clash(from, to) } else { is_link }, "{text}");
    }
    let sees = |mark, first| ring[first..].iter().step_by(2).any(|&other| clash(mark, other));
    marks.0.iter().filter(|&&mark| sees(mark, 0) && sees(mark, 1)).map(|&at| (at, false)).collect()
}

/// The facts of one strand, from its assumption on.
fn follow(marks: &Marks, strand: &[Sentence]) -> Vec<Fact> {
    let (mut facts, mut left) = (Vec::new(), marks.clone());
    for Sentence { text, reason } in strand {
        let (opening, struck) = text.split_once(", so ").unwrap_or((text, ""));
        let (known, mut struck) = (facts.len(), marks_in(struck));
        if text.ends_with(", for this reason:") {
            struck = marks_in(text);
            let shown = prove(&left, reason);
            let rules_out = |mark| {
                shown.iter().any(|&(at, holds)| if holds { clash(at, mark) } else { at == mark })
            };
            assert!(struck.iter().all(|&mark| rules_out(mark)), "{text} {reason:#?}");
        } else if let Some(bases) = bases_of_lock(&left, opening) {
            assert!(struck.iter().all(|&mark| !can_fill(&bases, vec![mark])), "{text}");
        } else {
            // The last one may itself be false already: that is a contradiction.
            let last_of = |group: Vec<Mark>, last: Mark| {
                assert!(group.iter().all(|&mark| mark == last), "{text}");
                (last, true)
            };
            let fact = match numbers(opening)[..] {
                [row, column, digit] if known == 0 => {
                    ([row, column, digit], !opening.contains("not"))
                }
                [row, column, digit] => {
                    last_of(in_cell(&left, &[row, column]), [row, column, digit])
                }
                [digit, unit, row, column] => {
                    last_of(group(&left, opening, unit, digit), [row, column, digit])
                }
                _ => panic!("{text}"),
            };
            assert!(struck.iter().all(|&mark| fact.1 && clash(fact.0, mark)), "{text}");
            facts.push(fact);
        }
        facts.extend(struck.into_iter().map(|mark| (mark, false)));
        left.0.retain(|&mark| !facts[known..].contains(&(mark, false)));
    }
    facts
}

/// The groups that a clause about a lock confines.
fn bases_of_lock(marks: &Marks, clause: &str) -> Option<Vec<Vec<Mark>>> {
    if let Some((cells, _)) = clause.split_once(" hold only ") {
        return Some(numbers(cells).chunks(2).map(|cell| in_cell(marks, cell)).collect());
    }
    let (homes, rest) = clause.strip_prefix("Then in ")?.split_once(", ")?;
    let (digits, _) = rest.split_once(" fit only ").or(rest.split_once(" lies in "))?;
    let of_unit =
        |unit| numbers(digits).into_iter().map(move |digit| group(marks, homes, unit, digit));
    Some(numbers(homes).into_iter().flat_map(of_unit).collect())
}

/// Whether each of `groups` can have a true mark beside those that are `taken`.
fn can_fill(groups: &[Vec<Mark>], taken: Vec<Mark>) -> bool {
    let Some((first, rest)) = groups.split_first() else { return true };
    let mut free = first.iter().filter(|&&mark| taken.iter().all(|&other| !clash(mark, other)));
    free.any(|&mark| can_fill(rest, [&taken[..], &[mark]].concat()))
}
