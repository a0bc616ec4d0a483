//! The statuses that stand-ins give. Each is written once its object exists, and again for a new spec.

use std::time::SystemTime;

use futures::future::join_all;
use groundup_cluster::api::Write;
use groundup_manifest::ObjectId;
use groundup_plan::rehearsal::Stamp;
use serde_json::{Value, json};

use crate::world::{Report, World};

/// From a range that is kept for documentation.
const ADDRESS: &str = "192.0.2.1";

/// A real schema may refuse the status. That is ignored, since no verdict depends on it.
pub(crate) async fn write_status(world: &World<'_>, id: &ObjectId, status: &Value) {
    let Ok(resource) = world.api.resource(&id.clone().into()).await else { return };
    let (path, body) = (resource.path(id), json!({"status": status}));
    if world
        .api
        .write(&format!("{path}/status"), Write::Merge(&body))
        .await
        .is_err_and(|refusal| refusal.is_absence())
    {
        _ = world.api.write(&path, Write::Merge(&body)).await;
    }
}

pub(crate) fn report(world: &mut World<'_>, id: &ObjectId, problem: Option<String>) {
    if world.reports.get(id).is_none_or(|known| known.problem != problem) {
        world.reports.insert(id.clone(), Report { problem, written_for: None });
    }
}

pub(crate) async fn write_reports(world: &mut World<'_>) {
    let mut due = Vec::new();
    for (id, report) in &mut world.reports {
        let Some(live) = world.mirror.view.find(id) else { continue };
        // Not the generation, which a status itself raises where it is no subresource.
        let present = [&live["metadata"]["uid"], &live["spec"]];
        if report.written_for.as_ref().is_some_and(|written| written.each_ref() == present) {
            continue;
        }
        report.written_for = Some(present.map(Value::clone));
        let stamp = Stamp { generation: &live["metadata"]["generation"], now: &now() };
        let status = match &report.problem {
            Some(problem) => {
                stamp.ready("False", "Failed", &world.scenario.scrubber.scrub(problem))
            }
            None if id.is("", "Service") => {
                json!({"loadBalancer": {"ingress": [{"ip": ADDRESS}]}})
            }
            None => stamp.ready("True", "Succeeded", "stood in for"),
        };
        due.push((id.clone(), status));
    }
    join_all(due.iter().map(|(id, status)| write_status(world, id, status))).await;
}

/// The time, as a status holds it.
pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
