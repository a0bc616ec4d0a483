//! Reading from the cluster all that a deletion could reach.

use std::collections::BTreeSet;
use std::rc::Rc;

use futures::future::join_all;
use groundup_manifest::{GroupKind, Node, Object, ObjectId, Origin, split_api_version};
use groundup_needs::{Cascade, defined_kind, is_built_in, owner_references};
use groundup_plan::Target;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::context::Run;
use super::holdings::{Holdings, Survey};
use super::retry;
use crate::api::{Refusal, Resource, items, text, unless_absent};

pub(super) fn object(live: &Value) -> Object {
    Object(Node::from_json(live, &Origin::default()))
}

/// The holdings of the workspace of `target`: all of them, or those in its namespace if the user
/// may list no more.
pub(super) async fn read_holdings<'a>(
    run: &Run<'a>,
    survey: &Survey<'a>,
    target: &Target,
) -> Result<Rc<Holdings<'a>>, Refusal> {
    let within = async |namespace: &str| {
        let key = (target.workspace.clone(), namespace.into());
        let listing = Rc::clone(survey.0.borrow_mut().entry(key).or_default());
        listing.get_or_init(|| list_holdings(run, target, namespace)).await.clone()
    };
    let all = within("").await?;
    let is_a_namespace = target.id.is("", "Namespace");
    match if is_a_namespace { &target.id.name } else { &target.id.namespace }.as_str() {
        namespace if !namespace.is_empty() && !all.unread.is_empty() => within(namespace).await,
        _ => Ok(all),
    }
}

async fn list_holdings<'a>(
    run: &Run<'a>,
    near: &Target,
    namespace: &str,
) -> Result<Rc<Holdings<'a>>, Refusal> {
    let groups = retry::until_timeout(run, None, || run.api.groups(near)).await?;
    let is_served = |kind: &GroupKind| {
        kind.group.is_empty() || groups.iter().any(|group| group["name"] == kind.group.as_str())
    };
    let kinds = Cascade::kinds(run.catalogue).into_iter().filter(is_served);
    let lists = join_all(kinds.map(async |kind| {
        let like = near.beside(kind.clone().named(namespace, ""));
        let list = async || match unless_absent(run.api.resource(&like).await)? {
            Some(resource) if resource.namespaced || namespace.is_empty() => {
                list_all(run, &resource, namespace).await
            }
            _ => Ok(Vec::new()),
        };
        (kind, retry::unless_forbidden(run, list).await)
    }));
    let (mut objects, mut unread) = (Vec::new(), Vec::new());
    for (kind, list) in lists.await {
        match list {
            Ok(list) => objects.extend(list.iter().map(object)),
            Err(refusal) => unread.push((kind, refusal)),
        }
    }
    add_owners(run, near, &mut objects).await?;
    add_definitions(run, near, &mut objects).await?;
    Ok(Rc::new(Holdings { cascade: Cascade::new(run.catalogue, objects), unread }))
}

/// Adds the owners of `objects`, and theirs.
async fn add_owners(
    run: &Run<'_>,
    near: &Target,
    objects: &mut Vec<Object>,
) -> Result<(), Refusal> {
    let mut known: FxHashSet<String> =
        objects.iter().map(|object| object.at("metadata.uid").text().into()).collect();
    let mut done = 0;
    while done < objects.len() {
        let mut owners = Vec::new();
        for child in &objects[done..] {
            for owner in
                owner_references(child).filter(|owner| known.insert(owner["uid"].text().into()))
            {
                let group = split_api_version(owner["apiVersion"].text()).0;
                let id = ObjectId::new(
                    group,
                    owner["kind"].text(),
                    child.namespace(),
                    owner["name"].text(),
                );
                owners.push(near.beside(id));
            }
        }
        done = objects.len();
        objects.extend(readable(run, &owners).await?);
    }
    Ok(())
}

/// Adds the CRDs of `objects`: a release that is uninstalled may take its CRDs with it.
async fn add_definitions(
    run: &Run<'_>,
    near: &Target,
    objects: &mut Vec<Object>,
) -> Result<(), Refusal> {
    let custom = objects.iter().filter(|object| !is_built_in(object.group()));
    let mut definitions = Vec::new();
    for kind in custom.map(Object::group_kind).collect::<BTreeSet<_>>() {
        let resource = run.api.resource(&near.beside(kind.named("", ""))).await?;
        let name = format!("{}.{}", resource.names.plural, resource.names.group);
        let id = ObjectId::new("apiextensions.k8s.io", "CustomResourceDefinition", "", &name);
        definitions.push(near.beside(id));
    }
    objects.extend(readable(run, &definitions).await?);
    Ok(())
}

/// Those of `targets` that exist, and that the user may read.
async fn readable(run: &Run<'_>, targets: &[Target]) -> Result<Vec<Object>, Refusal> {
    let reads = targets.iter().map(|target| retry::unless_forbidden(run, || run.api.get(target)));
    let mut objects = Vec::new();
    for read in join_all(reads).await {
        match read {
            Err(refusal) if refusal.code() == Some(403) => {}
            read => objects.extend(read?.as_ref().map(object)),
        }
    }
    Ok(objects)
}

/// All that is in the Namespace or CRD `container`, as far as the user may list it.
pub(super) async fn list_contents(
    run: &Run<'_>,
    target: &Target,
    container: &Object,
) -> Result<Vec<Value>, Refusal> {
    if let Some(kind) = defined_kind(container) {
        let like = target.beside(kind.named("", ""));
        let list = async || {
            unless_absent(async { list_all(run, &run.api.resource(&like).await?, "").await }.await)
        };
        return Ok(retry::until_timeout(run, None, list).await?.unwrap_or_default());
    }
    let resources = retry::until_timeout(run, None, || run.api.deletable(target)).await?;
    // These are made by controllers, with the labels of what they are made for.
    let is_derived =
        |resource: &&Resource| matches!(resource.names.kind.as_str(), "Event" | "Endpoints");
    let resources =
        resources.iter().filter(|resource| resource.namespaced && !is_derived(resource));
    let lists = resources
        .map(|resource| retry::unless_forbidden(run, || list_all(run, resource, container.name())));
    let mut contents = Vec::new();
    for list in join_all(lists).await {
        match list {
            Err(refusal) if refusal.code() == Some(403) || refusal.is_absence() => {}
            list => contents.extend(list?),
        }
    }
    Ok(contents)
}

/// Every object of `resource`, each with its type.
async fn list_all(
    run: &Run<'_>,
    resource: &Resource,
    namespace: &str,
) -> Result<Vec<Value>, Refusal> {
    let list = run.api.read(&resource.collection(namespace)).await?;
    let typed = |item: &Value| {
        let mut item = item.clone();
        item["apiVersion"] = resource.names.api_version.as_str().into();
        item["kind"] = resource.names.kind.as_str().into();
        item
    };
    let is_alive = |item: &&Value| text(&item["metadata"]["deletionTimestamp"]).is_empty();
    Ok(items(&list["items"]).iter().filter(is_alive).map(typed).collect())
}
