//! Knows the files that people mistake for puzzle text.

const IMAGE: &str = "an image; type the puzzle out as text";
const PACKED: &str =
    "packed in a way that gridmill does not read (only gzip and zstd, once); unpack it";
const UTF_32: &str = "UTF-32; save it as UTF-8";
const DATA: &str = "a binary data file (HDF5 or SQLite); export it as Parquet or CSV";
const TABLE: &str = match cfg!(feature = "tables") {
    true => {
        "Parquet, Arrow or NumPy, which cannot come through a pipe or gzip; name the file itself"
    }
    false => "Parquet, Arrow or NumPy, which need gridmill's feature `tables`",
};

/// Bytes at an offset, and what they show the file to be.
const SIGNATURES: [(usize, &[u8], &str); 25] = [
    (0, b"version https://git-lfs", "a Git LFS pointer; fetch the data with `git lfs pull`"),
    (0, b"\x89PNG", IMAGE),
    (0, b"\xff\xd8\xff", IMAGE),
    (0, b"GIF87a", IMAGE),
    (0, b"GIF89a", IMAGE),
    (0, b"II*\0", IMAGE),
    (8, b"WEBPVP8", IMAGE),
    (4, b"ftyphei", IMAGE),
    (0, b"%PDF-", "a PDF document; copy the puzzles out as text"),
    (0, b"{\\rtf", "a rich text document; save it as plain text"),
    (0, b"PK\x03\x04", "a workbook or zip archive; save the sheet as CSV, or unzip the file"),
    (0, b"\xd0\xcf\x11\xe0", "an Office workbook or document; save it as CSV or plain text"),
    (0, b"\xff\xfe\0\0", UTF_32),
    (0, b"\0\0\xfe\xff", UTF_32),
    (257, b"ustar", "a tar archive; unpack it"),
    (0, b"\xfd7zXZ", PACKED),
    (4, b"1AY&SY", PACKED),
    (0, b"7z\xbc\xaf", PACKED),
    (0, b"\x1f\x8b", PACKED),
    (0, b"PAR1\x15", TABLE),
    (0, b"ARROW1", TABLE),
    (0, b"\xff\xff\xff\xff", TABLE),
    (0, b"\x93NUMPY", TABLE),
    (0, b"\x89HDF", DATA),
    (0, b"SQLite format", DATA),
];

/// Refuses the file that starts with `head`, if it is known to hold no puzzle text.
pub(super) fn check(head: &[u8]) -> Result<(), String> {
    let start = head.trim_ascii_start();
    let opens_with =
        |tag: &str| start.get(..tag.len()).is_some_and(|s| s.eq_ignore_ascii_case(tag.as_bytes()));
    if opens_with("<!doctype html") || opens_with("<html") {
        return Err("this is a web page; download the raw file instead".into());
    }
    let is_there = |at: usize, bytes| head.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    let known = SIGNATURES.iter().find(|(at, bytes, _)| is_there(*at, bytes));
    known.map_or(Ok(()), |(.., what)| Err(format!("this is {what}")))
}
