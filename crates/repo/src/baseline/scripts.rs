//! What can be told from bootstrap scripts and node configuration without running them: the
//! namespaces that they create, and the files and URLs that they apply.

use groundup_kustomize::Remote;
use groundup_manifest::{File, Object, Origin, path};
use groundup_model::{Obstacle, Part, Unseen};

use super::Reader;

impl Reader<'_> {
    pub(super) fn discover_scripts(&mut self) {
        for (name, file) in self.repository.tree.files() {
            let lists_urls = path::is_yaml(name)
                && file.text().is_ok_and(|text| text.contains("extraManifests:"));
            if lists_urls && self.site.owns(name) {
                self.add_node_manifests(name, file);
            }
            let is_script = [".sh", ".just", "justfile", "Makefile"]
                .iter()
                .any(|ending| name.ends_with(ending))
                || (path::is_yaml(name) && name.to_lowercase().contains("task"));
            if is_script && name.to_lowercase().contains("bootstrap") && self.site.owns(name) {
                self.add_script(name, file);
            }
        }
    }

    /// The URLs under `extraManifests`, which nodes apply as they form the cluster.
    fn add_node_manifests(&mut self, name: &str, file: &File) {
        let documents = file.documents().into_iter().flatten();
        for url in documents.flat_map(|document| document.at("cluster.extraManifests").items()) {
            self.add_url(url.text(), &url.origin, name);
        }
    }

    fn add_script(&mut self, name: &str, file: &File) {
        let Some(text) = file.text().ok().filter(|text| text.contains("kubectl")) else { return };
        self.baseline.scripted = true;
        for (line, number) in
            text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with('#'))
        {
            let origin = file.origin().at_line(number);
            let words: Vec<&str> =
                line.split([' ', '\t', '"', '\'']).filter(|word| !word.is_empty()).collect();
            for created in words.windows(3).filter(|command| {
                command[0] == "create" && matches!(command[1], "namespace" | "ns")
            }) {
                if !created[2].contains(['$', '{']) {
                    self.add_manifests(
                        name,
                        vec![Object::new("v1", "Namespace", "", created[2], &origin)],
                    );
                }
            }
            // A line that is nothing but a path or URL is an item of a list, for a loop to apply.
            let applies =
                words.len() == 1 || (words.contains(&"kubectl") && words.contains(&"apply"));
            for word in words.iter().filter(|word| applies && path::is_yaml(word)) {
                match word.find("https://") {
                    Some(start) => self.add_url(&word[start..], &origin, name),
                    None => self.add_named_file(word, name),
                }
            }
        }
    }

    fn add_url(&mut self, url: &str, origin: &Origin, source: &str) {
        let fetched = self.repository.remotes.base(url);
        let documents = fetched.and_then(|Remote { tree, path, .. }| {
            Some(tree.file(&path)?.documents().ok()?.to_vec())
        });
        match documents {
            Some(documents) => {
                self.add_manifests(source, documents.into_iter().map(Object).collect())
            }
            None => {
                self.miss(Unseen::new(Part::File(url.into()), Obstacle::AppliedByBootstrap, origin))
            }
        }
    }

    /// A path in a script starts with variables. What follows the last one must fit just one of our
    /// files.
    fn add_named_file(&mut self, word: &str, source: &str) {
        let fixed = word
            .rsplit_once(['}', '$'])
            .map_or(word, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
        let ending = format!("/{}", fixed.trim_start_matches(['.', '/']));
        let files = self.repository.tree.files().map(|(file, _)| file);
        let fitting: Vec<&str> = files
            .filter(|file| {
                (file.ends_with(&ending) || *file == &ending[1..]) && self.site.owns(file)
            })
            .collect();
        if let [file] = fitting[..] {
            self.add_path(file, self.site.namespace, source);
        }
    }
}
