//! Reasons why there is no filling that need no search.

use super::board::{Board, EMPTY};

/// Cells with more neighbours are taken to need only so many partners.
const MOST_NEEDED: usize = 8;

pub(super) fn first(board: &Board) -> Option<String> {
    [too_few_numbers, clashing_pins, parity, too_few_partners].iter().find_map(|test| test(board))
}

fn too_few_numbers(board: &Board) -> Option<String> {
    let (cells, numbers) = (board.cells(), board.problem.max as usize);
    (cells > numbers)
        .then(|| format!("{cells} cells need {cells} numbers, and there are {numbers}"))
}

fn clashing_pins(board: &Board) -> Option<String> {
    let problem = board.problem;
    board.pins().find_map(|(cell, number)| {
        let clashes =
            |&next: &usize| board.pinned[next] != EMPTY && !board.meet(number, board.pinned[next]);
        let next = board.around(cell).find(clashes)?;
        let (other, cells) = (board.pinned[next], [cell, next].map(|at| problem.shape().cell(at)));
        Some(match problem.rules.sums().filter(|sums| !sums.has(number + other)) {
            Some(_) => format!(
                "the pins {}={number} and {}={other} have the sum {}, which is not allowed",
                cells[0],
                cells[1],
                number + other
            ),
            None => format!("the pins {}", problem.rules.breach(cells, number, other)),
        })
    })
}

fn parity(board: &Board) -> Option<String> {
    let (cells, parity) = (board.cells(), board.pairing.parity()?);
    if cells == 1 || !board.painting.is_connected {
        return None;
    }
    let rule = match parity {
        0 => "the numbers are all odd or all even, since neighbours have even sums",
        _ => "odd and even numbers take turns, since neighbours have odd sums",
    };
    if parity == 1 && board.painting.colours.is_none() {
        return Some(match board.is_ring() {
            true => format!("{rule}, which they cannot do round {cells} cells"),
            false => format!("{rule}, which they cannot do round a loop of an odd length"),
        });
    }
    // The parity of the cells with the colour 0, as a pin has it.
    let settled = |(cell, number): (usize, u32)| (number + parity * board.colour(cell)) % 2;
    let name = |(cell, number)| format!("{}={number}", board.problem.shape().cell(cell));
    let first = board.pins().next();
    if let Some(stray) = board.pins().find(|&pin| Some(settled(pin)) != first.map(settled)) {
        return Some(format!(
            "{rule}, and the pins {} and {} are out of step",
            name(first?),
            name(stray)
        ));
    }
    let others = (0..cells).filter(|&cell| parity * board.colour(cell) == 1).count();
    let shortage = |of_first: u32| {
        let mut needs =
            [(of_first as usize, cells - others), (1 - of_first as usize, others)].into_iter();
        let (kind, needed) = needs.find(|&(kind, needed)| needed > board.supply[kind])?;
        Some(format!(
            "{needed} {} numbers, and there are {}",
            ["even", "odd"][kind],
            board.supply[kind]
        ))
    };
    match first {
        Some(pin) => {
            Some(format!("{rule}; with {} that takes {}", name(pin), shortage(settled(pin))?))
        }
        None => Some(format!("{rule}; that takes {}", shortage(0).and(shortage(1))?)),
    }
}

fn too_few_partners(board: &Board) -> Option<String> {
    let needs = |cell| board.around(cell).len();
    let degree = |(cell, pin)| board.degree(pin, needs(cell));
    if let Some((cell, number)) = board.pins().find(|&pin| degree(pin) < needs(pin.0)) {
        let (has, needs, cell) =
            (degree((cell, number)), needs(cell), board.problem.shape().cell(cell));
        return Some(format!(
            "{cell} has {needs} neighbours, and {number} suits {has} of the numbers"
        ));
    }
    (1..=MOST_NEEDED).find_map(|least| {
        let cells = (0..board.cells()).filter(|&cell| needs(cell) >= least).count();
        let suitable = board.numbers().filter(|&number| board.degree(number, least) == least);
        let numbers = suitable.take(cells).count();
        let words = ["another", "two others", "three others", "four others"];
        let others = words.get(least - 1).map_or(format!("{least} others"), |it| it.to_string());
        (numbers < cells).then(|| {
            format!("{cells} cells lie beside {others}, and only {numbers} numbers suit {others}")
        })
    })
}
