//! Charts that are at hand.

use groundup_fetch::Wanted;
use groundup_helm::{Dependency, Failure, Release, default_values, metadata};
use groundup_manifest::{Node, Object, Tree, path};
use groundup_model::{Api, Unseen};
use groundup_needs::defaulted;

use super::locate::Files;
use super::{Chart, Install, Knowledge, Values};
use crate::repository::Repository;

/// Renders the chart. What cannot be rendered, be it all or a dependency, is read from the catalogue.
pub(super) fn render(
    repository: &Repository,
    chart: &Chart,
    files: &Files,
    name: &str,
    namespace: &str,
    values: &Values,
    available: &(dyn Fn(&str) -> bool + Sync),
) -> Install {
    let catalogue = &repository.catalogue;
    let (tree, absent) = with_dependencies(repository, files);
    let chart = match metadata(&tree) {
        Ok(own) => {
            Chart { name: own.name, held: files.stand_in.then_some(own.version), ..chart.clone() }
        }
        Err(_) => chart.clone(),
    };
    let mut install =
        Install::from_catalogue(catalogue, chart, name, namespace, values, "it was not rendered");
    let release = Release { chart: &tree, name, namespace, values: &values.tree, available };
    match repository.helm().render_own_templates(&release) {
        Ok(rendered) => {
            let own = |objects: Vec<Object>| {
                objects.into_iter().map(|it| defaulted(it, namespace)).collect()
            };
            let doubt = install.outline.doubt.take().filter(|_| values.unseen.is_some());
            let mut outline = std::mem::take(&mut install.outline).at_run_time();
            outline.crds = rendered.crds;
            outline.objects = own(rendered.objects);
            outline.requires =
                rendered.requires.into_iter().map(|it| (Api::parse(&it.api), it.origin)).collect();
            outline.doubt = doubt;
            let optional = rendered
                .optional
                .into_iter()
                .map(|(it, lost)| (Api::parse(&it.api), it.origin, lost));
            let unseen = Vec::from_iter(values.unseen.clone());
            install = Install {
                outline,
                optional: optional.collect(),
                knowledge: Knowledge::Rendered,
                unseen,
                ..install
            };
        }
        Err(Failure::Chart(error)) if values.unseen.is_none() => {
            install.failure = install.failure.or(Some(error))
        }
        Err(failure) => {
            let fallback = if install.knowledge == Knowledge::Listed {
                "the catalogue stands in"
            } else {
                "not in the catalogue"
            };
            install.unseen = vec![Unseen::new(
                install.chart.to_string(),
                format!("not rendered: {failure}; {fallback}"),
                &install.chart.origin,
            )];
        }
    }

    let mut all_values =
        default_values(&tree).unwrap_or_else(|_| Node::empty_mapping(&install.chart.origin));
    all_values.overlay(&values.tree);
    for dependency in metadata(&tree)
        .into_iter()
        .flat_map(|it| it.dependencies)
        .filter(|it| is_enabled(it, &all_values))
    {
        let part = subchart(repository, &install, &dependency, name, &all_values);
        if install.knowledge == Knowledge::Rendered && !absent.contains(&dependency.name) {
            install.outline.absorb(part.outline.at_run_time());
        } else {
            install.outline.absorb(part.outline);
            install.unseen.extend(part.unseen);
            install.partly = install.partly.max(part.knowledge);
        }
    }
    install
}

/// Applies the release's post-renderers to what was rendered. An outline has too little to patch.
pub(super) fn post_render(mut install: Install, release: &Object) -> Install {
    let renderers =
        release.at("spec.postRenderers").items().iter().filter_map(|it| it.get("kustomize"));
    for renderer in renderers.filter(|_| install.knowledge == Knowledge::Rendered) {
        let build = groundup_kustomize::transform(install.outline.objects.clone(), renderer);
        match build.errors.into_iter().next() {
            None => install.outline.objects = build.objects,
            Some(error) => install.unseen.push(Unseen::new(
                format!("a post-renderer of {}", release.id()),
                error.message,
                &error.origin,
            )),
        }
    }
    install
}

/// The chart with those dependencies put in that are beside it or in the cache, and the names of the rest.
fn with_dependencies(repository: &Repository, files: &Files) -> (Tree, Vec<String>) {
    let mut tree = Tree::clone(&files.tree);
    let mut absent = Vec::new();
    for dependency in
        metadata(&files.tree).into_iter().flat_map(|it| it.dependencies).filter(|it| !it.vendored)
    {
        let Dependency { name, version, repository: address, .. } = dependency;
        let found = match (address.strip_prefix("file://"), &files.surroundings) {
            (Some(relative), Some((around, folder))) => path::join(folder, relative)
                .and_then(|it| Files::within(around, &it).ok())
                .map(|it| it.tree),
            (Some(_), None) => None,
            (None, _) => repository
                .remotes
                .get(&Wanted::Chart {
                    repository: address,
                    name: name.clone(),
                    version,
                    insecure: false,
                })
                .ok(),
        };
        match found {
            Some(found) => found
                .files()
                .for_each(|(file, it)| tree.insert(format!("charts/{name}/{file}"), it.clone())),
            None => absent.push(name),
        }
    }
    (tree, absent)
}

/// The first path of the condition that is set decides.
fn is_enabled(dependency: &Dependency, values: &Node) -> bool {
    let paths = dependency.condition.iter().flat_map(|condition| condition.split(','));
    paths.filter_map(|path| values.at(path.trim()).as_bool()).next().unwrap_or(true)
}

fn subchart(
    repository: &Repository,
    parent: &Install,
    dependency: &Dependency,
    release: &str,
    values: &Node,
) -> Install {
    let mut own = Values::none(&parent.chart.origin);
    let key = dependency.alias.as_ref().unwrap_or(&dependency.name);
    values.get(key).into_iter().for_each(|it| own.tree.overlay(it));
    values.get("global").into_iter().for_each(|it| own.tree.set(&["global"], it.clone()));
    let chart = Chart {
        name: dependency.name.clone(),
        address: dependency.repository.clone(),
        version: dependency.version.clone(),
        held: None,
        origin: parent.chart.origin.clone(),
    };
    Install::from_catalogue(
        &repository.catalogue,
        chart,
        release,
        &parent.namespace,
        &own,
        "not in the cache; --fetch gets it",
    )
}
