//! Label selectors.

use groundup_manifest::Node;
use groundup_manifest::secret::same;

/// Whether a `LabelSelector` selects `labels`. An empty or absent one selects everything.
pub fn selects(selector: &Node, labels: &Node) -> bool {
    has_all(&selector["matchLabels"], labels)
        && selector["matchExpressions"].items().iter().all(|requirement| {
            let label = labels[requirement["key"].text()].as_str();
            let listed =
                requirement["values"].items().iter().any(|value| is_same(value.as_str(), label));
            match &*requirement["operator"].exposed_text() {
                "In" => listed,
                "NotIn" => !listed,
                "Exists" => label.is_some(),
                _ => label.is_none(),
            }
        })
}

pub(crate) fn has_all(wanted: &Node, labels: &Node) -> bool {
    wanted.entries().all(|(key, value)| is_same(labels[key].as_str(), value.as_str()))
}

fn is_same(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| same(a, b))
}

/// Whether only something that was labelled for it is selected.
pub(crate) fn is_opt_in(selector: &Node) -> bool {
    !selects(selector, &Node::null(&selector.origin))
}
