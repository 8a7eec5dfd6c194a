//! Rows, columns and boxes.

use super::Grid;

/// The cells of the nine rows, the nine columns and the nine boxes.
pub(crate) const UNITS: [[u8; 9]; 27] = {
    let (mut units, mut cell) = ([[0; 9]; 27], 0);
    while cell < 81 {
        let [row, column, block] = units_of(cell);
        units[row][cell % 9] = cell as u8;
        units[column][cell / 9] = cell as u8;
        units[block][cell / 9 % 3 * 3 + cell % 3] = cell as u8;
        cell += 1;
    }
    units
};

/// For each cell, the twenty others that share a unit with it.
pub(crate) const PEERS: [[u8; 20]; 81] = {
    let (mut peers, mut found, mut pair) = ([[0; 20]; 81], 0, 0);
    while pair < 81 * 81 {
        let (cell, other) = (pair / 81, pair % 81);
        let (a, b) = (units_of(cell), units_of(other));
        if cell != other && (a[0] == b[0] || a[1] == b[1] || a[2] == b[2]) {
            peers[cell][found % 20] = other as u8;
            found += 1;
        }
        pair += 1;
    }
    peers
};

/// A cell's row, column and box, as indices into [`UNITS`].
pub(crate) const fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// A cell's name, such as `r1c2`.
pub(crate) fn cell_name(cell: usize) -> String {
    format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)
}

/// Two equal givens in one row, column or box, as in `4 twice in row 1, at r1c1 and r1c2`. Of
/// several such pairs, it is the one whose second cell comes first.
pub(crate) fn clash_in(grid: &Grid) -> Option<String> {
    let mut holders = [[None; 10]; 27];
    for (cell, &digit) in grid.0.iter().enumerate().filter(|(_, digit)| **digit != 0) {
        for unit in units_of(cell) {
            if let Some(first) = holders[unit][usize::from(digit)].replace(cell as u8) {
                let (kind, number) = (["row", "column", "box"][unit / 9], unit % 9 + 1);
                let [first, second] = [first.into(), cell].map(cell_name);
                return Some(format!("{digit} twice in {kind} {number}, at {first} and {second}"));
            }
        }
    }
    None
}
