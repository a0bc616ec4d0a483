//! The fields that each transformer touches: the built-in ones, and those of `configurations`.

mod fields;
mod references;

use groundup_manifest::{Error, File};

use crate::field_spec::{FieldSpec, Gvk};
use crate::shape::{CONFIGURATION, Decoder};
use crate::{fault, kustomization};

/// What has been added to the built-in configuration. A base's additions hold for its includers.
#[derive(Default)]
pub(crate) struct Config {
    fields: Vec<(Purpose, FieldSpec)>,
    references: Vec<Reference>,
    /// Added specs that hide wider ones for the same path, even built-in ones. kustomize sorts
    /// narrow specs first, and drops the wide ones when it merges them into an empty configuration.
    hiding: Vec<(Purpose, FieldSpec)>,
    has_base: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Prefix,
    Suffix,
    Namespace,
    /// For every entry of `labels`.
    Labels,
    TemplateLabels,
    /// Templates and selectors.
    CommonLabels,
    Annotations,
    Vars,
    Images,
    Replicas,
}

/// A field that holds the name of an object of the kind `target`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Reference {
    pub(crate) target: Gvk,
    pub(crate) field: FieldSpec,
}

const SECTIONS: [(&str, Purpose); 10] = [
    ("namePrefix", Purpose::Prefix),
    ("nameSuffix", Purpose::Suffix),
    ("namespace", Purpose::Namespace),
    ("labels", Purpose::Labels),
    ("templateLabels", Purpose::TemplateLabels),
    ("commonLabels", Purpose::CommonLabels),
    ("commonAnnotations", Purpose::Annotations),
    ("varReference", Purpose::Vars),
    ("images", Purpose::Images),
    ("replicas", Purpose::Replicas),
];

impl Config {
    pub(crate) fn fields(&self, purpose: Purpose) -> Vec<FieldSpec> {
        let hiding = || self.hiding.iter().filter(|(used_for, _)| *used_for == purpose);
        let is_hidden = |spec: &FieldSpec| hiding().any(|(_, it)| it != spec && it.shadows(spec));
        self.specs(purpose).filter(|spec| !is_hidden(spec)).cloned().collect()
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        references::BUILT_IN.iter().chain(&self.references)
    }

    /// Adds the content of a file named under `configurations`.
    pub(crate) fn read(&mut self, file: &File) -> Result<(), Error> {
        let document = kustomization::first_document(file)?;
        let (sections, errors) = CONFIGURATION.decode(&document, Decoder::Strict);
        for (section, purpose) in SECTIONS {
            for node in sections[section].items() {
                let spec = FieldSpec::from_node(node);
                if self.specs(purpose).any(|known| known.contradicts(&spec)) {
                    return Err(fault(node, "another spec for this field differs in `create`"));
                }
                self.add_field(purpose, spec);
            }
        }
        for target in sections["nameReference"].items() {
            for field in FieldSpec::list(&target["fieldSpecs"]) {
                self.add_reference(Reference { target: Gvk::from_node(target), field });
            }
        }
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        other.fields.iter().for_each(|(purpose, spec)| self.add_field(*purpose, spec.clone()));
        other.references.iter().for_each(|reference| self.add_reference(reference.clone()));
        self.has_base = true;
    }

    fn specs(&self, purpose: Purpose) -> impl Iterator<Item = &FieldSpec> {
        let all = fields::BUILT_IN.iter().chain(&self.fields);
        all.filter(move |(used_for, _)| *used_for == purpose).map(|(_, spec)| spec)
    }

    fn add_field(&mut self, purpose: Purpose, spec: FieldSpec) {
        if !self.specs(purpose).any(|known| known.shadows(&spec)) {
            self.hiding.extend((!self.has_base).then(|| (purpose, spec.clone())));
            self.fields.push((purpose, spec));
        }
    }

    fn add_reference(&mut self, reference: Reference) {
        if !self.references.contains(&reference) {
            self.references.push(reference);
        }
    }
}

/// Where a workload keeps its pod's spec.
fn pod_spec(gvk: &str) -> &'static str {
    match gvk.split('.').next() {
        Some("Pod") => "spec",
        Some("PodTemplate") => "template/spec",
        Some("CronJob") => "spec/jobTemplate/spec/template/spec",
        _ => "spec/template/spec",
    }
}
