use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;

/// Grids and their forms, from a brute-force program that shares nothing with this one.
fn known() -> impl Iterator<Item = [Grid; 2]> {
    let pairs = include_str!("known.tsv").lines().map(|line| line.split_once('\t').unwrap());
    pairs.map(|(grid, form)| [grid, form].map(|text| text.parse().unwrap()))
}

/// The 1,296 orders of nine lines that keep bands together.
fn line_orders() -> Vec<[usize; 9]> {
    let three = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |code: usize| {
        let part = |at: usize| three[code / 6_usize.pow(at as u32) % 6];
        std::array::from_fn(|line| 3 * part(3)[line / 3] + part(line / 3)[line % 3])
    };
    (0..1296).map(order).collect()
}

fn grid_of(mut digit: impl FnMut(usize, usize) -> usize) -> Grid {
    Grid::new(std::array::from_fn(|cell| digit(cell / 9, cell % 9) as u8)).unwrap()
}

fn transposed(grid: &Grid) -> Grid {
    grid_of(|row, column| grid.0[9 * column + row].into())
}

/// Tries every arrangement, and leaves each at its first cell that is too large.
fn brute_force(grid: &Grid) -> Grid {
    let (orders, mut best) = (line_orders(), [9; 81]);
    for grid in [*grid, transposed(grid)] {
        for rows in &orders {
            'arrangement: for columns in &orders {
                let (mut labels, mut given, mut smaller) = ([0; 10], 0, false);
                for cell in 0..81 {
                    let digit = usize::from(grid.0[9 * rows[cell / 9] + columns[cell % 9]]);
                    if digit != 0 && labels[digit] == 0 {
                        given += 1;
                        labels[digit] = given;
                    }
                    if !smaller && labels[digit] > best[cell] {
                        continue 'arrangement;
                    }
                    smaller |= labels[digit] < best[cell];
                    best[cell] = labels[digit];
                }
            }
        }
    }
    Grid(best)
}

struct Random(ChaCha8Rng, Vec<[usize; 9]>);

impl Random {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed), line_orders())
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn permutation(&mut self) -> [usize; 9] {
        let mut all = std::array::from_fn(|at| at);
        (1..9).for_each(|at| all.swap(at, self.below(at + 1)));
        all
    }

    /// An equivalent grid.
    fn shuffled(&mut self, grid: &Grid) -> Grid {
        let grid = if self.below(2) == 0 { *grid } else { transposed(grid) };
        let [rows, columns] = [self.below(1296), self.below(1296)].map(|at| self.1[at]);
        let digits = self.permutation();
        grid_of(|row, column| match grid.0[9 * rows[row] + columns[column]] {
            0 => 0,
            digit => 1 + digits[usize::from(digit) - 1],
        })
    }

    /// Part of a solution or of a Latin square, or noise of a few digits; then maybe a stray digit.
    fn grid(&mut self) -> Grid {
        let mut solutions = known().filter(|[grid, _]| grid.clues() == 81);
        let [solution, _] = solutions.nth(self.below(3)).unwrap();
        let (kind, digits) = (self.below(4), 1 + self.below(9));
        let clues = [3, 8, 17, 25, 35, 50, 75, 81][self.below(8)];
        let (rows, columns) = (self.permutation(), self.permutation());
        let mut grid = grid_of(|row, column| match kind {
            _ if self.below(81) >= clues => 0,
            0 => 1 + self.below(digits),
            1 => solution.0[9 * rows[row] + columns[column]].into(),
            _ => solution.0[9 * row + column].into(),
        });
        if self.below(5) == 0 {
            grid.0[self.below(81)] = self.below(10) as u8;
        }
        grid
    }
}

/// Grids on which very many arrangements tie.
fn symmetric_grids() -> [Grid; 12] {
    let patterns: [fn(usize, usize) -> usize; 12] = [
        |_, _| 0,
        |_, _| 1,
        |row, _| 1 + row,
        |row, column| 1 + (row * 3 + row / 3 + column) % 9,
        |row, column| 1 + (row + column / 3) % 3 * 3 + (row / 3 + column) % 3,
        |row, column| 1 + (row / 3 + column / 3) % 3 * 3 + (row + column) % 3,
        |row, column| 1 + row % 3 * 3 + column % 3,
        |row, column| 1 + row / 3 * 3 + column / 3,
        |row, column| usize::from(row == column) * (1 + row),
        |row, column| usize::from(row != column),
        |row, column| usize::from(row == column % 3 * 3 + column / 3),
        |row, column| usize::from(row < 3 && column < 3) * (1 + row * 3 + column),
    ];
    patterns.map(grid_of)
}

#[test]
fn known_forms_are_reproduced() {
    let mut minlex = Minlex::default();
    assert_eq!(known().count(), 27);
    for [grid, form] in known() {
        assert_eq!(minlex.of(&grid), form, "{grid}");
    }
}

#[test]
fn random_grids_match_brute_force() {
    let (mut minlex, mut random) = (Minlex::default(), Random::new(9));
    for _ in 0..24 {
        let grid = random.grid();
        assert_eq!(minlex.of(&grid), brute_force(&grid), "{grid}");
    }
}

