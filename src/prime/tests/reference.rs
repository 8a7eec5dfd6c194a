//! Brute force, straight from the definitions. It shares no code with what it checks.

use std::collections::HashSet;

use crate::prime::{Format, Problem, Shape, Sums};

pub(in crate::prime) type Filling = Vec<u32>;

/// All fillings in order, or `None` if they take more than `steps` to find.
pub(in crate::prime) fn fillings(problem: &Problem, mut steps: u64) -> Option<Vec<Filling>> {
    let mut all = Vec::new();
    extend(problem, &mut Vec::new(), &mut all, &mut steps)?;
    if problem.distinct {
        let obeying: HashSet<_> = all.iter().cloned().collect();
        let is_beaten = |filling: &Filling| {
            images(problem.shape, filling).iter().any(|it| it < filling && obeying.contains(it))
        };
        all.retain(|filling| !is_beaten(filling));
    }
    Some(all)
}

fn extend(
    problem: &Problem,
    part: &mut Filling,
    all: &mut Vec<Filling>,
    steps: &mut u64,
) -> Option<()> {
    let (Shape { rows, columns, ring }, at) = (problem.shape, part.len());
    if at == rows * columns {
        all.push(part.clone());
        return Some(());
    }
    for number in problem.pins.get(&at).map_or(1..=problem.max, |&pin| pin..=pin) {
        *steps = steps.checked_sub(1)?;
        let suits = |other: usize| allows(&problem.sums, part[other] + number);
        if (at % columns == 0 || suits(at - 1))
            && (at < columns || suits(at - columns))
            && (!ring || at + 1 < columns || suits(0))
            && !part.contains(&number)
        {
            part.push(number);
            extend(problem, part, all, steps)?;
            part.pop();
        }
    }
    Some(())
}

fn allows(sums: &Sums, sum: u32) -> bool {
    match sums {
        Sums::Prime => (2..=sum.isqrt()).all(|divisor| !sum.is_multiple_of(divisor)),
        Sums::Square => (1..=sum).any(|root| root * root == sum),
        Sums::Cube => (1..=sum.min(60)).any(|root| root * root * root == sum),
        Sums::Triangular => (1..=sum.min(600)).any(|rows| rows * (rows + 1) == 2 * sum),
        Sums::Fibonacci => [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377].contains(&sum),
        Sums::Listed(sums) => sums.contains(&sum),
    }
}

/// The filling turned and mirrored in every way that leaves its shape.
fn images(shape: Shape, filling: &Filling) -> Vec<Filling> {
    let mut grid: Vec<Vec<u32>> = filling.chunks(shape.columns).map(<[u32]>::to_vec).collect();
    let mut all = Vec::new();
    for _ in 0..if shape.ring { shape.columns } else { 4 } {
        if shape.ring {
            grid[0].rotate_left(1);
        } else {
            let column = |c| grid.iter().rev().map(|row: &Vec<u32>| row[c]).collect();
            grid = (0..grid[0].len()).map(column).collect();
        }
        if grid.len() == shape.rows {
            all.push(grid.concat());
            all.push(grid.iter().flat_map(|row| row.iter().rev().copied()).collect());
        }
    }
    all
}

/// The listing of `fillings`, header and all.
pub(super) fn text(problem: &Problem, format: Format, fillings: &[Filling]) -> Vec<u8> {
    let Shape { rows, columns, .. } = problem.shape;
    let join = |cells: &[u32], gap| cells.iter().map(u32::to_string).collect::<Vec<_>>().join(gap);
    let width = (problem.max.to_string().len() + 1).max(3);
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
                let bytes = if problem.max <= 255 { 1 } else { 2 };
                text.extend(filling.iter().flat_map(|n| n.to_le_bytes().into_iter().take(bytes)));
                continue;
            }
            other => unreachable!("{other} is not spelled here"),
        };
        text.extend((line + "\n").bytes());
    }
    text
}
