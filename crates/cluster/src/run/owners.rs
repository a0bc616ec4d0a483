//! Who has written an object, as its field managers and the marks of engines show.

use groundup_manifest::split_api_version;
use groundup_needs::{Engine, is_built_in};
use groundup_plan::Owner;
use serde_json::{Value, json};

use super::context::Run;
use super::field_set;
use crate::api::{MANAGER, items, text};

/// What the field manager of each plan starts with.
const PREFIX: &str = "groundup:";

/// The labels and annotations by which an engine tracks what it has installed.
const MARKS: [(&str, &str, Engine); 6] = [
    ("labels", "kustomize.toolkit.fluxcd.io/name", Engine::Flux),
    ("labels", "helm.toolkit.fluxcd.io/name", Engine::Flux),
    ("labels", "resourceset.fluxcd.controlplane.io/name", Engine::Flux),
    ("annotations", "argocd.argoproj.io/tracking-id", Engine::ArgoCd),
    ("labels", "argocd.argoproj.io/instance", Engine::ArgoCd),
    ("annotations", "meta.helm.sh/release-name", Engine::Helm),
];

/// How a field manager relates to the plan that runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The plan itself, or that of a folder around it.
    Own,
    /// groundup 0.1, the plan under an earlier name, or one of its files applied alone.
    Former,
    OtherPlan,
    Foreign,
}

/// One item of `metadata.managedFields`.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(pub &'a Value);

impl<'a> Entry<'a> {
    pub(super) fn manager(self) -> &'a str {
        text(&self.0["manager"])
    }

    pub(super) fn is_apply(self) -> bool {
        self.0["operation"] == "Apply"
    }

    pub(super) fn fields(self) -> &'a Value {
        &self.0["fieldsV1"]
    }

    pub(super) fn has(self, path: &[&str]) -> bool {
        field_set::has(self.fields(), path)
    }

    /// Whether it is about the object itself, and not about its status or scale.
    pub(super) fn is_main(self) -> bool {
        text(&self.0["subresource"]).is_empty()
    }
}

pub(super) fn all_entries(object: &Value) -> impl Iterator<Item = Entry<'_>> {
    items(&object["metadata"]["managedFields"]).iter().map(Entry)
}

pub(super) fn entries(object: &Value) -> impl Iterator<Item = Entry<'_>> {
    all_entries(object).filter(|entry| entry.is_main())
}

/// The plan whose field manager this is.
pub(super) fn plan_of(manager: &str) -> Option<&str> {
    manager.strip_prefix(PREFIX)
}

/// The engine that has installed `object`. A mark that came with our own manifest does not count.
pub(super) fn engine(object: &Value) -> Option<Engine> {
    let is_ours = |entry: Entry| entry.manager() == MANAGER || plan_of(entry.manager()).is_some();
    let marked = MARKS.into_iter().find(|(place, key, _)| {
        !object["metadata"][place][key].is_null()
            && !entries(object).any(|entry| is_ours(entry) && entry.has(&["metadata", place, key]))
    });
    // Flux's controllers also update their own resources, to add a finalizer.
    let by_manager = |entry: Entry| match (entry.manager(), entry.is_apply()) {
        ("kustomize-controller" | "flux-operator", true) => Some(Engine::Flux),
        // These create a namespace on request, and never look at it again.
        _ if object["kind"] == "Namespace" => None,
        ("helm-controller", true) => Some(Engine::Flux),
        ("argocd-controller", _) | ("argocd-application-controller", true) => Some(Engine::ArgoCd),
        // It also writes the status of every Application.
        ("argocd-application-controller", false) if object["kind"] != "Application" => {
            Some(Engine::ArgoCd)
        }
        ("helm", _) => Some(Engine::Helm),
        _ => None,
    };
    marked.map(|(.., engine)| engine).or_else(|| entries(object).find_map(by_manager))
}

const CLIENT_SIDE_APPLY: &str = "kubectl-client-side-apply";

