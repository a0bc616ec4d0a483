//! The two streams, and the exit status.

use std::error::Error;
use std::fmt;
use std::io::{self, Write};

use groundup_cluster::CannotRun;
use groundup_report::printable_line;

pub(crate) const FOUND_AN_ERROR: u8 = 1;
pub(crate) const COULD_NOT_RUN: u8 = 2;

/// The exit status, or why the command could not run.
pub(crate) type Status = Result<u8, Box<dyn Error>>;

/// Writes to standard output, with colour only on a terminal. A reader that has left is no failure.
pub(crate) fn print(text: &str) -> io::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a report to standard error, where a failure has nowhere to be reported.
pub(crate) fn show(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// The same for one line, which may hold anything.
pub(crate) fn say(line: &str) {
    show(&printable_line(line));
}

/// An error with a line for each of several things.
#[derive(Debug)]
pub(crate) struct Listing {
    pub heading: String,
    pub items: Vec<String>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.heading)
    }
}

impl Error for Listing {}

/// Says why the command could not run. A newline in the message is the repository's, not ours.
pub(crate) fn fail(error: &(dyn Error + 'static)) {
    say(&format!("error: {error}"));
    let items = error.downcast_ref::<Listing>().map(|listing| &listing.items);
    let items = items.or(error.downcast_ref::<CannotRun>().map(|refusal| &refusal.items));
    items.into_iter().flatten().for_each(|item| say(&format!("  - {item}")));
}
