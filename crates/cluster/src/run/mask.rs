//! Which values to hide in what the cluster says during a run.

use std::cell::LazyCell;

use groundup_manifest::secret::Scrubber;
use groundup_plan::{Fault, Manifest, Plan};

#[derive(Default)]
pub(super) struct Mask {
    scrubber: Scrubber,
    /// Whatever the server quotes is hidden, since a template may have made it of an input.
    hides_echoes: bool,
}

impl Mask {
    /// For the answers to a write. The name of the object is no secret.
    pub(super) fn of(manifest: &Manifest, inputs: &[String]) -> Self {
        let mut scrubber = Scrubber::default();
        scrubber.add_marks(&manifest.marked());
        inputs.iter().for_each(|input| scrubber.add_value(input));
        scrubber.keep_name(&manifest.target.id.namespace);
        scrubber.keep_name(&manifest.target.id.name);
        Self { scrubber, hides_echoes: manifest.holds_secrets() || !inputs.is_empty() }
    }

    /// For statuses, events and the output of scripts.
    pub(super) fn of_plan(plan: &Plan) -> Self {
        Self { scrubber: plan.scrubber(), hides_echoes: false }
    }

    /// `diff` without the plan's values in what goes. The cluster's copy of one has no mark.
    pub(super) fn removed_lines(plan: &Plan, diff: &str) -> String {
        let mask = LazyCell::new(|| Self::of_plan(plan));
        let line = |line: &str| match line.strip_prefix('-') {
            Some(removed) => format!("-{}", mask.text(removed)),
            None => line.to_owned(),
        };
        diff.split_inclusive('\n').map(line).collect()
    }

    pub(super) fn fault(&self, fault: Fault) -> Fault {
        let status = fault.status.map(|status| self.text(&status));
        Fault {
            status,
            events: fault.events.iter().map(|event| self.text(event)).collect(),
            ..fault
        }
    }

    pub(super) fn text(&self, text: &str) -> String {
        if self.hides_echoes {
            self.scrubber.scrub_refusal(text)
        } else {
            self.scrubber.scrub(text)
        }
    }
}
