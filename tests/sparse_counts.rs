//! Counts of sparse grids, against the reference tables.

use gridmill::Runner;
use gridmill::sudoku::{self, Counter, Grid};

const ALL_GRIDS: u128 = 6_670_903_752_021_072_936_960;

/// Counts the grids of a table, and checks them against `column`. Returns the table's numbers.
fn check_table(name: &str, column: usize) -> Option<Vec<[u128; 2]>> {
    let text =
        std::fs::read_to_string(crate::common::shared()?.join("reference").join(name)).unwrap();
    let row = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        (fields[0].parse::<Grid>().unwrap(), [1, 2].map(|i| fields[i].parse::<u128>().unwrap()))
    };
    let (grids, numbers): (Vec<_>, Vec<_>) = text.lines().skip(1).map(row).unzip();
    let counts = Counter::new().count(&Runner::new(), &grids).unwrap();
    assert_eq!(counts, Vec::from_iter(numbers.iter().map(|row| row[column])));
    Some(numbers)
}

#[test]
fn grids_of_8_to_18_clues() {
    let Some(rows) = check_table("sparse-counts.tsv", 1) else { return };
    assert_eq!(rows.len(), 11);
}

#[test]
fn the_44_kinds_of_first_band() {
    let Some(rows) = check_table("bands-44.tsv", 0) else { return };
    let sum: u128 = rows.iter().map(|[solutions, class_size]| solutions * class_size).sum();
    // The classes hold the bands with a fixed first box, whose other boxes have their columns in order.
    assert_eq!((rows.len(), sum * 362_880 * 72), (44, ALL_GRIDS));
}

#[test]
fn a_number_too_wide_for_count_is_refused_and_not_cut() {
    let runner = Runner::new();
    let error = sudoku::count(&runner, &Grid::EMPTY, None).unwrap_err();
    assert!(error.to_string().contains("64 bits"), "{error}");
    assert_eq!(sudoku::count(&runner, &Grid::EMPTY, Some(u64::MAX)).unwrap(), u64::MAX);
    assert_eq!(Counter::new().count(&runner, &[Grid::EMPTY]).unwrap(), [ALL_GRIDS]);
}
