//! What a plan is asked for, and what comes back.

use std::path::PathBuf;
use std::sync::Arc;

use groundup_manifest::{Error, Object};
use groundup_model::{Class, Finding, Outcome, Severity, Unseen};
use groundup_needs::Catalogue;
use groundup_plan::{Action, Plan, Purge, Task};
use groundup_report::wording;

use crate::{PlanName, Rendering};

/// What to make a plan for.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// What is to be done. If unset, all that the input can do is listed and checked.
    pub operation: Option<Operation>,
    /// The plan is to be carried out, so SOPS files are decrypted.
    pub decrypt: bool,
    /// The namespace of manifests that name none, unless `Options` has one.
    pub default_namespace: Option<String>,
    /// Wait only for what a later write needs.
    pub no_wait: bool,
    /// What a deletion takes as well.
    pub purge: Vec<Purge>,
    /// The plan's name, if the command line gives one.
    pub name: Option<PlanName>,
}

/// What the user chooses of a plan.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The inputs of its templates, in place of the `values.yaml` beside it.
    pub values: Option<PathBuf>,
    /// The sets to run, in order. If there are none, all are, in the order of their needs.
    pub sets: Vec<String>,
    /// The phases to run, each a name or `first..last`. If there are none, all are.
    pub phases: Vec<String>,
    /// The profile whose phases run too.
    pub profile: Option<String>,
    /// The kcp workspace that stands for `root`.
    pub base_workspace: Option<String>,
}

/// The things that can be done with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Bring it up.
    Init,
    /// Change what `Init` brought up.
    Update,
    /// Take it down.
    Delete,
    /// Restart its workloads.
    Restart,
}

impl Operation {
    /// All of them, in the order of a life.
    pub const ALL: [Self; 4] = [Self::Init, Self::Update, Self::Delete, Self::Restart];

    /// The name in reports and records.
    pub fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Restart => "restart",
        }
    }
}

/// A plan, and the check of it.
pub struct Planned {
    /// The tasks.
    pub plan: Plan,
    /// What would happen on an empty cluster.
    pub outcome: Outcome,
    /// The parts that belong in the plan and could not be read. It is not whole unless this is empty.
    pub gaps: Vec<Unseen>,
    /// The catalogue, with the user's own entries.
    pub catalogue: Arc<Catalogue>,
}

impl Planned {
    /// The findings that no cluster can mend. What is merely missing may be there already.
    pub fn obstacles(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.outcome.findings.iter();
        findings.filter(|it| {
            it.severity == Severity::Error && matches!(it.class, Class::Invalid | Class::Deadlock)
        })
    }
}

impl From<Planned> for Rendering {
    fn from(Planned { plan, outcome, .. }: Planned) -> Self {
        let unit = |task: &Task| {
            let Action::Apply(manifest) = &task.action else { return None };
            let id = task.part.as_ref().map_or(&manifest.target.id, |part| &part.id);
            Some((id.clone(), vec![Object(manifest.object.hidden())]))
        };
        let invalid = outcome.findings.iter().filter(|it| it.class == Class::Invalid);
        Self {
            cluster: outcome.cluster,
            units: plan.tasks.iter().filter_map(unit).collect(),
            errors: invalid
                .filter_map(|finding| {
                    Some(Error::new(
                        &finding.chain.first()?.link.origin,
                        wording::headline(finding),
                    ))
                })
                .collect(),
            unseen: outcome.unseen,
        }
    }
}
