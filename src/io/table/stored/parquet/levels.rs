//! The levels at the start of a page, which place its nulls and lists, and their encoding in runs.

use parquet::basic::Encoding;
use parquet::column::page::Page;

/// The most values in a run of packed ones whose header is one byte.
const RUN_VALUES: usize = 63 * 8;

/// The start of a page, which says of each row whether it has a value.
pub(super) fn of_presence(are_there: impl Iterator<Item = bool>) -> Vec<u8> {
    let levels = packed(&Vec::from_iter(are_there.map(u32::from)), 1);
    [&(levels.len() as u32).to_le_bytes(), &levels[..]].concat()
}

/// `numbers` of so many bits each, as the packed runs of Parquet's hybrid encoding.
pub(super) fn packed(numbers: &[u32], width: u32) -> Vec<u8> {
    let mut out = Vec::new();
    for run in numbers.chunks(RUN_VALUES) {
        out.push((run.len().div_ceil(8) << 1 | 1) as u8);
        let (mut bits, mut held) = (0_u64, 0);
        for &number in run.iter().chain(&[0; 7]).take(run.len().next_multiple_of(8)) {
            (bits, held) = (bits | u64::from(number) << held, held + width);
            out.extend_from_slice(&bits.to_le_bytes()[..held as usize / 8]);
            (bits, held) = (bits >> (held / 8 * 8), held % 8);
        }
    }
    out
}

/// A page's repetition levels, if it `has_lists`, and its definition levels.
pub(super) fn of_page(page: &Page, has_lists: bool) -> (&[u8], &[u8]) {
    let mut rest = &page.buffer()[..];
    let mut take = |length: Option<u32>| {
        let stated = || Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?));
        length.or_else(stated).and_then(|length| rest.split_off(..length as usize)).unwrap_or(&[])
    };
    match *page {
        Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
            (take((!has_lists).then_some(0)), take(None))
        }
        Page::DataPage { .. } if has_lists => (take(None), &[]),
        Page::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
            (take(Some(rep_levels_byte_len)), take(Some(def_levels_byte_len)))
        }
        _ => (&[], &[]),
    }
}

/// Visits each level and how often it comes. They are stored in runs, of equal or of packed ones.
pub(super) fn each_run(mut levels: &[u8], highest: i16, mut visit: impl FnMut(u64, u64)) {
    let width = u64::from(highest.ilog2() + 1);
    while let Some(header) = varint(&mut levels) {
        let (count, is_packed) = (header >> 1, header & 1 == 1);
        let length = if is_packed { count.saturating_mul(width) } else { width.div_ceil(8) };
        let Some(run) = levels.split_off(..length as usize) else { break };
        if is_packed {
            let bit = |at: u64| u64::from(run[(at / 8) as usize] >> (at % 8) & 1);
            let level =
                |at: u64| (0..width).rfold(0, |high, low| high << 1 | bit(at * width + low));
            (0..8 * count).for_each(|at| visit(level(at), 1));
        } else {
            visit(run.iter().rfold(0, |high, &low| high << 8 | u64::from(low)), count);
        }
    }
}

pub(super) fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(9).position(|&byte| byte < 0x80)?;
    Some(bytes.split_off(..length)?.iter().rfold(0, |high, low| high << 7 | u64::from(low & 0x7f)))
}
