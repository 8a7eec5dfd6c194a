//! A band's completions, for each choice of the column partitions of its three boxes.

use super::chute::Indexed;
use super::splits::cross;
use crate::{Cancel, Result};

/// Three dimensions, the last the fastest. No entry passes 1,728.
pub(super) struct Completions {
    pub ways: Vec<i16>,
    /// The length of the last dimension.
    pub width: usize,
}

impl Completions {
    /// `rows` are the band's fits, and `boxes` says which box of theirs each dimension is. `columns`
    /// has the partitions of each dimension.
    pub fn new(
        rows: &Indexed,
        boxes: [usize; 3],
        columns: [&[u16]; 3],
        cancel: &Cancel,
    ) -> Result<Self> {
        // By dimension, row partition and column partition: 1 if they cross.
        let [first, second, third] = [0, 1, 2].map(|i| {
            let crossings =
                |&row| columns[i].iter().map(|&column| i16::from(cross(row, column))).collect();
            rows.partitions[boxes[i]].iter().map(crossings).collect::<Vec<Vec<_>>>()
        });
        let mut by_first = vec![Vec::new(); first.len()];
        for fit in &rows.fits {
            let [a, b, c] = boxes.map(|i| usize::from(fit[i]));
            by_first[a].push((b, c));
        }
        let crossed: Vec<Vec<_>> = (0..columns[1].len())
            .map(|column| (0..second.len()).filter(|&row| second[row][column] == 1).collect())
            .collect();

        // One box at a time trades its rows for its columns, so no step has more than one to go through.
        let width = columns[2].len();
        let mut ways = vec![0; columns[0].len() * columns[1].len() * width];
        let mut partial = vec![0; second.len() * width];
        for (column, plane) in ways.chunks_mut(columns[1].len() * width).enumerate() {
            cancel.check()?;
            partial.fill(0);
            for row in (0..first.len()).filter(|&row| first[row][column] == 1) {
                for &(b, c) in &by_first[row] {
                    add(&mut partial[b * width..][..width], &third[c]);
                }
            }
            for (line, rows) in plane.chunks_mut(width).zip(&crossed) {
                for &row in rows {
                    add(line, &partial[row * width..][..width]);
                }
            }
        }
        Ok(Self { ways, width })
    }
}

fn add(sums: &mut [i16], terms: &[i16]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = sum.wrapping_add(*term);
    }
}
