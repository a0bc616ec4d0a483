//! The releases of the Helm provider.

use groundup_helm::{set_literal_value, set_value};
use groundup_manifest::{Node, path, secret};

use crate::Release;
use crate::infrastructure::hcl::value::as_bool;
use crate::infrastructure::run::Run;
use crate::infrastructure::unknown;

/// The release of a `helm_release` or a `helm_template`.
pub(super) fn release(run: &Run, body: &Node) -> Release {
    let (chart, repository) = (body["chart"].text(), body["repository"].text());
    let local = if repository.is_empty() { chart.into() } else { format!("{repository}/{chart}") };
    let folder = run.path(&local).filter(|it| run.file(&format!("/{it}/Chart.yaml")).is_some());
    let address = match repository {
        _ if folder.is_some() => "",
        "" if chart.contains("://") => path::parent(chart),
        repository => repository,
    };
    let flag = &body["create_namespace"];
    let mut release = Release {
        name: body["name"].text().into(),
        namespace: body["namespace"].non_empty().unwrap_or("default").into(),
        creates_namespace: as_bool(flag).unwrap_or(!flag.is_null()),
        chart: path::file_name(folder.as_deref().unwrap_or(chart)).into(),
        address: address.into(),
        folder,
        version: body["version"].text().into(),
        values_files: Vec::new(),
        values: Node::empty_mapping(&body.origin),
        crds_only: false,
    };
    add_values(run, &mut release, &body["values"]);
    set_values(&mut release.values, body);
    release
}

fn add_values(run: &Run, release: &mut Release, texts: &Node) {
    for text in texts.items().iter().chain(unknown::is(texts).then_some(texts)) {
        let file =
            text.origin.file().filter(|it| run.file(&format!("/{it}")).as_ref() == Some(text));
        match (file, run.documents(text).as_deref()) {
            // Inline values win over files, so a file that follows them is inline too.
            (Some(file), _) if release.values.entries().next().is_none() => {
                release.values_files.push(file.into())
            }
            (_, Some([])) => {}
            (_, Some([values, ..])) if values.as_mapping().is_some() => {
                release.values.overlay(values)
            }
            _ => run.is_partial.set(true),
        }
    }
}

/// The provider's version 2 has these as blocks, and version 3 as lists.
fn set_values(values: &mut Node, body: &Node) {
    for argument in ["set", "set_list", "set_sensitive", "set_wo"] {
        for entry in body[argument].items() {
            let Some(name) = entry["name"].non_empty().filter(|it| !unknown::is_in(it)) else {
                continue;
            };
            let mut value = entry["value"].clone();
            if let Some(items) = value.as_sequence() {
                let items: Vec<&str> = items.iter().map(Node::text).collect();
                value = Node::string(format!("{{{}}}", items.join(",")), &entry.origin);
            }
            let is_secret = matches!(argument, "set_sensitive" | "set_wo");
            if is_secret && !unknown::is_in(value.text()) {
                value = value.marked(secret::HIDDEN);
            } else if is_secret {
                value = unknown::derived([&value], name, &value.origin);
            }
            let is_text = matches!(entry["type"].text(), "string" | "literal");
            // A name that does not parse costs only its own value.
            _ = if is_text {
                set_literal_value(values, name, &value)
            } else {
                set_value(values, name, &value)
            };
        }
    }
}
