//! From a provider's blocks to the fields of an object.

use groundup_manifest::Node;

/// The blocks that may be repeated, and the list that each makes. Any other block is one map.
const LISTS: [(&str, &str); 20] = [
    ("cluster_resource_blacklist", "clusterResourceBlacklist"),
    ("cluster_resource_whitelist", "clusterResourceWhitelist"),
    ("destination_service_account", "destinationServiceAccounts"),
    ("env", "env"),
    ("ext_var", "extVars"),
    ("file", "files"),
    ("file_parameter", "fileParameters"),
    ("generator", "generators"),
    ("ignore_difference", "ignoreDifferences"),
    ("info", "info"),
    ("match_expressions", "matchExpressions"),
    ("namespace_resource_blacklist", "namespaceResourceBlacklist"),
    ("namespace_resource_whitelist", "namespaceResourceWhitelist"),
    ("parameter", "parameters"),
    ("patches", "patches"),
    ("port", "ports"),
    ("role", "roles"),
    ("step", "steps"),
    ("sync_window", "syncWindows"),
    ("tla", "tlas"),
];

/// The fields of `block`, which is an argument of the block `parent`.
pub(super) fn of_block(block: &Node, parent: &str) -> Node {
    if block.as_mapping().is_none() {
        return block.clone();
    }
    let arguments = block.entries().filter(|(_, value)| !value.is_null());
    let fields = arguments.filter_map(|(key, value)| {
        let blocks = value.items();
        // A list generator's `elements` are maps of the user's own.
        let is_block = key != "elements" && blocks.iter().all(|it| it.as_mapping().is_some());
        if value.as_sequence().is_none() || !is_block {
            return Some((camel_case(key), value.clone()));
        }
        let first = blocks.first()?;
        let list = match (parent, key) {
            ("git", "directory") => Some("directories"),
            ("project", "destination") => Some("destinations"),
            (_, "source") if blocks.len() > 1 => Some("sources"),
            _ => LISTS.iter().find(|(name, _)| *name == key).map(|(_, list)| *list),
        };
        Some(match list {
            Some(list) => (
                list.into(),
                Node::sequence(blocks.iter().map(|it| of_block(it, key)), &first.origin),
            ),
            None => (camel_case(key), of_block(first, key)),
        })
    });
    Node::mapping(fields, &block.origin)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        match word {
            "url" | "ip" => camel.push_str(&word.to_uppercase()),
            _ => camel.extend(
                letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters),
            ),
        }
    }
    camel
}
