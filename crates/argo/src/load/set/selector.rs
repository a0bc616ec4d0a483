//! Label selectors, where a label may be unknown.

use groundup_catalogue::symbol;
use groundup_manifest::Node;
use groundup_needs::selects;
use groundup_template::parameter;

/// The unknown values that decide whether `selector` takes `labels`, or `None` if it surely does not.
pub(super) fn may_select(selector: &Node, labels: &Node) -> Option<Vec<String>> {
    let mut unknown = Vec::new();
    let mut is_decided = |key: &str, wanted: &Node| {
        let before = unknown.len();
        let texts = wanted.leaves().map(|value| value.text().to_owned());
        unknown.extend(texts.chain(parameter(labels, key)).filter(|text| symbol::is_in(text)));
        unknown.len() == before
    };
    let (pairs, requirements) = (&selector["matchLabels"], &selector["matchExpressions"]);
    let pairs = pairs.entries().filter(|(key, value)| is_decided(key, value));
    let pairs = Node::mapping(pairs.map(|(key, value)| (key, value.clone())), &selector.origin);
    let requirements =
        requirements.items().iter().filter(|it| is_decided(it["key"].text(), &it["values"]));
    let requirements = Node::sequence(requirements.cloned(), &selector.origin);
    let decided = [("matchLabels", pairs), ("matchExpressions", requirements)];
    selects(&Node::mapping(decided, &selector.origin), labels).then_some(unknown)
}

/// The labels that whatever `selector` takes must have.
pub(super) fn implied_labels(selector: &Node) -> Node {
    let single = selector["matchExpressions"].items().iter().filter_map(|requirement| {
        match (requirement["operator"].text(), requirement["values"].items()) {
            ("In", [value]) => Some((requirement["key"].text(), value)),
            _ => None,
        }
    });
    let pairs = selector["matchLabels"].entries().chain(single);
    Node::mapping(pairs.map(|(key, value)| (key, value.clone())), &selector.origin)
}
