//! Text that go-yaml accepts and YAML 1.2 does not, rewritten to say the same on the same lines.

use granit_parser::{ErrorKind, ScanError};

/// `text` with the cause of `error` respelled, if go-yaml would have read on.
pub(crate) fn respell(text: &str, error: &ScanError) -> Option<String> {
    let (before, rest) = text.split_at_checked(error.marker().byte_offset()?)?;
    let mended = match error.kind() {
        // `*name: value`. To go-yaml, a colon is no part of a name.
        ErrorKind::UnknownAnchor | ErrorKind::SimpleKeyExpected => {
            let name = rest.strip_prefix('*')?;
            let after = name.trim_start_matches(|c: char| c.is_alphanumeric() || "-_".contains(c));
            let alias = &rest[..rest.len() - after.len()];
            after.starts_with(':').then(|| format!("{alias} {after}"))?
        }
        ErrorKind::CommentNotSeparated => format!(" {rest}"),
        ErrorKind::UnknownQuotedScalarEscape => {
            let backslash = escaped_apostrophe(rest.strip_prefix('"')?)? + 1;
            [&rest[..backslash], &rest[backslash + 1..]].concat()
        }
        ErrorKind::BomInsideDocument => rest.strip_prefix('\u{FEFF}')?.to_owned(),
        _ => return None,
    };
    Some(before.to_owned() + &mended)
}

/// The offset of the first `\'` before the closing double quote.
fn escaped_apostrophe(string: &str) -> Option<usize> {
    let mut characters = string.char_indices();
    while let Some((offset, c)) = characters.next().filter(|&(_, c)| c != '"') {
        if c == '\\' && characters.next()?.1 == '\'' {
            return Some(offset);
        }
    }
    None
}
