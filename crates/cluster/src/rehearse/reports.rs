//! The statuses that stand-ins give. Each is written once its object exists, and again for a new spec.

use std::time::SystemTime;

use futures::future::join_all;
use groundup_manifest::ObjectId;
use groundup_plan::rehearsal::Stamp;
use serde_json::{Value, json};

use super::world::World;

/// From a range that is kept for documentation.
const ADDRESS: &str = "192.0.2.1";

pub(super) struct Report {
    /// What is wrong with the object, if anything.
    pub complaint: Option<String>,
    /// The uid and the spec that it was last written for.
    written_for: Option<[Value; 2]>,
}

impl World<'_> {
    pub(super) fn report(&mut self, id: &ObjectId, complaint: Option<String>) {
        if self.reports.get(id).is_none_or(|it| it.complaint != complaint) {
            self.reports.insert(id.clone(), Report { complaint, written_for: None });
        }
    }

    pub(super) async fn write_reports(&mut self) {
        let mut due = Vec::new();
        for (id, report) in &mut self.reports {
            let Some(live) = self.mirror.view.find(id) else { continue };
            // Not the generation, which a status itself raises where it is no subresource.
            let present = [&live["metadata"]["uid"], &live["spec"]];
            if report.written_for.as_ref().is_some_and(|it| it.each_ref() == present) {
                continue;
            }
            report.written_for = Some(present.map(Value::clone));
            let stamp = Stamp { generation: &live["metadata"]["generation"], now: &now() };
            let status = match &report.complaint {
                Some(complaint) => {
                    stamp.ready("False", "Failed", &self.scenario.scrubber.scrub(complaint))
                }
                None if id.is("", "Service") => {
                    json!({"loadBalancer": {"ingress": [{"ip": ADDRESS}]}})
                }
                None => stamp.ready("True", "Succeeded", "stood in for"),
            };
            due.push((id.clone(), status));
        }
        join_all(due.iter().map(|(id, status)| self.write_status(id, status))).await;
    }
}

/// The time, as a status holds it.
pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
