//! Brute force, straight from the definitions. It shares no code with what it checks.

use std::collections::HashSet;

use crate::prime::{Format, Problem, Set, Shape};

pub(in crate::prime) type Filling = Vec<u32>;

/// All fillings in order, or `None` if they take more than `steps` to find.
pub(in crate::prime) fn fillings(problem: &Problem, mut steps: u64) -> Option<Vec<Filling>> {
    let mut all = Vec::new();
    extend(problem, &mut Vec::new(), &mut all, &mut steps)?;
    if problem.distinct {
        let mut beaten = HashSet::new();
        // The first of a class that comes is its smallest.
        all.retain(|filling| {
            let is_first = !beaten.contains(filling);
            beaten.extend(is_first.then(|| images(problem.shape(), filling)).into_iter().flatten());
            is_first
        });
    }
    Some(all)
}

fn extend(
    problem: &Problem,
    part: &mut Filling,
    all: &mut Vec<Filling>,
    steps: &mut u64,
) -> Option<()> {
    let (at, Shape { rows, columns, rows_wrap, columns_wrap }) = (part.len(), problem.shape());
    if at == rows * columns {
        all.push(part.clone());
        return Some(());
    }
    let beside: Vec<usize> = if problem.board.is_drawn() {
        problem.board.neighbours(at).filter(|&other| other < at).collect()
    } else {
        let (row, column) = (at / columns, at % columns);
        let earlier = [
            (column > 0).then(|| at - 1),
            (row > 0).then(|| at - columns),
            (rows_wrap && column + 1 == columns).then(|| at - column),
            (columns_wrap && row + 1 == rows).then_some(column),
        ];
        earlier.into_iter().flatten().collect()
    };
    let numbers = problem.numbers.as_slice();
    for &number in problem.pins.get(&at).map_or(numbers, |&pin| &numbers[pin as usize - 1..][..1]) {
        *steps = steps.checked_sub(1)?;
        if !part.contains(&number) && beside.iter().all(|&other| suit(problem, part[other], number))
        {
            part.push(number);
            extend(problem, part, all, steps)?;
            part.pop();
        }
    }
    Some(())
}

fn suit(problem: &Problem, a: u32, b: u32) -> bool {
    let rules = &problem.rules;
    let has_none = rules.differences.is_none() && !rules.coprime && rules.pairs.is_none();
    let is_listed = |pairs: &[(u32, u32)]| pairs.contains(&(a, b)) || pairs.contains(&(b, a));
    let shares = |factor: u32| a.is_multiple_of(factor) && b.is_multiple_of(factor);
    rules.sums.as_ref().map_or_else(|| !has_none || has(&Set::Prime, a + b), |set| has(set, a + b))
        && rules.differences.as_ref().is_none_or(|set| has(set, a.abs_diff(b)))
        && (!rules.coprime || !(2..=a.max(b)).any(shares))
        && rules.pairs.as_ref().is_none_or(|pairs| is_listed(pairs.as_slice()))
}

fn has(set: &Set, n: u32) -> bool {
    let divisors = || (2..=n.isqrt()).filter(|&divisor| n.is_multiple_of(divisor));
    match set {
        Set::Prime => n > 1 && divisors().next().is_none(),
        Set::Composite => divisors().next().is_some(),
        Set::Semiprime => divisors().any(|d| has(&Set::Prime, d) && has(&Set::Prime, n / d)),
        Set::Square => (1..=n.min(400)).any(|root| root * root == n),
        Set::Cube => (1..=n.min(60)).any(|root| root * root * root == n),
        Set::Triangular => (1..=n.min(600)).any(|rows| rows * (rows + 1) == 2 * n),
        Set::Fibonacci => [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987].contains(&n),
        Set::Listed(all) => all.contains(&n),
        Set::Range(range) => *range.start() <= n && n <= *range.end(),
        Set::Union(sets) => sets.iter().any(|set| has(set, n)),
    }
}

/// The filling turned, mirrored and shifted in every way that leaves its shape.
fn images(shape: Shape, filling: &Filling) -> Vec<Filling> {
    let mut grids = vec![Vec::from_iter(filling.chunks(shape.columns).map(<[u32]>::to_vec))];
    let mut next = 0;
    while let Some(grid) = grids.get(next).cloned() {
        let mut moved = vec![grid.clone(); 5];
        moved[0].reverse();
        moved[1].iter_mut().for_each(|row| row.reverse());
        moved[2].iter_mut().for_each(|row| row.rotate_left(shape.rows_wrap.into()));
        moved[3].rotate_left(shape.columns_wrap.into());
        if shape.rows == shape.columns && shape.rows_wrap == shape.columns_wrap {
            moved[4] =
                (0..shape.columns).map(|c| grid.iter().map(|row| row[c]).collect()).collect();
        }
        for image in moved {
            if !grids.contains(&image) {
                grids.push(image);
            }
        }
        next += 1;
    }
    grids.iter().map(|grid| grid.concat()).collect()
}

/// The listing of `fillings`, header and all.
pub(super) fn text(problem: &Problem, format: Format, fillings: &[Filling]) -> Vec<u8> {
    let Shape { rows, columns, .. } = problem.shape();
    let join = |cells: &[u32], gap| cells.iter().map(u32::to_string).collect::<Vec<_>>().join(gap);
    let width = (problem.max().to_string().len() + 1).max(3);
    let mut text = Vec::new();
    if format == Format::Csv {
        let names = (1..=rows).flat_map(|r| (1..=columns).map(move |c| format!("r{r}c{c}")));
        text.extend((names.collect::<Vec<_>>().join(",") + "\n").bytes());
    }
    for filling in fillings {
        let by_rows = filling.chunks(columns);
        let line = match format {
            Format::Line => join(filling, " "),
            Format::Csv => join(filling, ","),
            Format::Jsonl => serde_json::json!(by_rows.collect::<Vec<_>>()).to_string(),
            Format::Grid => by_rows
                .map(|row| row.iter().map(|n| format!("{n:width$}")).collect::<String>() + "\n")
                .collect(),
            Format::Packed => {
                let bytes = if problem.max() <= 255 { 1 } else { 2 };
                text.extend(filling.iter().flat_map(|n| n.to_le_bytes().into_iter().take(bytes)));
                continue;
            }
            other => unreachable!("{other} is not spelled here"),
        };
        text.extend((line + "\n").bytes());
    }
    text
}
