//! The Git generator: a set of parameters for each folder, or for each item of each file.

use std::collections::BTreeSet;

use groundup_manifest::{Dialect, Node, parse, path};
use groundup_repo::git_url::without_host;
use groundup_template::{Failure, SetSyntax, dns_name};

use super::Generation;
use super::generators::{Parameters, invalid, unsupported};
use crate::load::glob;

impl Generation<'_, '_> {
    pub(super) fn git(&self, settings: &Node) -> Parameters {
        let url = &settings["repoURL"];
        let unread =
            |why| unsupported(url, format!("repository {} is {why}", without_host(url.text())));
        let tree = self.loader.checkout(settings).map_err(unread)?.tree;
        if settings.find(&|it| groundup_needs::symbol::is_in(it["path"].text())).is_some() {
            return Err(unsupported(settings, "a path holds an unknown value".into()));
        }
        if let Some(patterns) = settings.get("directories") {
            let mut folders: BTreeSet<&str> =
                tree.files().flat_map(|(name, _)| path::folders(name)).collect();
            let chosen = chooser(patterns, true);
            folders.retain(|it| chosen(it) && !it.split('/').any(|part| part.starts_with('.')));
            return Ok(folders.into_iter().map(|it| self.place(settings, it, None)).collect());
        }
        let patterns = settings
            .get("files")
            .ok_or_else(|| invalid(settings, "a Git generator has no `directories` or `files`"))?;
        let (chosen, mut all) = (chooser(patterns, self.loader.settings.strict_globs), Vec::new());
        for (name, file) in tree.files().filter(|(name, _)| chosen(name)) {
            let documents =
                file.text().and_then(|text| parse(text, file.origin(), Dialect::Kubectl));
            let first = documents.map_err(Failure::Invalid)?.into_iter().next();
            let first = first.unwrap_or_else(|| Node::empty_mapping(file.origin()));
            for mut item in
                first.as_sequence().map_or_else(|| vec![first.clone()], <[Node]>::to_vec)
            {
                item.overlay(&self.place(
                    settings,
                    path::parent(name),
                    Some(path::file_name(name)),
                ));
                all.push(item);
            }
        }
        Ok(all)
    }

    /// The parameters that tell where a folder or file lies.
    fn place(&self, settings: &Node, folder: &str, file: Option<&str>) -> Node {
        let (at, folder) = (&settings.origin, if folder.is_empty() { "." } else { folder });
        let text = |text: &str| Node::string(text, at);
        let mut fields = Vec::new();
        for (key, name) in [("basename", Some(path::file_name(folder))), ("filename", file)] {
            fields.extend(name.into_iter().flat_map(|it| {
                [(key.to_owned(), text(it)), (format!("{key}Normalized"), text(&dns_name(it)))]
            }));
        }
        let segments = folder.split('/').map(text);
        let place = if self.syntax == SetSyntax::Plain {
            let segments = segments.enumerate().map(|(index, it)| (format!("path[{index}]"), it));
            let fields = fields.into_iter().map(|(key, it)| (format!("path.{key}"), it));
            Node::mapping(fields.chain(segments).chain([("path".into(), text(folder))]), at)
        } else {
            fields.extend([
                ("path".into(), text(folder)),
                ("segments".into(), Node::sequence(segments, at)),
            ]);
            Node::mapping([("path", Node::mapping(fields, at))], at)
        };
        match settings["pathParamPrefix"].non_empty() {
            Some(prefix) => Node::mapping([(prefix, place)], at),
            None => place,
        }
    }
}

/// Whether a path matches some of `patterns`, and none that excludes.
fn chooser(patterns: &Node, strict: bool) -> impl Fn(&str) -> bool {
    let compiled = patterns.items().iter().filter_map(|it| {
        Some((glob(it["path"].text().trim_start_matches("./"), strict)?, it["exclude"].is_true()))
    });
    let compiled: Vec<_> = compiled.collect();
    move |name| {
        let mut matching = compiled.iter().filter(|(pattern, _)| pattern.is_match(name)).peekable();
        matching.peek().is_some() && matching.all(|(_, excludes)| !excludes)
    }
}
