//! ArtifactGenerator: artifacts that are copied together from other sources.

use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use groundup_manifest::secret::same;
use groundup_manifest::{File, Node, Object, ObjectId, Tree, path, to_yaml};
use groundup_needs::symbol;

use super::Loader;
use super::sources::Unavailable;
use crate::kinds::{EXTENSIONS, SOURCE, source_id};

/// The values that a `pathPattern` captured from one folder, by placeholder.
type Captures = Vec<(String, String)>;

impl Loader<'_> {
    /// Records which artifacts the generators among `objects` make.
    pub(super) fn list_artifacts(&mut self, objects: &[Object]) {
        for generator in objects.iter().filter(|it| it.is(EXTENSIONS, "ArtifactGenerator")) {
            // If its folders cannot be listed, a placeholder is an unknown value.
            let unknown = || vec![vec![("{".to_owned(), "${".to_owned())]];
            let captures = self.captures(generator).unwrap_or_else(unknown);
            let artifacts = outputs(generator, &captures).map(|(id, ..)| id).collect();
            self.loaded.artifacts.insert(generator.id(), artifacts);
        }
    }

    /// The files of the ExternalArtifact `id`, or `None` while its generator or a source is
    /// undeclared.
    pub(super) fn generated(&mut self, id: &ObjectId) -> Option<Result<Arc<Tree>, Unavailable>> {
        let makes = |it: &&Object| {
            let mut made = self.loaded.artifacts.get(&it.id()).into_iter().flatten();
            made.any(|made| {
                same(&made.namespace, &id.namespace)
                    && made.kind == id.kind
                    && symbol::may_equal(&made.name, &id.name)
            })
        };
        let generator = self.loaded.of_kind(EXTENSIONS, "ArtifactGenerator").find(makes)?.clone();
        let captures = self.captures(&generator)?;
        let (_, artifact, captures) =
            outputs(&generator, &captures).find(|(made, ..)| made == id)?;
        let mut tree = Tree::default();
        for operation in artifact["copy"].items() {
            let from = fill(operation["from"].text(), captures);
            let (source, pattern) = match self.aliased(&generator, &from)? {
                Ok(found) => found,
                Err(cause) => return Some(Err(Unavailable { what: id.to_string(), ..cause })),
            };
            if let Err(why) = copy(
                &source,
                pattern,
                &fill(operation["to"].text(), captures),
                operation,
                &mut tree,
            ) {
                return Some(Err(Unavailable::new(id, why)));
            }
            if let Some(refusal) = Unavailable::if_swollen(id, tree.files().count()) {
                return Some(Err(refusal));
            }
        }
        Some(Ok(Arc::new(tree)))
    }

    /// The files and the path that `@alias/path` stands for.
    fn aliased<'p>(
        &mut self,
        generator: &Object,
        from: &'p str,
    ) -> Option<Result<(Arc<Tree>, &'p str), Unavailable>> {
        let (alias, pattern) = from.trim_start_matches('@').split_once('/').unwrap_or((from, ""));
        let Some(reference) =
            generator.at("spec.sources").items().iter().find(|it| it["alias"].text() == alias)
        else {
            let why = format!(
                "{} copies from `{from}`, which is not @alias/path of one of its sources",
                generator.id()
            );
            return Some(Err(Unavailable::new(&generator.id(), why)));
        };
        let files = self.files_of(&source_id(generator, reference), fixed_part(pattern))?;
        Some(files.map(|tree| (tree, pattern)))
    }

    /// One set of captures for each folder that `pathPattern` matches, or one empty set if there is
    /// none.
    fn captures(&mut self, generator: &Object) -> Option<Vec<Captures>> {
        let Some(pattern) = generator.at("spec.pathPattern").non_empty() else {
            return Some(vec![Vec::new()]);
        };
        let (tree, pattern) = self.aliased(generator, pattern)?.ok()?;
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
}

fn outputs<'a>(
    generator: &'a Object,
    captures: &'a [Captures],
) -> impl Iterator<Item = (ObjectId, &'a Node, &'a Captures)> {
    captures.iter().flat_map(move |captures| {
        generator.at("spec.artifacts").items().iter().map(move |artifact| {
            let name = fill(artifact["name"].text(), captures).to_lowercase();
            (
                ObjectId::new(SOURCE, "ExternalArtifact", generator.namespace(), &name),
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
    operation: &Node,
    artifact: &mut Tree,
) -> Result<(), String> {
    if operation["strategy"].exposed_text() == "Extract" {
        return Err("groundup does not unpack archives".into());
    }
    let pattern = path::join("", pattern).unwrap_or_default();
    let destination = path::join("", to.trim_start_matches("@artifact")).unwrap_or_default();
    let fixed = fixed_part(&pattern);
    let selector = matcher(&pattern)?;
    let excludes = operation["exclude"]
        .items()
        .iter()
        .map(|it| matcher(it.text()))
        .collect::<Result<Vec<_>, _>>()?;

    for (file, content) in
        source.file(fixed).map(|it| (fixed, it)).into_iter().chain(source.below(fixed))
    {
        let relative = path::below(fixed, file).unwrap_or(file);
        let mut spellings = lineage(file).chain(lineage(relative)).chain(file.split('/'));
        if spellings.any(|it| excludes.iter().any(|exclude| exclude.is_match(it))) {
            continue;
        }
        let below_destination = if fixed != pattern {
            if !lineage(file).any(|it| selector.is_match(it)) {
                continue;
            }
            if pattern.strip_suffix("/**") == Some(fixed) { relative } else { file }
        } else if file == fixed && !to.ends_with('/') && !artifact.is_folder(&destination) {
            ""
        } else {
            path::below(path::parent(fixed), file).unwrap_or(file)
        };
        let target = path::join(&destination, below_destination).unwrap_or_default();
        let under =
            artifact.file(&target).filter(|_| operation["strategy"].exposed_text() == "Merge");
        let content = under.map_or_else(|| Ok(content.clone()), |under| merged(under, content))?;
        artifact.insert(target, content);
    }
    Ok(())
}

fn merged(under: &File, over: &File) -> Result<Arc<File>, String> {
    let mut values = Node::empty_mapping(over.origin());
    for file in [under, over] {
        file.documents()
            .map_err(|error| error.to_string())?
            .iter()
            .for_each(|it| values.overlay(it));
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

fn matcher(pattern: &str) -> Result<GlobMatcher, String> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}
