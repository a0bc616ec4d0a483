//! Sources: what they need to have an artifact, and who needs that.

use groundup_manifest::secret::same;
use groundup_manifest::{Node, Object};
use groundup_model::{
    Absent, Attempt, Basis, Defect, Fact, Link, Need, NeedKind, Relation, Step, Term, UnitId,
    Unmet, Yield,
};
use groundup_needs::{Owner, config_need};
use groundup_repo::baseline::Baseline;
use groundup_repo::config;

use super::{Lowering, is_suspended, unit_term};
use crate::kinds::{EXTENSIONS, SOURCE, source_id};
use crate::root::RootKind;

impl Lowering<'_> {
    /// That the source which `reference` names has an artifact, and may be used from here.
    pub(super) fn source_needs(&self, reader: &Object, reference: &Node) -> Vec<Need> {
        if reference["name"].non_empty().is_none() {
            let fault = Defect::NoSource.of(Term::Nothing, reader.place());
            return vec![Need::failing(reader.id(), Attempt::Apply, fault)];
        }
        let (id, at) = (source_id(reader, reference), &reference["name"].origin);
        let foreign = self.loaded.installation.forbids_cross_namespace_sources()
            && !same(&id.namespace, reader.namespace());
        let denial = foreign.then(|| Defect::CrossNamespaceSource.of(&id, at));
        let statement = Relation::ReadsFrom.between(unit_term(reader), &id);
        // On a cycle, the place of any source but the root's is to blame, as if the wait were
        // inferred.
        let basis =
            if self.loaded.root_sources.contains(&id) { Basis::Declared } else { Basis::Inferred };
        let artifact = Need {
            kind: NeedKind::Source,
            basis,
            ..Need::declared(Fact::Ready(id), statement, at)
        };
        [artifact]
            .into_iter()
            .chain(denial.map(|fault| Need::failing(reader.id(), Attempt::ReadSource, fault)))
            .collect()
    }

    /// The step by which `object`, if it is a source or a generator of artifacts, becomes ready.
    pub(super) fn source(&mut self, object: &Object, owner: &Owner) {
        let id = object.id();
        if (id.group != SOURCE && id.group != EXTENSIONS) || self.loaded.root_sources.contains(&id)
        {
            return;
        }
        let ready = Fact::Ready(id.clone());
        if is_suspended(object) {
            let hint = Link::new(Relation::Suspended.about(&id), &object.at("spec.suspend").origin);
            return self.graph.hints.push((ready, hint));
        }
        let spec = &object["spec"];
        let included = spec["include"].items().iter().map(|include| {
            let mut reference = include["repository"].clone();
            reference.set(&["kind"], object["kind"].clone());
            reference
        });
        let upstream = included
            .chain(spec.get("sourceRef").filter(|_| id.kind == "HelmChart").cloned())
            .chain(spec["sources"].items().to_vec());
        let mut step = Step::of(owner.unit)
            .after(Fact::Exists(id.clone()))
            .needing(logins(object).chain(self.host(object)))
            .needing(upstream.flat_map(|reference| self.source_needs(object, &reference)))
            .yielding([ready]);
        for artifact in self.loaded.artifacts.get(&id).into_iter().flatten() {
            let link = Link::new(Relation::GeneratedBy.between(artifact, &id), object.place());
            let facts = [Fact::Exists(artifact.clone()), Fact::Ready(artifact.clone())];
            step.yields.extend(facts.map(|fact| Yield::shown(fact, link.clone())));
        }
        self.push(step.promptly().stood_in());
    }

    /// The root's source answers from the start, unless the cluster itself serves it. With a mirror
    /// to boot from it need only answer in the end, and nobody has brought its login.
    pub(super) fn root_source(&mut self, root: UnitId, baseline: &Baseline) {
        for id in &self.loaded.root_sources {
            let Some(source) = self.loaded.get(id) else { continue };
            let mut ready =
                Step::of(Some(root)).yielding([Fact::Exists(id.clone()), Fact::Ready(id.clone())]);
            let logins: Vec<Need> = logins(source).collect();
            if let Some(mirror) = &baseline.mirror {
                ready.needs.extend(self.host_at(source, &Node::string(mirror, &config::origin())));
                let own = logins
                    .into_iter()
                    .map(|it| it.if_absent(Absent::Error))
                    .chain(self.host(source));
                let switch = own.map(|need| need.if_unmet(Unmet::Waits));
                self.push(Step::of(Some(root)).after(Fact::Exists(id.clone())).needing(switch));
            } else {
                ready.needs.extend(self.host(source));
                for login in logins {
                    // `flux bootstrap` makes the login itself.
                    match self.cluster.root.kind {
                        RootKind::Bootstrap => self.push(Step::of(None).yielding([login.fact])),
                        _ => self.bring(root, login),
                    }
                }
            }
            self.push(ready.stood_in());
        }
    }

    /// That the source's host answers, if the cluster itself serves it.
    fn host(&self, source: &Object) -> Option<Need> {
        self.host_at(source, source["spec"].get("url").or(source["spec"].get("endpoint"))?)
    }

    fn host_at(&self, source: &Object, url: &Node) -> Option<Need> {
        let need = self.inventory.address_need(
            &source.id(),
            Relation::PullsFrom,
            url.text(),
            &url.origin,
        )?;
        let kind = if matches!(source.kind(), "GitRepository" | "Bucket") {
            NeedKind::Source
        } else {
            NeedKind::Registry
        };
        Some(Need { kind, ..need }.if_absent(Absent::Prerequisite))
    }
}

pub(crate) fn logins(source: &Object) -> impl Iterator<Item = Need> {
    let fields = ["secretRef", "certSecretRef", "proxySecretRef", "verify.secretRef"].into_iter();
    fields.filter_map(|it| {
        config_need(
            &source.id(),
            Relation::Reads,
            "Secret",
            source.namespace(),
            &source["spec"].at(it)["name"],
        )
    })
}
