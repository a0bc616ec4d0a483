//! Writing one object, in the manner of its engine.

use std::net::IpAddr;

use groundup_cluster::api::{MANAGER, Refusal, Write, items, text, unless_absent};
use groundup_cluster::body;
use groundup_plan::rehearsal::{Form, Manner, Payload, StandIn};
use serde_json::Value;

use crate::world::World;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) async fn send(
    world: &World<'_>,
    payload: &Payload,
    dry_run: bool,
) -> Result<(), Refusal> {
    let Payload { target, form, .. } = payload;
    let refusal =
        if *form == Form::Imagined { None } else { write(world, payload, dry_run).await.err() };
    match refusal {
        None if *form == Form::Imagined => world.assume_exists(&target.id),
        Some(Refusal::Unserved { .. }) if *form == Form::Optional => {}
        Some(refusal) if *form == Form::Exact || !is_about_content(&refusal) => {
            return Err(refusal);
        }
        Some(_) if !dry_run => {
            world.note_stand_in(StandIn::new("object", &target.id));
            world.assume_exists(&target.id);
        }
        _ => {}
    }
    Ok(())
}

async fn write(world: &World<'_>, payload: &Payload, dry_run: bool) -> Result<(), Refusal> {
    let Payload { target, object, manner, .. } = payload;
    let resource = world.api.resource(target).await?;
    // The server would say only that it could not find the resource.
    if resource.namespaced && target.id.namespace.is_empty() {
        return Err(Refusal::Hopeless("namespace not specified".into()));
    }
    let (path, mut body) = (resource.path(&target.id), body(object));
    if dry_run && object.is("", "Service") {
        drop_fixed_addresses(&mut body);
    }
    let query = format!("fieldManager={MANAGER}{}", if dry_run { "&dryRun=All" } else { "" });
    let Manner::ClientSide { records } = *manner else {
        let path = format!("{path}?{query}&force=true");
        return world.api.write(&path, Write::Apply(&body)).await.map(drop);
    };
    if records {
        record(&mut body);
    }
    match unless_absent(world.api.read(&path).await)? {
        Some(live) if records && last_applied(&live) == last_applied(&body) => return Ok(()),
        Some(_) => {}
        None => {
            let all = format!("{}?{query}", resource.collection(&target.id.namespace));
            match world.api.write(&all, Write::Create(&body)).await {
                // Another unit has created it meanwhile.
                Err(refusal) if refusal.code() == Some(409) => {}
                answer => return answer.map(drop),
            }
        }
    }
    world.api.write(&format!("{path}?{query}"), Write::Merge(&body)).await.map(drop)
}

/// A dry run tries an address against only one of the server's ranges, picked by chance.
fn drop_fixed_addresses(service: &mut Value) {
    let is_an_address = |value: &Value| text(value).parse::<IpAddr>().is_ok();
    if let Some(spec) = service.get_mut("spec").and_then(Value::as_object_mut) {
        spec.retain(|key, value| match key.as_str() {
            "clusterIP" => !is_an_address(value),
            "clusterIPs" => !items(value).iter().any(is_an_address),
            _ => true,
        });
    }
}

/// Copies `body` into its own annotation, as kubectl does. Malformed metadata is left to the server.
fn record(body: &mut Value) {
    if let Some(annotations) = body.pointer_mut("/metadata/annotations") {
        annotations.as_object_mut().map(|annotations| annotations.remove(LAST_APPLIED));
    }
    let (copy, metadata) = (body.to_string(), &body["metadata"]);
    if metadata.is_object()
        && (metadata["annotations"].is_object() || metadata["annotations"].is_null())
    {
        body["metadata"]["annotations"][LAST_APPLIED] = copy.into();
    }
}

fn last_applied(object: &Value) -> &Value {
    &object["metadata"]["annotations"][LAST_APPLIED]
}

fn is_about_content(refusal: &Refusal) -> bool {
    matches!(refusal.code(), Some(400 | 422))
        || refusal.to_string().contains("failed to create typed patch")
}
