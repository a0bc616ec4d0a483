//! The sets of values that a root chart is installed with, each for a cluster of its own.

use std::collections::BTreeSet;

use groundup_catalogue::symbol;
use groundup_manifest::{File, Node, Tree, path};
use groundup_repo::layout::{is_a_manifest, is_aside, is_aside_among};
use rayon::prelude::*;

use super::candidate::Candidate;
use super::search::Search;
use crate::bootstraps::may_name;
use crate::scan::is_chart;
use crate::start::Root;

/// The folders of a chart that Helm and its testing tool give a meaning.
const RESERVED: [&str; 4] = ["templates", "charts", "crds", "ci"];

/// Each file that is tried costs a render.
const MAX_DISTANT_FILES: usize = 200;

/// A candidate for each environment of `chart`, and one for its defaults if those are a cluster's.
pub(super) fn candidates(search: &Search, chart: &str) -> Vec<Candidate> {
    let tree = &search.repository.tree;
    let mut declared: BTreeSet<Vec<String>> = BTreeSet::new();
    for release in search.scan.releases_of(chart) {
        declared.extend(choices(tree, chart, &release.values_files));
    }
    // An environment that no bootstrap names is layered like those that one does.
    let shared = declared.iter().find_map(|files| Some(files.split_last()?.1)).unwrap_or_default();
    let unnamed = values_files(tree, chart)
        .into_iter()
        .filter(|file| declared.iter().flatten().all(|named| named != file));
    let sets = unnamed.map(|file| [shared, &[file.to_owned()]].concat());
    let mut sets: BTreeSet<Vec<String>> = sets.chain(declared.iter().cloned()).collect();
    sets.remove(&Vec::new());

    let study = |values| Candidate::new(search, Root::Path { path: chart.into(), values });
    let mut all: Vec<Candidate> = sets.into_par_iter().map(study).collect();
    let sound = all.iter().filter(|candidate| candidate.flaw.is_none()).count();
    let end_at_defaults = all.iter().any(|it| it.flaw.is_none() && it.is_a_first_stage);
    if !end_at_defaults && (sound < 2 || declared.contains(&Vec::new())) {
        let defaults = study(Vec::new());
        let are_blank = all.iter().any(|other| fills_a_blank(tree, chart, other.root.values()));
        let are_in_use = declared.contains(&Vec::new()) || (declared.is_empty() && !are_blank);
        if sound == 0 && defaults.flaw.is_some() {
            let distant = distant_values_files(tree, chart).into_par_iter();
            let distant = distant.map(|file| study(vec![file.into()]));
            let distant: Vec<_> = distant.filter(|candidate| candidate.flaw.is_none()).collect();
            if !distant.is_empty() {
                return distant;
            }
        }
        all.extend((sound == 0 || (defaults.flaw.is_none() && are_in_use)).then_some(defaults));
    }
    all
}

/// The files within `chart` that are made to lie over its defaults.
pub(super) fn values_files<'t>(tree: &'t Tree, chart: &str) -> Vec<&'t str> {
    let defaults = defaults(tree, chart);
    let is_one = |name: &str, file: &File| {
        let Some(values) = file.documents().ok().and_then(<[Node]>::first) else { return false };
        let overrides = |key: &str| {
            defaults.is_some_and(|defaults| defaults.entries().any(|(own, _)| own == key))
        };
        let mut keys = values.entries().map(|(key, _)| key);
        values.as_mapping().is_some()
            && values.get("apiVersion").is_none()
            && (name.contains("values") || (name.contains('/') && keys.any(overrides)))
    };
    let within =
        tree.below(chart).filter_map(|(name, file)| Some((name, path::below(chart, name)?, file)));
    let files: Vec<_> = within
        .filter(|(_, own, _)| path::is_yaml(own) && !["values.yaml", "values.yml"].contains(own))
        .filter(|(_, own, _)| path::folders(own).all(|folder| !RESERVED.contains(&folder)))
        .filter(|(name, own, file)| !lies_in_another_chart(tree, chart, name) && is_one(own, file))
        .collect();
    let is_left_out = |own: &str| {
        let is_a_sample =
            own.split(['-', '_', '.']).any(|word| ["example", "sample"].contains(&word));
        is_a_sample || is_aside_among(own, files.iter().map(|(_, other, _)| *other))
    };
    files.iter().filter(|(_, own, _)| !is_left_out(own)).map(|(name, ..)| *name).collect()
}

