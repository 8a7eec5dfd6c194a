//! Adds up the shares that the shards of a count hold.
//!
//! The last value of a line or of a table's row is a share, `[-]DIGITS[/DIVISOR]`. Methods that count
//! by inclusion and exclusion, or divide by a symmetry, give shares that mean something only in their sum.

const UNEVEN: &str = "its counts do not line up with those of the other parts, or pass 2^128";
const IMPOSSIBLE: &str = "cannot merge: the parts add up to no whole count; run them all again";

/// The lines of the shards so far.
pub(super) struct Sum {
    lines: Option<Vec<Share>>,
    /// That of a table, with its line end.
    header: String,
    /// Whether shares are taken modulo 2^128, in two's complement.
    is_signed: bool,
}

struct Share {
    /// The text before the number, and after it.
    label: [String; 2],
    numerator: u128,
    divisor: u128,
}

impl Sum {
    pub fn new(is_signed: bool) -> Self {
        Self { lines: None, header: String::new(), is_signed }
    }

    /// Adds one shard's text.
    pub fn add(&mut self, text: &str) -> Result<(), &'static str> {
        let header = text
            .split_inclusive('\n')
            .next()
            .filter(|first| !first.contains(|c: char| c.is_ascii_digit()));
        self.header = header.unwrap_or_default().to_owned();
        let shares = text[self.header.len()..].lines().map(|line| self.parse(line));
        let shares = shares.collect::<Option<Vec<_>>>().ok_or(UNEVEN)?;
        self.lines = Some(match self.lines.take() {
            None => shares,
            Some(sums) if sums.len() != shares.len() => return Err(UNEVEN),
            Some(sums) => (sums.into_iter().zip(shares))
                .map(|(sum, share)| self.plus(sum, share).ok_or(UNEVEN))
                .collect::<Result<_, _>>()?,
        });
        Ok(())
    }

    /// The text of the whole, and the sum of its counts.
    pub fn finish(self) -> Result<(String, u128), &'static str> {
        let (mut text, mut total) = (self.header, 0_u128);
        for Share { label: [label, end], numerator, divisor } in self.lines.unwrap_or_default() {
            if (self.is_signed && numerator.cast_signed() < 0) || numerator % divisor != 0 {
                return Err(IMPOSSIBLE);
            }
            text += &format!("{label}{}{end}\n", numerator / divisor);
            total = total.saturating_add(numerator / divisor);
        }
        Ok((text, total))
    }

    fn parse(&self, line: &str) -> Option<Share> {
        let (line, end) = line.split_at(line.trim_end_matches(['"', '}']).len());
        let (label, share) =
            line.split_at(line.rfind([' ', ',', '\t', ':', '"']).map_or(0, |gap| gap + 1));
        let (numerator, divisor) = share.split_once('/').unwrap_or((share, "1"));
        let numerator = match numerator.strip_prefix('-').filter(|_| self.is_signed) {
            Some(digits) => digits.parse::<u128>().ok()?.wrapping_neg(),
            None => numerator.parse().ok()?,
        };
        let divisor = divisor.parse().ok().filter(|&divisor| divisor > 0)?;
        Some(Share { label: [label, end].map(str::to_owned), numerator, divisor })
    }

    fn plus(&self, sum: Share, share: Share) -> Option<Share> {
        let divisor = sum.divisor.max(share.divisor);
        let scaled = |term: &Share| {
            (term.label == sum.label && divisor.is_multiple_of(term.divisor))
                .then(|| term.numerator.overflowing_mul(divisor / term.divisor))
        };
        let ((left, left_wrapped), (right, right_wrapped)) = (scaled(&sum)?, scaled(&share)?);
        let (numerator, wrapped) = left.overflowing_add(right);
        let fits = self.is_signed || !(wrapped || left_wrapped || right_wrapped);
        fits.then_some(Share { numerator, divisor, ..sum })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(is_signed: bool, texts: &[&str]) -> Result<String, &'static str> {
        let mut sum = Sum::new(is_signed);
        texts.iter().try_for_each(|text| sum.add(text))?;
        sum.finish().map(|(text, total)| format!("{text}= {total}"))
    }

    #[test]
    fn counts_add_up_past_64_bits_and_only_under_equal_labels() {
        let (large, most) = ("7 18446744073709551615\n8 1\n", u128::MAX.to_string());
        let twice = "7 36893488147419103230\n8 2\n= 36893488147419103232";
        assert_eq!(total(false, &[large, large]).unwrap(), twice);
        assert_eq!(total(false, &["0\n", &most]).unwrap(), format!("{most}\n= {most}"));
        for texts in [["7 1\n", "8 1\n"], ["7 1\n", "7 1\n8 1\n"], ["1\n", &most], ["2", "-1"]] {
            assert_eq!(total(false, &texts), Err(UNEVEN), "{texts:?}");
        }
    }

    #[test]
    fn the_rows_of_tables_add_up_too() {
        let csv = ["n,count\n9,-1/2\n", "n,count\n9,5/2\n"];
        assert_eq!(total(true, &csv).unwrap(), "n,count\n9,2\n= 2");
        let json = "{\"n\":9,\"count\":\"3\"}\n";
        assert_eq!(total(false, &[json; 2]).unwrap(), json.replace('3', "6") + "= 6");
    }

    #[test]
    fn signed_shares_and_fractions_must_add_up_to_a_count() {
        assert_eq!(total(true, &["9 -5/8\n", "9 1\n", "9 21/8\n"]).unwrap(), "9 3\n= 3");
        let most = i128::MAX.to_string();
        assert_eq!(total(true, &[&most, &most, "7"]).unwrap(), "5\n= 5");
        assert_eq!(total(true, &["-5", "4"]), Err(IMPOSSIBLE));
        assert_eq!(total(true, &["5/8", "4/8"]), Err(IMPOSSIBLE));
        assert_eq!(total(true, &["5/8", "4/3"]), Err(UNEVEN));
        assert_eq!(total(true, &["5/0"]), Err(UNEVEN));
    }
}
