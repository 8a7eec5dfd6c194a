//! The rules that are neither a sum nor a relation of two cells, as automata that read digits.

/// Three numbers whose meaning is the automaton's own. It starts from zeros.
pub(crate) type State = [i32; 3];

/// Up to this side, a sum remembers its digits, so that none comes twice. That strikes far more,
/// but above it there would be tens of thousands of states for each cell.
const REMEMBERS_UP_TO: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Automaton {
    /// These two read the ends first. The state is the lower end and the higher.
    Between,
    Lockout(u8),
    /// Digits that must come, and zeros. The state has a bit for each that came.
    Holding([u8; 4]),
    /// The state is the crust that opened the filling, or -1 after it; the sum; and its digits.
    Sandwich(i32),
    /// The state is how many digits count, their sum, and which they are.
    XSum(i32),
    /// The state is the tallest so far, and how many are seen.
    Skyscraper(u8),
    /// This digit is in the first half as often as in the second. The state is its lead.
    AsOften(u8),
}

impl Automaton {
    /// The state after `digit` in the cell `at`, of `length`, unless that breaks the rule.
    pub fn step(
        self,
        side: usize,
        length: usize,
        at: usize,
        [a, b, c]: State,
        digit: i32,
    ) -> Option<State> {
        let bit = i32::from(side <= REMEMBERS_UP_TO) << digit;
        let is_crust = digit == 1 || digit == side as i32;
        let (is_kept, next) = match self {
            Self::Between | Self::Lockout(_) if at == 0 => (true, [digit, 0, 0]),
            Self::Between if at == 1 => (true, [a.min(digit), a.max(digit), 0]),
            Self::Between => (a < digit && digit < b, [a, b, 0]),
            Self::Lockout(gap) if at == 1 => {
                ((a - digit).abs() >= gap.into(), [a.min(digit), a.max(digit), 0])
            }
            Self::Lockout(_) => (digit < a || b < digit, [a, b, 0]),
            Self::Holding(digits) => {
                let awaited = (0..4).find(|&i| a >> i & 1 == 0 && i32::from(digits[i]) == digit);
                (true, [a | awaited.map_or(0, |i| 1 << i), 0, 0])
            }
            Self::Sandwich(_) if a == 0 => (true, [if is_crust { digit } else { 0 }, 0, 0]),
            Self::Sandwich(_) if a < 0 => (!is_crust, [a, 0, 0]),
            Self::Sandwich(total) if is_crust => (digit != a && b == total, [-1, 0, 0]),
            Self::Sandwich(total) => (c & bit == 0 && b + digit <= total, [a, b + digit, c | bit]),
            Self::XSum(total) => {
                let (count, read) = (if at == 0 { digit } else { a }, at as i32 + 1);
                let is_done = read > count || (read == count && c & bit == 0 && b + digit == total);
                let goes_on = read < count && c & bit == 0 && b + digit < total;
                (is_done || goes_on, if is_done { [0; 3] } else { [count, b + digit, c | bit] })
            }
            Self::Skyscraper(_) if digit <= a => (digit < a && a > at as i32, [a, b, 0]),
            Self::Skyscraper(seen) => (b < seen.into(), [digit, b + 1, 0]),
            Self::AsOften(own) => {
                let lead =
                    a + i32::from(digit == i32::from(own)) * if at < length / 2 { 1 } else { -1 };
                (lead >= 0, [lead, 0, 0])
            }
        };
        is_kept.then_some(next)
    }

    /// Whether the rule holds if this is the state after the last cell.
    pub fn accepts(self, side: usize, [a, b, _]: State) -> bool {
        match self {
            Self::Between | Self::Lockout(_) => true,
            Self::Holding(digits) => (0..4).all(|i| digits[i] == 0 || a >> i & 1 == 1),
            Self::Sandwich(_) => a < 0,
            Self::Skyscraper(seen) => a == side as i32 && b == i32::from(seen),
            Self::XSum(_) | Self::AsOften(_) => a == 0,
        }
    }
}