/// The files outside all charts that set some of the keys of the defaults of `chart`, and no others.
fn distant_values_files<'t>(tree: &'t Tree, chart: &str) -> Vec<&'t str> {
    let defaults = defaults(tree, chart).into_iter().flat_map(Node::entries);
    let keys: Vec<&str> = defaults.map(|(key, _)| key).collect();
    let sets_only_those = |file: &File| match file.documents() {
        Ok([values]) => {
            values.entries().next().is_some()
                && values.entries().all(|(key, _)| keys.contains(&key))
        }
        _ => false,
    };
    let may_be_values =
        |text: &str| !text.starts_with("apiVersion:") && keys.iter().any(|key| text.contains(key));
    let files = tree.files().filter(|(name, file)| {
        path::is_yaml(name)
            && !is_aside(name)
            && file.text().is_ok_and(may_be_values)
            && !lies_in_another_chart(tree, "", name)
            && sets_only_those(file)
    });
    files.map(|(name, _)| name).take(MAX_DISTANT_FILES).collect()
}

fn lies_in_another_chart(tree: &Tree, chart: &str, file: &str) -> bool {
    path::folders(file).any(|folder| folder.len() > chart.len() && is_chart(tree, folder))
}

/// What a list of values files may stand for. One symbol, such as an environment's name, is taken
/// to vary. Files that are not in the repository are left out.
pub(super) fn choices(tree: &Tree, chart: &str, written: &[String]) -> Vec<Vec<String>> {
    let matches = |pattern: &String| -> Vec<String> {
        let defaults = path::join(chart, "values.yaml");
        let files = tree.files().filter(|(name, file)| {
            Some(*name) != defaults.as_deref()
                && may_name(pattern, name)
                && (!symbol::is_in(pattern) || may_hold_values(name, file))
        });
        files.map(|(name, _)| name.into()).collect()
    };
    let layers: Vec<Vec<String>> = written.iter().map(matches).collect();
    let Some(varying) = layers.iter().position(|files| files.len() > 1) else {
        return vec![layers.concat()];
    };
    let with = |chosen: &String| {
        let root = Root::Path { path: chart.into(), values: vec![chosen.clone()] };
        let name = root.environment().unwrap_or_default();
        let fits = |file: &&String| file.split(['/', '.']).any(|part| part.ends_with(name));
        let layer = |(index, files): (usize, &Vec<String>)| match &files[..] {
            _ if index == varying => Some(chosen.clone()),
            [only] => Some(only.clone()),
            several => several.iter().find(fits).cloned(),
        };
        layers.iter().enumerate().filter_map(layer).collect()
    };
    layers[varying].iter().map(with).collect()
}

/// A symbol may stand for a whole name, and then fits `Chart.yaml` and `README.md` too.
fn may_hold_values(name: &str, file: &File) -> bool {
    let mut documents = file.documents().into_iter().flatten();
    is_a_manifest(name) && documents.all(|document| document.get("apiVersion").is_none())
}

fn defaults<'t>(tree: &'t Tree, chart: &str) -> Option<&'t Node> {
    tree.file(&path::join(chart, "values.yaml")?)?.documents().ok()?.first()
}

/// Whether one of `files` gives a value that the defaults leave empty.
fn fills_a_blank(tree: &Tree, chart: &str, files: &[String]) -> bool {
    fn fills(default: &Node, value: &Node) -> bool {
        let is_blank = default.is_null() || default.as_str() == Some("");
        (is_blank && value.non_empty().is_some())
            || default.entries().any(|(key, default)| fills(default, &value[key]))
    }
    let mut layers = files.iter().filter_map(|name| tree.file(name)?.documents().ok()?.first());
    defaults(tree, chart).is_none_or(|defaults| layers.any(|values| fills(defaults, values)))
}
