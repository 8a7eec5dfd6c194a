//! Undoes compression and UTF-16, both known by the first bytes.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::Reader;
use crate::io::patient::Patient;

/// The bytes at the start that tell how text is stored.
pub(super) const MAGIC_BYTES: usize = 4;

/// The largest window that `zstd --long` writes. A stream takes only the one that it asks for.
const MAX_ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

/// Whether [`unpack`] is sure to leave text with this start as it is. Each mark that it looks for
/// has a control code or a byte outside ASCII.
#[cfg(target_os = "linux")]
pub(super) fn is_plain(start: &[u8]) -> bool {
    start.len() == MAGIC_BYTES
        && start.iter().all(|byte| matches!(byte, b'\t'..=b'\r' | b' '..=b'~'))
}

/// The text in `reader`, without a byte order mark, and whether its bytes are those that are stored.
pub(super) fn unpack(reader: Reader) -> io::Result<(Reader, bool)> {
    let (start, reader) = peek(Box::new(Patient(reader)))?;
    let ((start, mut reader), is_verbatim) = match start[..] {
        [0x1f, 0x8b, ..] => (peek(Box::new(Packed("gzip", Members::new(reader))))?, false),
        // The second is a skippable frame, which parallel compressors put first.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(reader)?;
            decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
            (peek(Box::new(Packed("zstd", decoder)))?, false)
        }
        _ => ((start, reader), true),
    };
    let encoding = match start[..] {
        // UTF-32, whose mark starts like that of UTF-16.
        [0xff, 0xfe, 0, 0] => return Ok((reader, is_verbatim)),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => UTF_16BE,
        [0xef, 0xbb, 0xbf, ..] => {
            return reader.read_exact(&mut [0; 3]).map(|()| (reader, is_verbatim));
        }
        _ => return Ok((reader, is_verbatim)),
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok((Box::new(decoder.encoding(Some(encoding)).strip_bom(true).build(reader)), false))
}

/// The first bytes, and a reader that still has them.
fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let mut start = Vec::with_capacity(MAGIC_BYTES);
    reader.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut start)?;
    // A terminal goes on after the end of its input, so it must not be asked again.
    let rest = if start.len() < MAGIC_BYTES { Box::new(io::empty()) } else { reader };
    Ok((start.clone(), Box::new(Cursor::new(start).chain(rest))))
}

/// The text in a row of gzip members. Zeros may follow one, as they do on a tape or a block device.
struct Members(Option<GzDecoder<BufReader<Reader>>>);

impl Members {
    fn new(reader: Reader) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, reader))))
    }
}

impl Read for Members {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let read @ 1.. = member.read(buffer)? {
                return Ok(read);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.iter().take_while(|&&byte| byte == 0).count(), rest.len()) {
                (_, 0) => self.0 = None,
                (0, _) => self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner())),
                (zeros, _) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

/// A decompressor whose errors say what went wrong in a user's terms.
struct Packed<R>(&'static str, R);

impl<R: Read> Read for Packed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let codec = self.0;
        self.1.read(buffer).map_err(|error| {
            let fault = match error.kind() {
                _ if error.raw_os_error().is_some() => return error,
                ErrorKind::Interrupted => return error,
                ErrorKind::UnexpectedEof => "ends early, so the file was cut short".into(),
                _ => format!("is damaged ({error}), so any answer from it may be wrong"),
            };
            io::Error::new(error.kind(), format!("the {codec} stream {fault}; copy it again"))
        })
    }
}
