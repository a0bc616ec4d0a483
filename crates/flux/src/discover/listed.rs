//! The starts that `--entry` and `[[cluster]]` name, and how a `[[cluster]]` names a start.

use groundup_manifest::Node;
use groundup_repo::Failure;
use groundup_repo::config::{self, ClusterConfig};

use super::declared::root_of_folder;
use super::guesses;
use super::search::{Search, holds};
use super::start::{Start, Trust, folder_name};
use crate::kit;
use crate::root::{Root, RootKind};

/// The starts of `listed`, among those that discovery has `found`. There are several only if its
/// entry is a file that declares several, and its name is that of none.
pub(super) fn starts(
    search: &Search,
    found: &[Start],
    listed: &ClusterConfig,
) -> Result<Vec<Start>, Failure> {
    let at = |place: &str| {
        let starts = starts_at(search, found, &config::existing(search.tree, place)?);
        let nothing = || config::error(format!("`{place}` declares no root of Flux"));
        if starts.is_empty() { Err(nothing()) } else { Ok(starts) }
    };
    let mut starts = at(&listed.entry)?;
    if starts.iter().any(|start| listed.name.as_ref() == Some(&start.name)) {
        starts.retain(|start| listed.name.as_ref() == Some(&start.name));
    }
    if let ([only], Some(name)) = (starts.as_mut_slice(), &listed.name) {
        only.name = name.clone();
    }
    for place in &listed.roots {
        for more in at(place)? {
            starts.iter_mut().for_each(|start| add(start, more.clone()));
        }
    }
    let trust = if listed.guessed { Trust::Guessed } else { Trust::Declared };
    Ok(starts.into_iter().map(|start| Start { trust, ..start }).collect())
}

/// The starts at a folder, or those that a file or a Terraform module declares. Any folder with none
/// is applied by an assumed root.
pub(super) fn starts_at(search: &Search, found: &[Start], place: &str) -> Vec<Start> {
    let those = |is_wanted: &dyn Fn(&Start) -> bool| {
        let wanted: Vec<Start> = found.iter().filter(|it| is_wanted(it)).cloned().collect();
        Some(wanted).filter(|wanted| !wanted.is_empty())
    };
    if search.tree.file(place).is_some() {
        return those(&|start| start.file.as_deref() == Some(place))
            .unwrap_or_else(|| guesses::of_file(search, place));
    }
    let programs = search.repository.programs().iter();
    let module = programs.filter(|program| program.name == place && !place.is_empty());
    let actions: Vec<_> = module.flat_map(|program| &program.actions).collect();
    those(&|start| start.entry() == place && is_known_by_its_folder(search, start))
        .or_else(|| those(&|start| start.name == folder_name(place) && start.entry() != place))
        .or_else(|| {
            those(&|start| actions.iter().any(|it| it.origin.file() == start.file.as_deref()))
        })
        .or_else(|| those(&|start| start.entry() == place && !kit::is_kit(search.tree, place)))
        .unwrap_or_else(|| vec![Start::new(root_of_folder(search, place), None, Trust::Declared)])
}

/// What a `[[cluster]]` gives as the `entry` of `start`.
pub(super) fn entry_of(search: &Search, start: &Start) -> String {
    let file = start.file.clone().filter(|_| !is_known_by_its_folder(search, start));
    file.unwrap_or_else(|| folder_name(start.entry()))
}

/// A kit that is named is checked by itself, whatever program applies it.
fn is_known_by_its_folder(search: &Search, start: &Start) -> bool {
    let entry = start.entry();
    start.roots.len() == 1
        && search.tree.is_folder(entry)
        && !(start.roots[0].kind == RootKind::Program && kit::is_kit(search.tree, entry))
}

/// Adds the roots of `more` to `start`. An assumed one reads the source of the first, under the name
/// of its folder.
fn add(start: &mut Start, more: Start) {
    let first = start.roots[0].clone();
    start.given.extend(more.given);
    for mut root in more.roots {
        if root.is_assumed() {
            let origin = root.kustomization.place().clone();
            let prefix =
                if holds(&first.prefix, &root.entry) { &first.prefix } else { &root.prefix };
            root = Root {
                source: first.source.clone(),
                ..Root::assumed(&root.entry, prefix, &origin, root.kind)
            };
            let name = root.entry.replace('/', "-");
            let mut set = |keys: &[&str], text: &str| {
                root.kustomization.set(keys, Node::string(text, &origin))
            };
            set(&["metadata", "name"], &name);
            set(&["metadata", "namespace"], first.source.namespace());
            set(&["spec", "sourceRef", "kind"], first.source.kind());
            set(&["spec", "sourceRef", "name"], first.source.name());
        }
        start.roots.push(root);
    }
}
