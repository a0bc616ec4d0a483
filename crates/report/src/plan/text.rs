//! A plan for people.

use std::collections::BTreeMap;

use groundup_model::{Class, Outcome, Severity};
use groundup_plan::{Action, Plan, Task};

use super::{Numbered, kept};
use crate::text::page::{BOLD, DIM, PLACE, PLAIN, Page, counted, style};
use crate::{Detail, wording};

/// Places line up in a column, unless a task's words are longer than this.
const MAX_WIDTH: usize = 80;

/// Every task in order, with what it comes after, and then what `outcome` has to add.
pub fn text(plan: &Plan, outcome: &Outcome, detail: Detail) -> String {
    let (mut page, numbered) = (Page::new(detail), Numbered::new(plan));
    let widths = plan.tasks.iter().map(|task| task.to_string().chars().count());
    let width = widths.filter(|width| *width <= MAX_WIDTH).max().unwrap_or(0);
    let digits = plan.work().to_string().len();
    let mut part = None;
    for id in numbered.work() {
        let (task, after) = (&plan.tasks[id], numbered.after(id));
        let indent = if task.part.is_some() { "  " } else { "" };
        if let Some(own) = task.part.as_ref().filter(|own| part.replace(*own) != Some(*own)) {
            let off = own.off.as_ref().map(|why| format!(" (not run: {why})")).unwrap_or_default();
            page.line(&[(BOLD, &own.id.to_string()), (DIM, &off)]);
        }
        let place = task.origin.file().map(|_| format!("  {}", task.origin)).unwrap_or_default();
        let numbers = ranges(after.keys().map(|&earlier| numbered.number(earlier)));
        page.line(&[
            (DIM, &format!("{indent}{:digits$}. ", numbered.number(id))),
            (PLAIN, &format!("{:width$}", task.to_string())),
            (PLACE, &place),
            (
                DIM,
                &if after.is_empty() || part.is_some() {
                    String::new()
                } else {
                    format!("  after {numbers}")
                },
            ),
        ]);
        let mut reasons: Vec<_> = after
            .iter()
            .filter(|(earlier, _)| detail == Detail::Full || is_a_long_wait(&plan.tasks[**earlier]))
            .filter_map(|(_, why)| *why)
            .collect();
        reasons.dedup();
        for why in reasons {
            page.line(&[(DIM, &format!("{:digits$}  = {}", "", wording::link(why)))]);
        }
    }
    page.gap();
    remarks(&mut page, plan, outcome);
    page.line(&[(BOLD, &headline(plan))]);
    page.finish()
}

/// "plan web-1a2b3c4d: 12 to apply, 3 waits".
fn headline(plan: &Plan) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    plan.tasks
        .iter()
        .filter(|it| it.is_work() && it.part.as_ref().is_none_or(|part| part.off.is_none()))
        .for_each(|it| *counts.entry(it.action.name()).or_default() += 1);
    let part = |(action, count)| match action {
        "apply" | "delete" | "release" | "restart" | "skip" => format!("{count} to {action}"),
        "unread" => counted(count, "unread file"),
        _ => counted(count, action),
    };
    let parts: Vec<String> = counts.into_iter().map(part).collect();
    format!(
        "plan {}: {}",
        plan.name,
        if parts.is_empty() { "nothing to do".into() } else { parts.join(", ") }
    )
}

fn remarks(page: &mut Page, plan: &Plan, outcome: &Outcome) {
    let (absent, others): (Vec<_>, Vec<_>) =
        outcome.findings.iter().partition(|it| it.class == Class::Missing);
    for finding in others.into_iter().filter(|it| it.severity == Severity::Warning) {
        let label = format!("{}[{}]", finding.severity.name(), finding.class.name());
        page.line(&[
            (style(finding.severity), &label),
            (PLAIN, &format!(": {}", wording::headline(finding))),
        ]);
    }
    let mut scripts: Vec<String> = Vec::new();
    for task in &plan.tasks {
        match &task.action {
            Action::Run(script) if !scripts.contains(&script.name) => {
                scripts.push(script.name.clone())
            }
            _ => {}
        }
    }
    let lists: [(&str, Vec<String>); 3] = [
        ("runs these scripts, with your rights:", scripts),
        (
            "not read:",
            outcome
                .unseen
                .iter()
                .map(|unseen| {
                    format!("{} ({})", wording::part(&unseen.what), wording::obstacle(&unseen.why))
                })
                .collect(),
        ),
        ("the cluster must have:", absent.iter().map(|finding| wording::wanted(finding)).collect()),
    ];
    for (title, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        page.paragraph(&[(BOLD, title)], items);
    }
    kept::list(page, plan);
}

/// A wait for a CRD is over in a blink, and explains itself.
fn is_a_long_wait(task: &Task) -> bool {
    matches!(&task.action, Action::Await(wait) if wait.target.id.kind != "CustomResourceDefinition")
}

/// "1, 4-7".
fn ranges(numbers: impl Iterator<Item = usize>) -> String {
    let numbers: Vec<usize> = numbers.collect();
    let range = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        few => few.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}
