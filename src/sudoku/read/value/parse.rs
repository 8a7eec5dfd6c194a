//! Parses one value in brackets, in any notation: lists, tuples, calls, facts and maps.
//!
//! JSON is one of them. There is no grammar to go by, only brackets, quotes and keys: commas are
//! optional, and a string that does not close ends with its line.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::tree::{MAX_DEPTH, Node, Syntax};

/// What [`parse`] found.
pub(super) enum Parsed {
    /// A whole value, up to this offset.
    Value(usize),
    /// The start of a container.
    Cut,
    /// A closing bracket, at this offset.
    Close(usize),
    /// Nothing whole. What is before this offset is white space and comments.
    Nothing(usize),
    /// Braces around statements, which are no data.
    Code,
    /// Where the text is beyond repair, and why.
    Malformed(usize, String),
}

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

pub(super) fn closes(open: u8, close: u8) -> bool {
    matches!((open, close), (b'[', b']') | (b'{', b'}') | (b'(', b')'))
}

pub(in crate::sudoku::read) fn stray_bracket(bracket: u8) -> String {
    format!("has a '{}' that closes nothing; mend its brackets", char::from(bracket))
}

/// Replaces `nodes` with the first value after `at`, which is `depth` deep in its file.
pub(super) fn parse(
    text: &[u8],
    at: usize,
    is_end: bool,
    depth: usize,
    nodes: &mut Vec<Node>,
) -> Parsed {
    nodes.clear();
    let mut lexer = Lexer { text, at, is_end, has_statement: false };
    lexer.skip_space();
    let (start, mut open) = (lexer.at, Vec::<usize>::new());
    let bracket = |node: &Node| text[node.text.start as usize];
    let outcome = loop {
        lexer.has_statement = false;
        let Some(token) = lexer.next() else {
            break if open.is_empty() { Parsed::Nothing(start) } else { Parsed::Cut };
        };
        if lexer.has_statement && open.iter().any(|&index| bracket(&nodes[index]) == b'{') {
            break Parsed::Code;
        }
        match (token, open.last()) {
            (Token::Close, None) => break Parsed::Close(lexer.at - 1),
            (Token::Close, Some(&index)) if closes(bracket(&nodes[index]), text[lexer.at - 1]) => {
                finish(&mut nodes[index..], text, Some(lexer.at));
                open.pop();
            }
            (Token::Close, _) => {
                break Parsed::Malformed(lexer.at - 1, stray_bracket(text[lexer.at - 1]));
            }
            (Token::Scalar(key, own), _) => nodes.push(Node::new(Syntax::Scalar, key, own)),
            (Token::Open(_), _) if depth + open.len() >= MAX_DEPTH => {
                let cause = format!("nests deeper than the limit of {MAX_DEPTH} brackets");
                break Parsed::Malformed(lexer.at - 1, cause);
            }
            (Token::Open(key), _) => {
                let (at, index) = (lexer.at - 1, nodes.len());
                let kind = if text[at] == b'(' { Syntax::Group } else { Syntax::List };
                nodes.push(Node::new(kind, key, at..at + 1));
                open.push(index);
            }
        }
        if open.is_empty() {
            break Parsed::Value(lexer.at);
        }
    };
    open.iter().for_each(|&index| finish(&mut nodes[index..], text, None));
    outcome
}

/// Closes the container that is the first of `nodes`. Without an `end`, it is cut short.
fn finish(nodes: &mut [Node], text: &[u8], end: Option<usize>) {
    let has_keys = nodes.get(1).is_none_or(|first| !first.key.is_empty());
    if text[nodes[0].text.start as usize] == b'{' && has_keys {
        nodes[0].kind = Syntax::Object;
    }
    (nodes[0].inner, nodes[0].is_cut) = (nodes.len() as u32 - 1, end.is_none());
    nodes[0].end = end.unwrap_or(text.len()) as u32;
}

/// Values come with their keys.
enum Token {
    Scalar(Range<usize>, Range<usize>),
    Open(Range<usize>),
    Close,
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    is_end: bool,
    /// It has passed a semicolon or an assignment.
    has_statement: bool,
}

