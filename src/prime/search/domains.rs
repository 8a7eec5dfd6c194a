//! Rules numbers out of cells before any search.

use crate::prime::Problem;
use crate::prime::mask::{self, ANY};
use crate::prime::partners::{Partners, Split};

/// For each cell, the numbers that it may hold. All are empty if there is plainly no filling.
pub(super) fn narrow(problem: &Problem, partners: &Partners) -> Vec<Vec<u64>> {
    let mut domains = vec![mask::full(problem.max); problem.cells()];
    for (&cell, &number) in &problem.pins {
        mask::keep(&mut domains[cell], number..=number);
    }
    leave_room_above(problem, &mut domains);
    if let Some(split) = &partners.split {
        split_by_class(problem, split, &mut domains);
    }
    propagate(problem, partners, &mut domains);
    if !has_enough_numbers(&domains) {
        domains.iter_mut().for_each(|domain| domain.fill(0));
    }
    domains
}

/// A cell that must be smaller than `k` others cannot hold the `k` largest numbers.
fn leave_room_above(problem: &Problem, domains: &mut [Vec<u64>]) {
    for pairs in problem.rising_pairs().chunk_by(|a, b| a.0 == b.0) {
        mask::keep(&mut domains[pairs[0].0], 1..=problem.max.saturating_sub(pairs.len() as u32));
    }
}

/// If all sums are odd, say, or all even, the first cell's class settles that of every cell. Keeps the
/// choices that fit the board and the supply of each class.
fn split_by_class(problem: &Problem, split: &Split, domains: &mut [Vec<u64>]) {
    let (painting, cells) = (problem.board.painting(), problem.cells());
    let colours = match painting.colours {
        None if split.alternates => return domains.iter_mut().for_each(|domain| domain.fill(0)),
        _ if !painting.is_connected => return,
        Some(colours) if split.alternates => colours,
        _ => vec![0; cells],
    };
    let supply = mask::len(&split.class) as usize;
    let fits = |&inside: &u8| {
        let needed = colours.iter().filter(|&&colour| colour == inside).count();
        needed <= supply && cells - needed <= problem.max as usize - supply
    };
    let choices: Vec<_> = (0..2).filter(fits).collect();
    for (colour, domain) in colours.iter().zip(domains) {
        for (word, &class) in domain.iter_mut().zip(&split.class) {
            let kinds = choices.iter().map(|inside| if inside == colour { class } else { !class });
            *word &= kinds.fold(0, |all, kind| all | kind);
        }
    }
}

/// Drops numbers that lack a partner in a neighbouring cell, or are another cell's only choice.
fn propagate(Problem { board, pins, .. }: &Problem, partners: &Partners, domains: &mut [Vec<u64>]) {
    // Pins go first: two full domains take long to compare where few numbers suit each other.
    let free = (0..board.cells()).filter(|cell| !pins.contains_key(cell));
    let mut changed = Vec::from_iter(free.chain(pins.keys().copied()));
    while let Some(cell) = changed.pop() {
        let here = domains[cell].clone();
        let mut strike = |other: usize, lost: &dyn Fn(&[u64]) -> Vec<u64>| {
            let lost = lost(&domains[other]);
            if mask::common(&domains[other], &lost) > 0 {
                domains[other].iter_mut().zip(lost).for_each(|(word, lost)| *word &= !lost);
                changed.retain(|&queued| queued != other);
                changed.push(other);
            }
        };
        for other in board.neighbours(cell) {
            strike(other, &|there| without_partner(there, &here, partners));
        }
        if mask::len(&here) == 1 {
            (0..board.cells()).filter(|&c| c != cell).for_each(|c| strike(c, &|_| here.clone()));
        }
    }
}

fn without_partner(numbers: &[u64], beside: &[u64], partners: &Partners) -> Vec<u64> {
    let mut lonely = numbers.to_vec();
    for number in mask::numbers(beside) {
        lonely.iter_mut().zip(partners.of::<ANY>(number)).for_each(|(word, met)| *word &= !met);
        if mask::is_empty(&lonely) {
            break;
        }
    }
    lonely
}

/// Whether, for each cell's domain and for their union, the cells confined to it fit in it.
fn has_enough_numbers(domains: &[Vec<u64>]) -> bool {
    let mut union = domains[0].clone();
    for domain in domains {
        union.iter_mut().zip(domain).for_each(|(all, word)| *all |= word);
    }
    let tight = |set: &&Vec<u64>| mask::len(set) < domains.len() as u64;
    domains.iter().chain([&union]).filter(tight).all(|set| {
        let confined = domains.iter().filter(|&d| mask::common(d, set) == mask::len(d));
        confined.count() as u64 <= mask::len(set)
    })
}
