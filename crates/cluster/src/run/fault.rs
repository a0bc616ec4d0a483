//! From a refused request to the fault that the user sees.

use groundup_plan::Fault;

use super::context::Run;
use super::mask::Mask;
use super::owners::plan_of;
use crate::api::{Patience, Refusal};

pub(super) fn of_refusal(run: &Run<'_>, refusal: &Refusal, mask: &Mask) -> Fault {
    let said = mask.text(&refusal.to_string());
    let message = match refusal.patience() {
        Patience::Full => format!("timed out after {:?}: {said}", run.settings.timeout),
        _ => said,
    };
    Fault { help: help(refusal), ..Fault::new(message) }
}

fn help(refusal: &Refusal) -> Option<String> {
    if matches!(refusal, Refusal::Managed(_)) {
        return Some(
            "`--overwrite-managed` writes it all the same; or leave it out of the plan".into(),
        );
    }
    let conflicts = refusal.conflicts();
    let moved = conflicts.iter().find_map(|conflict| plan_of(&conflict.manager)).map(|plan| {
        let name = plan.split_once('.').map_or(plan, |(name, _namespace)| name);
        format!(". If that plan is this one, from before it was moved, `--plan-name {name}` goes on with it")
    });
    let help = "`--force-conflicts` takes these fields over; or leave them out of the manifest";
    (!conflicts.is_empty()).then(|| format!("{help}{}", moved.unwrap_or_default()))
}
