//! Runs that survive a crash or are cut into shards. `docs/long-runs.md` has the rules and formats.
//!
//! ```text
//! job ──blocks──▶ Journal ──▶ FILE.partial ──rename──▶ FILE ─────────┐
//!                    │ places     ▲ sync                             ├─▶ Shards ──▶ the whole
//!                    └─▶ SyncThread ──▶ FILE.gridmill (the Ledger) ──┘
//! ```
//!
//! A kill may come between any two steps, so their order matters: bytes are synced before the
//! ledger that vouches for them, the ledger is replaced in one step, and it says "finished" before
//! the output gets its name.

mod checksum;
pub(super) mod files;
mod identity;
mod inputs;
mod journal;
mod ledger;
mod start;
mod sync_thread;

pub(super) use files::Files;
pub(super) use identity::Identity;
pub(crate) use identity::{Join, Work};
pub(super) use inputs::Inputs;
pub(super) use journal::Journal;
pub(super) use ledger::Ledger;
pub use ledger::Totals;
pub(super) use start::{LongRun, Start, check_for_plain_run};
