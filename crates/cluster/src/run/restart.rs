//! Making a workload replace its pods.

use groundup_plan::{Done, Fault, Target, TaskId};
use serde_json::json;

use super::Run;
use crate::api::Write;

impl Run<'_> {
    pub(super) async fn restart(&self, task: TaskId, target: &Target) -> Result<Done, Fault> {
        // The time is recorded first. A run that dies here and writes it again restarts nothing twice.
        let time = self.record.time_of(task);
        self.commit().await;
        let annotations = json!({"kubectl.kubernetes.io/restartedAt": time});
        let patch = json!({"spec": {"template": {"metadata": {"annotations": annotations}}}});
        let mode = if self.settings.dry_run { "&dryRun=All" } else { "" };
        let request = async || {
            let path = self.api.resource(&self.as_served(target).await?).await?.path(&target.id);
            self.refuse_if_managed(&self.api.read(&path).await?)?;
            self.lease.held().await;
            let path = format!("{path}?fieldManager={}{mode}", self.manager());
            self.api.write(&path, Write::Merge(&patch)).await
        };
        if self.settings.dry_run && self.state.borrow().created.contains(&super::key(target)) {
            return Ok(Done::Restarted);
        }
        self.patiently(Some(task), &request)
            .await
            .map_err(|it| self.refused(&it, &Default::default()))?;
        Ok(Done::Restarted)
    }
}
