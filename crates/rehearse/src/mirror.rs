//! Watching every kind that a scenario asks about, each from when it is served.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::stream::{LocalBoxStream, SelectAll};
use futures::{FutureExt, StreamExt};
use groundup_cluster::api::{Api, Change, items, text};
use groundup_cluster::ready::{condition, is_true};
use groundup_manifest::{GroupKind, ObjectId};
use groundup_model::{Api as Served, Fact};
use groundup_needs::is_built_in;
use groundup_plan::rehearsal::{Move, Scenario, Work};

use crate::throwaway::view::View;

/// What the stand-in node, the provisioner and the webhook backends look at.
const ALWAYS: [(&str, &[&str]); 6] = [
    ("", &["ConfigMap", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "Pod", "Secret"]),
    (
        "admissionregistration.k8s.io",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
    ),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("apps", &["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"]),
    ("batch", &["Job"]),
    ("storage.k8s.io", &["StorageClass"]),
];
/// One write sets off several, which are better looked at together.
const GATHER: Duration = Duration::from_millis(10);
const AFTER_A_FAILURE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Mirror {
    pub view: View,
    /// The custom kinds that are served.
    pub served: Vec<Served>,
    unwatched: Vec<GroupKind>,
    /// The watches that have yet to list their objects.
    unlisted: Vec<GroupKind>,
    watches: SelectAll<LocalBoxStream<'static, (GroupKind, Change)>>,
}

impl Mirror {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let mut ids: Vec<&ObjectId> = Vec::new();
        let needs = scenario
            .rules
            .iter()
            .flat_map(|rule| &rule.needs)
            .chain(scenario.gates.values().flatten());
        let triggers = scenario.rules.iter().flat_map(|rule| &rule.cues);
        ids.extend(needs.map(|need| &need.fact).chain(triggers).filter_map(Fact::object));
        ids.extend(
            scenario.rules.iter().flat_map(|rule| &rule.makes).map(|payload| &payload.target.id),
        );
        ids.extend(scenario.rules.iter().filter_map(|rule| rule.reports.as_ref()));
        let routines =
            if let Work::Engine(routines) = &scenario.work { &routines[..] } else { &[] };
        for routine in routines {
            ids.push(&routine.id);
            for next in &routine.moves {
                match next {
                    Move::Require(fact, _) => ids.extend(fact.object()),
                    Move::Await(tests) => ids.extend(tests.iter().map(|(id, _)| id)),
                    Move::Install(release) => ids.extend(release.awaited.iter().map(|(id, _)| id)),
                    _ => {}
                }
            }
        }
        let always =
            ALWAYS.iter().flat_map(|(group, kinds)| kinds.iter().map(|kind| (*group, *kind)));
        let kinds: BTreeSet<(&str, &str)> =
            ids.into_iter().map(|id| (id.group.as_str(), id.kind.as_str())).chain(always).collect();
        Self {
            unwatched: kinds.into_iter().map(|(group, kind)| GroupKind::new(group, kind)).collect(),
            ..Self::default()
        }
    }

    /// An empty kind or version stands for any.
    pub(crate) fn serves(&self, api: &Served) -> bool {
        let fits = |wanted: &str, found: &str| wanted.is_empty() || wanted == found;
        is_built_in(&api.group)
            || self.served.iter().any(|served| {
                served.group == api.group
                    && fits(&api.kind, &served.kind)
                    && fits(&api.version, &served.version)
            })
    }

    /// Whether a watch has yet to list its objects, so that the view may lack some.
    pub(crate) fn is_behind(&self) -> bool {
        !self.unlisted.is_empty()
    }

    /// Applies the next changes, if any come within `patience`. Returns whether they are progress.
    pub(crate) async fn listen(&mut self, api: &Api, patience: Duration) -> bool {
        self.start_watches(api).await;
        let Ok(Some(first)) = tokio::time::timeout(patience, self.watches.next()).await else {
            return false;
        };
        tokio::time::sleep(GATHER).await;
        let (mut next, mut has_progressed, mut defined) = (Some(first), false, false);
        while let Some((kind, change)) = next {
            self.unlisted.retain(|other| *other != kind);
            defined |= kind.kind == "CustomResourceDefinition";
            // A Job that has ended may be removed at once, and still counts as done.
            if !matches!(change, Change::Deleted(_)) || kind.kind != "Job" {
                has_progressed |= self.view.update(&kind, change);
            }
            next = self.watches.next().now_or_never().flatten();
        }
        if defined {
            self.served = self.definitions();
        }
        has_progressed
    }

    fn definitions(&self) -> Vec<Served> {
        let established = self
            .view
            .all("CustomResourceDefinition")
            .filter(|crd| condition(crd, "Established").is_some_and(is_true));
        let served = established.map(|crd| &crd["spec"]).flat_map(|spec| {
            let versions =
                items(&spec["versions"]).iter().filter(|version| version["served"] == true);
            versions.map(|version| Served {
                group: text(&spec["group"]).into(),
                version: text(&version["name"]).into(),
                kind: text(&spec["names"]["kind"]).into(),
            })
        });
        served.collect()
    }

    async fn start_watches(&mut self, api: &Api) {
        for kind in std::mem::take(&mut self.unwatched) {
            let is_due = self.serves(&Served {
                group: kind.group.clone(),
                version: "".into(),
                kind: kind.kind.clone(),
            });
            let target = kind.clone().named("", "").into();
            let resource = if is_due { api.resource(&target).await.ok() } else { None };
            match resource {
                Some(resource) => {
                    self.unlisted.push(kind.clone());
                    let changes = api.watch_every(&resource).filter_map(|change| async {
                        if change.is_err() {
                            tokio::time::sleep(AFTER_A_FAILURE).await;
                        }
                        change.ok()
                    });
                    self.watches
                        .push(changes.map(move |change| (kind.clone(), change)).boxed_local());
                }
                None if is_built_in(&kind.group) => {}
                None => self.unwatched.push(kind),
            }
        }
    }
}
