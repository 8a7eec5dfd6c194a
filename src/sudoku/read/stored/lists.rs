//! Lists and arrays of numbers as the cells of grids: with an offset, with gaps, or one-hot.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{ArrowPrimitiveType, Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use smallvec::SmallVec;

use crate::io::table::typed::Stored;
use crate::io::table::typed::types::{children, plain};
use crate::io::table::{Cells, ColumnKind};
use crate::sudoku::size::Size;

/// The lengths of lists of digits that are written without spaces, as small grids usually are.
const PACKED_LENGTHS: [usize; 4] = [16, 36, 64, 81];
/// What stands among small whole numbers for a null or a NaN, and for any other number.
const GAP: i16 = i16::MIN;
const ODD: i16 = i16::MAX;
/// Columns whose lists are no grids, whatever they hold.
const RULES: [&str; 3] = ["regions", "cages", "variant"];

/// How the lists of one file are read.
#[derive(Clone, Copy, Default)]
pub(super) struct Lists {
    pub offset: i16,
    /// Whether a one-hot cube has a plane for each value, and not a row of flags for each cell.
    pub has_planes: bool,
}

/// A column of lists, however deep.
struct Nested {
    /// For each depth, where each list's items are; or nothing for a null.
    levels: Vec<Vec<Option<Range<usize>>>>,
    leaves: ArrayRef,
}

type Shape = SmallVec<[usize; 4]>;

impl Nested {
    fn of(array: &ArrayRef) -> Option<Self> {
        let (mut levels, mut array) = (Vec::new(), array.clone());
        while array.data_type().is_list() {
            let item = children(array.data_type()).pop()?;
            let lists = arrow_cast::cast(&array, &DataType::LargeList(item)).ok()?;
            let (lists, offsets) = (lists.as_list::<i64>(), lists.as_list::<i64>().value_offsets());
            let place = |at: usize| (offsets[at] - offsets[0]) as usize;
            let items = |at| lists.is_valid(at).then(|| place(at)..place(at + 1));
            levels.push((0..lists.len()).map(items).collect());
            array = lists.values().slice(offsets[0] as usize, place(lists.len()));
        }
        (!levels.is_empty()).then_some(Self { levels, leaves: array })
    }

    /// A row's leaves and its shape, unless it is null or its lists differ in length.
    fn row(&self, row: usize) -> Option<(Range<usize>, Shape)> {
        let (mut range, mut shape) = (row..row + 1, Shape::new());
        for level in &self.levels {
            let lists = &level[range];
            let (first, last) = (lists.first()?.clone()?, lists.last()?.clone()?);
            let is_alike =
                |list: &Option<Range<usize>>| list.as_ref().map(Range::len) == Some(first.len());
            lists.iter().all(is_alike).then(|| shape.push(first.len()))?;
            range = first.start..last.end;
        }
        Some((range, shape))
    }
}

impl Lists {
    /// Each list of cells as its grid is written on a line. Any other is JSON.
    pub fn spell(&self, column: &Stored) -> Option<Cells> {
        let is_rule = RULES.iter().any(|name| column.field.name().eq_ignore_ascii_case(name));
        let nested = Nested::of(&column.array).filter(|_| !is_rule)?;
        let leaves = match plain(nested.leaves.data_type()) {
            text if text.is_string() => {
                Err(arrow_cast::cast(&nested.leaves, &DataType::LargeUtf8).ok()?)
            }
            _ => Ok(small_numbers(&nested.leaves)?),
        };
        let (mut cells, mut text, mut json) = (Cells::new("", ColumnKind::Field), Vec::new(), None);
        for row in 0..column.array.len() {
            text.clear();
            let is_spelled = nested.row(row).is_some_and(|(range, shape)| match &leaves {
                Ok(numbers) => self.push_numbers(&numbers[range], &shape, &mut text),
                Err(strings) => push_strings(&strings.slice(range.start, range.len()), &mut text),
            });
            cells.push_bytes(match is_spelled {
                true => Some(&text),
                false => json.get_or_insert_with(|| column.spelled(true)).as_ref().ok()?.get(row),
            });
        }
        Some(cells)
    }

