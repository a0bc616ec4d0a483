//! A run as one JSON document a line. These types are the wire format: fields may be added, and
//! never changed.

use std::collections::BTreeMap;
use std::time::Duration;

use groundup_plan::{Event, Plan, Summary, TaskId};
use serde::Serialize;

use super::{Narrator, Opening};
use crate::json::{Place, SCHEMA};
use crate::plan::{Identity, KeptRecord, Numbered, TaskRecord, kept};
use crate::wording;

/// A line of JSON for each event.
pub struct Json<'a> {
    plan: &'a Plan,
    numbered: Numbered<'a>,
}

impl<'a> Json<'a> {
    /// A narrator of `plan`.
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, numbered: Numbered::new(plan) }
    }

    fn line(&self, elapsed: Duration, task: Option<TaskId>, news: News) -> String {
        let task = task.map(|task| TaskRecord::of(&self.numbered, task));
        let line = Line { schema: SCHEMA, news, elapsed_ms: elapsed.as_millis(), task };
        crate::printable::json_line(&line)
    }
}

impl Narrator for Json<'_> {
    fn opening(&self, &Opening { context, server, dry_run }: &Opening) -> String {
        let news = News::Start {
            context,
            server,
            dry_run,
            plan: &self.plan.name,
            tasks: self.plan.work(),
        };
        let notice = |caution| {
            self.line(Duration::ZERO, None, News::Notice { message: &kept::caution(caution) })
        };
        self.line(Duration::ZERO, None, news)
            + &self.plan.cautions.iter().map(notice).collect::<String>()
    }

    fn event(&self, event: &Event, elapsed: Duration) -> String {
        let (task, news) = match event {
            Event::Notice(message) => (None, News::Notice { message }),
            Event::Kept(task, why) => {
                let message = &kept::late(&self.plan.tasks[*task], why);
                return self.line(elapsed, Some(*task), News::Notice { message });
            }
            Event::Started(task) => (Some(task), News::Started),
            Event::Waiting(task, reason) => (Some(task), News::Waiting { reason }),
            Event::Output(task, output) => (Some(task), News::Output { output }),
            Event::Diff(task, diff) => (Some(task), News::Diff { diff }),
            Event::Finished(task, done) => (Some(task), News::Finished { result: done.name() }),
            Event::Failed(task, fault) => (
                Some(task),
                News::Failed {
                    message: &fault.message,
                    status: fault.status.as_deref(),
                    events: &fault.events,
                    unmet: fault
                        .unmet
                        .iter()
                        .map(|link| Unmet {
                            text: wording::link(link),
                            place: Place::of(&link.origin),
                        })
                        .collect(),
                    help: fault.help.as_deref(),
                },
            ),
        };
        self.line(elapsed, task.copied(), news)
    }

    fn summary(&self, summary: &Summary, _: bool) -> String {
        let numbers =
            |tasks: &[TaskId]| tasks.iter().map(|&task| self.numbered.number(task)).collect();
        let news = News::End {
            succeeded: summary.succeeded(),
            results: summary.done.iter().map(|(done, count)| (done.name(), *count)).collect(),
            failed: numbers(&summary.failed),
            left: numbers(&summary.left),
            stopped: summary.stopped.as_deref(),
            kept: self.plan.kept.iter().map(KeptRecord::of).collect(),
            orphans: self.plan.orphans.iter().map(|orphan| Identity::of(&orphan.id)).collect(),
        };
        self.line(summary.elapsed, None, news)
    }
}

#[derive(Serialize)]
struct Line<'a> {
    schema: u32,
    #[serde(flatten)]
    news: News<'a>,
    elapsed_ms: u128,
    #[serde(flatten)]
    task: Option<TaskRecord<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum News<'a> {
    Start {
        context: &'a str,
        server: &'a str,
        dry_run: bool,
        plan: &'a str,
        tasks: usize,
    },
    Notice {
        message: &'a str,
    },
    Started,
    Waiting {
        reason: &'a str,
    },
    Output {
        output: &'a str,
    },
    Diff {
        diff: &'a str,
    },
    Finished {
        result: &'a str,
    },
    Failed {
        message: &'a str,
        status: Option<&'a str>,
        events: &'a [String],
        unmet: Vec<Unmet<'a>>,
        help: Option<&'a str>,
    },
    End {
        succeeded: bool,
        results: BTreeMap<&'a str, usize>,
        failed: Vec<usize>,
        left: Vec<usize>,
        stopped: Option<&'a str>,
        kept: Vec<KeptRecord<'a>>,
        orphans: Vec<Identity<'a>>,
    },
}

#[derive(Serialize)]
struct Unmet<'a> {
    text: String,
    #[serde(flatten)]
    place: Option<Place<'a>>,
}
