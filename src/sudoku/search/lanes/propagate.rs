//! One pass of deduction over all lanes, box by box.
//!
//! A *triad* is the three cells that a box shares with a row or a column. For each box and digit we
//! keep which of its triads can take the digit. Within a band, a digit has one row in each box and
//! one box in each row, so it may stay in row k of this box only if the two other boxes can take it
//! in the two other rows. That one rule, with its twin for stacks, removes the digits that a row or
//! column already has, and finds locked candidates. Naked and hidden singles are then local to a box.

use super::planes::{Block, BoxPlanes, Planes};
use crate::simd::Vector;

/// Each box follows one of its band or stack, whose fresh triads it uses at once.
const ORDER: [Block; 9] = Block::in_order([0, 1, 4, 5, 8, 6, 3, 7, 2]);
/// A change in this many boxes at the start of a pass does not earn the lane another: if no later
/// box felt it, it has almost always died out. Higher saves passes, but guesses too early.
const UNWATCHED: usize = 3;

/// For a box and a digit: the lanes where each row, and each column, of the box can take it.
#[derive(Clone, Copy)]
struct Places<V> {
    rows: [V; 3],
    columns: [V; 3],
}

impl<V: Vector> Places<V> {
    #[inline(always)]
    fn differences(&self, other: &Self) -> V {
        let mut lanes = self.rows[0].splat(0);
        for k in 0..3 {
            lanes = lanes | (self.rows[k] ^ other.rows[k]) | (self.columns[k] ^ other.columns[k]);
        }
        lanes
    }
}

/// The [`Places`] of every box and digit, as of the box's last visit.
pub(super) struct Triads<V>([[Places<V>; 9]; 9]);

impl<V: Vector> Triads<V> {
    #[inline(always)]
    pub fn new(any: V) -> Self {
        Self([[Places { rows: [any; 3], columns: [any; 3] }; 9]; 9])
    }

    /// Forgets what was known in `lanes`, which hold other nodes now.
    #[inline(always)]
    pub fn forget(&mut self, lanes: V) {
        for places in self.0.as_flattened_mut() {
            for k in 0..3 {
                places.rows[k] = places.rows[k] | lanes;
                places.columns[k] = places.columns[k] | lanes;
            }
        }
    }
}

/// What a pass found, as a bit per lane.
#[derive(Clone, Copy)]
pub(super) struct Findings<V> {
    /// No contradiction.
    pub alive: V,
    /// Some cell had several candidates. A lane that is alive and not open holds a solution: the
    /// last box of each band and stack was checked against the final state of the two others.
    pub open: V,
    /// A triad lost a digit late in the pass, so another pass may find more.
    pub moving: V,
}

/// What is known of the box in hand, between the three sweeps over it.
struct Notes<V> {
    /// By digit: it has several cells.
    roams: [V; 9],
    /// By cell: it has several candidates.
    open: [V; 9],
    /// By cell: it is some digit's only place.
    claimed: [V; 9],
}

/// Runs `$body` for each digit. The nines lie apart from the other digits, so a plain loop would
/// work out each address twice.
macro_rules! each_digit {
    ($digit:ident => $body:block) => {
        for $digit in 0..8 $body
        let $digit = 8;
        $body
    };
}

/// `STRICT` also looks for two singles that collide. That only finds a dead end sooner, and costs
/// a fifth of a pass, so most passes leave it out.
#[inline(always)]
pub(super) fn pass<V: Vector, const STRICT: bool>(
    planes: &mut Planes<V>,
    triads: &mut Triads<V>,
    zero: V,
) -> Findings<V> {
    let mut found = Findings { alive: zero.splat(0xff), open: zero, moving: zero };
    let mut notes = Notes { roams: [zero; 9], open: [zero; 9], claimed: [zero; 9] };
    for (step, this) in ORDER.iter().enumerate() {
        let mut cells = planes.of_box(this);
        let (band, stack) =
            (this.band.map(|other| &triads.0[other]), this.stack.map(|other| &triads.0[other]));
        each_digit!(digit => {
            let allowed = Places {
                rows: left_by(&band[0][digit].rows, &band[1][digit].rows),
                columns: left_by(&stack[0][digit].columns, &stack[1][digit].columns),
            };
            notes.roams[digit] = restrict(&mut cells, digit, allowed, &mut found);
        });
        for row in 0..3 {
            for column in 0..3 {
                inspect::<V, STRICT>(&mut cells, (row, column), &mut notes, &mut found);
            }
        }
        let own = &mut triads.0[this.index];
        each_digit!(digit => {
            let places = settle::<V, STRICT>(&mut cells, digit, &notes, &mut found);
            if step >= UNWATCHED {
                found.moving = found.moving | own[digit].differences(&places);
            }
            own[digit] = places;
        });
    }
    found
}

