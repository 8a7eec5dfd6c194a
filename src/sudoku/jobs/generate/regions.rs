//! Draws the regions of a jigsaw sudoku, each in one piece.
//!
//! Many maps have no solution, and finding that out is slow. So a map starts with a solution and
//! keeps it: two regions only ever trade cells that hold the same digit.

use crate::dice::Dice;
use crate::sudoku::Size;

/// The trades that are tried for each cell. Most would cut a region in two.
const TRADES_PER_CELL: usize = 4;

/// Each cell's region in a map to start from: the boxes, or else stretches of a path that winds up
/// and down through bands of a random height.
pub(super) fn first_map(size: Size, dice: &mut Dice) -> Vec<usize> {
    let (side, mut path) = (size.side(), Vec::new());
    if size.boxes().is_some() {
        return (0..size.cells()).map(|cell| size.box_of(cell)).collect();
    }
    // A side without boxes is odd, so each band ends in the corner above the start of the next.
    for band in 0.. {
        let top = path.len() / side;
        let height = (2 + dice.below(side.isqrt())).min(side - top);
        for (across, down) in
            (0..side).flat_map(|across| (0..height).map(move |down| (across, down)))
        {
            let column = if band % 2 == 0 { across } else { side - 1 - across };
            path.push(
                (top + if across % 2 == 0 { down } else { height - 1 - down }) * side + column,
            );
        }
        if path.len() == size.cells() {
            break;
        }
    }
    let mut map = vec![0; size.cells()];
    path.iter().enumerate().for_each(|(step, &cell)| map[cell] = step / side);
    map
}

/// Changes a `map` at random. Its regions stay in one piece, and `solution` stays one.
pub(super) fn trade(map: &mut [usize], solution: &[u8], dice: &mut Dice) {
    let side = map.len().isqrt();
    for _ in 0..TRADES_PER_CELL * map.len() {
        let given = dice.below(map.len());
        let Some(next) =
            neighbours(side, given).nth(dice.below(4)).filter(|&next| map[next] != map[given])
        else {
            continue;
        };
        let Some(taken) = (0..map.len())
            .find(|&cell| map[cell] == map[next] && solution[cell] == solution[given])
        else {
            continue;
        };
        map.swap(given, taken);
        if !is_whole(map, given) || !is_whole(map, taken) {
            map.swap(given, taken);
        }
    }
}

fn neighbours(side: usize, cell: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / side, cell % side);
    let steps = [
        (row > 0, -(side as isize)),
        (row + 1 < side, side as isize),
        (column > 0, -1),
        (column + 1 < side, 1),
    ];
    steps.into_iter().filter(|step| step.0).map(move |(_, step)| cell.wrapping_add_signed(step))
}

/// Whether all of its region can be reached from `start`.
fn is_whole(map: &[usize], start: usize) -> bool {
    let (side, mut reached, mut done) = (map.len().isqrt(), vec![start], 0);
    while let Some(&cell) = reached.get(done) {
        for next in neighbours(side, cell) {
            if map[next] == map[start] && !reached.contains(&next) {
                reached.push(next);
            }
        }
        done += 1;
    }
    reached.len() == side
}
