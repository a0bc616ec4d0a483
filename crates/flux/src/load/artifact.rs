//! ArtifactGenerator: artifacts that are copied together from other sources.

use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use groundup_catalogue::symbol;
use groundup_manifest::secret::same;
use groundup_manifest::{File, Node, Object, ObjectId, Tree, path, to_yaml};

use super::files::{SourceError, SourceFiles, Unavailable};
use super::loaded::Loaded;
use crate::kinds::{EXTENSIONS, SOURCE};
use crate::spec::{Artifact, ArtifactGenerator, CopyOperation};

/// The values that a `pathPattern` captured from one folder, by placeholder.
type Captures = Vec<(String, String)>;

/// Gives the files of a source and a path in it, or `None` while the source is undeclared.
type Resolver<'a> = dyn FnMut(&ObjectId, &str) -> Option<SourceFiles> + 'a;

/// The artifacts that `generator` makes.
pub(super) fn names(generator: &Object, files_of: &mut Resolver) -> Vec<ObjectId> {
    let (id, spec) = (generator.id(), ArtifactGenerator::parse(generator));
    // If its folders cannot be listed, a placeholder is an unknown value.
    let unknown = || vec![vec![("{".to_owned(), "${".to_owned())]];
    let captures = captures(&id, &spec, files_of).unwrap_or_else(unknown);
    outputs(&id, &spec, &captures).map(|(id, ..)| id).collect()
}

/// The files of the ExternalArtifact `id`, or `None` while its generator or a source is undeclared.
pub(super) fn generate(
    loaded: &Loaded,
    id: &ObjectId,
    files_of: &mut Resolver,
) -> Option<SourceFiles> {
    let makes = |generator: &&Object| {
        let mut made = loaded.artifacts.get(&generator.id()).into_iter().flatten();
        made.any(|made| {
            same(&made.namespace, &id.namespace)
                && made.kind == id.kind
                && symbol::may_equal(&made.name, &id.name)
        })
    };
    let generator = loaded.of_kind(EXTENSIONS, "ArtifactGenerator").find(makes)?;
    let (generator, spec) = (generator.id(), ArtifactGenerator::parse(generator));
    let captures = captures(&generator, &spec, files_of)?;
    let (_, artifact, captures) =
        outputs(&generator, &spec, &captures).find(|(made, ..)| made == id)?;
    let mut tree = Tree::default();
    for operation in &artifact.copy {
        let from = fill(&operation.from, captures);
        let (source, pattern) = match resolve_alias(&generator, &spec, &from, files_of)? {
            Ok(found) => found,
            Err(cause) => {
                return Some(Err(Unavailable { what: id.clone().into(), ..cause }));
            }
        };
        let to = fill(&operation.to, captures);
        if let Err(why) = copy(&source, pattern, &to, operation, &mut tree) {
            return Some(Err(Unavailable::new(id, why)));
        }
        if let Some(refusal) = Unavailable::if_too_large(id, tree.files().count()) {
            return Some(Err(refusal));
        }
    }
    Some(Ok(Arc::new(tree)))
}

/// The files and the path that `@alias/path` stands for.
fn resolve_alias<'p>(
    generator: &ObjectId,
    spec: &ArtifactGenerator,
    from: &'p str,
    files_of: &mut Resolver,
) -> Option<Result<(Arc<Tree>, &'p str), Unavailable>> {
    let (alias, pattern) = from.trim_start_matches('@').split_once('/').unwrap_or((from, ""));
    let Some(source) = spec.source(alias) else {
        let why =
            SourceError::UnknownAlias { generator: generator.clone().into(), from: from.into() };
        return Some(Err(Unavailable::new(generator, why)));
    };
    Some(files_of(&source.id, fixed_part(pattern))?.map(|tree| (tree, pattern)))
}

