//! Parses JSON, with serde_json. Each value is taken raw, so that its place in the file is known.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer as _, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::tree::{Kind, MAX_DEPTH, Node};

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

/// Adds the nodes of the JSON value that starts at `at`, `depth` deep, and gives its end.
pub(super) fn parse(
    text: &[u8],
    at: usize,
    key: Range<usize>,
    depth: usize,
    nodes: &mut Vec<Node>,
) -> Option<usize> {
    let raw = Deserializer::from_slice(&text[at..]).into_iter::<&RawValue>().next()?.ok()?;
    let added = Builder { base: text.as_ptr().addr(), depth, nodes }.add(key, raw);
    added.is_ok().then_some(at + raw.get().len())
}

struct Builder<'n> {
    /// The address of the text.
    base: usize,
    depth: usize,
    nodes: &'n mut Vec<Node>,
}

impl Builder<'_> {
    /// Where `raw` is in the text, without its quotes.
    fn place(&self, raw: &RawValue) -> Range<usize> {
        let (start, quotes) = (raw.get().as_ptr().addr() - self.base, raw.get().starts_with('"'));
        start + usize::from(quotes)..start + raw.get().len() - usize::from(quotes)
    }

    fn add(&mut self, key: Range<usize>, raw: &RawValue) -> serde_json::Result<()> {
        let (place, index) = (self.place(raw), self.nodes.len());
        let kind = match raw.get().as_bytes()[0] {
            b'[' => Kind::List,
            b'{' => Kind::Object,
            _ => {
                self.nodes.push(Node::new(Kind::Scalar, key, place));
                return Ok(());
            }
        };
        if self.depth >= MAX_DEPTH {
            return Err(Error::custom("too deep"));
        }
        self.nodes.push(Node::new(kind, key, place.start..place.start + 1));
        let inner = &raw.get().as_bytes()[1..place.len() - 1];
        if memchr::memchr3(b'"', b'[', b'{', inner).is_none() {
            // The library has checked these numbers and words, and most cells are among them.
            let items = inner.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
            self.nodes.extend(items.filter(|item| !item.is_empty()).map(|item| {
                let start = item.as_ptr().addr() - self.base;
                Node::new(Kind::Scalar, 0..0, start..start + item.len())
            }));
        } else {
            raw.deserialize_any(Builder {
                base: self.base,
                depth: self.depth + 1,
                nodes: self.nodes,
            })?;
        }
        self.nodes[index].inner = (self.nodes.len() - index - 1) as u32;
        Ok(())
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.add(0..0, item).map_err(Error::custom)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            self.add(self.place(key), value).map_err(Error::custom)?;
        }
        Ok(())
    }
}

/// The string under one key of `line`, if the line is an object with just these `keys`.
#[inline]
pub(super) fn member<'a>(line: &'a str, keys: &[String], wanted: usize) -> Option<&'a str> {
    let mut deserializer = Deserializer::from_str(line);
    let found = deserializer.deserialize_map(Member { keys, wanted }).ok()?;
    deserializer.end().is_ok().then_some(found)
}

struct Member<'k> {
    keys: &'k [String],
    wanted: usize,
}

impl<'de> Visitor<'de> for Member<'_> {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object like the one before")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<&'de str, A::Error> {
        let mut found = "";
        for (at, key) in self.keys.iter().enumerate() {
            match object.next_key::<&str>()? {
                Some(own) if own == key && at == self.wanted => found = object.next_value()?,
                Some(own) if own == key => drop(object.next_value::<IgnoredAny>()?),
                _ => return Err(Error::custom("another key")),
            }
        }
        Ok(found)
    }
}
