//! Keeps the values of a confidential object out of what the server says about it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::Node;
use groundup_plan::Manifest;

pub(super) const HIDDEN: &str = "(hidden)";

/// Every spelling of the values to hide, the longest first.
#[derive(Default)]
pub(super) struct Mask(Vec<String>);

impl Mask {
    pub(super) fn of(manifest: &Manifest) -> Self {
        let mut mask = Self::default();
        let fields = manifest.object.entries().filter(|_| manifest.confidential);
        for (key, value) in fields {
            match key {
                "apiVersion" | "kind" | "type" => {}
                "metadata" => mask.add(&value["annotations"]),
                _ => mask.add(value),
            }
        }
        mask.0.retain(|value| !value.is_empty());
        mask.0.sort_by_key(|value| std::cmp::Reverse(value.len()));
        mask
    }

    /// A value is hidden only where it stands alone: a short one is part of many words.
    pub(super) fn text(&self, text: &str) -> String {
        let mut masked = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let starts_a_word = !masked.ends_with(char::is_alphanumeric);
            let after = |value: &String| {
                let after = rest.strip_prefix(value.as_str())?;
                (value.len() > 5 || (starts_a_word && !after.starts_with(char::is_alphanumeric)))
                    .then_some(after)
            };
            match self.0.iter().find_map(after) {
                Some(after) => {
                    masked.push_str(HIDDEN);
                    rest = after;
                }
                None => {
                    masked.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        masked
    }

    fn add(&mut self, node: &Node) {
        node.items().iter().chain(node.entries().map(|(_, it)| it)).for_each(|it| self.add(it));
        let Some(written) = node.as_str() else { return };
        let decoded = STANDARD.decode(written).ok().and_then(|it| String::from_utf8(it).ok());
        self.0.extend([STANDARD.encode(written), node.to_json().to_string()]);
        for value in [written.to_owned()].into_iter().chain(decoded) {
            let on_one_line = value.split_whitespace().collect::<Vec<_>>().join(" ");
            self.0.extend([value.escape_debug().to_string(), on_one_line]);
        }
    }
}
