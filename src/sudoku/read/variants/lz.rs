//! Unpacks lz-string's Base64. Its output can grow as the square of its input, so this stops at a limit.

/// The most UTF-16 units that a payload may unpack to. A full 16×16 puzzle has about 50,000.
const MOST_UNITS: usize = 1 << 20;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Damaged,
    TooLong,
}

/// The bits of the payload: six to a character, from the highest.
struct Bits<'a> {
    payload: &'a [u8],
    read: usize,
}

impl Bits<'_> {
    /// A number of so many bits, lowest first.
    fn number(&mut self, width: u32) -> Result<usize, Fault> {
        let mut number = 0;
        for place in 0..width {
            let six =
                self.payload.get(self.read / 6).copied().and_then(value).ok_or(Fault::Damaged)?;
            number |= usize::from(six >> (5 - self.read % 6) & 1) << place;
            self.read += 1;
        }
        Ok(number)
    }
}

/// Web forms turn `+` into a space, and the alphabet for addresses has `-` for `/`.
pub(super) fn value(character: u8) -> Option<u8> {
    match character {
        b'A'..=b'Z' => Some(character - b'A'),
        b'a'..=b'z' => Some(character - b'a' + 26),
        b'0'..=b'9' => Some(character - b'0' + 52),
        b'+' | b' ' => Some(62),
        b'/' | b'-' => Some(63),
        _ => None,
    }
}

/// The text of the payload at the start of `payload`. It marks its own end.
pub(super) fn unpack(payload: &[u8]) -> Result<String, Fault> {
    let (mut bits, mut text) = (Bits { payload, read: 0 }, Vec::<u16>::new());
    // Each phrase is a stretch of the text. The codes 0 to 2 are a byte, a unit and the end.
    let (mut phrases, mut last) = (vec![0..0; 3], None::<std::ops::Range<usize>>);
    loop {
        // The latest phrase, and the unit that follows it, has its code before that unit is known.
        let highest = phrases.len() - usize::from(last.is_none());
        let (start, code) = (text.len(), bits.number(highest.ilog2() + 1)?);
        match code {
            0 | 1 => {
                text.push(bits.number(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            2 => return Ok(String::from_utf16_lossy(&text)),
            _ if code < phrases.len() => text.extend_from_within(phrases[code].clone()),
            _ => {
                let last = last.clone().filter(|_| code == phrases.len()).ok_or(Fault::Damaged)?;
                text.extend_from_within(last.clone());
                text.push(text[last.start]);
            }
        }
        phrases.extend(last.replace(start..text.len()).map(|last| last.start..last.end + 1));
        if text.len() > MOST_UNITS {
            return Err(Fault::TooLong);
        }
    }
}
