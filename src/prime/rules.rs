//! What two numbers must have to be neighbours, straight from the definitions.

use std::fmt;

use super::{Pairs, Set};

/// All that are given must hold. With none, sums are prime.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub sums: Option<Set>,
    pub differences: Option<Set>,
    pub coprime: bool,
    pub pairs: Option<Pairs>,
}

impl Rules {
    pub fn are_only_sums(&self) -> bool {
        self.differences.is_none() && !self.coprime && self.pairs.is_none()
    }

    /// The sums that are given, or are so by default.
    pub fn sums(&self) -> Option<&Set> {
        self.sums.as_ref().or(self.are_only_sums().then_some(&Set::Prime))
    }

    pub fn hold(&self, a: u32, b: u32) -> bool {
        self.sums().is_none_or(|sums| sums.has(a + b))
            && self.differences.as_ref().is_none_or(|all| all.has(a.abs_diff(b)))
            && (!self.coprime || gcd(a, b) == 1)
            && self.pairs.as_ref().is_none_or(|pairs| pairs.has(a, b))
    }

    /// A line that names a `board`, its `numbers` and these rules. Long lists are cut short.
    pub fn outline(&self, board: impl fmt::Display, numbers: impl fmt::Display) -> String {
        const LONGEST_LIST: usize = 40;
        let part =
            |name: &str, list: String| match list.match_indices(',').find(|at| at.0 > LONGEST_LIST)
            {
                Some((end, _)) => format!(", {name} {},…", &list[..end]),
                None => format!(", {name} {list}"),
            };
        let mut text = board.to_string() + &part("numbers", numbers.to_string());
        text.extend(self.sums().map(|sums| part("sums", sums.to_string())));
        text.extend(self.differences.as_ref().map(|all| part("differences", all.to_string())));
        text.extend(self.coprime.then_some(", coprime"));
        text.extend(self.pairs.as_ref().map(|all| format!(", {} pairs", all.as_slice().len())));
        text
    }

    /// In words, the first rule that two cells with these numbers break. They must break one.
    pub fn breach(&self, [first, second]: [impl fmt::Display; 2], a: u32, b: u32) -> String {
        let (sum, difference) = (a + b, a.abs_diff(b));
        let both = format!("{first} and {second} are {a} and {b}");
        if let Some(wanted) = self.sums().filter(|it| !it.has(sum)).map(Set::in_words) {
            format!("{first} + {second} is {a} + {b} = {sum}, which is not {wanted}")
        } else if let Some(all) = self.differences.as_ref().filter(|it| !it.has(difference)) {
            format!("{both}, whose difference {difference} is not {}", all.in_words())
        } else if self.coprime && gcd(a, b) != 1 {
            format!("{both}, which share the factor {}", gcd(a, b))
        } else {
            format!("{both}, which are not among the pairs")
        }
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Prime sums are the same rule, whether they are given or not.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        (self.sums(), &self.differences, self.coprime, &self.pairs)
            == (other.sums(), &other.differences, other.coprime, &other.pairs)
    }
}

impl Eq for Rules {}

/// As the command's options, each after a space.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sums().map_or(Ok(()), |sums| write!(f, " --sums {sums}"))?;
        self.differences.iter().try_for_each(|all| write!(f, " --differences {all}"))?;
        f.write_str(if self.coprime { " --coprime" } else { "" })?;
        self.pairs.iter().try_for_each(|pairs| write!(f, " --pairs {}", pairs.fingerprint()))
    }
}
