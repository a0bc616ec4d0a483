//! The actions of a program as one cluster sees them, and which of them starts its engine.

use std::cell::OnceCell;

use groundup_bootstrap::{Action, Effect, Program, fitting};
use groundup_catalogue::symbol;
use groundup_manifest::{Node, Object, path};

use super::Reader;
use super::manifests::Manifests;

pub(super) struct Step<'p> {
    pub action: &'p Action,
    /// The files, folders or charts of the repository that it applies.
    pub places: Vec<String>,
    manifests: OnceCell<Manifests>,
}

/// Which cluster a root is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Ours,
    /// It names no cluster's folder.
    Anyones,
    Anothers,
}

impl Reader<'_> {
    pub(super) fn steps<'p>(&self, program: &'p Program) -> Vec<Step<'p>> {
        let step = |action: &'p Action| {
            let pattern = match &action.effect {
                Effect::Apply { path, .. } => Some(path),
                Effect::Install(release) => release.folder.as_ref(),
                _ => None,
            };
            let places = pattern.map(|pattern| self.places(pattern, &program.defaults));
            Step { action, places: places.unwrap_or_default(), manifests: OnceCell::new() }
        };
        program.actions.iter().map(step).collect()
    }

    /// What fits `pattern`, and is this cluster's if any of that is.
    pub(super) fn places(&self, pattern: &str, defaults: &[String]) -> Vec<String> {
        let (tree, site) = (&self.repository.tree, self.site);
        let mut places = fitting(tree, pattern);
        if !places.iter().any(|place| site.owns(place)) {
            let others = fitting(tree, &overridden(pattern, defaults));
            places.extend(others.into_iter().filter(|place| site.owns(place)));
        }
        let is_named_alike = |place: &String| {
            let open = place.split('/').zip(pattern.split('/')).filter(|(_, it)| symbol::is_in(it));
            open.map(|(part, _)| part.split('.').next().unwrap_or(part))
                .any(|part| site.entry.split('/').any(|own| own == part))
        };
        for is_preferred in
            [&|place: &String| site.owns(place), &is_named_alike as &dyn Fn(&String) -> bool]
        {
            if places.iter().any(is_preferred) {
                places.retain(is_preferred);
            }
        }
        places
    }

    /// What a step writes, other than a release.
    pub(super) fn manifests<'s>(&self, step: &'s Step) -> &'s Manifests {
        step.manifests.get_or_init(|| match &step.action.effect {
            Effect::Create(objects) => {
                Manifests { objects: objects.clone(), ..Manifests::default() }
            }
            Effect::Apply { namespace, .. } => {
                let mut all = Manifests::default();
                for place in &step.places {
                    all.extend(self.read_path(place, namespace.as_deref().unwrap_or_default()));
                }
                all
            }
            Effect::ApplyUrl(url) => self.read_url(url, &step.action.origin),
            _ => Manifests::default(),
        })
    }

    /// The objects of a step that may start an engine. One that applies any of many folders does not.
    fn telling_objects<'s>(&self, step: &'s Step) -> &'s [Object] {
        match step.action.effect {
            Effect::ApplyUrl(_) => &[],
            _ if step.places.len() > 1 => &[],
            _ => &self.manifests(step).objects,
        }
    }

    /// Whether `step` gives the engine its first work, and on which cluster.
    pub(super) fn root(&self, step: &Step, defaults: &[String]) -> Option<Root> {
        let site = self.site;
        let is_entry = |entry: &str| {
            // A chart's entry goes on to name its environment.
            let is_chart = matches!(step.action.effect, Effect::Install(_));
            step.places
                .iter()
                .any(|place| place == entry || (is_chart && place == path::parent(entry)))
        };
        if is_entry(site.entry) {
            return Some(Root::Ours);
        }
        let units: Vec<&Object> =
            self.telling_objects(step).iter().filter(|object| site.is_unit(object)).collect();
        let files = units.iter().filter_map(|unit| unit.origin.file());
        let synced = units.iter().flat_map(|unit| synced_paths(&unit["spec"]));
        let named: Vec<String> = files.map(String::from).chain(synced).collect();
        let is_named =
            |entry: &str| named.iter().any(|place| lies_in(&overridden(place, defaults), entry));
        if is_named(site.entry) {
            Some(Root::Ours)
        } else if site.neighbours.iter().any(|other| is_entry(other) || is_named(other)) {
            Some(Root::Anothers)
        } else {
            units.iter().any(|unit| !site.applies(unit)).then_some(Root::Anyones)
        }
    }

    /// Whether `step` makes the engine's namespace, installs a chart there, or brings its CRDs.
    pub(super) fn installs_engine(&self, step: &Step) -> bool {
        let (home, platform) = (self.site.namespace, &self.baseline.platform);
        let is_home = |object: &Object| object.is("", "Namespace") && object.name() == home;
        let is_its_crd = |object: &Object| {
            let [group, kind] = ["spec.group", "spec.names.kind"].map(|at| object.at(at).text());
            object.kind() == "CustomResourceDefinition"
                && (platform.groups.iter().any(|served| served == group)
                    || platform.kinds.iter().any(|(it, _)| it.group == group && it.kind == kind))
        };
        match &step.action.effect {
            Effect::Install(release) => release.namespace == home,
            Effect::Create(objects) => objects.iter().any(is_home),
            _ => self.telling_objects(step).iter().any(is_its_crd),
        }
    }
}

/// `place`, with a symbol for each part that is only a default.
fn overridden(place: &str, defaults: &[String]) -> String {
    let is_default = |part: &str| defaults.iter().any(|default| path::file_name(default) == part);
    let parts = place.split('/').map(|part| if is_default(part) { "${default}" } else { part });
    parts.collect::<Vec<_>>().join("/")
}

/// Whether `place` may be `entry`, or lie below it.
fn lies_in(place: &str, entry: &str) -> bool {
    let mut parts = place.split('/');
    entry.is_empty()
        || entry.split('/').all(|own| parts.next().is_some_and(|part| symbol::may_equal(part, own)))
}

/// Each `path` at any depth of `spec`.
fn synced_paths(spec: &Node) -> Vec<String> {
    let own = spec["path"].as_str().and_then(|written| path::join("", written));
    let children = spec.entries().map(|(_, child)| child).chain(spec.items());
    own.into_iter().chain(children.flat_map(synced_paths)).collect()
}
