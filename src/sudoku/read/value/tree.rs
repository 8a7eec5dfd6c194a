//! A parsed value.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

/// How deeply values may nest. Real files reach about five.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    /// A string, or a bare word such as a number.
    Scalar,
    List,
    /// Parentheses: a tuple, or the arguments of a call or a fact.
    Group,
    /// Braces with keys in them. Without keys they are a list.
    Object,
}

/// It holds offsets into the text, and is followed by the nodes inside it.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub kind: Syntax,
    pub key: Range<u32>,
    /// A scalar without its quotes, or the bracket that opens anything else.
    pub text: Range<u32>,
    pub inner: u32,
    /// Where a container ends.
    pub end: u32,
    /// The text ended before it did.
    pub is_cut: bool,
    /// Whether it is a grid, and whether it holds one, once that was asked. Finding out may take
    /// a reading of all its rules, or one at every size.
    pub is_grid: Cell<Option<bool>>,
    pub holds_grid: Cell<Option<bool>>,
}

impl Node {
    pub fn new(kind: Syntax, key: Range<usize>, text: Range<usize>) -> Self {
        let short = |range: Range<usize>| range.start as u32..range.end as u32;
        let (inner, end, is_cut, is_grid, holds_grid) = Default::default();
        Self { kind, key: short(key), text: short(text), inner, end, is_cut, is_grid, holds_grid }
    }
}

/// A node and all that is inside it.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub nodes: &'a [Node],
    pub source: &'a [u8],
}

impl<'a> Value<'a> {
    pub fn kind(self) -> Syntax {
        self.nodes[0].kind
    }

    pub fn key(self) -> &'a [u8] {
        self.part(&self.nodes[0].key)
    }

    pub fn text(self) -> &'a [u8] {
        self.part(&self.nodes[0].text)
    }

    /// All the text of a container.
    pub fn source_text(self) -> &'a [u8] {
        self.part(&(self.nodes[0].text.start..self.nodes[0].end))
    }

    /// Its offset in the text.
    pub fn start(self) -> usize {
        self.nodes[0].text.start as usize
    }

    pub fn is_cut(self) -> bool {
        self.nodes[0].is_cut
    }

    /// The number of values inside it, at any depth.
    pub fn size(self) -> usize {
        self.nodes.len() - 1
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let nodes = rest.split_off(..1 + rest.first()?.inner as usize)?;
            Some(Self { nodes, ..self })
        })
    }

    /// The text of each scalar inside it, at any depth.
    pub fn scalars(self) -> impl Iterator<Item = &'a [u8]> {
        let scalars = self.nodes[1..].iter().filter(|node| node.kind == Syntax::Scalar);
        scalars.map(move |node| self.part(&node.text))
    }

    fn part(self, range: &Range<u32>) -> &'a [u8] {
        &self.source[range.start as usize..range.end as usize]
    }
}

/// A scalar's text with its escapes undone.
pub(super) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let parsed = serde_json::from_slice::<String>(&[b"\"", text, b"\""].concat());
    parsed.map_or(text.into(), |string| string.into_bytes().into())
}
