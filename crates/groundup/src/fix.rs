//! The command that mends.

use std::path::Path;

use clap::Args;
use groundup_model::Verdict;
use groundup_report::Detail;
use groundup_report::mending::{self, Edit, FileChange};

use crate::cli::Input;
use crate::output::{FOUND_AN_ERROR, Status, print};

#[derive(Args)]
pub(crate) struct Fix {
    #[command(flatten)]
    input: Input,
    /// Apply the edits: to all the files, or to none
    #[arg(long)]
    write: bool,
    /// Also make edits that change behaviour
    #[arg(long = "unsafe")]
    allow_unsafe: bool,
    /// Make only the guards against pruning, which must be merged before the rest
    #[arg(long)]
    guards_only: bool,
}

pub(crate) fn fix(arguments: &Fix, cache: &Path) -> Status {
    let Fix { input, write, allow_unsafe, guards_only } = arguments;
    let mending = groundup_inputs::fix(&input.source.path, &input.options(cache), *allow_unsafe)?;
    let changes = if *guards_only { &mending.guards } else { &mending.changes };
    if *write {
        groundup_inputs::write(changes)?;
    }
    let edits = mending.repairs.iter().map(|it| Edit {
        finding: &it.finding,
        summary: &it.summary,
        danger: it.danger.as_deref(),
        notes: &it.notes,
    });
    let files = changes.iter().map(|it| FileChange {
        file: &it.file,
        before: it.before.as_deref(),
        after: it.after.as_deref(),
    });
    let report = mending::Report {
        edits: edits.collect(),
        files: files.collect(),
        written: *write,
        guards_only: *guards_only,
        has_guards: !mending.guards.is_empty(),
    };
    print(&report.text())?;
    if !guards_only {
        print(&groundup_report::text(&mending.outcomes, Detail::Folded))?;
    }
    Ok(if groundup_report::verdict(&mending.outcomes) == Verdict::Blocked {
        FOUND_AN_ERROR
    } else {
        0
    })
}
