//! Roles that are not in the repository.

use std::collections::BTreeSet;

use groundup_manifest::Node;

use super::Play;
use crate::Effect;
use crate::scripts::stream::Piece;

impl Play<'_, '_> {
    /// Those that install k3s or RKE2 take its settings, and the manifests for its server to apply,
    /// from variables that are named after it.
    pub(super) fn foreign_role(&mut self, name: &str) {
        let installed = ["k3s", "rke2"].into_iter().find(|it| name.contains(it));
        let Some(distribution) = installed.filter(|_| self.shell.spend(50)) else { return };
        let layers = self.variables.iter().chain([&self.facts]);
        let names = layers.flat_map(Node::entries).map(|(name, _)| name);
        let names: BTreeSet<String> =
            names.filter(|name| name.starts_with(distribution)).map(String::from).collect();
        let mut disabled = Vec::new();
        let mut manifests = Vec::new();
        for name in names {
            let Some(value) = self.variable(&name) else { continue };
            let off = if name.ends_with("_disable") { &value } else { &value["disable"] };
            disabled.extend(off.items().iter().map(|part| part.text().to_owned()));
            if name.contains("manifests") && !name.contains("_pod") {
                manifests.extend_from_slice(value.items());
            }
        }
        self.shell.record(Effect::Distribution { name: distribution.into(), disabled });
        for entry in manifests {
            let content = match entry.get("url").unwrap_or(&entry).text() {
                url if url.contains("://") => vec![Piece::Url(url.into())],
                _ => self.template(&entry),
            };
            self.shell.apply(&content, None);
        }
    }
}
