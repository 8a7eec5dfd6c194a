//! Pairs of numbers or of cells, and the files that have one on each line.

use std::path::Path;
use std::sync::Arc;

use super::numbers::LARGEST;
use super::words::{is_title, number, quoted, words};
use crate::io::source::Origin;
use crate::{Cancel, Error, Result};

/// A longer file is refused. This is about twenty million pairs.
const MOST_BYTES: usize = 256 << 20;

/// The pairs of numbers that may be neighbours, in either order.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Pairs, Problem};
///
/// let path = Problem::new("1x3".parse()?, 3)?.with_pairs(Pairs::new([(3, 1), (2, 3)])?);
/// assert_eq!(path.count(&Runner::new())?, 2);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs(
    /// Rising, each once and with its smaller one first.
    Arc<[(u32, u32)]>,
);

impl Pairs {
    /// These. A pair that has a number twice, or one that a problem lacks, is never used.
    pub fn new(pairs: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        let checked = |pair| of_numbers(pair).map(|()| pair).map_err(Error::refused);
        pairs.into_iter().map(checked).collect::<Result<_>>().map(Self::sorted)
    }

    /// Reads a file with two numbers on each line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::of_file(path.as_ref(), of_numbers)
    }

    pub(super) fn sorted(mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.iter_mut().for_each(|(a, b)| (*a, *b) = (*a.min(b), *a.max(b)));
        pairs.retain(|(a, b)| a != b);
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs.into())
    }

    /// Reads a file of pairs, each of which must pass `check`.
    pub(super) fn of_file(
        path: &Path,
        check: fn((u32, u32)) -> Result<(), String>,
    ) -> Result<Self> {
        let (origin, name) = (Origin::Path(path.to_owned()), path.display());
        origin.check()?;
        let mut source = origin.open(&Cancel::default()).map_err(|why| Error::read(&name, why))?;
        while !source.has_ended() && source.text().len() <= MOST_BYTES {
            source.fill(2 * source.text().len() + 4096, std::time::Duration::from_secs(1))?;
        }
        source.take_failure().map_or(Ok(()), |why| Err(Error::read(&name, why)))?;
        if source.text().len() > MOST_BYTES {
            let cause = format!("it has over {} MiB of text; give fewer pairs", MOST_BYTES >> 20);
            return Err(Error::input(name, cause));
        }
        let mut pairs = Vec::new();
        for (nth, line) in (1..).zip(source.text().split(|&byte| byte == b'\n')) {
            if words(line).next().is_none() || (pairs.is_empty() && is_title(line, &[2])) {
                continue;
            }
            let pair = pair(line).and_then(|pair| check(pair).map(|()| pair));
            pairs.push(pair.map_err(|why| Error::input(&name, format!("line {nth}: {why}")))?);
        }
        if pairs.is_empty() {
            return Err(Error::input(name, "it holds no pair; write two numbers on each line"));
        }
        Ok(Self::sorted(pairs))
    }

    pub(super) fn as_slice(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub(super) fn has(&self, a: u32, b: u32) -> bool {
        self.0.binary_search(&(a.min(b), a.max(b))).is_ok()
    }

    /// What stands for them among a stored run's options, where a file's name would say too little.
    pub(super) fn fingerprint(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        for number in self.0.iter().flat_map(|&(a, b)| [a, b]) {
            hasher.update(&number.to_le_bytes());
        }
        format!("({} pairs, checksum {:08x})", self.0.len(), hasher.finalize())
    }
}

fn of_numbers((a, b): (u32, u32)) -> Result<(), String> {
    let (larger, most) = (a.max(b), LARGEST);
    if larger > most { Err(format!("{larger} is too large; give 0 to {most}")) } else { Ok(()) }
}

fn pair(line: &[u8]) -> Result<(u32, u32), String> {
    const ADVICE: &str = "write two whole numbers on each line, such as 1 2";
    let read =
        |word| number(word).ok_or_else(|| format!("{} is no number; {ADVICE}", quoted(word)));
    match words(line).map(read).collect::<Result<Vec<_>, _>>()?[..] {
        [a, b] => Ok((a, b)),
        [_] => Err(format!("it has one number; {ADVICE}")),
        ref all => Err(format!("it has {} numbers; {ADVICE}", all.len())),
    }
}
