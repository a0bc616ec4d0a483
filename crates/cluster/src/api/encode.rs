//! JSON that means the same when it is read as YAML, as the server reads an apply patch.

use std::fmt::Write;

use serde_json::Value;

/// `body` as JSON, with escapes for what YAML takes for a line break or refuses.
pub(super) fn encode(body: &Value) -> Vec<u8> {
    let json = body.to_string();
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                _ = write!(escaped, "\\u{:04x}", u32::from(character));
            }
            other => escaped.push(other),
        }
    }
    escaped.into_bytes()
}
