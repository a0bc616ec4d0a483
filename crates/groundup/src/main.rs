//! The command line.

mod cli;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use etcetera::BaseStrategy;
use groundup_inputs::{AuditStatus, Options, Progress};
use groundup_manifest::to_yaml;
use groundup_model::Verdict;
use groundup_report::{Detail, printable};

use crate::cli::{Catalogue, Check, Cli, Command, Format, Input};

const FOUND_AN_ERROR: u8 = 1;
const COULD_NOT_RUN: u8 = 2;
/// The two statuses that only `--expect-deps` gives, as the kits' own audit does.
const EXPECTED_CYCLE: u8 = 2;
const NOTHING_TO_AUDIT: u8 = 3;

type Status = Result<u8, Box<dyn Error>>;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let cache = cli
        .cache
        .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("groundup")));
    let cache = cache.unwrap_or_else(|| PathBuf::from(".groundup-cache"));
    let status = match cli.command {
        Command::Check(arguments) => check(&arguments, &cache),
        Command::Render(input) => render(&input, &cache),
        Command::Catalogue(Catalogue::Draft { chart }) => draft(&chart, &cache),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        say(&format!("error: {error}"));
        COULD_NOT_RUN
    }))
}

fn check(arguments: &Check, cache: &Path) -> Status {
    let input = &arguments.input;
    let mut status = 0;
    if let Some(expected) = &arguments.expect_deps {
        let audit = groundup_inputs::audit_kit(&input.path, input.entry.as_deref(), expected)?;
        audit.lines.iter().for_each(|line| say(&format!("expected dependencies: {line}")));
        status = match audit.status {
            AuditStatus::Agrees => 0,
            AuditStatus::Differs => FOUND_AN_ERROR,
            AuditStatus::Cyclic => EXPECTED_CYCLE,
            AuditStatus::Unusable => return Ok(NOTHING_TO_AUDIT),
        };
    }
    let outcomes = groundup_inputs::check(&input.path, &options(input, cache))?;
    print(&match arguments.format {
        Format::Json => groundup_report::json(&outcomes),
        Format::Text if arguments.verbose => groundup_report::text(&outcomes, Detail::Full),
        Format::Text => groundup_report::text(&outcomes, Detail::Folded),
    })?;
    let blocked = groundup_report::verdict(&outcomes) == Verdict::Blocked;
    Ok(if blocked { status.max(FOUND_AN_ERROR) } else { status })
}

fn render(input: &Input, cache: &Path) -> Status {
    let mut status = 0;
    for rendering in groundup_inputs::render(&input.path, &options(input, cache))? {
        let mut yaml = String::new();
        for (unit, objects) in &rendering.units {
            let heading = printable(&format!("# {}: {unit}", rendering.cluster));
            yaml.extend(
                objects.iter().map(|object| format!("---\n{heading}\n{}", to_yaml(object))),
            );
        }
        print(&yaml)?;
        for unseen in &rendering.unseen {
            say(&format!("unseen: {}: {}: {}", unseen.origin, unseen.what, unseen.why));
        }
        for error in &rendering.errors {
            say(&format!("error: {error}"));
            status = FOUND_AN_ERROR;
        }
    }
    Ok(status)
}

fn draft(chart: &Path, cache: &Path) -> Status {
    print(&groundup_inputs::draft_catalogue_entry(chart, cache)?)?;
    Ok(0)
}

fn options(input: &Input, cache: &Path) -> Options {
    Options {
        entry: input.entry.clone(),
        flux_version: input.flux_version,
        vars: input.vars.iter().cloned().collect(),
        cache: cache.into(),
        fetch: input.fetch.then(|| Box::new(say) as Progress),
    }
}

/// Writes to standard output, with colour only on a terminal. A reader that has left is no failure.
fn print(text: &str) -> io::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a line to standard error, where a failure has nowhere to be reported.
fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}
