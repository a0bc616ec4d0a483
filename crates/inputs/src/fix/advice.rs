//! What to do where no edit of the repository helps.

use groundup_model::{Class, Link, NeedKind};
use groundup_report::wording;

use super::world::{Trouble, World};
use super::{argo, flux};

pub(super) fn advice(world: &World, Trouble { cluster, finding, .. }: Trouble) -> Option<String> {
    let has = |need| finding.chain.iter().any(|it| it.need == need);
    let wanted = wording::wanted(finding);
    let is_of_git = |link: &Link| link.subject.id().is_some_and(|id| id.kind == "GitRepository");
    Some(match finding.class {
        Class::Deadlock if has(NeedKind::Registry) => {
            "pull it from a registry outside this cluster, at least for a rebuild".into()
        }
        Class::Deadlock if finding.chain.iter().any(|step| is_of_git(&step.link)) => {
            "boot from a mirror outside this cluster, and name it as `mirror` under [baseline] in groundup.toml".into()
        }
        _ if cluster < world.applications.len() && let Some(by_hand) = argo::advice(finding) => by_hand,
        Class::Deadlock if has(NeedKind::Secret) => {
            "a Secret on this cycle must come from outside it: keep it in an outside store or encrypted in Git, \
            or bring it by hand and list it under [baseline] in groundup.toml"
                .into()
        }
        Class::Deadlock if let Some(by_hand) = flux::advice(world, cluster, finding) => by_hand,
        Class::Deadlock => format!("install {wanted} before the rest, and list that under [baseline] in groundup.toml"),
        Class::Missing => format!("add {wanted} to the repository, or, if it comes from outside, to [baseline] in groundup.toml"),
        Class::Invalid | Class::Race | Class::Silent => return None,
    })
}
