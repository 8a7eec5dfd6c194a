//! Orders the links so that the frontier stays narrow, which decides both time and memory.
//!
//! An order is judged by a model: each number on the frontier multiplies the states by a factor
//! that depends on how many of its links are decided. The numbers are annealed first, and then
//! single links. All arithmetic rounds alike everywhere, so that every machine picks one method.

use std::cmp::Reverse;

use crate::dice::Dice;
use crate::prime::links::{Links, State};
use crate::{Cancel, Result};

/// Factors are powers of 2^(1/8).
const UNIT: f64 = 1.090_507_732_665_257_7;
/// The powers for a number that can have two values as its count of links so far, or all three.
const TWO_WAYS: i32 = 8;
const THREE_WAYS: i32 = 14;
/// A wider frontier is far past any memory, so it need not be told apart.
const MOST_POWER: usize = 2047;
/// At the start of a run, a move that costs up to this share more may be kept.
const HEAT: f64 = 0.25;

/// A link that the ring may use, or must.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [usize; 2],
    pub is_forced: bool,
}

#[derive(Clone)]
pub(super) struct Order {
    pub links: Vec<Link>,
    /// The states of all layers together, by the model.
    pub states: f64,
    /// The order of the numbers that it came from, and the same figure for that.
    numbers: (Vec<usize>, f64),
    beside: Vec<Vec<usize>>,
    /// By number, and by its decided links: the change in power that one more brings.
    rises: Vec<Vec<i32>>,
    powers: Vec<f64>,
    rounds: u64,
}

impl Order {
    /// A first order of what is left open in a settled ring. A run of taken links is one forced link.
    pub fn new(ring: &Links) -> Self {
        let (mut links, count) = (Vec::new(), ring.numbers());
        for a in 0..count {
            let open = ring.of(a).filter(|link| link.2 == State::Open).map(|link| (link.1, false));
            let all = open.chain(ring.far_end(a).map(|b| (b, true))).filter(|&(b, _)| a < b);
            links.extend(all.map(|(b, is_forced)| Link { ends: [a, b], is_forced }));
        }
        let mut beside = vec![Vec::new(); count];
        for &Link { ends: [a, b], .. } in &links {
            beside[a].push(b);
            beside[b].push(a);
        }
        let rises = |number: usize| {
            let all = beside[number].len();
            let power = |decided: usize| match decided.min(all.saturating_sub(decided)) {
                0 => 0,
                2.. if ring.far_end(number).is_none() => THREE_WAYS,
                _ => TWO_WAYS,
            };
            (0..=all).map(|decided| power(decided + 1) - power(decided)).collect()
        };
        let rises = (0..count).map(rises).collect();
        let powers = std::iter::successors(Some(1.0), |power| Some(power * UNIT));
        let powers = powers.take(MOST_POWER + 1).collect();
        let (numbers, rounds) = ((Vec::new(), f64::INFINITY), 0);
        let mut order =
            Self { links, states: f64::INFINITY, numbers, beside, rises, powers, rounds };
        let used: Vec<_> = (0..count).filter(|&number| !order.beside[number].is_empty()).collect();
        let grown = used.iter().step_by(used.len() / 8 + 1).map(|&first| order.grown(first, &used));
        for numbers in grown.chain([used.clone()]).collect::<Vec<_>>() {
            let states = order.states_by_numbers(&numbers);
            if states < order.numbers.1 {
                order.numbers = (numbers, states);
            }
        }
        order.links = order.links_by(&order.numbers.0);
        order.states = order.states_by_links(&order.links);
        order
    }

    /// About how long one of [`improve`](Self::improve)'s moves takes.
    pub fn nanoseconds_per_move(&self) -> f64 {
        100.0 + 8.0 * self.links.len() as f64
    }

    /// Anneals for so many moves, and keeps the result if it is better.
    pub fn improve(&mut self, moves: usize, cancel: &Cancel) -> Result<()> {
        self.rounds += 1;
        let mut dice = Dice::new(0, self.rounds);
        let by_numbers = |numbers: &[usize]| self.states_by_numbers(numbers);
        let numbers = anneal(self.numbers.0.clone(), moves, HEAT, by_numbers, &mut dice, cancel)?;
        let by_links = |links: &[Link]| self.states_by_links(links);
        let (links, states) =
            anneal(self.links_by(&numbers.0), moves, HEAT / 16.0, by_links, &mut dice, cancel)?;
        if states < self.states {
            (self.links, self.states, self.numbers) = (links, states, numbers);
        }
        Ok(())
    }

