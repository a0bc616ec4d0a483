//! What must not be printed of a plan.

use groundup_manifest::Node;
use groundup_manifest::secret::{self, HIDDEN, Scrubber};

use crate::{Action, Manifest, Plan};

impl Plan {
    /// What hides the plan's inputs and the values of its Secrets in what a cluster or a script says.
    /// The names of its objects, and of those they need, are no secret.
    pub fn scrubber(&self) -> Scrubber {
        let mut scrubber = Scrubber::default();
        self.inputs.iter().for_each(|input| scrubber.add_value(input));
        for task in &self.tasks {
            if let Action::Apply(manifest) = &task.action {
                scrubber.add_marks(&secret::marked_in(&manifest.object));
            }
            let own = task.action.target().map(|target| &target.id);
            let needs = own.and_then(|id| self.needs.get(id)).into_iter().flatten();
            for id in own.into_iter().chain(needs.filter_map(|need| need.fact.object())) {
                scrubber.keep_name(&id.namespace);
                scrubber.keep_name(&id.name);
            }
        }
        scrubber
    }
}

impl Manifest {
    /// Whether the object is a Secret, holds one, or has a value from one or from an encrypted file.
    pub fn holds_secrets(&self) -> bool {
        self.confidential || self.object.holds_secrets()
    }

    /// The object, with a mark for each value that must not be printed.
    pub fn marked(&self) -> Node {
        let mut marked = secret::marked_in(&self.object);
        for (key, value) in self.object.entries().filter(|_| self.confidential) {
            match key {
                "apiVersion" | "kind" | "type" => {}
                "metadata" if value.get("annotations").is_some() => {
                    marked.set(&[key, "annotations"], value["annotations"].marked(HIDDEN));
                }
                "metadata" => {}
                _ => marked.set(&[key], marked[key].marked(HIDDEN)),
            }
        }
        marked
    }
}
