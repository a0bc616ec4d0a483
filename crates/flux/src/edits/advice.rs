//! The move that an expert would make by hand, where none could be proved.

use groundup_engine::stages::short;
use groundup_manifest::Object;
use groundup_model::Class;
use groundup_report::wording;

use super::Scene;
use super::guard::prunes;
use super::load::describe;
use crate::fleet::LoadedCluster;

impl Scene<'_> {
    pub(super) fn advice(&self) -> Option<String> {
        let waiter = self.waiters().next().filter(|_| self.finding.class == Class::Deadlock)?;
        let supplier = self.supplier()?;
        let (home, source) = (self.kustomization(waiter)?, self.kustomization(supplier)?);
        let applied = home.sets.iter().flatten();
        let lacking: Vec<_> = applied.filter(|it| self.lacks_its_crd(it)).collect();
        if !lacking.is_empty() {
            let (what, earlier) = (describe(&lacking), source.object.name());
            let care = self.precautions(&lacking);
            return Some(format!("move {what} to a Kustomization that depends on {earlier}{care}"));
        }
        let what = match supplier.object == source.object {
            true => wording::wanted(self.finding),
            false => short(&supplier.object),
        };
        // Nothing can come before the root, or before itself.
        let care = self.precautions(&[&supplier.object]);
        (home.parent.is_some() && waiter.object != supplier.object).then(|| {
            format!("move {what} to a Kustomization that {} depends on{care}", home.object.name())
        })
    }

    /// Names the other clusters that apply `objects`, and the guard if any would prune them.
    fn precautions(&self, objects: &[&Object]) -> String {
        let is_moved = |object: &Object| {
            objects.iter().any(|moved| moved["kind"].origin == object["kind"].origin)
        };
        let (mut others, mut is_pruned) = (Vec::new(), false);
        for LoadedCluster { loaded, cluster, .. } in &self.fleet.clusters {
            for unit in loaded.units.iter().filter(|unit| unit.objects().any(is_moved)) {
                is_pruned |= prunes(&unit.object);
                if !std::ptr::eq(loaded, self.loaded) {
                    others.push(format!("{} of {}", short(&unit.object), cluster.name));
                }
            }
        }
        let shared =
            (!others.is_empty()).then(|| format!(", and likewise for {}", others.join(", ")));
        let guard =
            is_pruned.then(|| ", once a guard against pruning is on the live object".to_owned());
        shared.into_iter().chain(guard).collect()
    }
}
