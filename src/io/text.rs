//! Keeps users' text as text wherever it is written.

use std::borrow::Cow;

/// `text` with every character that a terminal could act on spelled out as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if steers_terminal(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// Control codes, and the marks that reverse the direction of what follows.
fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` as one CSV field. What a spreadsheet would run as a formula gets a leading `'`.
pub(crate) fn csv_field(text: &str) -> Cow<'_, str> {
    field_quoted(printable(text), b',')
}

/// Like [`csv_field`], with any `separator`, for text that may keep its tabs and line breaks.
pub(crate) fn field_quoted(mut field: Cow<'_, str>, separator: u8) -> Cow<'_, str> {
    if field != "-" && field.trim_start().starts_with(['=', '+', '-', '@']) {
        field = format!("'{field}").into();
    }
    // Where lists are split by semicolons, a spreadsheet would start a new cell at one.
    let separators = if separator == b',' { [',', ';'] } else { [separator.into(); 2] };
    if field.contains(separators) || field.contains(['"', '\n', '\r']) {
        field = format!("\"{}\"", field.replace('"', "\"\"")).into();
    }
    field
}

/// `text` as a JSON string, with its quotes, that is also safe on a terminal.
pub(crate) fn json_string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    if quoted.contains(steers_terminal) { json_printable(&quoted).into_owned() } else { quoted }
}

/// The same JSON value, safe on a terminal.
pub(crate) fn json_printable(json: &str) -> Cow<'_, str> {
    if !json.contains(steers_terminal) {
        return json.into();
    }
    let safe = |c: char| match c {
        '\t' | '\r' | '\n' => " ".to_owned(),
        _ if steers_terminal(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    json.chars().map(safe).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(printable("très\x1b[2J\u{9b}\n"), "très\\u{1b}[2J\\u{9b}\\n");
    }

    #[test]
    fn csv_fields_are_never_formulas() {
        assert_eq!(csv_field("plain"), "plain");
        assert_eq!(csv_field("=1+1"), "'=1+1");
        assert_eq!(csv_field(" @a,\"b\""), "\"' @a,\"\"b\"\"\"");
        assert_eq!(csv_field("a;=1"), "\"a;=1\"");
    }

    #[test]
    fn json_strings_read_back_and_hold_no_control_code() {
        let text = "a\"\x1b\u{9b}\u{202e}é";
        let json = json_string(text);
        assert!(!json.contains(steers_terminal));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
