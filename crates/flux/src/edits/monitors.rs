//! Declaring, after its CRD, what a chart is told to leave out.

use groundup_engine::edit::Candidate;
use groundup_manifest::{Node, Object, to_yaml};
use groundup_model::Link;
use groundup_needs::{is_built_in, symbol};

use super::Scene;
use super::new_unit::{Copying, endings, put_after, start_folder, twin_id};
use crate::load::LoadedUnit;
use crate::references::{self, VALUES_FROM};

/// What marks an object as a release's own.
const HELM_LABELS: [&str; 2] = ["app.kubernetes.io/managed-by", "helm.sh/chart"];
/// The built-in kinds that come with a monitor, and hold nothing that is lost with them.
const STATELESS_KINDS: [&str; 5] =
    ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service"];

impl<'a> Scene<'a> {
    /// `off`, with what the template of `cause` rendered declared in a unit of its own.
    pub(super) fn redeclared(
        &self,
        release: &'a LoadedUnit,
        cause: &Link,
        copying: Copying,
        mut off: Candidate,
    ) -> Option<Candidate> {
        let template = cause.origin.file()?;
        let rendered = release.objects().filter(|it| it["kind"].origin.file() == Some(template));
        let objects: Vec<Object> = rendered.cloned().map(disowned).collect();
        let reads_the_cluster = self.draft.text(template)?.contains("lookup ");
        let is_secret = objects.iter().any(|it| it.holds_secrets());
        if reads_the_cluster || is_secret || !self.has_public_values(release) {
            return None;
        }
        // Helm deletes all that the template rendered, before the new unit declares it again.
        let at_risk: Vec<&Object> = objects.iter().filter(|object| !is_stateless(object)).collect();
        if at_risk.iter().any(|object| is_built_in(object.group())) {
            return None;
        }
        if let Some(object) = at_risk.first() {
            off = off.endangering(format!("Helm deletes {}, with whatever it holds", object.id()));
        }
        let (unit, supplier) =
            (self.kustomization(release)?, self.kustomization(self.supplier()?)?);
        let (model, home) = (self.model(unit)?, self.home(unit)?);
        let ending = endings("monitors").find(|it| {
            !self.draft.is_taken(&format!("{home}{it}"))
                && self.unit(&twin_id(&unit.object, it)).is_none()
        })?;
        let (mut twin, folder) = (model.twin(copying, &ending), format!("{home}{ending}"));
        put_after(&mut twin, &unit.object, &[supplier.object.id()]);
        self.declare(&mut off.draft, unit, &model, &twin)?;
        off.draft.allow_beside(&home, &ending);
        start_folder(&mut off.draft, &folder, &[], &model.source.file);
        let yaml: Vec<String> = objects.iter().map(|it| to_yaml(it)).collect();
        off.draft.add_file(
            &folder,
            &format!("{}.yaml", release.object.name()),
            &yaml.join("---\n"),
        )?;

        let (first, id) = (objects.first()?.id(), twin_id(&unit.object, &ending));
        let name = &id.name;
        off.summary += &format!(", and declare {first} in a new Kustomization {name}");
        off.notes.push(format!("The release deletes its {first} as it upgrades; {name} brings it back when it next reconciles."));
        let cluster = self
            .fleet
            .clusters
            .iter()
            .position(|other| std::ptr::eq(&other.loaded, self.loaded))?;
        off.twins.push((cluster, id, unit.object.id()));
        Some(off)
    }

    /// Whether all the values of `release` are known, and none can have come from a Secret. A template
    /// may encode a value, so it is of no use to search what it renders.
    fn has_public_values(&self, release: &LoadedUnit) -> bool {
        let is_public = |object: &Object| {
            object.leaves().all(|it| !symbol::is_in(it.text())) && !object.has_marks()
        };
        let mut sources = references::listed(&release.object, VALUES_FROM);
        release.install.as_ref().is_some_and(|it| it.package.is_some())
            && is_public(&release.object)
            && sources.all(|(id, _)| {
                id.kind == "ConfigMap" && self.loaded.get(&id).is_some_and(is_public)
            })
    }
}

/// Of custom resources, only those that say what to watch are known to hold no data.
fn is_stateless(object: &Object) -> bool {
    let (group, kind) = (object.group(), object.kind());
    match is_built_in(group) {
        true => STATELESS_KINDS.contains(&kind),
        false => {
            kind.ends_with("Monitor")
                || (group.starts_with("monitoring.") && kind.ends_with("Rule"))
        }
    }
}

fn disowned(mut object: Object) -> Object {
    let labels =
        object.at("metadata.labels").entries().filter(|(key, _)| !HELM_LABELS.contains(key));
    let labels = Node::mapping(labels.map(|(key, it)| (key, it.clone())), &object.origin);
    if object["metadata"].get("labels").is_some() {
        object.set(&["metadata", "labels"], labels);
    }
    object
}
