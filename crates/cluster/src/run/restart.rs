//! Making a workload replace its pods.

use groundup_plan::{Done, Fault, Target, TaskId};
use serde_json::json;

use super::context::{Run, key};
use super::{checkpoint, fault, owners, remove, retry, update};
use crate::api::Write;

pub(super) async fn restart(run: &Run<'_>, task: TaskId, target: &Target) -> Result<Done, Fault> {
    // The time is recorded first. A run that dies here and writes it again restarts nothing twice.
    let time = run.record.time_of(task);
    checkpoint::commit(run).await;
    let annotations = json!({"kubectl.kubernetes.io/restartedAt": time});
    let patch = json!({"spec": {"template": {"metadata": {"annotations": annotations}}}});
    let mode = if run.settings.dry_run { "&dryRun=All" } else { "" };
    let request = async || {
        let path = run.api.resource(&remove::as_served(run, target).await?).await?.path(&target.id);
        update::refuse_if_managed(run, &run.api.read(&path).await?)?;
        run.lease.held().await;
        let path = format!("{path}?fieldManager={}{mode}", owners::field_manager(run));
        run.api.write(&path, Write::Merge(&patch)).await
    };
    if run.settings.dry_run && run.state.borrow().created.contains(&key(target)) {
        return Ok(Done::Restarted);
    }
    retry::until_timeout(run, Some(task), &request)
        .await
        .map_err(|refusal| fault::of_refusal(run, &refusal, &Default::default()))?;
    Ok(Done::Restarted)
}
