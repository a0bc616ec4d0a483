//! The variables of a Kustomization's `postBuild`.

use groundup_catalogue::symbol;
use groundup_kustomize::{Variables, substitute};
use groundup_manifest::{Error, Node, Object, secret};
use groundup_repo::config_data;

use super::loader::Loader;
use crate::root::RootKind;
use crate::spec::ConfigRef;

/// What one Kustomization substitutes.
#[derive(Default)]
pub(super) struct PostBuild {
    /// Unset if nothing is substituted.
    variables: Option<Variables>,
    /// The values that came from Secrets.
    pub secret: Vec<Node>,
    faults: Vec<Error>,
    /// Each `optional` source, with the names that no other sets.
    optional: Vec<(ConfigRef, Vec<String>)>,
    /// Defaults apply, but the real Kustomization is assumed to set every variable without one.
    caller_sets_the_rest: bool,
}

/// The variables of `unit`. `raw` is what is built and not yet substituted, to fall back on.
pub(super) fn of(loader: &Loader, unit: usize, raw: &[&Object]) -> PostBuild {
    let cluster = loader.cluster;
    let Some(spec) = loader.loaded.units[unit].spec.kustomization() else {
        return PostBuild::default();
    };
    let assumed = unit == 0
        && (cluster.root.kind == RootKind::Kit
            || (cluster.root.is_assumed() && !cluster.vars.is_empty()));
    let mut result = PostBuild { caller_sets_the_rest: assumed, ..PostBuild::default() };
    if !spec.has_post_build && !assumed {
        return result;
    }
    let mut variables = Variables::default();
    let mut define = |name: &str, value: Option<&str>, at: &Node, faults: &mut Vec<Error>| {
        if !is_valid_name(name) {
            faults.push(Error::new(
                &at.origin,
                format!("'{name}' is not a valid name for a variable"),
            ));
        }
        let on_one_line = |value| secret::map(value, |value| value.replace('\n', ""));
        variables.values.insert(name.into(), value.map(on_one_line));
    };
    let (mut open, mut setters) = (false, Vec::new());
    for reference in &spec.substitute_from {
        let id = &reference.id;
        let unsubstituted =
            || raw.iter().copied().find(|object| object.kind() == id.kind && object.id() == *id);
        let Some(entries) = loader.loaded.get(id).or_else(unsubstituted).and_then(config_data)
        else {
            open = true;
            continue;
        };
        for (name, value) in entries {
            let text = value.as_ref().map(Node::text);
            setters.push((name, reference));
            define(name, text, value.as_ref().unwrap_or(&reference.entry), &mut result.faults);
            result.secret.extend(value.filter(|_| id.kind == "Secret"));
        }
    }
    for (name, value) in spec.substitute.entries() {
        define(
            name,
            Some(value.text()).filter(|text| !symbol::is_encrypted(text)),
            value,
            &mut result.faults,
        );
    }
    variables
        .values
        .extend(cluster.vars.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
    variables.open = open;
    let always = assumed || spec.always_substitutes;
    let is_sure =
        |name: &str| spec.substitute.get(name).is_some() || cluster.vars.contains_key(name);

    // With no variable at all, nothing is substituted, and so nothing fails.
    let substitutes_anyway = always
        || spec.substitute.entries().next().is_some()
        || setters.iter().any(|(_, reference)| !reference.optional);
    for reference in &spec.substitute_from {
        let is_its_alone = |name: &&str| {
            !is_sure(name)
                && setters
                    .iter()
                    .all(|(other, setter)| other != name || setter.entry == reference.entry)
        };
        if reference.optional && substitutes_anyway && !open {
            let names = setters.iter().map(|(name, _)| *name).filter(is_its_alone);
            result.optional.push((reference.clone(), names.map(String::from).collect()));
        }
    }
    result.variables = (always || open || !variables.values.is_empty()).then_some(variables);
    result
}

impl PostBuild {
    /// Each `optional` source without which a variable in `objects` is not set, and that variable.
    pub(super) fn indispensable(&self, objects: &[Object]) -> Vec<(ConfigRef, String)> {
        let without = |(reference, names): &(ConfigRef, Vec<String>)| {
            let mut variables = self.variables.clone().filter(|_| !names.is_empty())?;
            names.iter().for_each(|name| drop(variables.values.remove(name.as_str())));
            let undefined = substitute(&mut objects.to_vec(), &variables).undefined.into_iter();
            let name =
                undefined.map(|(name, _)| name.to_string()).find(|name| names.contains(name))?;
            Some((reference.clone(), name))
        };
        self.optional.iter().filter_map(without).collect()
    }

    /// Returns why the build fails, and the first variable that is not set.
    pub(super) fn apply(&self, objects: &mut [Object]) -> (Vec<Error>, Option<Error>) {
        let Some(mut variables) = self.variables.clone() else { return (Vec::new(), None) };
        if self.caller_sets_the_rest {
            let undefined = substitute(&mut objects.to_vec(), &variables).undefined;
            variables.values.extend(undefined.into_iter().map(|(name, _)| (name, None)));
        }
        let substitution = substitute(objects, &variables);
        let undefined = substitution.undefined.first();
        let undefined = undefined
            .map(|(name, origin)| Error::new(origin, format!("variable {name} is not set")));
        ([self.faults.clone(), substitution.errors].concat(), undefined)
    }
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