#[test]
fn equivalent_grids_share_a_form_that_is_its_own() {
    let (mut minlex, mut random) = (Minlex::default(), Random::new(10));
    for _ in 0..2000 {
        let grid = random.grid();
        let form = minlex.of(&grid);
        assert!(form <= grid && form.clues() == grid.clues(), "{grid}");
        assert_eq!(minlex.of(&random.shuffled(&grid)), form, "{grid}");
        assert_eq!(minlex.of(&form), form, "{grid}");
    }
}

#[test]
fn symmetric_grids_match_brute_force_with_few_candidates() {
    let (mut minlex, mut random) = (Minlex::default(), Random::new(11));
    for (at, mut grid) in symmetric_grids().into_iter().enumerate() {
        // On the first three, brute force would read all of every arrangement.
        let form = if at < 3 { grid } else { brute_force(&grid) };
        assert_eq!(minlex.of(&random.shuffled(&grid)), form, "{grid}");
        grid.0[random.below(81)] = random.below(10) as u8;
        assert_eq!(minlex.of(&random.shuffled(&grid)), minlex.of(&grid), "{grid}");
    }
    assert!(minlex.trials.capacity() <= 1 << 15, "{}", minlex.trials.capacity());
}

/// The method for solutions, against the one for any grid.
#[test]
fn solutions_get_the_form_that_the_general_method_finds() {
    let (mut minlex, runner) = (Minlex::default(), crate::Runner::new());
    let made = crate::sudoku::Generator::new(3).with_clues(81..=81).generate(&runner, 150).unwrap();
    let mut second_rows = HashSet::new();
    for solution in made.iter().map(|new| new.solution) {
        let form = minlex.of(&solution);
        assert_eq!(form, minlex.row_by_row(&solution), "{solution}");
        second_rows.insert(form.0[9..13].to_vec());
    }
    assert!(second_rows.contains(&vec![4, 5, 6, 7]) && second_rows.contains(&vec![4, 5, 7, 1]));
}

/// Every solution of a small size whose first row is in order.
fn small_solutions(size: Size) -> Vec<Vec<u8>> {
    let side = size.side();
    let mut grids = vec![Vec::from_iter(1..=side as u8)];
    for cell in side..size.cells() {
        let sees = |other: usize| {
            other / side == cell / side
                || other % side == cell % side
                || size.box_of(other) == size.box_of(cell)
        };
        let peers = Vec::from_iter((0..cell).filter(|&other| sees(other)));
        let longer = grids.iter().flat_map(|grid| {
            let fits = |digit: &u8| peers.iter().all(|&peer| grid[peer] != *digit);
            (1..=side as u8).filter(fits).map(|digit| [&grid[..], &[digit]].concat())
        });
        grids = longer.collect();
    }
    grids
}

/// Russell and Jarvis counted the classes of 6×6, among 28,200,960 grids.
#[test]
fn full_grids_fall_into_2_classes_at_4x4_and_49_at_6x6() {
    let mut minlex = Minlex::default();
    for (side, grids, classes) in [(4, 288 / 24, 2), (6, 28_200_960 / 720, 49)] {
        let size = Size::new(side).unwrap();
        let solutions = small_solutions(size);
        assert_eq!(solutions.len(), grids);
        let forms: HashSet<_> = solutions.iter().map(|grid| minlex.form(size, grid)).collect();
        assert_eq!(forms.len(), classes);
    }
}

/// Of all orders of `side` lines, those that keep each `group` together.
fn small_orders(side: usize, group: usize) -> Vec<Vec<usize>> {
    let digits =
        |code: usize| Vec::from_iter((0..side).map(|at| code / side.pow(at as u32) % side));
    let is_order = |lines: &Vec<usize>| {
        (0..side).all(|line| lines.contains(&line))
            && lines
                .chunks(group)
                .all(|some| some.iter().all(|line| line / group == some[0] / group))
    };
    (0..side.pow(side as u32)).map(digits).filter(is_order).collect()
}

#[test]
fn small_grids_match_brute_force() {
    let (mut minlex, mut random) = (Minlex::default(), Random::new(12));
    for (high, wide) in [(2, 2), (2, 3), (3, 2)] {
        let (size, side) = (Size::with_boxes(high, wide).unwrap(), high * wide);
        let (row_orders, column_orders) = (small_orders(side, high), small_orders(side, wide));
        for _ in 0..20 {
            let clues = random.below(side * side + 1);
            let digit =
                |_| u8::from(random.below(side * side) < clues) * (1 + random.below(side) as u8);
            let (grid, mut best) = (Vec::from_iter((0..side * side).map(digit)), vec![9]);
            for (down, across) in
                [(side, 1), (1, side)].into_iter().take(1 + usize::from(high == wide))
            {
                for (rows, columns) in row_orders
                    .iter()
                    .flat_map(|rows| column_orders.iter().map(move |columns| (rows, columns)))
                {
                    let mut seen = vec![0];
                    let label = |cell: usize| {
                        let digit = grid[rows[cell / side] * down + columns[cell % side] * across];
                        seen.extend(Some(digit).filter(|digit| !seen.contains(digit)));
                        seen.iter().position(|&known| known == digit).unwrap() as u8
                    };
                    best = best.min((0..side * side).map(label).collect());
                }
            }
            assert_eq!(minlex.form(size, &grid).cells(), best, "{grid:?}");
        }
    }
}
