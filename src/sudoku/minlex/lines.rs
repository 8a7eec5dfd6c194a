//! A grid's rows and columns, as the lines from which the rows of its form are chosen.

use crate::sudoku::Grid;

/// Lines 0 to 8 are the rows, and 9 to 17 the columns, which are the rows of the transpose.
pub(super) struct GridLines {
    /// Padded to a size that compares at once, and that any four bits may index.
    cells: [[u8; 16]; 18],
    /// For each line, the equal lines before it in its band, a bit each.
    twins: [u32; 18],
    /// Whether some line holds a digit twice.
    pub repeat: bool,
}

impl GridLines {
    pub fn new(grid: &Grid) -> Self {
        let mut cells = [[0; 16]; 18];
        let (mut in_columns, mut twice) = ([0_u32; 9], 0);
        for (row, digits) in grid.0.as_chunks::<9>().0.iter().enumerate() {
            cells[row][..9].copy_from_slice(digits);
            let mut in_row = 0;
            for (column, &digit) in digits.iter().enumerate() {
                cells[9 + column][row] = digit;
                twice |= (in_row | in_columns[column]) & 1 << digit;
                in_row |= 1 << digit;
                in_columns[column] |= 1 << digit;
            }
        }
        let mut twins = [0; 18];
        for band in (0..18).step_by(3) {
            for (before, line) in [(band, band + 1), (band, band + 2), (band + 1, band + 2)] {
                twins[line] |= u32::from(cells[before] == cells[line]) << before;
            }
        }
        Self { cells, twins, repeat: twice > 1 }
    }

    #[inline(always)]
    pub fn digit(&self, line: u8, column: u8) -> u8 {
        self.cells[usize::from(line)][usize::from(column & 15)]
    }

    /// Whether one of the lines `among` comes before `line` in its band, and equals it.
    pub fn has_twin(&self, line: u8, among: u32) -> bool {
        self.twins[usize::from(line)] & among != 0
    }
}

/// The lines of the band that `line` is in.
pub(super) fn band_of(line: u8) -> u32 {
    7 << (line / 3 * 3)
}
