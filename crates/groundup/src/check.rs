//! The commands that only read files.

use std::path::Path;

use groundup_inputs::AuditStatus;
use groundup_manifest::to_yaml;
use groundup_model::Verdict;
use groundup_report::printable;

use crate::cli::{Check, Format, Input, detail};
use crate::output::{FOUND_AN_ERROR, Status, print, say};

/// The two statuses that only `--expect-deps` gives, as the kits' own audit does.
const EXPECTED_CYCLE: u8 = 2;
const NOTHING_TO_AUDIT: u8 = 3;

pub(crate) fn check(arguments: &Check, cache: &Path) -> Status {
    let (input, source) = (&arguments.input, &arguments.input.source);
    let mut status = 0;
    if let Some(expected) = &arguments.expect_deps {
        let audit = groundup_inputs::audit_kit(&source.path, source.entry.as_deref(), expected)?;
        audit.lines.iter().for_each(|line| say(&format!("expected dependencies: {line}")));
        status = match audit.status {
            AuditStatus::Agrees => 0,
            AuditStatus::Differs => FOUND_AN_ERROR,
            AuditStatus::Cyclic => EXPECTED_CYCLE,
            AuditStatus::Unusable => return Ok(NOTHING_TO_AUDIT),
        };
    }
    let outcomes = groundup_inputs::check(&source.path, &input.options(cache))?;
    print(&match arguments.format {
        Format::Json => groundup_report::json(&outcomes),
        Format::Text => groundup_report::text(&outcomes, detail(arguments.verbose)),
    })?;
    let blocked = groundup_report::verdict(&outcomes) == Verdict::Blocked;
    Ok(if blocked { status.max(FOUND_AN_ERROR) } else { status })
}

pub(crate) fn render(input: &Input, cache: &Path) -> Status {
    let mut status = 0;
    for rendering in groundup_inputs::render(&input.source.path, &input.options(cache))? {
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

pub(crate) fn draft(chart: &Path, cache: &Path) -> Status {
    print(&groundup_inputs::draft_catalogue_entry(chart, cache)?)?;
    Ok(0)
}
