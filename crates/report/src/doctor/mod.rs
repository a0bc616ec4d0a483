//! A diagnosis of a running cluster, as text and JSON.

mod json;
mod text;

use groundup_model::{Diagnosis, Prospect};

pub use self::json::{json, json_line};
pub use self::text::text;

/// The one-word answer. What was not seen is not called ready.
fn verdict(diagnosis: &Diagnosis) -> &'static str {
    let rest = if diagnosis.unseen.is_empty() { "ready" } else { "unproven" };
    diagnosis.prospect().map_or(rest, Prospect::name)
}

/// A command as a POSIX shell reads it. No argument can hold a NUL.
fn command_line(words: &[String]) -> String {
    let words: Vec<String> = words.iter().map(|it| it.replace('\0', "")).collect();
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
