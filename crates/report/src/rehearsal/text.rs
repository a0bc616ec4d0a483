//! A rehearsal for people, with ANSI styles for the caller to keep or strip.

use std::time::Duration;

use anstyle::AnsiColor;
use groundup_model::{Outcome, Severity};
use groundup_plan::rehearsal::{Moment, Rehearsal};

use crate::Detail;
use crate::text::page::{BOLD, DIM, PLACE, PLAIN, Page, counted, style};

/// How many stand-ins of one sort a folded report names.
const NAMED: usize = 12;

/// The notice that the servers at hand run without these feature gates of the repository.
pub fn gates_left_out(gates: &[String]) -> String {
    format!("this kube-apiserver does not take {}, and runs without", gates.join(", "))
}

/// The line before the timeline.
pub fn opening(cluster: &str, start_up: Duration) -> String {
    let mut page = Page::new(Detail::Full);
    page.line(&[
        (BOLD, &format!("rehearsing {cluster}")),
        (DIM, &format!(" on a control plane that started in {start_up:.1?}")),
    ]);
    page.finish()
}

/// One line of the timeline.
pub fn moment(Moment { at, unit, refusal }: &Moment) -> String {
    let mut page = Page::new(Detail::Full);
    let (colour, word) = if refusal.is_some() {
        (style(Severity::Warning), "refused")
    } else {
        (AnsiColor::Green.on_default(), "ready  ")
    };
    let cause = refusal.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
    page.line(&[
        (DIM, &format!("{:6.1}s ", at.as_secs_f32())),
        (colour, word),
        (PLAIN, &format!(" {unit}{cause}")),
    ]);
    page.finish()
}

/// All that follows the timeline.
pub fn text(rehearsal: &Rehearsal, outcome: &Outcome, detail: Detail) -> String {
    let mut page = Page::new(detail);
    page.line(&[]);
    let stuck: Vec<_> = rehearsal
        .units
        .iter()
        .filter_map(|(id, origin, ending)| Some((id, origin, ending.hold()?)))
        .collect();
    let (victims, causes): (Vec<_>, Vec<_>) =
        stuck.iter().copied().partition(|(.., hold)| hold.is_victim);
    for (id, origin, hold) in &causes {
        page.line(&[
            (style(Severity::Error), "stuck"),
            (BOLD, &format!(": {id}  ")),
            (PLACE, &origin.to_string()),
        ]);
        page.line(&[(DIM, "  = "), (PLAIN, &hold.message)]);
        page.each(&hold.details, 6, |page, detail| page.line(&[(DIM, "  = "), (PLAIN, detail)]));
        page.gap();
    }
    if !victims.is_empty() {
        page.line(&[(BOLD, "stuck behind other units:")]);
        page.each(&victims, 10, |page, (id, _, hold)| {
            page.line(&[(PLAIN, &format!("  {id}: ")), (DIM, &hold.message)])
        });
        page.gap();
    }

    page.line(&[(BOLD, "stood in for:")]);
    for sort in rehearsal.stand_ins.chunk_by(|a, b| a.sort == b.sort) {
        let mut subjects: Vec<String> = sort.iter().map(|it| it.subject.clone()).collect();
        if detail == Detail::Folded && subjects.len() > NAMED + 1 {
            subjects
                .splice(NAMED.., [format!("and {} more; --verbose shows all", sort.len() - NAMED)]);
        }
        page.paragraph(&[(DIM, &format!("  {}:", sort[0].sort))], &subjects);
    }
    page.gap();

    let disagreements = rehearsal.disagreements(outcome);
    page.each(&disagreements, 10, |page, it| {
        page.line(&[(style(Severity::Warning), "disagreement: "), (PLAIN, &super::sentence(it))])
    });
    let units = counted(rehearsal.units.len(), "unit");
    let (colour, end) = match stuck.len() {
        0 => (
            AnsiColor::Green.on_default().bold(),
            format!("came up from nothing in {:.1?} ({units})", rehearsal.elapsed),
        ),
        count => (
            style(Severity::Error),
            format!("did not come up from nothing ({count} of {units} stuck)"),
        ),
    };
    let agreement = if disagreements.is_empty() { ", as check expects" } else { "" };
    page.line(&[
        (colour, super::result(rehearsal)),
        (BOLD, &format!(": {} {end}{agreement}", outcome.cluster)),
    ]);
    page.finish()
}
