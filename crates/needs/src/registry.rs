//! `registry`: images from a host that the cluster itself serves.

use groundup_manifest::{Node, secret};
use groundup_model::{Need, NeedKind, Relation, Symptom};

use crate::inventory::Inventory;
use crate::owner::Subject;
use crate::service;

pub(crate) fn of_image(inventory: &Inventory, subject: Subject, image: &Node) -> Option<Need> {
    // Without a dot, the first part of an image's name is a user of the default registry.
    secret::expose(image.text()).split_once('/').filter(|(host, _)| host.contains('.'))?;
    let registry = &secret::map(image.text(), |image| image.split('/').next().unwrap_or("").into());
    let need = service::address_need(
        inventory,
        subject,
        Relation::PullsImageFrom,
        registry,
        &image.origin,
    )?;
    Some(Need { kind: NeedKind::Registry, ..need }.showing(Symptom::ImagePullBackOff))
}
