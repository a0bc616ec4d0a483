//! The last resort, for a setting in a language that no parser here reads: `"key" = value;` in Nix,
//! or `--set key=value` in a command within YAML.

use groundup_manifest::Origin;

use super::keys::Settings;

/// Takes each word on the first line of `statement` as a key, and all that follows as its value.
pub(super) fn read(settings: &mut Settings, statement: &str, origin: &Origin) {
    let line = statement.split(['\n', '#']).next().unwrap_or_default();
    let mut start = 0;
    for word in line.split([':', '=', '"', '\'', ' ']) {
        settings.set(word, &statement[start + word.len()..], origin);
        start += word.len() + 1;
    }
}
