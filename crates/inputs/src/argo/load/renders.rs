//! The charts rendered in this run. Finding roots and proving edits read the same ones many times.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard};

use groundup_manifest::Tree;
use rustc_hash::{FxHashMap, FxHasher};

use super::Loader;
use crate::charts::{self, Files, Install, Request};

#[derive(Default)]
pub(crate) struct Renders(Mutex<FxHashMap<String, Vec<Render>>>);

#[derive(Clone)]
struct Render {
    /// Files are told apart by address, which holding them keeps from being used again.
    chart: Arc<Tree>,
    /// The APIs that it asked for, and whether each was served.
    answers: Vec<(String, bool)>,
    install: Install,
}

impl Renders {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<String, Vec<Render>>> {
        self.0.lock().expect("no thread panics while it holds the lock")
    }
}

impl Loader<'_> {
    pub(super) fn render(&self, request: Request, files: &Files) -> Install {
        let (renders, key) = (&self.repository.renders, key(request));
        let is_served = |api: &str| !self.unserved.iter().any(|it| it == api);
        let addresses =
            |tree: &Tree| tree.files().map(|(_, it)| Arc::as_ptr(it)).collect::<Vec<_>>();
        let fits = |it: &&Render| {
            addresses(&it.chart) == addresses(&files.tree)
                && it.answers.iter().all(|(api, served)| is_served(api) == *served)
        };
        let known = renders.lock().get(&key).and_then(|all| all.iter().find(fits).cloned());
        let render = known.unwrap_or_else(|| {
            let (sender, answers) = std::sync::mpsc::channel();
            let available =
                |api: &str| sender.send((api.to_owned(), is_served(api))).is_ok() && is_served(api);
            let install = charts::render(self.repository, request, files, &available);
            let render = Render {
                chart: files.tree.clone(),
                answers: answers.try_iter().collect(),
                install,
            };
            renders.lock().entry(key).or_default().push(render.clone());
            render
        });
        self.asked().extend(render.answers.into_iter().map(|(api, _)| api));
        render.install
    }
}

/// All that a render depends on but the chart's files. Findings point at values, so their places count.
fn key(Request { chart, name, namespace, values }: Request) -> String {
    let mut places = FxHasher::default();
    values.tree.leaves().for_each(|it| it.origin.hash(&mut places));
    let (gaps, json) = ((&values.unseen, &values.fault), values.tree.to_json());
    format!("{chart} {} {name} {namespace} {gaps:?} {} {json}", chart.origin, places.finish())
}
