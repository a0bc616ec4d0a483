//! What a terminal or a CI runner would obey, if a repository's text were printed as it is.

/// Whether `c` can move the cursor, end a line, or reorder the characters around it.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether a `[` after `before` would open a command such as `##[error]` or `##vso[task.complete]`,
/// which runners obey anywhere in a line.
pub fn opens_a_command(before: &str) -> bool {
    before.trim_end_matches(|c: char| c.is_ascii_lowercase()).ends_with("##")
}

/// Whether GitHub's runner would take `line` for a workflow command.
pub fn is_a_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

pub(crate) fn holds_a_command(text: &str) -> bool {
    text.lines().any(is_a_command)
        || text.match_indices('[').any(|(at, _)| opens_a_command(&text[..at]))
}
