//! The HelmCharts that the controller of k3s and RKE2 installs.

use groundup_helm::set_value;
use groundup_manifest::{Node, Object, path};

use crate::Release;

impl Release {
    /// The release that `object` asks for, if it is a HelmChart. `parse` reads the values in a string.
    pub fn of_helm_chart(
        object: &Object,
        parse: impl FnOnce(&Node) -> Option<Vec<Node>>,
    ) -> Option<Self> {
        let spec = &object["spec"];
        let chart =
            spec["chart"].non_empty().filter(|_| object.is("helm.cattle.io", "HelmChart"))?;
        let mut values = Node::empty_mapping(&object.origin);
        let content = parse(&spec["valuesContent"]).unwrap_or_default();
        let layers = content.iter().chain([&spec["values"]]);
        layers.filter(|it| it.as_mapping().is_some()).for_each(|it| values.overlay(it));
        spec["set"].entries().for_each(|(name, value)| _ = set_value(&mut values, name, value));
        let namespace =
            spec["targetNamespace"].non_empty().or(object.at("metadata.namespace").non_empty());
        let registry = if chart.contains("://") { path::parent(chart) } else { "" };
        Some(Self {
            name: object.name().into(),
            namespace: namespace.unwrap_or("default").into(),
            creates_namespace: spec["createNamespace"].is_true(),
            chart: path::file_name(chart).into(),
            address: spec["repo"].non_empty().unwrap_or(registry).into(),
            folder: None,
            version: spec["version"].text().into(),
            values_files: Vec::new(),
            values,
            crds_only: false,
        })
    }
}