    /// Says whether they could be spelled.
    fn push_numbers(&self, numbers: &[i16], shape: &[usize], out: &mut Vec<u8>) -> bool {
        match one_hot(numbers, shape, self.has_planes) {
            Some(Ok(values)) => {
                let numbers = Vec::from_iter(values.iter().map(|&value| value + self.offset));
                self.push_numbers(&numbers, &[], out)
            }
            Some(Err(())) => {
                out.extend_from_slice(b"(one-hot flags with more than one in a cell)");
                true
            }
            None if self.push_packed(numbers, out) => true,
            None if numbers.contains(&ODD) => false,
            None => {
                // The reader takes the offset from numbers that stand apart.
                for (nth, &number) in numbers.iter().enumerate() {
                    out.extend((nth > 0).then_some(b' '));
                    let mut digits = itoa::Buffer::new();
                    out.extend(if number == GAP { "." } else { digits.format(number) }.bytes());
                }
                true
            }
        }
    }

    #[inline]
    fn push_packed(&self, numbers: &[i16], out: &mut Vec<u8>) -> bool {
        let digit = |number: i16| number.wrapping_sub(self.offset) as u16;
        // Without a way out, this is a vector loop.
        let fits = PACKED_LENGTHS.contains(&numbers.len())
            && numbers
                .iter()
                .fold(true, |all, &number| all & ((digit(number) <= 9) | (number == GAP)));
        let sign = |&number: &i16| if number == GAP { b'.' } else { b'0' + digit(number) as u8 };
        out.extend(numbers[..if fits { numbers.len() } else { 0 }].iter().map(sign));
        fits
    }

    /// Learns from the first rows which way round one-hot cubes are. Either way no row or column
    /// of the grid has a value twice, so only the boxes tell.
    pub fn learn(&mut self, columns: impl Iterator<Item = Stored>) {
        let mut clashes = [0; 2];
        for nested in columns.filter_map(|column| Nested::of(&column.array)) {
            let cube = nested.row(0).filter(|(_, shape)| shape.len() == 3);
            let Some(((range, shape), numbers)) = cube.zip(small_numbers(&nested.leaves)) else {
                continue;
            };
            for (has_planes, count) in [false, true].into_iter().zip(&mut clashes) {
                let grid = one_hot(&numbers[range.clone()], &shape, has_planes);
                *count += usize::from(
                    grid.is_some_and(|grid| grid.as_deref().map_or(true, has_clash_in_a_box)),
                );
            }
        }
        self.has_planes = clashes[1] < clashes[0];
    }
}

fn has_clash_in_a_box(values: &[i16]) -> bool {
    let Some(size) = Size::of_cells(values.len()) else { return false };
    let mut seen = [0_u32; Size::MAX_SIDE];
    values.iter().enumerate().filter(|(_, value)| **value > 0).any(|(cell, &value)| {
        let held = &mut seen[size.box_of(cell)];
        std::mem::replace(held, *held | 1 << value) >> value & 1 == 1
    })
}

/// The side of the one-hot grid that has this shape, the flags of a cell, and whether it is in
/// planes, if the shape tells. With a flag more than the side, the first is for a blank.
pub(super) fn one_hot_shape(shape: &[usize]) -> Option<(usize, usize, Option<bool>)> {
    let fits =
        |side: usize, flags: usize| Size::new(side).is_ok() && (side..=side + 1).contains(&flags);
    match *shape {
        [a, b, c] if a == b && b == c && fits(a, a) => Some((a, a, None)),
        [rows, columns, flags] if rows == columns && fits(rows, flags) => {
            Some((rows, flags, Some(false)))
        }
        [flags, rows, columns] if rows == columns && fits(rows, flags) => {
            Some((rows, flags, Some(true)))
        }
        [cells, flags] if cells.isqrt().pow(2) == cells && fits(cells.isqrt(), flags) => {
            Some((cells.isqrt(), flags, Some(false)))
        }
        [flags, cells] if cells.isqrt().pow(2) == cells && fits(cells.isqrt(), flags) => {
            Some((cells.isqrt(), flags, Some(true)))
        }
        _ => None,
    }
}

