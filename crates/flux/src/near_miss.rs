//! Names that differ by a slip of the keyboard.

/// Whether one word of the two names or paths differs, and by one letter. The names of a series, such
/// as `db-1` and `db-2` or `zone-a` and `zone-b`, are no slips.
pub(crate) fn is_near_miss(a: &str, b: &str) -> bool {
    let words = |name| str::split(name, ['/', '-', '_', '.']);
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    a.len().abs_diff(b.len()) <= 1
        && strsim::osa_distance(a, b) == 1
        && letters(a) != letters(b)
        && words(a).zip(words(b)).all(|(a, b)| a == b || a.len().max(b.len()) > 2)
}
