//! Showing a run: lines that stay, and on a terminal a few that change.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use groundup_plan::{Event, Plan, TaskId};
use groundup_report::printable;
use groundup_report::run::Narrator;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::output::print;

const FRAME: Duration = Duration::from_millis(100);
/// How many of the tasks under way are shown, the oldest first.
const SHOWN: usize = 8;

pub(crate) struct Progress<'a> {
    plan: &'a Plan,
    narrator: &'a dyn Narrator,
    started: Instant,
    live: Option<Live>,
    /// When each task that is under way began, and what it waits for.
    running: RefCell<BTreeMap<TaskId, (Instant, Option<String>)>>,
}

struct Live {
    screen: MultiProgress,
    total: ProgressBar,
    rows: RefCell<Vec<ProgressBar>>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(plan: &'a Plan, narrator: &'a dyn Narrator, may_be_live: bool) -> Self {
        let live = (may_be_live && stderr().is_terminal()).then(|| Live::new(plan.work()));
        let live = live.filter(|live| !live.screen.is_hidden());
        Self { plan, narrator, started: Instant::now(), live, running: RefCell::default() }
    }

    pub(crate) fn tell(&self, event: Event) {
        let lines = self.narrator.event(&event, self.started.elapsed());
        // A run is not abandoned because its output cannot be written.
        let print = || _ = print(&lines);
        let Some(live) = &self.live else { return print() };
        let mut running = self.running.borrow_mut();
        match event {
            Event::Started(task) => _ = running.insert(task, (Instant::now(), None)),
            Event::Waiting(task, reason) => {
                _ = running.entry(task).and_modify(|it| it.1 = Some(reason))
            }
            Event::Finished(task, _) | Event::Failed(task, _) => {
                running.remove(&task);
                live.total.inc(1);
                live.screen.suspend(print);
            }
            _ => live.screen.suspend(print),
        }
    }

    /// Redraws for as long as it is polled.
    pub(crate) async fn animate<T>(&self) -> T {
        let Some(live) = &self.live else { return std::future::pending().await };
        loop {
            tokio::time::sleep(FRAME).await;
            let running = self.running.borrow();
            let mut oldest: Vec<_> = running.iter().collect();
            oldest.sort_by_key(|(_, (since, _))| *since);
            let row = |(task, (since, reason)): (&TaskId, &(Instant, Option<String>))| {
                let reason = reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                printable(&format!(
                    "{:5}s {}{reason}",
                    since.elapsed().as_secs(),
                    self.plan.tasks[*task]
                ))
            };
            live.draw(oldest.into_iter().take(SHOWN).map(row).collect(), running.len());
        }
    }
}

impl Live {
    fn new(tasks: usize) -> Self {
        let (screen, total) = (MultiProgress::new(), ProgressBar::new(tasks as u64));
        let total = screen.add(total.with_style(style("{bar:30.cyan} {pos}/{len} tasks, {msg}")));
        Self { screen, total, rows: RefCell::default() }
    }

    fn draw(&self, texts: Vec<String>, running: usize) {
        let mut rows = self.rows.borrow_mut();
        let surplus = rows.len().min(texts.len())..;
        rows.drain(surplus).for_each(|row| self.screen.remove(&row));
        rows.resize_with(texts.len(), || {
            self.screen.add(ProgressBar::no_length().with_style(style("{wide_msg}")))
        });
        rows.iter().zip(texts).for_each(|(row, text)| row.set_message(text));
        self.total.set_message(format!("{running} under way"));
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.rows.get_mut().iter().chain([&self.total]).for_each(ProgressBar::finish_and_clear);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates above are well formed")
}
