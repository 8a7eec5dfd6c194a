//! Parses JSON, with serde_json.

use std::fmt;
use std::mem::take;
use std::ops::Range;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;

use super::tree::{Kind, MAX_DEPTH, Node};
use crate::sudoku::read::characters::place_in;

/// Whether `head` starts with a list or an object that is JSON as far as it goes. One that ends
/// on its first line with more to follow may be a row or a title.
pub(in crate::sudoku::read) fn is_json(head: &[u8]) -> bool {
    let mut values = Deserializer::from_slice(head).into_iter::<IgnoredAny>();
    matches!(head.trim_ascii_start(), [b'[' | b'{', ..])
        && values.next().is_some_and(|value| match value {
            Ok(_) => {
                let (value, rest) = head.split_at(values.byte_offset());
                value.trim_ascii().contains(&b'\n') || rest.trim_ascii().is_empty()
            }
            Err(error) => error.is_eof(),
        })
}

/// Adds the nodes of the JSON list or object that starts at `at`, `depth` deep, and gives its end.
pub(super) fn parse(
    text: &[u8],
    at: usize,
    key: Range<usize>,
    depth: usize,
    nodes: &mut Vec<Node>,
) -> Option<usize> {
    let mut json = Deserializer::from_slice(&text[at..]);
    let mut builder = Builder { text, at, key, depth, nodes };
    builder.deserialize(&mut json).ok().map(|()| builder.at)
}

/// The library tells what comes, but not where, so this follows it through the text.
struct Builder<'a> {
    text: &'a [u8],
    /// The end of the last token, or the start of the one that is being read.
    at: usize,
    /// The key of the next value.
    key: Range<usize>,
    depth: usize,
    nodes: &'a mut Vec<Node>,
}

impl Builder<'_> {
    /// Where the next token starts.
    #[inline(always)]
    fn next(&self) -> usize {
        let is_between = |&&byte: &&u8| byte <= b' ' || byte == b',' || byte == b':';
        self.at + self.text[self.at..].iter().take_while(is_between).count()
    }

    #[inline(always)]
    fn add<E>(&mut self, kind: Kind, place: Range<usize>, end: usize) -> Result<(), E> {
        self.nodes.push(Node::new(kind, take(&mut self.key), place));
        self.at = end;
        Ok(())
    }

    /// Adds a number, or a word such as `null`.
    #[inline(never)]
    fn word<E>(&mut self) -> Result<(), E> {
        let start = self.at;
        let is_part = |&&byte: &&u8| byte > b' ' && !matches!(byte, b',' | b']' | b'}');
        let end = start + self.text[start..].iter().take_while(is_part).count();
        self.add(Kind::Scalar, start..end, end)
    }

    #[inline(always)]
    fn container<E: Error>(
        &mut self,
        kind: Kind,
        mut item: impl FnMut(&mut Self) -> Result<Option<()>, E>,
    ) -> Result<(), E> {
        let (start, index) = (self.at, self.nodes.len());
        if self.depth >= MAX_DEPTH {
            return Err(E::custom("too deep"));
        }
        self.add(kind, start..start + 1, start + 1)?;
        self.depth += 1;
        while item(self)?.is_some() {}
        (self.depth, self.at) = (self.depth - 1, self.next() + 1);
        self.nodes[index].inner = (self.nodes.len() - index - 1) as u32;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: serde::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        self.at = self.next();
        match self.text.get(self.at) {
            // It takes floats too, and is quicker.
            Some(b'0'..=b'9') => json.deserialize_u64(self),
            _ => json.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.word()
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        self.word()
    }

    #[inline(always)]
    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        let end = self.at + 1;
        if number < 10 { self.add(Kind::Scalar, self.at..end, end) } else { self.word() }
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        self.word()
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        self.word()
    }

    #[inline(always)]
    fn visit_borrowed_str<E>(self, string: &str) -> Result<(), E> {
        let place = place_in(self.text, string.as_bytes());
        self.add(Kind::Scalar, place.clone(), place.end + 1)
    }

    /// A string with escapes, which the library has to measure.
    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        let start = self.at;
        let mut again = Deserializer::from_slice(&self.text[start..]).into_iter::<IgnoredAny>();
        again.next();
        let end = start + again.byte_offset();
        self.add(Kind::Scalar, start + 1..end - 1, end)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.container(Kind::List, |builder| list.next_element_seed(builder))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        self.container(Kind::Object, |builder| {
            let key = object.next_key_seed(&mut *builder)?.and_then(|()| builder.nodes.pop());
            let Some(Node { text, .. }) = key else { return Ok(None) };
            builder.key = text.start as usize..text.end as usize;
            object.next_value_seed(builder).map(Some)
        })
    }
}
