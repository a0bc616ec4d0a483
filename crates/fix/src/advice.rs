//! What to do where no edit of the repository helps.

use groundup_model::{Class, NeedKind};
use groundup_report::wording;

use crate::world::{Target, World};

pub(super) fn advice(world: &World, Target { cluster, finding, .. }: Target) -> Option<String> {
    let has = |need| finding.chain.iter().any(|step| step.need == need);
    let wanted = wording::wanted(finding);
    Some(match finding.class {
        Class::Deadlock if has(NeedKind::Registry) => {
            "pull it from a registry outside this cluster, at least for a rebuild".into()
        }
        _ if let Some(by_hand) = world.analysis.clusters.advice(&world.draft, cluster, finding) => by_hand,
        Class::Deadlock if has(NeedKind::Secret) => {
            "a Secret on this cycle must come from outside it: keep it in an outside store or encrypted in Git, \
            or bring it by hand and list it under [baseline] in groundup.toml"
                .into()
        }
        Class::Deadlock => format!("install {wanted} before the rest, and list that under [baseline] in groundup.toml"),
        Class::Missing => format!("add {wanted} to the repository, or, if it comes from outside, to [baseline] in groundup.toml"),
        Class::Invalid | Class::Race | Class::Silent => return None,
    })
}
