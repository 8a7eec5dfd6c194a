//! Reads the arrays of an archive side by side, as the columns of one table.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use arrow_array::RecordBatch;
use flate2::Crc;
use flate2::bufread::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::io::table::json::MOST_KEYS;
use crate::io::table::stored::bytes::ByteRange;
use crate::io::table::stored::npy::{Axes, Header, NpyReader, damaged};
use crate::io::table::stored::rows::RowSource;

pub(crate) struct NpzReader {
    arrays: Vec<(String, NpyReader)>,
    left_out: Option<Arc<str>>,
}

/// An array whose header has been read.
struct Member {
    name: String,
    header: Header,
    length: u64,
    rest: Box<dyn Read + Send>,
    /// Unless it cannot hold puzzles.
    axes: Option<Axes>,
}

impl Member {
    fn rows(&self) -> Option<u64> {
        match self.axes {
            Some(Axes { has_rows: false, .. }) => Some(1),
            _ => self.header.shape().first().copied(),
        }
    }
}

impl NpzReader {
    /// Gives nothing for an archive of other files. `axes` is as for an [`NpyReader`]. The table has
    /// as many rows as the array that `is_asked` for, or else as all that may hold puzzles.
    pub fn new(
        file: ByteRange,
        axes: impl Fn(&[u64], bool) -> Result<Axes, String>,
        is_asked: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>, String> {
        let mut archive = match ZipArchive::new(BufReader::new(file.clone())) {
            Ok(archive) if archive.file_names().all(|name| name.ends_with(".npy")) => archive,
            Err(cause) if first_name(&file).is_some_and(|name| name.ends_with(b".npy")) => {
                return Err(damaged(cause));
            }
            _ => return Ok(None),
        };
        if archive.len() > MOST_KEYS {
            return Err(format!("it has more arrays than the limit of {MOST_KEYS}; save fewer"));
        }
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            let stored = file.part(entry.data_start().unwrap_or(0), entry.compressed_size());
            let inner: Box<dyn Read + Send> = match entry.compression() {
                CompressionMethod::Stored => Box::new(stored),
                CompressionMethod::Deflated => {
                    Box::new(DeflateDecoder::new(BufReader::new(stored)))
                }
                _ => {
                    return Err("it is compressed as NumPy does not; save it with NumPy".to_owned());
                }
            };
            let (name, length) = (entry.name().trim_end_matches(".npy").to_owned(), entry.size());
            let mut rest =
                Box::new(Checked { inner, sum: Crc::new(), expected: entry.crc32(), left: length });
            let header = Header::read(&mut rest).map_err(|cause| format!("{name}: {cause}"))?;
            let axes = header.item().and_then(|_| axes(header.shape(), header.has_strings())).ok();
            members.push(Member { name, header, length, rest, axes });
        }
        let rows = common_rows(&members, is_asked)?;
        let (mut arrays, mut left_out) = (Vec::new(), None);
        for member in members {
            if member.rows() != Some(rows) || member.header.item().is_err() {
                left_out = Some(member.name.into());
                continue;
            }
            let Member { name, header, length, rest, axes } = member;
            let axes = axes.unwrap_or(Axes { has_rows: true, columns: 1 });
            let array = NpyReader::after(&header, axes, length, rest, None);
            arrays.push((name.clone(), array.map_err(|cause| format!("{name}: {cause}"))?));
        }
        Ok(Some(Self { arrays, left_out }))
    }
}

/// The name in the first header of an archive.
fn first_name(file: &ByteRange) -> Option<Vec<u8>> {
    let length = u16::from_le_bytes(file.get(26, 2).ok()?.try_into().ok()?);
    file.get(30, length.into()).ok()
}

fn common_rows(members: &[Member], is_asked: impl Fn(&str) -> bool) -> Result<u64, String> {
    let of_grids = |strings: bool| {
        Vec::from_iter(
            members.iter().filter(|it| it.axes.is_some() && it.header.has_strings() == strings),
        )
    };
    let (numbers, strings) = (of_grids(false), of_grids(true));
    let asked = members.iter().find(|member| is_asked(&member.name));
    // Strings may be anything, so they count only if there are no grids of numbers.
    let longest = || strings.iter().copied().max_by_key(|member| member.rows());
    let first = asked.or(numbers.first().copied()).or_else(longest);
    let first =
        first.ok_or("none of its arrays holds puzzles; save one of [n, 81] or [n, 9, 9]")?;
    match numbers.iter().find(|other| asked.is_none() && other.rows() != first.rows()) {
        Some(other) => Err(format!(
            "its arrays {} and {} differ in length; choose one with `column`",
            first.name, other.name
        )),
        None => Ok(first.rows().unwrap_or(0)),
    }
}

impl RowSource for NpzReader {
    fn next(&mut self) -> Result<Option<RecordBatch>, String> {
        let fewest = self.arrays.iter().map(|(_, array)| array.batch_rows()).min();
        let Some(rows @ 1..) = fewest else { return Ok(None) };
        let mut columns = Vec::new();
        for (name, array) in &mut self.arrays {
            let names = [name.clone(), format!("{name}_solution")];
            columns.extend(names.into_iter().zip(array.read(rows)?));
        }
        RecordBatch::try_from_iter(columns).map(Some).map_err(damaged)
    }

    fn fraction(&self) -> f64 {
        self.arrays.first().map_or(1.0, |(_, array)| array.fraction())
    }

    fn left_out(&self) -> Option<Arc<str>> {
        self.left_out.clone()
    }
}

/// Fails with the last bytes of a member if its checksum is wrong.
struct Checked {
    inner: Box<dyn Read + Send>,
    sum: Crc,
    expected: u32,
    left: u64,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.sum.update(&buffer[..read]);
        self.left = self.left.saturating_sub(read as u64);
        match self.left == 0 && self.sum.sum() != self.expected {
            true => Err(io::Error::other("a checksum does not match")),
            false => Ok(read),
        }
    }
}
