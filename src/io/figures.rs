//! Counts, rates and times as people read them.

/// `1,234,567`.
pub fn grouped(count: u128) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

fn three_digits(value: f64) -> String {
    let decimals = [9.995, 99.95].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}

/// `1.23M`.
pub fn rounded(value: f64) -> String {
    let prefixes = [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")];
    match prefixes.iter().find(|(size, _)| value / size < 999.5) {
        Some((size, prefix)) => three_digits(value / size) + prefix,
        None => format!("{value:.2e}"),
    }
}

/// A number of bytes, in the unit that suits it.
pub(crate) fn in_units(bytes: u128) -> String {
    let units = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let step = bytes.max(1).ilog10() as usize / 3;
    match units.get(step) {
        Some(unit) => {
            format!("{:.*} {unit}", usize::from(step > 0), bytes as f64 / 1e3_f64.powi(step as i32))
        }
        None => format!("{:.1e} bytes", bytes as f64),
    }
}

/// A length of time, in the unit that suits it.
pub fn span(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let units = [
        (1e-9, 999.5, "ns"),
        (1e-6, 999.5, "µs"),
        (1e-3, 999.5, "ms"),
        (1.0, 120.0, "s"),
        (60.0, 120.0, "min"),
        (3600.0, 48.0, "h"),
        (DAY, 730.0, "days"),
    ];
    match units.iter().find(|(size, most, _)| seconds / size < *most) {
        Some((size, _, unit)) => format!("{} {unit}", three_digits(seconds / size)),
        None => format!("{} years", rounded(seconds / (365.25 * DAY))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well_at_every_size() {
        assert_eq!([0, 999, 1000, 12_003_004].map(grouped), ["0", "999", "1,000", "12,003,004"]);
        assert_eq!([5.0, 999.7, 45.67e6, 2e18].map(rounded), ["5.00", "1.00k", "45.7M", "2.00e18"]);
        assert_eq!(
            [2.5e-4, 3.0, 7200.0, 1e11].map(span),
            ["250 µs", "3.00 s", "2.00 h", "3.17k years"]
        );
    }
}
