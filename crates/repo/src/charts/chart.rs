//! A chart, as a release names it, and its files.

use std::fmt;
use std::sync::Arc;

use groundup_manifest::{Origin, Tree, path};
use groundup_model::{ChartVersion, Obstacle};

use crate::Lookup;

/// A chart, as a release names it.
#[derive(Clone)]
pub struct Chart {
    /// Without a registry or path, so that a mirror is recognised.
    pub name: String,
    /// The repository or registry that serves it.
    pub address: String,
    /// The version or range that is asked for.
    pub version: String,
    /// The version of its source in this repository, if it is published from there.
    pub held: Option<String>,
    /// Where it is named.
    pub origin: Origin,
}

impl Chart {
    /// A chart that is not published from this repository.
    pub fn new(name: &str, address: &str, version: &str, origin: &Origin) -> Self {
        let (name, address, version) = (name.into(), address.into(), version.into());
        Self { name, address, version, held: None, origin: origin.clone() }
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("chart {} {}", self.name, self.version).trim_end())
    }
}

/// The files of a chart.
pub struct Files {
    /// The chart's own folder, as a tree.
    pub tree: Arc<Tree>,
    /// Its folder in a larger tree, from which `file://` dependencies are found.
    pub surroundings: Option<(Arc<Tree>, String)>,
    /// They are the source of a published chart, and may have moved on since.
    pub stand_in: bool,
}

impl Files {
    /// The chart in `folder` of `tree`.
    pub fn within(tree: &Arc<Tree>, folder: &str) -> Result<Self, Obstacle> {
        let files = tree
            .below(folder)
            .filter_map(|(file, content)| Some((path::below(folder, file)?, content.clone())));
        let chart = Self::whole(Ok(Arc::new(files.collect())))?;
        Ok(Self { surroundings: Some((tree.clone(), folder.into())), ..chart })
    }

    /// The chart that is all of `tree`.
    pub fn whole(tree: Lookup) -> Result<Self, Obstacle> {
        let tree = tree?;
        tree.file("Chart.yaml").ok_or(Obstacle::NoChartFile)?;
        Ok(Self { tree, surroundings: None, stand_in: false })
    }
}

impl From<&Chart> for ChartVersion {
    fn from(chart: &Chart) -> Self {
        Self { name: chart.name.as_str().into(), version: chart.version.as_str().into() }
    }
}