/// One set of captures for each folder that `pathPattern` matches, or one empty set if there is
/// none.
fn captures(
    generator: &ObjectId,
    spec: &ArtifactGenerator,
    files_of: &mut Resolver,
) -> Option<Vec<Captures>> {
    let Some(pattern) = spec.path_pattern.non_empty() else { return Some(vec![Vec::new()]) };
    let (tree, pattern) = resolve_alias(generator, spec, pattern, files_of)?.ok()?;
    let capture = |file: &str| -> Option<Captures> {
        let mut folders = path::parent(file).split('/');
        let mut captures = Vec::new();
        for wanted in pattern.trim_end_matches('/').split('/') {
            let folder = folders.next()?;
            match wanted
                .split_once('{')
                .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            {
                Some((before, (name, after))) => {
                    let value = folder.strip_prefix(before)?.strip_suffix(after)?;
                    captures.push((format!("{{{name}}}"), value.to_owned()));
                }
                None if wanted == folder || wanted == "*" => {}
                None => return None,
            }
        }
        Some(captures)
    };
    let mut all: Vec<Captures> = tree.files().filter_map(|(file, _)| capture(file)).collect();
    all.dedup();
    Some(all)
}

fn outputs<'a>(
    generator: &'a ObjectId,
    spec: &'a ArtifactGenerator,
    captures: &'a [Captures],
) -> impl Iterator<Item = (ObjectId, &'a Artifact, &'a Captures)> {
    captures.iter().flat_map(move |captures| {
        spec.artifacts.iter().map(move |artifact| {
            let name = fill(&artifact.name, captures).to_lowercase();
            (
                ObjectId::new(SOURCE, "ExternalArtifact", &generator.namespace, &name),
                artifact,
                captures,
            )
        })
    })
}

fn fill(text: &str, captures: &Captures) -> String {
    captures
        .iter()
        .fold(text.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value))
}

/// One copy operation, which behaves like `cp`.
fn copy(
    source: &Tree,
    pattern: &str,
    to: &str,
    operation: &CopyOperation,
    artifact: &mut Tree,
) -> Result<(), SourceError> {
    if operation.strategy == "Extract" {
        return Err(SourceError::Archive);
    }
    let pattern = path::join("", pattern).unwrap_or_default();
    let destination = path::join("", to.trim_start_matches("@artifact")).unwrap_or_default();
    let fixed = fixed_part(&pattern);
    let selector = matcher(&pattern)?;
    let excludes = operation
        .exclude
        .items()
        .iter()
        .map(|glob| matcher(glob.text()))
        .collect::<Result<Vec<_>, _>>()?;

    for (file, content) in
        source.file(fixed).map(|content| (fixed, content)).into_iter().chain(source.below(fixed))
    {
        let relative = path::below(fixed, file).unwrap_or(file);
        let mut spellings = lineage(file).chain(lineage(relative)).chain(file.split('/'));
        if spellings.any(|spelling| excludes.iter().any(|exclude| exclude.is_match(spelling))) {
            continue;
        }
        let below_destination = if fixed != pattern {
            if !lineage(file).any(|prefix| selector.is_match(prefix)) {
                continue;
            }
            if pattern.strip_suffix("/**") == Some(fixed) { relative } else { file }
        } else if file == fixed && !to.ends_with('/') && !artifact.is_folder(&destination) {
            ""
        } else {
            path::below(path::parent(fixed), file).unwrap_or(file)
        };
        let target = path::join(&destination, below_destination).unwrap_or_default();
        let under = artifact.file(&target).filter(|_| operation.strategy == "Merge");
        let content = under.map_or_else(|| Ok(content.clone()), |under| merged(under, content))?;
        artifact.insert(target, content);
    }
    Ok(())
}

fn merged(under: &File, over: &File) -> Result<Arc<File>, SourceError> {
    let mut values = Node::empty_mapping(over.origin());
    for file in [under, over] {
        file.documents()?.iter().for_each(|document| values.overlay(document));
    }
    Ok(File::new(over.origin().file().unwrap_or_default(), to_yaml(&values)))
}

/// The folders of `pattern` before its first wildcard.
fn fixed_part(pattern: &str) -> &str {
    pattern
        .find(['*', '?', '[', '{'])
        .map_or(pattern, |wildcard| path::parent(&pattern[..=wildcard]))
}

/// `file` and each folder above it.
fn lineage(file: &str) -> impl Iterator<Item = &str> {
    path::folders(file).chain([file])
}

fn matcher(pattern: &str) -> Result<GlobMatcher, SourceError> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    Ok(glob?.compile_matcher())
}
