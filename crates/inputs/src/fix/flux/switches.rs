//! Turning off the value that causes a need.

use groundup_manifest::edit::Key;
use groundup_manifest::{Node, Object, to_yaml};
use groundup_model::{Link, NeedKind};

use super::super::candidate::{Candidate, Rank};
use super::{Scene, plain, short};
use crate::flux::{HELM, LoadedUnit};

/// What marks an object as a release's own.
const HELM_LABELS: [&str; 2] = ["app.kubernetes.io/managed-by", "helm.sh/chart"];

impl<'a> Scene<'a> {
    pub(super) fn switches(&self) -> Vec<Candidate> {
        let causes = self
            .finding
            .chain
            .iter()
            .chain(&self.finding.also)
            .filter(|it| it.need == NeedKind::Crd)
            .map(|it| &it.link);
        let mut candidates = Vec::new();
        for cause in causes {
            candidates.extend(self.switch_at(cause));
            for release in self.waiters().filter(|it| it.object.group() == HELM) {
                candidates.extend(self.switches_above(release, cause));
            }
        }
        candidates
    }

    /// The `true` that a link itself points at.
    fn switch_at(&self, cause: &Link) -> Option<Candidate> {
        let spot = self.draft.find(&cause.origin, |_, node| node.is_true())?;
        let names = spot
            .path
            .iter()
            .filter_map(|key| if let Key::Name(name) = key { Some(name.as_str()) } else { None });
        let owner = self
            .draft
            .read(&spot.file, |editor| Some(Object(editor.documents[spot.document].clone())))?;
        let (field, whose) = (
            names.collect::<Vec<_>>().join("."),
            if owner.name().is_empty() { spot.file.clone() } else { short(&owner) },
        );
        // The same line may be what brings a chart's CRDs.
        (!field.to_lowercase().contains("crd")).then_some(())?;
        let candidate = self.candidate(format!("set `{field}` to false in {whose}"), |draft| {
            draft.set(&spot, &plain("false"))
        })?;
        Some(losing(candidate).endangering("what it turns on is lost"))
    }

    /// The values that a template tests before it comes to the line of a link.
    fn switches_above(&self, release: &'a LoadedUnit, cause: &Link) -> Vec<Candidate> {
        let template = cause
            .origin
            .file()
            .and_then(|file| self.world.tree.file(file)?.text().ok())
            .unwrap_or_default();
        let tests = template
            .lines()
            .take(cause.origin.line() as usize)
            .filter(|it| it.contains("{{") && it.contains("if "));
        let mentions = tests.flat_map(|line| line.split(".Values.").skip(1));
        let fields = mentions
            .filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).next());
        let mut candidates = Vec::new();
        for field in fields {
            let summary = format!("set the value `{field}` to false in {}", short(&release.object));
            let Some(off) = self.setting(
                summary,
                &release.object,
                &format!("spec.values.{field}"),
                &plain("false"),
            ) else {
                continue;
            };
            candidates.extend(self.redeclared(release, cause, off.clone()));
            // The search names what is lost.
            candidates.push(losing(off).ranked(Rank::Unsafe));
        }
        candidates
    }

    /// `off`, with what the template rendered declared in a unit of its own, after its CRD.
    fn redeclared(
        &self,
        release: &'a LoadedUnit,
        cause: &Link,
        mut off: Candidate,
    ) -> Option<Candidate> {
        let of_the_template =
            release.objects().filter(|it| it["kind"].origin.file() == cause.origin.file());
        let objects: Vec<Object> =
            of_the_template.map(|it| disowned(self.loaded.secrets.object(it))).collect();
        let (home, supplier) =
            (&self.kustomization(release)?.object, &self.kustomization(self.supplier()?)?.object);
        let (name, folder) =
            self.add_unit(&mut off.draft, home, "monitors", &[supplier.id()], None)?;
        let yaml: Vec<String> = objects.iter().map(|it| to_yaml(it)).collect();
        off.draft.add_file(
            &folder,
            &format!("{}.yaml", release.object.name()),
            &yaml.join("---\n"),
        )?;
        let first = objects.first()?.id();
        off.summary += &format!(", and declare {first} in a new Kustomization {name}");
        off.notes.push(format!("The release deletes its {first} as it upgrades; {name} brings it back when it next reconciles."));
        Some(off)
    }
}

fn losing(candidate: Candidate) -> Candidate {
    Candidate { may_lose: true, ..candidate }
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
