//! A run as lines for people.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use groundup_model::Severity;
use groundup_plan::{Action, Done, Event, Fault, Plan, Summary, Task, Until};

use super::{Narrator, Opening};
use crate::Detail;
use crate::plan::kept;
use crate::text::page::{BOLD, DIM, PLACE, PLAIN, Page, style};
use crate::wording;

const GREEN: Style = AnsiColor::Green.on_default();
const MAX_LEFT: usize = 5;

/// A line for each thing done, with ANSI styles for the caller to keep or strip.
pub struct Lines<'a>(pub &'a Plan);

impl Narrator for Lines<'_> {
    fn opening(&self, Opening { context, server, dry_run }: &Opening) -> String {
        let mut page = Page::new(Detail::Folded);
        let mode = if *dry_run { " (dry run)" } else { "" };
        page.line(&[
            (PLAIN, "context "),
            (BOLD, context),
            (PLAIN, ", server "),
            (BOLD, server),
            (PLAIN, mode),
        ]);
        for caution in &self.0.cautions {
            page.line(&[(BOLD, "note:"), (PLAIN, &format!(" {}", kept::caution(caution)))]);
        }
        page.finish()
    }

    fn event(&self, event: &Event, elapsed: Duration) -> String {
        let (tasks, mut page) = (&self.0.tasks, Page::new(Detail::Folded));
        let mut line = |colour, word: &str, rest: &str| {
            let time = format!("{:6.1}s ", elapsed.as_secs_f32());
            page.line(&[(DIM, &time), (colour, &format!("{word:10} ")), (PLAIN, rest)]);
        };
        match event {
            Event::Started(task) if matches!(tasks[*task].action, Action::Run(_)) => {
                line(DIM, "running", &subject(&tasks[*task]))
            }
            Event::Started(_) => {}
            Event::Output(_, output) => line(DIM, "         |", output),
            Event::Notice(news) => line(BOLD, "note", news),
            Event::Kept(task, why) => line(BOLD, "note", &kept::late(&tasks[*task], why)),
            Event::Waiting(task, reason) => {
                line(DIM, "waiting", &format!("{}: {reason}", subject(&tasks[*task])))
            }
            Event::Finished(task, Done::Skipped)
                if matches!(tasks[*task].action, Action::Await(..)) => {}
            Event::Finished(task, done @ Done::Resumed) => {
                line(DIM, done.name(), &format!("{}: an earlier run did it", tasks[*task]))
            }
            Event::Finished(task, done) => {
                let quiet =
                    matches!(done, Done::Unchanged | Done::Kept | Done::Absent | Done::Skipped);
                line(if quiet { DIM } else { GREEN }, done.name(), &subject(&tasks[*task]));
            }
            Event::Diff(task, diff) => {
                page.line(&[(BOLD, &format!("--- {}", subject(&tasks[*task])))]);
                diff.lines().for_each(|it| page.line(&[(diff_style(it), it)]));
            }
            Event::Failed(task, fault) => failure(&mut page, &tasks[*task], fault),
        }
        page.finish()
    }

    fn summary(&self, summary: &Summary, dry_run: bool) -> String {
        let mut page = Page::new(Detail::Folded);
        for (title, tasks) in [("failed:", &summary.failed), ("not done:", &summary.left)] {
            if !tasks.is_empty() {
                page.line(&[(BOLD, title)]);
            }
            for &task in tasks.iter().take(MAX_LEFT) {
                page.line(&[(PLAIN, &format!("  {}", self.0.tasks[task]))]);
            }
            if tasks.len() > MAX_LEFT {
                page.line(&[(DIM, &format!("  and {} more", tasks.len() - MAX_LEFT))]);
            }
        }
        kept::list(&mut page, self.0);
        let done = summary.done.iter().map(|(done, count)| (*count, done.name()));
        let counts =
            done.chain([(summary.failed.len(), "failed"), (summary.left.len(), "not done")]);
        let counts: Vec<String> = counts
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        let (colour, word) = match &summary.stopped {
            Some(reason) => (style(Severity::Warning), reason.as_str()),
            None if summary.succeeded() => (GREEN.bold(), "done"),
            None => (style(Severity::Error), "failed"),
        };
        let mode = if dry_run { " (dry run: nothing was changed)" } else { "" };
        let counts = if counts.is_empty() { "nothing to do".into() } else { counts.join(", ") };
        page.line(&[
            (colour, word),
            (PLAIN, &format!(" after {:.1}s: {counts}{mode}", summary.elapsed.as_secs_f32())),
        ]);
        page.finish()
    }
}

fn subject(task: &Task) -> String {
    match (&task.action, task.action.target()) {
        (Action::Await(wait), _) if wait.until == Until::Served => {
            format!("kind {}", wait.target.id.kind)
        }
        (Action::Run(script), _) => script.name.clone(),
        (_, Some(target)) => target.to_string(),
        (_, None) => task.to_string(),
    }
}

fn diff_style(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => GREEN,
        Some('-') => AnsiColor::Red.on_default(),
        Some('@') => PLACE,
        _ => PLAIN,
    }
}

fn failure(page: &mut Page, task: &Task, fault: &Fault) {
    page.line(&[
        (style(Severity::Error), "error"),
        (BOLD, &format!(": {task}: {}", fault.message)),
    ]);
    let mut remark = |label: &str, text: &str, place: &str| {
        page.line(&[(DIM, &format!("  = {label}")), (PLAIN, text), (PLACE, place)]);
    };
    let part = task.part.as_ref().map(|part| format!("{}  ", part.id)).unwrap_or_default();
    task.origin.file().into_iter().for_each(|_| remark("at ", &part, &task.origin.to_string()));
    fault.status.iter().for_each(|status| remark("last status: ", status, ""));
    fault.events.iter().for_each(|event| remark("event: ", event, ""));
    fault.unmet.iter().for_each(|need| {
        remark("unmet need: ", &wording::link(need), &format!("  {}", need.origin))
    });
    fault.help.iter().for_each(|help| remark("help: ", help, ""));
}
