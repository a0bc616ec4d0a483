//! The templates of `sets.yaml`: Go's delimiters, with field references as the only action.

use groundup_manifest::{Error, Origin};

use crate::Rendered;
use crate::source::Source;

/// Renders `template`, whose first line is `at`. `lookup` gives the text for the keys of a reference.
/// What is not understood is left out, and added to `errors`.
pub fn render_fields(
    template: &str,
    at: &Origin,
    lookup: &mut dyn FnMut(&[&str], &Origin) -> String,
    errors: &mut Vec<Error>,
) -> Rendered {
    let (mut output, mut rest, mut line) = (Source::default(), template, at.line());
    let mut advance = |passed: &str| {
        let origin = at.at_line(line);
        line += passed.matches('\n').count() as u32;
        origin
    };
    while let Some((text, after)) = rest.split_once("{{") {
        let trims_before = after.strip_prefix('-').filter(|it| it.starts_with(char::is_whitespace));
        output.push_lines(
            if trims_before.is_some() { text.trim_end() } else { text },
            &advance(text),
        );
        let Some((action, tail)) = split_action(trims_before.unwrap_or(after)) else {
            errors.push(Error::new(&advance(""), "`{{` is never closed"));
            return Rendered(output);
        };
        let origin = advance(action);
        let trims_after = action.strip_suffix('-').filter(|it| it.ends_with(char::is_whitespace));
        match trims_after.unwrap_or(action).trim() {
            comment if comment.starts_with("/*") && comment.ends_with("*/") => {}
            reference if let Some(keys) = keys(reference) => {
                output.push(&lookup(&keys, &origin), &origin)
            }
            other => {
                let message = format!(
                    "`{{{{{other}}}}}` is no field such as `{{{{.A.B}}}}`, and nothing else is allowed"
                );
                errors.push(Error::new(&origin, message));
            }
        }
        rest = if trims_after.is_some() { tail.trim_start() } else { tail };
        advance(&tail[..tail.len() - rest.len()]);
    }
    output.push_lines(rest, &advance(rest));
    Rendered(output)
}

/// A comment may hold the closing delimiter.
fn split_action(text: &str) -> Option<(&str, &str)> {
    let comment = if text.trim_start().starts_with("/*") { text.find("*/")? } else { 0 };
    let end = comment + text[comment..].find("}}")?;
    Some((&text[..end], &text[end + 2..]))
}

fn keys(reference: &str) -> Option<Vec<&str>> {
    let is_a_name = |key: &&str| {
        key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    Some(reference.strip_prefix('.')?.split('.').collect::<Vec<_>>())
        .filter(|keys| keys.iter().all(is_a_name))
}
