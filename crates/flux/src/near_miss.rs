//! Names that differ by a slip of the keyboard.

use groundup_engine::edit::spelling;

/// Whether two names or paths differ in one word, and that by a slip. Short words make a series, such
/// as `prod-eu` and `prod-us`.
pub(crate) fn is_near_miss(a: &str, b: &str) -> bool {
    let words = |name| str::split(name, ['/', '-', '_', '.']);
    let mut differing = words(a).zip(words(b)).filter(|(a, b)| a != b);
    words(a).count() == words(b).count()
        && differing.next().is_some_and(|(a, b)| spelling::is_near_miss(a, b))
        && differing.next().is_none()
}
