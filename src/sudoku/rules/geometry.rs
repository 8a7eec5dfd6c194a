//! Where cells lie: neighbours, lines, squares and diagonals. Cells go by their places in reading order.

use super::constraint::Cells;

/// Each pair of cells that one of the `steps` joins, as rows down and columns to the right.
pub(crate) fn pairs_apart(side: usize, steps: &[(usize, isize)]) -> impl Iterator<Item = [u8; 2]> {
    (0..side * side).flat_map(move |cell| {
        steps.iter().filter_map(move |&(down, right)| {
            let (row, column) = (cell / side + down, (cell % side).checked_add_signed(right)?);
            (row.max(column) < side).then_some([cell as u8, (row * side + column) as u8])
        })
    })
}

/// The steps between cells with a common side.
pub(crate) const SIDE_BY_SIDE: &[(usize, isize)] = &[(0, 1), (1, 0)];

/// Whether two cells have a common side.
pub(crate) fn touch(side: usize, a: u8, b: u8) -> bool {
    let (a, b) = (usize::from(a), usize::from(b));
    (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) == 1
}

/// The cells of a row or a column, by its `index` from 0.
pub(crate) fn line(side: usize, is_row: bool, index: usize) -> Cells {
    (0..side).map(|at| if is_row { index * side + at } else { at * side + index } as u8).collect()
}

/// The four cells whose top left is `corner`, if they are on the board.
pub(crate) fn square_from(side: usize, corner: u8) -> Option<Cells> {
    let corner = usize::from(corner);
    let fits = (corner / side).max(corner % side) + 1 < side;
    fits.then(|| [0, 1, side, side + 1].iter().map(|step| (corner + step) as u8).collect())
}

/// The cells from a row and a column to the border, by steps of so many rows and columns.
pub(crate) fn ray(side: usize, (row, column): (i32, i32), (down, right): (i32, i32)) -> Cells {
    let places = (0..side as i32).map(|steps| (row + steps * down, column + steps * right));
    let on_board =
        places.take_while(|&(row, column)| row.min(column) >= 0 && row.max(column) < side as i32);
    on_board.map(|(row, column)| (row * side as i32 + column) as u8).collect()
}

/// The diagonal that a cell of the border names in an ISS string. Each edge has its own direction.
pub(crate) fn diagonal_from(side: usize, start: u8) -> Option<Cells> {
    let (row, column, last) =
        (i32::from(start) / side as i32, i32::from(start) % side as i32, side as i32 - 1);
    let step = match (row, column) {
        (_, 0) if row < last => (1, 1),
        (0, _) => (1, -1),
        _ if column == last && row < last => (-1, -1),
        _ if row == last && 0 < column && column < last => (-1, 1),
        _ => return None,
    };
    Some(ray(side, (row, column), step))
}

/// The lengths of the pieces into which the borders of the regions cut a line.
pub(crate) fn cut(cells: &[u8], region_of: impl Fn(usize) -> usize) -> Vec<usize> {
    cells.chunk_by(|&a, &b| region_of(a.into()) == region_of(b.into())).map(<[u8]>::len).collect()
}
