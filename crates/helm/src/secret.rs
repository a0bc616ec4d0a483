//! Values from Secrets on their way through a render.

use groundup_manifest::secret::{self, Marker};
use groundup_manifest::{Node, Origin};

use crate::Release;
use crate::chart::Chart;

impl Release<'_> {
    pub(crate) fn has_marks(&self) -> bool {
        self.values.has_marks() || secret::is_in(self.name) || secret::is_in(self.namespace)
    }

    /// What marks them again in the render of `chart`. Unset if nothing comes from a Secret.
    pub(crate) fn marker(&self, chart: &Chart) -> Option<Marker> {
        self.has_marks().then(|| {
            let [name, namespace] =
                [self.name, self.namespace].map(|text| Node::string(text, &Origin::default()));
            let files = chart.files.files().filter_map(|(_, file)| file.text().ok());
            Marker::new(files.chain(["Helm"]), &[&name, &namespace, self.values])
        })
    }
}
