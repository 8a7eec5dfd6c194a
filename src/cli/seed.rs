//! `--seed`, for every command that draws at random.

use std::hash::{BuildHasher, RandomState};

#[derive(clap::Args)]
pub(super) struct Seed {
    /// The same seed, options and input give the same output [default: a random seed, which
    /// the summary names]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Seed {
    pub fn given_or_drawn(&self) -> u64 {
        // The standard library keys each hasher from the system's randomness.
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }
}
