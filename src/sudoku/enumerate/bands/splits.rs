//! The ways to deal a box's nine digits to its three rows, or to its three columns.

/// Three sets of three digits, nine bits each.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub bits: u32,
    /// Numbers the three sets, whatever their order.
    pub partition: u16,
}

pub(super) const PARTITIONS: usize = 280;
pub(super) const ALL_BITS: u32 = (1 << 27) - 1;

/// Sorted by `bits`.
pub(super) static SPLITS: [Split; 6 * PARTITIONS] = TABLES.0;
/// By partition, its three sets.
static SETS: [[u32; 3]; PARTITIONS] = TABLES.1;

const TABLES: ([Split; 6 * PARTITIONS], [[u32; 3]; PARTITIONS]) = {
    let (mut triples, mut found, mut set) = ([0u32; 84], 0, 0u32);
    while set < 512 {
        if set.count_ones() == 3 {
            triples[found] = set;
            found += 1;
        }
        set += 1;
    }
    let mut splits = [Split { bits: 0, partition: 0 }; 6 * PARTITIONS];
    let (mut sets, mut partitions) = ([[0; 3]; PARTITIONS], 0);
    // By its sets with the digit 1 and with the lowest other digit, a partition's number plus one.
    let mut numbers = [[0u16; 256]; 256];
    let (mut i, mut count) = (0, 0);
    while i < 84 * 84 {
        let (c, b) = (triples[i / 84], triples[i % 84]);
        i += 1;
        if b & c != 0 {
            continue;
        }
        let a = 511 ^ b ^ c;
        let first = holder([a, b, c], 1);
        let second = holder([a, b, c], !first & (first + 1));
        let number = &mut numbers[first as usize / 2][second as usize / 2];
        if *number == 0 {
            sets[partitions] = [a, b, c];
            partitions += 1;
            *number = partitions as u16;
        }
        splits[count] = Split { bits: a | b << 9 | c << 18, partition: *number - 1 };
        count += 1;
    }
    (splits, sets)
};

/// The set that has `digit`.
const fn holder([a, b, c]: [u32; 3], digit: u32) -> u32 {
    match (a & digit, b & digit) {
        (0, 0) => c,
        (0, _) => b,
        _ => a,
    }
}

impl Split {
    pub fn of(bits: u32) -> Self {
        SPLITS[SPLITS.partition_point(|split| split.bits < bits)]
    }

    /// The digits of a line.
    pub fn set(self, line: usize) -> u32 {
        self.bits >> (9 * line) & 511
    }
}

/// Whether a box can have one partition as its rows and the other as its columns. If so, the order of
/// both settles every cell.
pub(super) fn cross(rows: u16, columns: u16) -> bool {
    let (rows, columns) = (SETS[usize::from(rows)], SETS[usize::from(columns)]);
    rows.iter().all(|row| columns.iter().all(|column| row & column != 0))
}
