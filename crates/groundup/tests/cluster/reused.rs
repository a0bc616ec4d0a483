//! Rehearsals in this process, one after another on one control plane.

use std::path::Path;
use std::sync::Mutex;

use groundup_engine::{Analysis, Engines, Intent, Operation, Scope};
use groundup_rehearse::Rehearser;
use groundup_rehearse::throwaway::{ControlPlane, Extent};
use groundup_repo::{Options, Repository};
use groundup_testkit::checkpoint::Checkpoint;
use groundup_testkit::{folder, tools};
use serde_json::Value;

const ENGINES: Engines =
    Engines(&[&groundup_flux::Flux, &groundup_argo::ArgoCd, &groundup_plans::Plans]);

/// A rehearsal waits for quiet as long as its plane took to start, so these start by turns.
static STARTING: Mutex<()> = Mutex::new(());

#[derive(Default)]
pub(crate) struct ReusedPlane(Option<(ControlPlane, Checkpoint)>);

impl ReusedPlane {
    /// What `rehearse --format=json` says of the first cluster of `tree`.
    pub(crate) fn rehearse(&mut self, tree: &Path, entry: Option<&str>) -> Value {
        let cache = folder("");
        let options = Options {
            entry: entry.map(Into::into),
            cache: cache.path().into(),
            ..Options::default()
        };
        let repository = Repository::open(tree, options).unwrap();
        let intent = Intent {
            operation: Some(Operation::Init),
            default_namespace: Some("default".into()),
            ..Intent::default()
        };
        let analysis = Analysis::with_intent(ENGINES, repository, Scope::Asked, &intent).unwrap();
        let scenarios = analysis.scenarios(false).unwrap();
        let runtime =
            || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut rehearsals = Vec::new();
        for (scenario, outcome) in scenarios.iter().zip(&analysis.outcomes) {
            let plane = self.empty();
            let play = async { Rehearser::new(plane, scenario, None).await?.play(&|_| {}).await };
            rehearsals.push((runtime().block_on(play).unwrap(), outcome));
        }
        let report = groundup_report::rehearsal::json(&rehearsals, None);
        serde_json::from_str::<Value>(&report).unwrap()["clusters"][0].take()
    }

    /// The control plane as it was when it had just started.
    fn empty(&mut self) -> &ControlPlane {
        if let Some((plane, checkpoint)) = &mut self.0 {
            plane.restart_controllers(|| checkpoint.restore()).unwrap();
        }
        let start = || {
            let _turn = STARTING.lock();
            let plane = ControlPlane::start(Extent::Controllers, Some(&tools())).unwrap();
            let checkpoint = Checkpoint::take(&plane.kubeconfig(), plane.etcd_port());
            (plane, checkpoint)
        };
        &self.0.get_or_insert_with(start).0
    }
}
