//! The `jsonnet` block of a directory.

use groundup_manifest::Node;

use super::text::Text;

pub(crate) struct Jsonnet {
    pub ext_vars: Vec<JsonnetVariable>,
    pub tlas: Vec<JsonnetVariable>,
    /// Folders, from the top of the repository.
    pub libs: Vec<Text>,
}

pub(crate) struct JsonnetVariable {
    pub name: Text,
    pub value: Text,
    pub is_code: bool,
}

impl Jsonnet {
    pub(super) fn parse(jsonnet: &Node) -> Self {
        let variable = |entry: &Node| JsonnetVariable {
            name: Text::parse(&entry["name"]),
            value: Text::parse(&entry["value"]),
            is_code: entry["code"].is_true(),
        };
        let [ext_vars, tlas] =
            ["extVars", "tlas"].map(|key| jsonnet[key].items().iter().map(variable).collect());
        Self { ext_vars, tlas, libs: Text::parse_list(&jsonnet["libs"]) }
    }
}
