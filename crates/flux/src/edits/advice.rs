//! Advice on which objects to move by hand, when no automatic move could be verified.

use groundup_engine::stages::short;
use groundup_manifest::Object;
use groundup_model::Class;
use groundup_report::wording;

use super::batch::{describe, lacks_its_crd};
use super::context::EditContext;
use crate::fleet::LoadedCluster;

pub(super) fn manual_move(context: &EditContext) -> Option<String> {
    let waiter = context.waiters().next().filter(|_| context.finding.class == Class::Deadlock)?;
    let supplier = context.supplier()?;
    let (home, source) = (context.kustomization(waiter)?, context.kustomization(supplier)?);
    let applied = home.sets.iter().flatten();
    let lacking: Vec<_> = applied.filter(|object| lacks_its_crd(context, object)).collect();
    if !lacking.is_empty() {
        let (what, earlier) = (describe(&lacking), source.object.name());
        let caveats = precautions(context, &lacking);
        return Some(format!("move {what} to a Kustomization that depends on {earlier}{caveats}"));
    }
    let what = match supplier.object == source.object {
        true => wording::wanted(context.finding),
        false => short(&supplier.object),
    };
    // Nothing can come before the root, or before itself.
    let caveats = precautions(context, &[&supplier.object]);
    (home.parent.is_some() && waiter.object != supplier.object).then(|| {
        format!("move {what} to a Kustomization that {} depends on{caveats}", home.object.name())
    })
}

/// Names the other clusters that apply `objects`, and the guard if any would prune them.
fn precautions(context: &EditContext, objects: &[&Object]) -> String {
    let is_moved =
        |object: &Object| objects.iter().any(|moved| moved["kind"].origin == object["kind"].origin);
    let (mut others, mut is_pruned) = (Vec::new(), false);
    for LoadedCluster { loaded, cluster, .. } in &context.fleet.clusters {
        for unit in loaded.units.iter().filter(|unit| unit.objects().any(is_moved)) {
            is_pruned |= unit.spec.prunes();
            if !std::ptr::eq(loaded, context.loaded) {
                others.push(format!("{} of {}", short(&unit.object), cluster.name));
            }
        }
    }
    let shared = (!others.is_empty()).then(|| format!(", and likewise for {}", others.join(", ")));
    let guard =
        is_pruned.then(|| ", once a guard against pruning is on the live object".to_owned());
    shared.into_iter().chain(guard).collect()
}