impl Lexer<'_> {
    /// The next token, unless the text ends before that is known.
    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let mut key = 0..0;
        loop {
            self.skip_space();
            let (scalar, is_word) = match self.text[self.at..] {
                [] | [b'#', ..] | [b'/', b'/', ..] => return None,
                [bracket @ (b'[' | b'{' | b'(' | b']' | b'}' | b')'), ..] => {
                    self.at += 1;
                    let opens = b"[{(".contains(&bracket);
                    return Some(if opens { Token::Open(key) } else { Token::Close });
                }
                // Most values of all are the cells of a list.
                [b'0'..=b'9', b',' | b']', ..] => {
                    self.at += 1;
                    return Some(Token::Scalar(key, self.at - 1..self.at));
                }
                // Lisp's quote.
                [b'\'', b'(', ..] => (self.word()?, true),
                [quote @ (b'"' | b'\'' | b'`'), ..] => (self.string(quote)?, false),
                _ => (self.word()?, true),
            };
            let rest = &self.text[self.at..];
            if let [b',' | b']' | b'}', ..] = rest {
                return Some(Token::Scalar(key, scalar));
            }
            let spaces = match rest.trim_ascii_start() {
                colon @ [b':', ..] if !is_word => rest.len() - colon.len(),
                _ => rest.iter().take_while(|byte| b" \t".contains(byte)).count(),
            };
            match self.text[self.at + spaces..] {
                [b'=', b'>', ..] => (key, self.at) = (scalar, self.at + spaces + 2),
                [b':' | b'=', ..] => key = scalar,
                // The name of a call or a type, as in `array(`, `vec![` or `new int[]{`.
                [b'[', b']', b'[' | b'{', ..] if is_word => self.at += spaces + 2,
                [b'(' | b'[' | b'{', ..] if is_word && spaces == 0 => {}
                _ if is_word && &self.text[scalar.clone()] == b"new" => {}
                [] if !self.is_end => return None,
                _ => return Some(Token::Scalar(key, scalar)),
            }
        }
    }

    /// Stops before a comment whose end has not come yet.
    #[inline(always)]
    fn skip_space(&mut self) {
        loop {
            match self.text[self.at..] {
                [0..=b' ' | b',' | b':' | b'|', ..] | [b'#', b'(', ..] => self.at += 1,
                [b';' | b'=', ..] => (self.at, self.has_statement) = (self.at + 1, true),
                [b'#', ..] | [b'/', b'/', ..] => match memchr(b'\n', &self.text[self.at..]) {
                    Some(length) => self.at += length,
                    None if self.is_end => self.at = self.text.len(),
                    None => return,
                },
                [b'/', b'*', ref rest @ ..] => match memmem::find(rest, b"*/") {
                    Some(length) => self.at += length + 4,
                    None => return,
                },
                _ => return,
            }
        }
    }

    #[inline(always)]
    fn word(&mut self) -> Option<Range<usize>> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let ends = |byte: &u8| *byte <= b' ' || b",;:=|[]{}()".contains(byte);
        self.at += rest.iter().position(ends).or(self.is_end.then_some(rest.len()))?;
        Some(start..self.at)
    }

    fn string(&mut self, quote: u8) -> Option<Range<usize>> {
        // Backticks and triple quotes span lines.
        let is_triple = self.text[self.at..].starts_with(&[quote; 3]);
        let mark = &[quote; 3][..if is_triple { 3 } else { 1 }];
        let start = self.at + mark.len();
        let (rest, mut length) = (&self.text[start..], 0);
        let at_end = |length| self.is_end.then_some(rest.len() - length);
        if is_triple || quote == b'`' {
            length = memmem::find(rest, mark).or(at_end(0))?;
        } else {
            loop {
                length += memchr3(quote, b'\\', b'\n', &rest[length..]).or(at_end(length))?;
                match rest[length..] {
                    [b'\\', b'\n', ..] | [b'\\'] => length += 1,
                    [b'\\', ..] => length += 2,
                    _ => break,
                }
            }
        }
        self.at = start + length + if rest[length..].starts_with(mark) { mark.len() } else { 0 };
        Some(start..start + length)
    }
}
