//! The move that an expert would make by hand, where none could be proved.

use groundup_model::Class;

use super::load::describe;
use super::{Scene, short};

impl Scene<'_> {
    pub(super) fn advice(&self) -> Option<String> {
        let waiter = self.waiters().next().filter(|_| self.finding.class == Class::Deadlock)?;
        let supplier = self.supplier()?;
        let (home, source) = (self.kustomization(waiter)?, self.kustomization(supplier)?);
        let applied = home.sets.iter().flatten();
        let lacking: Vec<_> = applied.filter(|it| self.lacks_its_crd(it)).collect();
        if !lacking.is_empty() {
            let (what, earlier) = (describe(&lacking), source.object.name());
            return Some(format!("move {what} to a Kustomization that depends on {earlier}"));
        }
        let what = match supplier.object == source.object {
            true => self.finding.wanted.clone(),
            false => short(&supplier.object),
        };
        // Nothing can come before the root, or before itself.
        (home.parent.is_some() && waiter.object != supplier.object).then(|| {
            format!("move {what} to a Kustomization that {} depends on", home.object.name())
        })
    }
}
