//! A root chart whose values come from something that is not in the repository.

use groundup_manifest::{Node, Origin, Tree, path};
use groundup_model::{Doubt, Obstacle, Part, Unseen};

use super::loader::Loader;
use crate::scan::is_chart;

/// Whether `folder` is a chart that reads values, and has defaults for half of them at most.
pub(super) fn expects_values(tree: &Tree, folder: &str) -> bool {
    let (Some(templates), true) = (path::join(folder, "templates"), is_chart(tree, folder)) else {
        return false;
    };
    let defaults = path::join(folder, "values.yaml").and_then(|name| tree.file(&name));
    let defaults = defaults.and_then(|file| file.documents().ok()).unwrap_or_default();
    let leaves = || defaults.iter().flat_map(Node::leaves);
    let blanks = leaves().filter(|leaf| leaf.is_null() || leaf.as_str() == Some("")).count();
    let mut texts = tree.below(&templates).filter_map(|(_, file)| file.text().ok());
    blanks * 2 >= leaves().count() && texts.any(|text| text.contains(".Values"))
}

/// The units from `first` on are those of `chart`. Any that spells out values may have blanks of the
/// chart in them, and so may all below it.
pub(super) fn doubt_what_is_handed_down(
    loader: &mut Loader,
    first: usize,
    chart: &str,
    at: &Origin,
) {
    let mut is_handed_down = false;
    for unit in &mut loader.units[first..] {
        if unit.spec.application.sources().iter().any(|source| source.helm.has_inline_values()) {
            unit.assumptions.is_guessed = true;
            unit.doubt = Some(Doubt::UnknownUnitValues);
            is_handed_down = true;
        }
    }
    if is_handed_down {
        loader.unseen.push(Unseen::new(Part::chart(chart), Obstacle::ValuesFromInstaller, at));
    }
}
