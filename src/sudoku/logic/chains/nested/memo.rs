//! Remembers rounds. Other assumptions, the next level and the next step meet many of the same grids.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Chains;
use super::round::Round;
use crate::sudoku::logic::position::Options;

/// The rounds and chains of one generation, at about 200 bytes each. With fewer, a step forgets
/// what the last one found; more are never asked for again.
const GENERATION: usize = 40_000;

type Key = ([u16; 81], Chains);

#[derive(Default)]
pub(in crate::sudoku::logic) struct Memo(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<Key, Arc<Round>>,
    old: HashMap<Key, Arc<Round>>,
    /// The rounds and chains in `young`.
    load: usize,
}

fn key(options: &Options, chains: Chains) -> Key {
    (std::array::from_fn(|cell| options.marks(cell)), chains)
}

impl Memo {
    pub(super) fn get(&self, options: &Options, chains: Chains) -> Option<Arc<Round>> {
        let (key, mut generations) = (key(options, chains), self.lock());
        if let Some(round) = generations.young.get(&key) {
            return Some(Arc::clone(round));
        }
        let round = generations.old.remove(&key)?;
        generations.insert(key, Arc::clone(&round));
        Some(round)
    }

    pub(super) fn keep(&self, options: &Options, chains: Chains, round: Round) -> Arc<Round> {
        let round = Arc::new(round);
        self.lock().insert(key(options, chains), Arc::clone(&round));
        round
    }

    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Generations {
    fn insert(&mut self, key: Key, round: Arc<Round>) {
        if self.load > GENERATION {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
            self.load = 0;
        }
        self.load += 1 + round.chains.len();
        self.young.insert(key, round);
    }
}
