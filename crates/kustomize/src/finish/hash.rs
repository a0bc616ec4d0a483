//! The suffix that ties a generated object's name to its content.

use groundup_manifest::{Node, Object};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::set::Set;

pub(crate) fn append_to_names(set: &mut Set) {
    for resource in set.resources.iter_mut().filter(|resource| resource.wants_hash) {
        resource.remember_id();
        let object = &mut resource.object;
        let name = Node::string(format!("{}-{}", object.name(), hash(object)), object.place());
        object.set(&["metadata", "name"], name);
    }
}

/// JSON as Go writes it: keys sorted, and the characters that HTML fears escaped.
pub(crate) fn go_json(mut json: Json, indented: bool) -> String {
    json.sort_all_objects();
    let text = if indented { format!("{json:#}") } else { json.to_string() };
    ['<', '>', '&', '\u{2028}', '\u{2029}']
        .into_iter()
        .fold(text, |text, c| text.replace(c, &format!("\\u{:04x}", u32::from(c))))
}

fn hash(object: &Object) -> String {
    /// Hexadecimal, with the digits that could spell words replaced.
    const DIGITS: &[u8; 16] = b"gh2k456789mbcdtf";
    let field = |key| object.get(key).map_or_else(|| json!(""), |it| it.exposed().to_json());
    let mut content = json!({"kind": object.kind(), "name": "", "data": field("data")});
    let extra = if object.kind() == "Secret" {
        content["type"] = field("type");
        "stringData"
    } else {
        "binaryData"
    };
    if object[extra].as_mapping().is_some() {
        content[extra] = field(extra);
    }
    let digest = Sha256::digest(go_json(content, false));
    let nibbles = digest.iter().take(5).flat_map(|byte| [byte >> 4, byte & 0xF]);
    nibbles.map(|nibble| char::from(DIGITS[usize::from(nibble)])).collect()
}