    /// From `first` on, always the number that widens the frontier least, and of those the one beside
    /// the latest. Numbers that suit most others, as the ends of a path do, come before all.
    fn grown(&self, first: usize, used: &[usize]) -> Vec<usize> {
        let is_hub = |&number: &usize| 2 * self.beside[number].len() > used.len();
        let (mut decided, mut turn) = (vec![0; self.beside.len()], vec![None; self.beside.len()]);
        let mut starts =
            used.iter().copied().filter(is_hub).chain(Some(first).filter(|n| !is_hub(n)));
        let (mut numbers, mut next) = (Vec::new(), starts.next());
        while let Some(number) = next {
            turn[number] = Some(numbers.len());
            numbers.push(number);
            for &other in self.beside[number].iter().filter(|&&other| turn[other].is_some()) {
                decided[other] += 1;
                decided[number] += 1;
            }
            let widening = |&number: &usize| {
                let placed = self.beside[number].iter().filter(|&&other| turn[other].is_some());
                let latest = placed.clone().filter(|n| !is_hub(n)).map(|&other| turn[other]).max();
                let rises = placed.zip(&self.rises[number]);
                let rises = rises.map(|(&other, own)| own + self.rises[other][decided[other]]);
                (latest.is_none(), rises.sum::<i32>(), Reverse(latest))
            };
            let open = used.iter().copied().filter(|&number| turn[number].is_none());
            next = starts.next().or_else(|| open.min_by_key(widening));
        }
        numbers
    }

    /// Each number's links to those before it.
    fn links_by(&self, numbers: &[usize]) -> Vec<Link> {
        let (mut links, mut turn) = (self.links.clone(), vec![0; self.beside.len()]);
        numbers.iter().enumerate().for_each(|(nth, &number)| turn[number] = nth);
        crate::sort::by_key(&mut links, |link| {
            let [a, b] = link.ends.map(|end| turn[end]);
            (a.max(b), a.min(b))
        });
        links
    }

    fn states_by_numbers(&self, numbers: &[usize]) -> f64 {
        let (mut decided, mut is_placed) = ([0_u16; super::MOST_NUMBERS], [0; super::MOST_NUMBERS]);
        let (mut power, mut states) = (0, 0.0);
        for &number in numbers {
            let mut own = 0;
            // Without a branch, which would be a guess for every link.
            for &other in &self.beside[number] {
                let rise = self.rises[other][usize::from(decided[other])] + self.rises[number][own];
                power += rise * i32::from(is_placed[other]);
                decided[other] += is_placed[other];
                own += usize::from(is_placed[other]);
            }
            (decided[number], is_placed[number]) = (own as u16, 1_u16);
            states += own as f64 * self.powers[(power as usize).min(MOST_POWER)];
        }
        states
    }

    fn states_by_links(&self, links: &[Link]) -> f64 {
        let (mut decided, mut power, mut states) = ([0_u16; super::MOST_NUMBERS], 0, 0.0);
        for link in links {
            for end in link.ends {
                power += self.rises[end][usize::from(decided[end])];
                decided[end] += 1;
            }
            states += self.powers[(power as usize).min(MOST_POWER)];
        }
        states
    }
}

/// The cheapest order that so many moves of single items come upon, and its cost.
fn anneal<T: Copy>(
    mut items: Vec<T>,
    moves: usize,
    heat: f64,
    cost: impl Fn(&[T]) -> f64,
    dice: &mut Dice,
    cancel: &Cancel,
) -> Result<(Vec<T>, f64)> {
    let mut now = cost(&items);
    let mut best = (items.clone(), now);
    let shift = |items: &mut [T], from: usize, to: usize| match from < to {
        true => items[from..=to].rotate_left(1),
        false => items[to..=from].rotate_right(1),
    };
    for left in (0..if items.is_empty() { 0 } else { moves }).rev() {
        cancel.check()?;
        let (from, to) = (dice.below(items.len()), dice.below(items.len()));
        shift(&mut items, from, to);
        let luck = dice.below(1024) as f64 / 1024.0;
        let next = cost(&items);
        if next > now * (1.0 + heat * luck * luck * left as f64 / moves as f64) {
            shift(&mut items, to, from);
            continue;
        }
        now = next;
        if now < best.1 {
            best.0.copy_from_slice(&items);
            best.1 = now;
        }
    }
    Ok(best)
}