/// The lines of a band or stack that its two other boxes can leave to this one.
#[inline(always)]
fn left_by<V: Vector>(p: &[V; 3], q: &[V; 3]) -> [V; 3] {
    [(p[1] & q[2]) | (p[2] & q[1]), (p[2] & q[0]) | (p[0] & q[2]), (p[0] & q[1]) | (p[1] & q[0])]
}

/// Confines a digit to the allowed triads. Returns the lanes where it still has several cells.
#[inline(always)]
fn restrict<V: Vector>(
    cells: &mut BoxPlanes<V>,
    digit: usize,
    allowed: Places<V>,
    found: &mut Findings<V>,
) -> V {
    let mut kept = [found.open; 9];
    for place in 0..9 {
        kept[place] =
            *cells.at(place, digit) & allowed.rows[place / 3] & allowed.columns[place % 3];
        *cells.at(place, digit) = kept[place];
    }
    let (some, several) = census(&kept);
    found.alive = found.alive & some;
    several
}

/// Notes whether a cell has several candidates, and whether it is some digit's only place.
#[inline(always)]
fn inspect<V: Vector, const STRICT: bool>(
    cells: &mut BoxPlanes<V>,
    (row, column): (usize, usize),
    notes: &mut Notes<V>,
    found: &mut Findings<V>,
) {
    let (mut candidates, mut claims) = (notes.roams, notes.roams);
    for digit in 0..9 {
        candidates[digit] = *cells.in_row(row, column, digit);
        claims[digit] = candidates[digit].without(notes.roams[digit]);
    }
    let (some, several) = census(&candidates);
    let (claimed, contested) = census(&claims);
    found.alive = found.alive & some;
    if STRICT {
        found.alive = found.alive.without(contested);
    }
    found.open = found.open | several;
    (notes.open[3 * row + column], notes.claimed[3 * row + column]) = (several, claimed);
}

/// Takes a digit out of the cells that others claim, and out of all but a cell that has no other.
#[inline(always)]
fn settle<V: Vector, const STRICT: bool>(
    cells: &mut BoxPlanes<V>,
    digit: usize,
    notes: &Notes<V>,
    found: &mut Findings<V>,
) -> Places<V> {
    let (roams, Notes { open, claimed, .. }) = (notes.roams[digit], notes);
    let (mut kept, mut naked) = (*open, *open);
    for place in 0..9 {
        kept[place] = *cells.at(place, digit);
        naked[place] = kept[place].without(open[place]);
    }
    let (placed, repeated) = census(&naked);
    if STRICT {
        found.alive = found.alive.without(repeated);
    }
    for place in 0..9 {
        kept[place] = kept[place].without((placed & open[place]) | (roams & claimed[place]));
        *cells.at(place, digit) = kept[place];
    }
    let [a, b, c, d, e, f, g, h, i] = kept;
    Places { rows: [a | b | c, d | e | f, g | h | i], columns: [a | d | g, b | e | h, c | f | i] }
}

/// The lanes where at least one of nine bits is set, and those where at least two are.
#[inline(always)]
fn census<V: Vector>(bits: &[V; 9]) -> (V, V) {
    let [a, b, c, d, e, f, g, h, i] = *bits;
    let (first, second, third) = (a | b | c, d | e | f, g | h | i);
    let within = a.majority(b, c) | d.majority(e, f) | g.majority(h, i);
    (first | second | third, within | first.majority(second, third))
}
