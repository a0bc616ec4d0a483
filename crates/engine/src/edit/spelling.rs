//! Whether one name may have been written for another.

/// A shorter beginning is shared by chance.
const MIN_STEM: usize = 3;
const ALIKE: f64 = 0.93;

/// Whether they differ by a slip of a letter, or of two in a long name. Another number is no slip.
pub fn is_near_miss(written: &str, other: &str) -> bool {
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    let slips = match written.len().min(other.len()) {
        0..3 => 0,
        3..8 => 1,
        _ => 2,
    };
    digits(written) == digits(other) && strsim::damerau_levenshtein(written, other) <= slips
}

/// Whether they look related, as when one begins with the other.
pub fn resembles(written: &str, other: &str) -> bool {
    let begins = |long: &str, stem: &str| {
        long.strip_prefix(stem).is_some_and(|rest| stem.len() >= MIN_STEM || rest.starts_with('-'))
    };
    is_near_miss(written, other)
        || begins(written, other)
        || begins(other, written)
        || strsim::jaro_winkler(written, other) > ALIKE
}
