//! Workflow commands, which GitHub Actions shows as annotations.

use groundup_model::{Finding, Outcome, Severity};

use crate::remarks::{anchor, located, lost, remarks, summary};
use crate::wording;
use crate::{Locate, printable};

/// One annotation for each finding, and a line for each cluster's verdict.
pub fn github(outcomes: &[Outcome], locate: Locate) -> String {
    let mut lines = Vec::new();
    for outcome in outcomes {
        lines.extend(outcome.findings.iter().map(|it| annotation(outcome, it, locate)));
        let notice = |unit| {
            format!("::notice title=no longer checked::{}\n", data(&lost(unit, &outcome.cluster)))
        };
        lines.extend(outcome.lost.iter().map(notice));
    }
    for outcome in outcomes {
        let summary = printable(&summary(outcome));
        lines.push(format!("{}: {summary}\n", outcome.verdict().name()));
    }
    lines.concat()
}

fn annotation(outcome: &Outcome, finding: &Finding, locate: Locate) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = anchor(outcome, finding, locate)
        .map(|(file, line)| format!("file={},line={line},", property(&file)));
    let title =
        format!("{} ({}) in {}", finding.class.name(), finding.need.name(), outcome.cluster);
    let chain = finding.chain.iter().zip(1..).map(|(it, number)| {
        format!("{number}. {}  {}", wording::link(&it.link), located(&it.link, locate))
    });
    let lines = [wording::headline(finding)].into_iter().chain(chain).chain(remarks(finding));
    let body: Vec<String> = lines.map(|line| data(&line)).collect();
    let (place, title) = (place.unwrap_or_default(), property(&title));
    format!("::{command} {place}title={title}::{}\n", body.join("%0A"))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
