//! The Argo CD Applications and ApplicationSets that may read the files of an edit.

use globset::GlobBuilder;
use groundup_engine::readers::{
    Declaration, Folders, Method, Reader, Surroundings, Survey, as_glob, down_to,
    has_a_placeholder, read_files,
};
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Node, Origin, path};
use groundup_model::ReaderName;
use groundup_repo::Repository;
use groundup_repo::layout::is_a_manifest;

use crate::discover::Discovery;
use crate::kinds::is_unit;
use crate::load::{LoadedUnit, load};
use crate::spec::{GeneratorKind, SetSpec, Source, UnitSpec};

pub(crate) fn readers(survey: &Survey) -> Vec<Reader> {
    let mut readers = applications(survey);
    readers.extend(sources_in_values(survey));
    readers
}

fn applications(survey: &Survey) -> Vec<Reader> {
    let Survey { analysis, surroundings, declarations: declared, .. } = *survey;
    let units = loaded_units(&analysis.repository);
    let place = surroundings.place("");
    // Of two Applications of one name, only the first is a unit.
    let objects = units
        .iter()
        .flat_map(|unit| (!unit.assumed).then_some(&unit.object).into_iter().chain(unit.objects()));
    let loaded: Vec<Declaration> = (objects.filter(|object| is_unit(object)))
        .map(|object| Declaration { object: object.clone(), place: place.clone(), cluster: None })
        .collect();
    let expanded: Vec<&Origin> = units
        .iter()
        .filter(|unit| is_expanded(unit))
        .map(|set| &set.object["kind"].origin)
        .collect();

    let mut readers = Vec::new();
    for declared in declared.iter().chain(&loaded).filter(|declared| is_unit(&declared.object)) {
        let (object, bases) = (&declared.object, down_to(&declared.place));
        let reader = |folders, method| Reader::new(declared.name(), folders, method);
        let spec = UnitSpec::parse(object);
        let [included, excluded] =
            [false, true].map(|excludes| directories(&spec, surroundings, excludes));
        if !included.is_empty() {
            readers.push(reader(
                Folders::matching(&included, &excluded, true, bases.clone()),
                Method::Generator,
            ));
        }
        if spec.set.is_some() && expanded.contains(&&object["kind"].origin) {
            continue;
        }
        for source in spec.own_or_template().written_sources() {
            let Some(written) = source.path.non_empty() else { continue };
            if !surroundings.may_be_ours(source.repo.url.text(), written) {
                continue;
            }
            let folders = match has_a_placeholder(written) && !included.is_empty() {
                true => {
                    let globs: Vec<String> =
                        included.iter().map(|folder| filled(written, folder)).collect();
                    Folders::matching(&globs, &excluded, true, bases.clone())
                }
                false => Folders::of_path(written, bases.clone()),
            };
            readers.push(reader(folders, method_of(source)));
        }
    }
    readers
}

/// What Argo CD's own loader finds, which includes the Applications of charts and of sets.
fn loaded_units(repository: &Repository) -> Vec<LoadedUnit> {
    let repository = repository.unlisted();
    let starts = Discovery::new(&repository).starts(&repository).unwrap_or_default();
    let clusters =
        starts.iter().flat_map(|start| load(&repository, start)).flat_map(|(clusters, _)| clusters);
    clusters.flat_map(|cluster| cluster.units).collect()
}

/// Whether `unit` is a set, all of whose Applications are known.
fn is_expanded(unit: &LoadedUnit) -> bool {
    let reads_only_files = |kind: &GeneratorKind| {
        !matches!(kind, GeneratorKind::Clusters(_) | GeneratorKind::Other(_))
    };
    let is_closed = |set: &SetSpec| {
        set.all_generators().iter().all(|generator| generator.has(reads_only_files))
    };
    unit.faults.is_empty()
        && unit.unseen.is_empty()
        && unit.spec.set.as_ref().is_some_and(is_closed)
}

/// The patterns by which Git generators choose folders here, or else those that `excludes` them.
fn directories(unit: &UnitSpec, surroundings: &Surroundings, excludes: bool) -> Vec<String> {
    let mut patterns = Vec::new();
    for git in unit.set.iter().flat_map(SetSpec::git_generators) {
        for entry in git.directories.iter().flatten().filter(|entry| entry.exclude == excludes) {
            let written = entry.path.text();
            if surroundings.may_be_ours(git.repo.url.text(), written) {
                patterns.push(if has_a_placeholder(written) {
                    filled(written, "*")
                } else {
                    written.into()
                });
            }
        }
    }
    patterns
}

/// The template `written` as a glob, where the generator's path is one that `pattern` matches.
fn filled(written: &str, pattern: &str) -> String {
    as_glob(written, &|expression| match expression.trim() {
        "path" | ".path.path" => pattern.into(),
        _ => "*".into(),
    })
}

/// The sources outside any Application, as in the values of a chart that makes one.
fn sources_in_values(survey: &Survey) -> Vec<Reader> {
    let mut readers = Vec::new();
    for (name, file) in survey.tree.files().filter(|(name, _)| is_a_manifest(name)) {
        if !file.text().is_ok_and(|text| text.contains("repoURL")) {
            continue;
        }
        let reader = |node: &Node| {
            let source = &Source::parse_if_folder(node)?;
            let (url, written) = (source.repo.url.text(), source.path.text());
            let is_ours =
                !has_a_placeholder(written) && survey.surroundings.may_be_ours(url, written);
            let folders =
                is_ours.then(|| Folders::of_path(written, down_to(path::parent(name))))?;
            let name = ReaderName::Source("Argo CD", source.origin.clone());
            Some(Reader::new(name, folders, method_of(source)))
        };
        let nodes = survey.loose_nodes(file.documents().unwrap_or_default());
        readers.extend(nodes.into_iter().filter_map(reader));
    }
    readers
}

/// How Argo CD reads a folder that `source` names.
fn method_of(source: &Source) -> Method {
    let settings = &source.directory;
    let recurses = settings.recurse;
    let [include, exclude] = [&settings.include, &settings.exclude].map(|pattern| {
        let glob = GlobBuilder::new(pattern.non_empty()?).empty_alternates(true).build();
        glob.ok().map(|glob| glob.compile_matcher())
    });
    Method::Engine(Box::new(move |tree, kustomize, folder| {
        let is_a_directory = recurses || include.is_some() || exclude.is_some();
        if !is_a_directory && kustomization_file(tree, folder).is_some() {
            return kustomize.build(folder);
        }
        read_files(tree, folder, |file| {
            (recurses || !file.contains('/'))
                && include.as_ref().is_none_or(|glob| glob.is_match(file))
                && !exclude.as_ref().is_some_and(|glob| glob.is_match(file))
        })
    }))
}