/// The values of a grid, if `flags` are one in this `shape`. It is an error if a cell has several.
fn one_hot(flags: &[i16], shape: &[usize], has_planes: bool) -> Option<Result<Vec<i16>, ()>> {
    let (side, count, planes) = one_hot_shape(shape)?;
    flags.iter().all(|flag| matches!(flag, 0 | 1)).then_some(())?;
    let (cells, first) = (side * side, 1 + side as i16 - count as i16);
    let (cell_step, flag_step) = if planes.unwrap_or(has_planes) { (1, cells) } else { (count, 1) };
    let value = |cell: usize| {
        let mut set = (0..count).filter(|flag| flags[cell * cell_step + flag * flag_step] == 1);
        match (set.next(), set.count() + 1) {
            (None, _) => Ok(0),
            (Some(flag), 1) => Ok(first + flag as i16),
            // A blank that may hold anything.
            (_, all) if all == count => Ok(0),
            _ => Err(()),
        }
    };
    Some((0..cells).map(value).collect())
}

/// Adds cells, or rows of cells, with spaces between them. Says whether they were no words.
fn push_strings(strings: &ArrayRef, out: &mut Vec<u8>) -> bool {
    let items = strings.as_string::<i64>().iter().map(|item| item.unwrap_or_default().trim());
    let is_word = |item: &str| {
        item.len() > 2 && item.bytes().filter(u8::is_ascii_lowercase).count() * 2 > item.len()
    };
    for (nth, item) in items.clone().enumerate() {
        out.extend((nth > 0).then_some(b' '));
        out.extend(if item.is_empty() { "." } else { item }.bytes());
    }
    strings.len() >= Size::MIN_SIDE && Size::new(strings.len()).is_ok() || !{ items }.any(is_word)
}

fn small_numbers(array: &ArrayRef) -> Option<Vec<i16>> {
    let small = |number: Option<i64>| {
        number.and_then(|it| i16::try_from(it).ok()).filter(|&it| it != GAP).unwrap_or(ODD)
    };
    let whole = |real: f64| match real as i16 {
        number if f64::from(number) == real => small(Some(number.into())),
        _ if real.is_nan() => GAP,
        _ => ODD,
    };
    let mut numbers: Vec<_> = downcast_integer_array!(
        array => array.values().iter().map(|number| small(number.to_i64())).collect(),
        DataType::Float16 => of_reals::<Float16Type>(array, whole),
        DataType::Float32 => of_reals::<Float32Type>(array, whole),
        DataType::Float64 => of_reals::<Float64Type>(array, whole),
        DataType::Boolean => array.as_boolean().values().iter().map(i16::from).collect(),
        DataType::Null => vec![GAP; array.len()],
        _ => return None
    );
    if let Some(nulls) = array.logical_nulls() {
        numbers
            .iter_mut()
            .zip(&nulls)
            .filter(|(_, is_there)| !is_there)
            .for_each(|(it, _)| *it = GAP);
    }
    Some(numbers)
}

fn of_reals<T>(array: &ArrayRef, whole: impl Fn(f64) -> i16) -> Vec<i16>
where
    T: ArrowPrimitiveType<Native: Into<f64>>,
{
    array.as_primitive::<T>().values().iter().map(|&real| whole(real.into())).collect()
}

/// A column of numbers. Small whole ones have no point, so that each can be a cell.
pub(super) fn numbers(column: &Stored) -> Option<Cells> {
    let values = arrow_cast::cast(&column.array, plain(column.array.data_type())).ok()?;
    let (mut cells, mut others) = (Cells::new("", ColumnKind::Field), None);
    for (row, number) in small_numbers(&values)?.into_iter().enumerate() {
        let mut digits = itoa::Buffer::new();
        cells.push_bytes(match number {
            GAP => None,
            ODD => others.get_or_insert_with(|| column.spelled(false)).as_ref().ok()?.get(row),
            _ => Some(digits.format(number).as_bytes()),
        });
    }
    Some(cells)
}
