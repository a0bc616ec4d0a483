//! Reading and writing the ConfigMap that holds the inventory of a plan.

use futures::future::{join_all, try_join_all};
use groundup_plan::{Action, Event, Retention, Target};
use serde_json::json;

use super::context::Run;
use super::inventory::Contents;
use super::lease::state_name;
use super::retry;
use crate::api::{MANAGER, Refusal, Write, text, unless_absent};

const FORMAT: u32 = 1;

const KEY: &str = "inventory.json";

/// Reads the inventory from the first of `namespaces` that has one.
pub(super) async fn read(run: &Run<'_>, namespaces: &[&str]) -> Result<(), Refusal> {
    let mut result = Ok(());
    for namespace in namespaces {
        result = match read_in(run, namespace).await {
            Ok(true) => return Ok(()),
            Ok(false) => Ok(()),
            Err(_) if run.inventory.stored.borrow().is_some() => Ok(()),
            Err(refusal) => Err(refusal),
        };
    }
    result
}

async fn read_in(run: &Run<'_>, namespace: &str) -> Result<bool, Refusal> {
    let (inventory, identity) = (&run.inventory, &run.plan.identity);
    let own = fetch(run, &path(namespace, &run.plan.name)).await?;
    let mut contents = own.clone().unwrap_or_default();
    let names = identity.predecessors.iter().filter(|_| own.is_none());
    let earlier = try_join_all(
        names.map(async |name| Ok::<_, Refusal>((name, fetch(run, &path(namespace, name)).await?))),
    );
    for (name, earlier) in earlier.await? {
        // One of a run into another namespace is another plan's.
        let is_ours = |earlier: &Contents| {
            earlier.namespace.as_ref().is_none_or(|used| *used == identity.namespace)
        };
        if let Some(earlier) = earlier.filter(is_ours) {
            contents.formerly.extend(earlier.formerly.into_iter().chain([name.clone()]));
            contents.objects.extend(earlier.objects);
            contents.found.extend(earlier.found);
            inventory.superseded.borrow_mut().push(path(namespace, name));
        }
    }
    let enclosing_plans = join_all(identity.enclosing.iter().map(async |name| {
        let enclosing = fetch(run, &path(namespace, name)).await.ok()??;
        run.inventory.shares_its_files_with(&enclosing).then(|| name.clone())
    }));
    let enclosing_plans = enclosing_plans.await;
    inventory.enclosing_plans.borrow_mut().extend(enclosing_plans.into_iter().flatten());
    let is_found = own.is_some() || !contents.formerly.is_empty();
    inventory.stored.replace(Some(own.unwrap_or_default()));
    inventory.contents.replace(contents);
    Ok(is_found)
}

async fn fetch(run: &Run<'_>, path: &str) -> Result<Option<Contents>, Refusal> {
    let read = || async { unless_absent(run.lease.api.read(path).await) };
    let Some(found) = retry::unless_forbidden(run, read).await? else { return Ok(None) };
    let contents: Contents = serde_json::from_str(text(&found["data"][KEY])).unwrap_or_default();
    if contents.format != FORMAT {
        let name = text(&found["metadata"]["name"]);
        return Err(Refusal::Hopeless(format!(
            "ConfigMap {name} holds no inventory of format {FORMAT}"
        )));
    }
    Ok(Some(contents))
}

/// Lists what this run will write before it writes, so that a killed run loses track of nothing.
pub(super) async fn open(run: &Run<'_>) {
    let namespace = run.lease.namespace().unwrap_or_default();
    if let Err(refusal) = read(run, &[namespace]).await {
        return (run.emit)(Event::Notice(format!("this run keeps no inventory: {refusal}")));
    }
    for task in &run.plan.tasks {
        if let Action::Apply(manifest) = &task.action {
            run.inventory.note_written(&manifest.target);
        }
    }
    let saved = retry::until_timeout(run, None, || save(run)).await;
    if let Err(refusal) = saved {
        run.inventory.stored.take();
        (run.emit)(Event::Notice(format!("this run keeps no inventory: {refusal}")));
    }
}

/// Removes from the inventory what a successful run has dealt with. Orphans that still exist stay
/// listed. So does what the plan declares, unless the run deleted it and left no data behind.
pub(super) fn settle(run: &Run<'_>, is_taken_down: bool) {
    let mut settled = run.inventory.undeclared();
    let remains = |target: &Target| {
        run.plan.orphans.iter().any(|orphan| orphan.id == target.id)
            || run.state.borrow().kept.contains(&target.id)
    };
    settled.retain(|target| !remains(target) && run.plan.is_reviewed);
    let is_held_back = |target: &Target| {
        let mut kept = run.plan.kept.iter().filter(|kept| kept.id == target.id);
        kept.any(|kept| matches!(kept.why, Retention::Data(_) | Retention::Unknown(_)))
    };
    let declared = run.plan.declared.iter().map(|(target, _)| target);
    let is_taken_down = is_taken_down && !declared.clone().any(is_held_back);
    let declared = declared.filter(|_| is_taken_down);
    for item in settled.iter().chain(declared).map(|target| run.inventory.item(target)) {
        run.inventory.contents.borrow_mut().objects.remove(&item);
    }
}

pub(super) async fn save(run: &Run<'_>) -> Result<(), Refusal> {
    let (inventory, identity) = (&run.inventory, &run.plan.identity);
    let Some(stored) = inventory.stored.borrow().clone() else { return Ok(()) };
    let mut contents = inventory.contents.borrow().clone();
    if contents.objects.is_empty() && contents.formerly.is_empty() {
        contents = Contents::default();
    } else {
        contents.format = FORMAT;
        contents.found.retain(|item| contents.objects.contains(item));
        if !identity.parts.is_empty() {
            contents.sources.clone_from(&identity.sources);
        }
        contents.namespace = identity.uses_namespace.then(|| identity.namespace.clone());
    }
    let (api, name) = (run.lease.api, &run.plan.name);
    let own = path(run.lease.namespace().unwrap_or_default(), name);
    if contents != stored && contents.format == FORMAT {
        let config_map = json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": state_name(name), "labels": {"app.kubernetes.io/managed-by": MANAGER}},
            "data": {KEY: json!(contents).to_string()},
        });
        let path = format!("{own}?fieldManager={MANAGER}&force=true");
        // It is absent if the plan itself has deleted its namespace.
        unless_absent(api.write(&path, Write::Apply(&config_map)).await)?;
    }
    let emptied = (contents != stored && contents.format != FORMAT).then_some(own);
    let obsolete: Vec<String> =
        inventory.superseded.borrow().iter().cloned().chain(emptied).collect();
    for path in obsolete {
        unless_absent(api.write(&path, Write::Delete(&json!({}))).await)?;
    }
    inventory.superseded.take();
    inventory.stored.replace(Some(contents));
    Ok(())
}

fn path(namespace: &str, plan: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/configmaps/{}", state_name(plan))
}
