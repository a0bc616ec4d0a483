//! What a plan is asked for, and what comes back.

use groundup_model::{Class, Finding, Outcome, Severity, Unseen};
use groundup_plan::Plan;

/// What to make a plan for.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// What is to be done.
    pub operation: Operation,
    /// The plan is to be carried out, so SOPS files are decrypted.
    pub decrypt: bool,
    /// The namespace of manifests that name none, unless `Options` has one.
    pub default_namespace: Option<String>,
    /// Wait only for what a later write needs.
    pub no_wait: bool,
    /// What a deletion takes as well.
    pub purge: Vec<Purge>,
}

/// The things that can be done with an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operation {
    /// Bring it up.
    #[default]
    Init,
    /// Take it down.
    Delete,
}

impl Operation {
    /// The name in reports and records.
    pub fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Delete => "delete",
        }
    }
}

/// The objects that take data with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purge {
    /// Namespaces, and so all that is in them.
    Namespaces,
    /// CRDs, and so all objects of their kinds.
    Crds,
    /// PersistentVolumeClaims and PersistentVolumes.
    Volumes,
}

/// A plan, and the check of it.
pub struct Planned {
    /// The tasks.
    pub plan: Plan,
    /// What would happen on an empty cluster.
    pub outcome: Outcome,
    /// The parts that belong in the plan and could not be read. It is not whole unless this is empty.
    pub gaps: Vec<Unseen>,
}

impl Planned {
    /// The findings that no cluster can mend. What is merely missing may be there already.
    pub fn obstacles(&self, operation: Operation) -> impl Iterator<Item = &Finding> {
        self.outcome.findings.iter().filter(move |finding| {
            let stops = match finding.class {
                Class::Invalid => true,
                Class::Deadlock => operation != Operation::Delete,
                Class::Missing | Class::Race | Class::Silent => false,
            };
            stops && finding.severity == Severity::Error
        })
    }
}
