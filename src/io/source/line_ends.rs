//! Makes every line end in a line feed.

use memchr::{memchr, memchr2};

/// Turns each carriage return that stands alone into a line feed, and leaves CRLF as it is.
#[derive(Default)]
pub(super) struct LineEnds {
    /// The last piece ended in a carriage return, which may be half of a CRLF.
    after_return: bool,
    first: Option<&'static str>,
}

impl LineEnds {
    /// How the first line ended before it was mended.
    pub fn first(&self) -> &'static str {
        self.first.unwrap_or(if self.after_return { "\r" } else { "\n" })
    }

    /// Whether the last piece may have ended in the middle of a CRLF.
    pub fn is_within_pair(&self) -> bool {
        self.after_return
    }

    /// Says that the next piece does not follow the last, but starts a line.
    pub fn restart(&mut self) {
        self.after_return = false;
    }

    /// Whether `next` completes a CRLF whose first half ended the last piece. If so, the caller is
    /// to put that half back, and the next piece keeps its line feed.
    pub fn rejoins(&mut self, next: u8) -> bool {
        let is_pair = self.after_return && next == b'\n';
        if is_pair {
            self.after_return = false;
            self.first.get_or_insert("\r\n");
        }
        is_pair
    }

    /// Mends the next piece of text, which is not empty, and gives its new length.
    pub fn mend(&mut self, mut piece: &mut [u8]) -> usize {
        if std::mem::take(&mut self.after_return) {
            let split_pair = piece[0] == b'\n';
            self.first.get_or_insert(if split_pair { "\r\n" } else { "\r" });
            if split_pair {
                piece.copy_within(1.., 0);
                piece.split_off_last_mut();
            }
        }
        if self.first.is_none() {
            self.first = memchr2(b'\r', b'\n', piece).and_then(|at| match piece[at..] {
                [b'\r'] => None,
                [b'\r', b'\n', ..] => Some("\r\n"),
                [b'\r', ..] => Some("\r"),
                _ => Some("\n"),
            });
        }
        if memchr(b'\r', piece).is_some() {
            self.replace_lone_returns(piece);
        }
        piece.len()
    }

    fn replace_lone_returns(&mut self, piece: &mut [u8]) {
        let is_lone = |byte: u8, next: u8| (byte == b'\r') & (next != b'\n');
        let last = piece.len() - 1;
        // With no early exit this vectorises, which keeps CRLF files fast.
        if piece.iter().zip(&piece[1..]).fold(false, |any, (&a, &b)| any | is_lone(a, b)) {
            for at in 0..last {
                piece[at] = if is_lone(piece[at], piece[at + 1]) { b'\n' } else { piece[at] };
            }
        }
        if piece[last] == b'\r' {
            (piece[last], self.after_return) = (b'\n', true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_wherever_the_text_is_split() {
        for size in 1..14 {
            let (mut ends, mut text) = (LineEnds::default(), Vec::new());
            for piece in b"a\r\nb\rc\n\r\n\r\rd\r".to_vec().chunks_mut(size) {
                let length = ends.mend(piece);
                text.extend(&piece[..length]);
            }
            let text = String::from_utf8(text).unwrap();
            assert_eq!(text.replace("\r\n", "\n"), "a\nb\nc\n\n\n\nd\n", "pieces of {size}");
            assert_eq!(ends.first(), "\r\n");
        }
    }
}
