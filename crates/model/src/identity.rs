//! When two findings, of two revisions, are the same.

use std::collections::BTreeMap;

use groundup_manifest::secret;

use crate::{Class, Finding, Outcome, Severity};

impl Outcome {
    /// Moves to [`Self::inherited`] the findings that `base` has too, for all the same units and
    /// at least as gravely.
    pub fn inherit_from(&mut self, base: &Self) {
        let mut known: BTreeMap<String, Severity> = BTreeMap::new();
        for finding in &base.findings {
            for identity in finding.identities() {
                let gravest = known.entry(identity).or_insert(finding.severity);
                *gravest = finding.severity.min(*gravest);
            }
        }
        let is_known = |finding: &mut Finding| {
            let as_grave = |it| known.get(it).is_some_and(|before| *before <= finding.severity);
            finding.identities().iter().all(as_grave)
        };
        self.inherited.extend(self.findings.extract_if(.., is_known));
    }
}

impl Finding {
    /// Its cause, once for each unit that has the need, in words that name no line.
    pub fn identities(&self) -> Vec<String> {
        let cause = match (self.class, &self.supplier) {
            (Class::Invalid, _) => self.fault(),
            // Which of its needs leads may change, and it is still the same knot.
            (Class::Deadlock, Some(supplier)) => supplier.to_string(),
            (_, Some(supplier)) => format!("{} from {supplier}", self.need.name()),
            (_, None) => self.wanted.clone(),
        };
        let class = self.class.name();
        let identities = match self.waiters.as_slice() {
            [] => vec![format!("{class}: {cause}")],
            waiters => waiters.iter().map(|it| format!("{class}: {it}: {cause}")).collect(),
        };
        identities.iter().map(|it| without_step_numbers(&secret::hide(it))).collect()
    }

    /// A file counts only where no unit tells two like faults apart.
    fn fault(&self) -> String {
        let file = self.chain.first().and_then(|it| it.link.origin.file());
        let file = file.filter(|_| self.waiters.is_empty()).unwrap_or_default();
        without_positions(format!("{file} {}", self.message).trim_start())
    }
}

/// `text` less the `3` of `step init/3 (apply proxy)`, which shifts when a step is added before it.
fn without_step_numbers(text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    for at in 1..words.len() {
        if words[at - 1] == "step" {
            words[at] = words[at].split_once('/').map_or(words[at], |(operation, _)| operation);
        }
    }
    words.join(" ")
}

/// `text` less the numbers in `a.yaml:12:3`, `line 12` and `column 3`, which tools put in messages.
fn without_positions(text: &str) -> String {
    let mut kept = String::new();
    for c in text.chars() {
        let is_position = [":", "line ", "column "].iter().any(|lead| kept.ends_with(lead));
        if !(c.is_ascii_digit() && is_position) {
            kept.push(c);
        }
    }
    kept
}
