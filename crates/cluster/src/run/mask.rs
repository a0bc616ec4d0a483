//! Keeps the values of a confidential object out of what the server says about it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::Node;
use groundup_plan::Manifest;

pub(super) const HIDDEN: &str = "(hidden)";

/// Shorter inputs, such as a count, are in any message by chance.
const MIN_INPUT: usize = 4;

/// Every spelling of the values to hide, the longest first.
#[derive(Default)]
pub(super) struct Mask(Vec<String>);

impl Mask {
    /// `inputs` are the values of the values file. The name of the object is no secret.
    pub(super) fn of(manifest: &Manifest, inputs: &[String]) -> Self {
        let mut mask = Self::default();
        let fields = manifest.object.entries().filter(|_| manifest.confidential);
        for (key, value) in fields {
            match key {
                "apiVersion" | "kind" | "type" => {}
                "metadata" => mask.add(&value["annotations"]),
                _ => mask.add(value),
            }
        }
        let identity = manifest.target.to_string();
        mask.0.extend(
            inputs.iter().filter(|it| it.len() >= MIN_INPUT && !identity.contains(*it)).cloned(),
        );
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
        for (leaf, written) in node.leaves().filter_map(|it| Some((it, it.as_str()?))) {
            let decoded = STANDARD.decode(written).ok().and_then(|it| String::from_utf8(it).ok());
            self.0.extend([STANDARD.encode(written), leaf.to_json().to_string()]);
            for value in [written.to_owned()].into_iter().chain(decoded) {
                let on_one_line = value.split_whitespace().collect::<Vec<_>>().join(" ");
                self.0.extend([value.escape_debug().to_string(), on_one_line]);
            }
        }
    }
}