const LAST_APPLIED: [&str; 3] =
    ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];

/// Whether `entry` of `live` is that of `kubectl apply`. What an engine manages is not adopted.
pub(super) fn is_client_side_apply(entry: Entry, live: &Value) -> bool {
    entry.is_main()
        && !entry.is_apply()
        && (entry.manager() == CLIENT_SIDE_APPLY || entry.has(&LAST_APPLIED))
        && engine(live).is_none()
}

/// The plan's field manager.
pub(super) fn field_manager(run: &Run<'_>) -> String {
    format!("{PREFIX}{}", run.plan.name)
}

/// The field manager to write `live` as: that of the outermost enclosing plan that has it.
pub(super) fn manager_for(run: &Run<'_>, live: &Value) -> String {
    let has_applied = |name: &&String| {
        run.inventory.is_part_of(name)
            && entries(live).any(|entry| entry.is_apply() && plan_of(entry.manager()) == Some(name))
    };
    let enclosing = run.plan.identity.enclosing.iter().rfind(has_applied);
    enclosing.map_or_else(|| field_manager(run), |name| format!("{PREFIX}{name}"))
}

pub(super) fn role_of(run: &Run<'_>, manager: &str) -> Role {
    let is_a_part = |name: &str| run.plan.identity.parts.iter().any(|part| part == name);
    match plan_of(manager) {
        None if manager == MANAGER => Role::Former,
        None => Role::Foreign,
        Some(name) if name == run.plan.name || run.inventory.is_part_of(name) => Role::Own,
        Some(name) if is_a_part(name) || run.inventory.was_named(name) => Role::Former,
        Some(_) => Role::OtherPlan,
    }
}

pub(super) fn is_ours(run: &Run<'_>, entry: Entry) -> bool {
    matches!(role_of(run, entry.manager()), Role::Own | Role::Former)
}

/// Whether this plan has applied `object`. A restart does not make it the plan's.
pub(super) fn has_applied(run: &Run<'_>, object: &Value) -> bool {
    entries(object).any(|entry| entry.is_apply() && is_ours(run, entry))
}

/// The engine or the other plan that manages `object`.
pub(super) fn other_owner(run: &Run<'_>, object: &Value) -> Option<Owner> {
    let of_an_engine =
        engine(object).map(|engine| Owner::Engine(engine, other_manager_names(run, object)));
    of_an_engine.or_else(|| {
        let mut applied = entries(object).filter(|entry| entry.is_apply());
        let other = applied.find(|entry| role_of(run, entry.manager()) == Role::OtherPlan)?;
        Some(Owner::Plan(plan_of(other.manager())?.into()))
    })
}

/// Whether `object` holds anything that others have written and this plan has not.
pub(super) fn holds_foreign_content(run: &Run<'_>, object: &Value) -> bool {
    let mut ours = json!({});
    for entry in entries(object).filter(|entry| is_ours(run, *entry)) {
        field_set::unite(&mut ours, entry.fields());
    }
    let is_built_in = is_built_in(split_api_version(text(&object["apiVersion"])).0);
    entries(object).filter(|entry| !is_ours(run, *entry)).any(|entry| {
        let mut parts = entry.fields().as_object().into_iter().flatten();
        parts.any(|(part, fields)| match part.as_str() {
            "f:metadata" | "f:status" | "f:type" => false,
            // Whoever creates an object is also given the server's defaults.
            "f:spec" if is_built_in && !entry.is_apply() => false,
            _ => !field_set::covers(&ours[part], fields),
        })
    })
}

/// The field managers of `object` other than this plan.
pub(super) fn other_manager_names(run: &Run<'_>, object: &Value) -> Vec<String> {
    let others = entries(object).filter(|entry| !is_ours(run, *entry));
    let mut managers: Vec<String> = others.map(|entry| entry.manager().into()).collect();
    managers.sort_unstable();
    managers.dedup();
    managers
}
