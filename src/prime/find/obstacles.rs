//! Reasons why there is no filling that need no search.

use super::board::{Board, EMPTY};

pub(super) fn first(board: &Board) -> Option<String> {
    [too_few_numbers, clashing_pins, parity, too_few_partners].iter().find_map(|test| test(board))
}

fn too_few_numbers(board: &Board) -> Option<String> {
    let (cells, max) = (board.cells(), board.max);
    if cells > max as usize {
        return Some(format!("{cells} cells need {cells} numbers, and N is {max}"));
    }
    (cells > 1 && board.sums.is_empty())
        .then(|| format!("no two numbers up to {max} have an allowed sum"))
}

fn clashing_pins(board: &Board) -> Option<String> {
    board.pins().find_map(|(cell, number)| {
        let clashes =
            |&next: &usize| board.pinned[next] != EMPTY && !board.meet(number, board.pinned[next]);
        let next = board.around(cell).find(clashes)?;
        let (other, [cell, next]) =
            (board.pinned[next], [cell, next].map(|at| board.shape.cell(at)));
        let sum = number + other;
        Some(format!(
            "the pins {cell}={number} and {next}={other} have the sum {sum}, which is not allowed"
        ))
    })
}

fn parity(board: &Board) -> Option<String> {
    let (cells, max) = (board.cells(), board.max as usize);
    let (odd, even) = (max.div_ceil(2), max / 2);
    let name = |(cell, number)| format!("{}={number}", board.shape.cell(cell));
    let first = board.pins().next();
    if cells == 1 {
        return None;
    }
    if board.sums.iter().all(|sum| sum % 2 == 0) {
        let rule = "every allowed sum is even, so the numbers are all odd or all even";
        let is_odd = first.is_none_or(|(_, number)| number % 2 == 1);
        if let Some(stray) = board.pins().find(|(_, number)| (number % 2 == 1) != is_odd) {
            return Some(format!(
                "{rule}, and the pins {} and {} are not",
                name(first?),
                name(stray)
            ));
        }
        return (cells > if is_odd { odd } else { even })
            .then(|| format!("{rule}, and there are not {cells} such numbers up to {max}"));
    }
    if !board.alternates() {
        return None;
    }
    let rule = "every allowed sum is odd, so odd and even numbers take turns";
    if board.shape.ring && cells % 2 == 1 {
        return Some(format!("{rule}, which they cannot do round {cells} cells"));
    }
    let colour = board.colour_of_odd();
    let is_stray =
        |&(cell, number): &(usize, u32)| (board.colour(cell) == colour) != (number % 2 == 1);
    if let Some(stray) = board.pins().find(is_stray) {
        return Some(format!(
            "{rule}, and the pins {} and {} are out of step",
            name(first?),
            name(stray)
        ));
    }
    let for_even = (cells + colour as usize) / 2;
    let first = name(first?);
    (for_even > even).then(|| {
        format!("{rule}; with {first} that takes {for_even} even numbers, and there are {even}")
    })
}

fn too_few_partners(board: &Board) -> Option<String> {
    let needs = |cell| board.around(cell).len();
    if let Some((cell, number)) = board.pins().find(|&(cell, pin)| board.degree(pin) < needs(cell))
    {
        let (has, needs, cell) = (board.degree(number), needs(cell), board.shape.cell(cell));
        return Some(format!(
            "{cell} has {needs} neighbours, and {number} has an allowed sum with {has}"
        ));
    }
    (1..=4).find_map(|least| {
        let cells = (0..board.cells()).filter(|&cell| needs(cell) >= least).count();
        let numbers = (1..=board.max).filter(|&number| board.degree(number) >= least).count();
        let others = ["another", "two others", "three others", "four others"][least - 1];
        (numbers < cells).then(|| {
            format!(
                "{cells} cells lie beside {others}, and only {numbers} numbers have an allowed sum \
                 with {others}"
            )
        })
    })
}
