//! The places in the API server's messages where it quotes a value, in a spelling of its own.

use super::HIDDEN;

/// After this comes Go's dump of a value of the wrong type, in which nothing is escaped.
const DUMP: &str = ", got &";
/// After each of these comes one value, whose strings are quoted.
const LEADS: [&str; 6] = [
    "Invalid value: ",
    "Unsupported value: ",
    "Duplicate value: ",
    "duplicate entries for key ",
    "cannot unmarshal number ",
    "invalid character ",
];

/// `message` with each such value hidden, but for those that are `spared`.
pub(super) fn without_echoes(message: &str, spared: impl Fn(&str) -> bool) -> String {
    let after_the_dump = |it: &str| it.rsplit_once('}').map_or("", |(_, rest)| rest).to_owned();
    let mut pieces = message.split(DUMP);
    let first = pieces.next().unwrap_or_default().to_owned();
    let message =
        pieces.fold(first, |all, it| format!("{all}, got {HIDDEN}{}", after_the_dump(it)));
    LEADS.into_iter().fold(message, |message, lead| {
        let (mut cleared, mut rest) = (String::new(), message.as_str());
        while let Some((before, value)) = rest.split_once(lead) {
            let (value, after) = value.split_at(length_of_a_value(value));
            cleared.extend([before, lead, if spared(value) { value } else { HIDDEN }]);
            rest = after;
        }
        cleared + rest
    })
}

/// Where the value that `text` starts with ends. One that is never closed takes all the rest.
fn length_of_a_value(text: &str) -> usize {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            _ if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|it| *it != character),
            (None, '"' | '\'') => quote = Some(character),
            (None, '{' | '[' | '(') => depth += 1,
            (None, '}' | ']' | ')') if depth > 0 => depth -= 1,
            // Go writes an empty type as `interface {}`.
            (None, ' ') if text[at..].starts_with(" {") => {}
            (None, ':' | ',' | ']' | ' ') if depth == 0 => return at,
            _ => {}
        }
    }
    text.len()
}
