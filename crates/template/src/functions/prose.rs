//! Sprig's abbreviations and wrapping. They count bytes, as in Go.

use gotmpl::Value;

use super::{Lookup, apply};
use crate::budget::room_for;
use crate::fault::{Fault, Result};

const DOTS: &str = "...";

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "nospace" => apply(args, |text: &str| text.replace(char::is_whitespace, "")),
        "initials" => apply(args, |text: &str| {
            text.split_whitespace().filter_map(|word| word.chars().next()).collect::<String>()
        }),
        "abbrev" => apply(args, |width: i64, text: &str| abbreviate(0, width, text)),
        "abbrevboth" => apply(args, abbreviate),
        "wrap" => apply(args, |width: i64, text: &str| wrap(width, "\n", text, false)),
        "wrapWith" => apply(args, |width: i64, end: &str, text: &str| wrap(width, end, text, true)),
        _ => return None,
    })
}

fn part(text: &str, start: usize, end: usize) -> Result<&str> {
    text.get(start..end).ok_or_else(|| Fault::unsupported("a character is cut in two"))
}

/// At most `width` bytes that show the one at `offset`, with dots for what is left out.
fn abbreviate(offset: i64, width: i64, text: &str) -> Result<String> {
    let [offset, width] = [offset, width].map(|number| usize::try_from(number).unwrap_or(0));
    let narrowest = if offset > 0 { 2 * DOTS.len() } else { DOTS.len() };
    if width <= narrowest || text.len() <= width {
        return Ok(text.into());
    }
    let room = width - DOTS.len();
    Ok(match offset.min(text.len() - room) {
        0..=4 => [part(text, 0, room)?, DOTS].concat(),
        start if start + room < text.len() => {
            [DOTS, part(text, start, start + room - DOTS.len())?, DOTS].concat()
        }
        start => [DOTS, part(text, start, text.len())?].concat(),
    })
}

fn wrap(width: i64, ending: &str, text: &str, cuts_words: bool) -> Result<String> {
    let width = usize::try_from(width).unwrap_or(1).max(1);
    let ending = if ending.is_empty() { "\n" } else { ending };
    room_for(text.len(), ending.len())?;
    let (mut output, mut rest) = (String::new(), text);
    while rest.len() > width {
        if let Some(after) = rest.strip_prefix(' ') {
            rest = after;
            continue;
        }
        let last_space = rest.as_bytes()[..=width].iter().rposition(|byte| *byte == b' ');
        let (end, next) = match last_space {
            None if cuts_words => (width, width),
            _ if let Some(space) = last_space.or_else(|| rest.find(' ')) => (space, space + 1),
            _ => break,
        };
        output.extend([part(rest, 0, end)?, ending]);
        rest = &rest[next..];
    }
    Ok(output + rest)
}
