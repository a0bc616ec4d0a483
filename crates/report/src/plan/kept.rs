//! What a plan leaves on the cluster, and why.

use groundup_manifest::ObjectId;
use groundup_plan::{Caution, Kept, Loss, Owner, Plan, Retention, Task};

use crate::text::page::{BOLD, PLAIN, Page, counted};

/// What has left the manifests, and what a deletion leaves. Many of one sort are a count.
pub(crate) fn list(page: &mut Page, plan: &Plan) {
    let is_listed_below = |id: &ObjectId| plan.kept.iter().any(|kept| kept.id == *id);
    let orphans = plan.orphans.iter().filter(|orphan| !is_listed_below(&orphan.id));
    let orphans: Vec<String> = orphans.map(ToString::to_string).collect();
    if !orphans.is_empty() {
        page.paragraph(&[(BOLD, "no longer in the manifests (see --prune):")], &orphans);
    }

    let (by_sort, others): (Vec<&Kept>, Vec<&Kept>) =
        plan.kept.iter().partition(|kept| matches!(kept.why, Retention::Sort));
    let mut ids: Vec<&ObjectId> = by_sort.into_iter().map(|kept| &kept.id).collect();
    ids.sort();
    let of_a_kind = |ids: &[&ObjectId]| match ids {
        [first, _, _, _, ..] => vec![counted(ids.len(), &first.kind)],
        few => few.iter().map(ToString::to_string).collect(),
    };
    let items: Vec<String> = ids.chunk_by(|a, b| a.kind == b.kind).flat_map(of_a_kind).collect();
    if !items.is_empty() {
        page.paragraph(&[(BOLD, "kept (see --purge):")], &items);
    }

    let mut needs: Vec<(&ObjectId, Vec<String>)> = Vec::new();
    for Kept { id, why } in others {
        let Retention::NeededBy(user) = why else {
            page.line(&[(BOLD, "kept:"), (PLAIN, &format!(" {id}, since {}", sentence(id, why)))]);
            continue;
        };
        match needs.iter_mut().find(|(known, _)| *known == user) {
            Some((_, needed)) => needed.push(id.to_string()),
            None => needs.push((user, vec![id.to_string()])),
        }
    }
    for (user, needed) in needs {
        page.paragraph(&[(BOLD, &format!("kept, since {user} stays and needs them:"))], &needed);
    }
}

/// Why `id` stays, and what would delete it.
pub(crate) fn sentence(id: &ObjectId, why: &Retention) -> String {
    let remedy = match innermost(why) {
        Retention::Guarded(_) => "; remove that mark first",
        Retention::Foreign(_) | Retention::Shared(_) => "; --delete-foreign deletes it",
        Retention::Data(_) | Retention::Uninstalls(_) | Retention::Unknown(_) => {
            if id.is("", "Namespace") {
                "; --purge=namespaces,volumes deletes it"
            } else if id.kind == "CustomResourceDefinition" {
                "; --purge=crds,volumes deletes it"
            } else {
                "; --purge=volumes deletes it"
            }
        }
        _ => "",
    };
    format!("{}{remedy}", cause(id, why))
}

/// The reason's name in JSON.
pub(crate) fn code(why: &Retention) -> &'static str {
    match why {
        Retention::Sort => "sort",
        Retention::Guarded(_) => "guarded",
        Retention::Foreign(_) => "foreign",
        Retention::Shared(_) => "shared",
        Retention::Data(_) => "data",
        Retention::Uninstalls(_) | Retention::Unknown(_) => "unknown",
        Retention::Contains(..) | Retention::InUse(_) => "contents",
        Retention::NeededBy(_) => "needed",
    }
}

pub(crate) fn caution(caution: &Caution) -> String {
    match caution {
        Caution::Overridden(Kept { id, why }) => {
            format!("deleting {id}, though {}", cause(id, why))
        }
        Caution::Provisional(Kept { id, why }) => {
            format!("{id} stays unless a script empties it first, since {}", sentence(id, why))
        }
    }
}

/// That the deletion `task` is not carried out after all.
pub(crate) fn late(task: &Task, why: &Retention) -> String {
    let told = task
        .action
        .target()
        .map(|target| format!("{target} stays, since {}", sentence(&target.id, why)));
    told.unwrap_or_default()
}

fn cause(id: &ObjectId, why: &Retention) -> String {
    match why {
        Retention::Sort => "its sort is deleted only on request".into(),
        Retention::Guarded(guard) => format!("it is marked {guard}"),
        Retention::Foreign(Owner::Managers(managers)) if managers.is_empty() => {
            "nothing shows that this plan wrote it".into()
        }
        Retention::Foreign(owner) => format!("this plan never wrote it, and {owner} did"),
        Retention::Shared(owner) => format!("{owner} manages it too"),
        Retention::Data(Loss::Object(holder))
            if (&holder.kind, &holder.name) == (&id.kind, &id.name) =>
        {
            "it holds data".into()
        }
        Retention::Data(Loss::Object(holder)) => format!("it would take {holder} with it"),
        Retention::Data(Loss::Claims(set)) if set == id => {
            "its volume claims would go with it".into()
        }
        Retention::Data(Loss::Claims(set)) => {
            format!("it would take the volume claims of {set} with it")
        }
        Retention::Data(Loss::Elsewhere(unit)) => {
            format!("what {unit} has installed on another cluster would go, and may hold data")
        }
        Retention::Uninstalls(engine) => {
            format!(
                "{engine} would uninstall its objects, and only the cluster shows if they hold data"
            )
        }
        Retention::Unknown(refusal) => format!("it may take data with it ({refusal})"),
        Retention::Contains(inner, why) => {
            format!("it would take {inner} with it ({})", cause(inner, why))
        }
        Retention::InUse(inner) => {
            format!("it would take {inner} with it, which is in the manifests")
        }
        Retention::NeededBy(user) => format!("{user} stays and needs it"),
    }
}

fn innermost(why: &Retention) -> &Retention {
    match why {
        Retention::Contains(_, inner) => innermost(inner),
        other => other,
    }
}
