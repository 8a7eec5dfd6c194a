//! The members of a JSON object as text, and the type that many values have in common.

use std::borrow::Cow;

use serde_json::Value;

/// The most columns that records with keys of their own may come to.
pub(crate) const MOST_KEYS: usize = 1000;
/// Beyond this, a float does not hold every whole number.
const EXACT_FLOAT: u64 = 1 << 53;

/// The keys of an object, each with the text of its value, unless `text` is no whole object. Values
/// are not parsed, so the `NaN` that Python writes is one.
pub(crate) fn members(text: &str) -> Option<Vec<(Cow<'_, str>, &str)>> {
    let mut rest = text.trim().strip_prefix('{')?.strip_suffix('}')?.trim_start();
    let mut members = Vec::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_at(string_length(rest.as_bytes())?);
        let after = after.trim_start().strip_prefix(':')?;
        let (value, after) = after.split_at(value_length(after.as_bytes())?);
        members.push((unquoted(key), Some(value.trim()).filter(|value| !value.is_empty())?));
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    }
    Some(members)
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = text.first().filter(|&&first| first == b'"').map(|_| 1)?;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// Up to the comma that ends the first value, or to the end.
fn value_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while at < text.len() {
        match text[at] {
            b'"' => at += string_length(&text[at..])? - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => break,
            _ => {}
        }
        at += 1;
    }
    (depth == 0).then_some(at)
}

/// What a string holds, or the text of any other value.
pub(crate) fn unquoted(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('\\') => inner.into(),
        Some(_) => serde_json::from_str::<String>(value).map_or(value.into(), Cow::from),
        None => value.into(),
    }
}

/// The narrowest type that holds some JSON values without loss.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Null,
    Boolean,
    Integer,
    /// Integers of 64 bits, some of which no float holds.
    Long,
    Real,
    Text,
    List(Box<Shape>),
    Object(Vec<(String, Shape)>),
    /// There is none, so they stay text.
    Mixed,
}

impl Shape {
    pub fn of(text: &str) -> Self {
        match text {
            _ if text.starts_with('"') => Self::Text,
            "NaN" | "Infinity" | "-Infinity" => Self::Real,
            _ => serde_json::from_str(text).map_or(Self::Mixed, |value| Self::of_value(&value)),
        }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::String(_) => Self::Text,
            Value::Number(number) => match (number.as_i64(), number.as_f64()) {
                (Some(whole), _) if whole.unsigned_abs() <= EXACT_FLOAT => Self::Integer,
                (Some(_), _) => Self::Long,
                // A larger one may be an integer that the parser has rounded.
                (_, Some(real)) if real.abs() <= EXACT_FLOAT as f64 => Self::Real,
                _ => Self::Mixed,
            },
            Value::Array(items) => {
                let mut item = Self::Null;
                items.iter().for_each(|value| item.widen(Self::of_value(value)));
                Self::List(item.into())
            }
            Value::Object(members) => Self::Object(
                members.iter().map(|(key, value)| (key.clone(), Self::of_value(value))).collect(),
            ),
        }
    }

    pub fn widen(&mut self, other: Self) {
        use Shape::*;
        match (&mut *self, other) {
            (_, Null) | (Long | Real, Integer) => {}
            (Null, other) | (Integer, other @ (Long | Real)) => *self = other,
            (List(own), List(other)) => own.widen(*other),
            (Object(own), Object(others)) if own.len() <= MOST_KEYS => {
                for (key, other) in others {
                    match own.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, shape)) => shape.widen(other),
                        None => own.push((key, other)),
                    }
                }
            }
            (own, other) if *own == other => {}
            _ => *self = Mixed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_keep_their_text() {
        let found = members(r#" {"a": NaN, "b\"": [1, {"c": "},"}] ,"é":"x\\"} "#).unwrap();
        let found = Vec::from_iter(found.iter().map(|(key, value)| (&**key, *value)));
        assert_eq!(found, [("a", "NaN"), ("b\"", r#"[1, {"c": "},"}]"#), ("é", r#""x\\""#)]);
        for other in ["[1]", "{a: 1}", r#"{"a": [1}"#, r#"{"a": 1} {"a": 2}"#, r#"{"a":}"#] {
            assert!(members(other).is_none(), "{other}");
        }
    }

    #[test]
    fn a_shape_loses_no_digit() {
        let common = |texts: &[&str]| {
            let mut shape = Shape::Null;
            texts.iter().for_each(|text| shape.widen(Shape::of(text)));
            shape
        };
        assert_eq!(common(&["1", "null", "0.5", "NaN"]), Shape::Real);
        assert_eq!(common(&["1", "9007199254740993"]), Shape::Long);
        assert_eq!(common(&["0.5", "9007199254740993"]), Shape::Mixed);
        assert_eq!(common(&["123456789012345678901234567890"]), Shape::Mixed);
        assert_eq!(common(&["[]", "[1]"]), Shape::List(Shape::Integer.into()));
        assert_eq!(common(&["1", "\"1\""]), Shape::Mixed);
    }
}
