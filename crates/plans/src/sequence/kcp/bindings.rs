//! Schemas, exports and bindings. A kind is served only where it is bound.

use groundup_catalogue::symbol;
use groundup_manifest::{Error, Node, Object, ObjectId, Origin};
use groundup_model::{
    Absent, Addendum, Api, Fact, Need, NeedKind, Provision, Relation, Statement, Step, Supply,
    Symptom, Term, Unmet, Yield,
};
use groundup_needs::{Owner, config_need};

use super::objects::{APIS, Kcp, ROOT, path_or, split};
use super::types::default_bindings;

/// The exports in `root` of a new server.
const BUILT_IN: [&str; 5] =
    ["migration.kcp.io", "tenancy.kcp.io", "topology.kcp.io", "shards.core.kcp.io", "cache.kcp.io"];

/// A binding is refused before its export, unless that is in `root` or its own workspace.
pub(super) fn admission(kcp: &Kcp, binding: &Object) -> Option<Need> {
    let export = binding.at("spec.reference.export");
    let path = export["path"].non_empty().filter(|path| *path != ROOT)?;
    let need =
        export_need(kcp, &Term::Short(binding.id()), (path, export["name"].text()), &export.origin);
    Some(need.showing(Symptom::BindingDenied))
}

pub(super) fn binding_step(
    kcp: &Kcp,
    path: &str,
    binding: &Object,
    ready: Step,
    owner: &Owner,
) -> Step {
    let (export, who) = (binding.at("spec.reference.export"), Term::Short(binding.id()));
    let binder = Owner {
        provenance: Supply::Bound(owner.provenance.clone().into()).by(who.clone()),
        ..owner.clone()
    };
    bind(
        kcp,
        ready,
        &who,
        path,
        (path_or(&export["path"], path), export["name"].text()),
        &export.origin,
        &binder,
    )
}

/// `step`, which binds `export` into the workspace at `into`: it needs the export and all its
/// schemas, and then their kinds are served.
pub(super) fn bind(
    kcp: &Kcp,
    mut step: Step,
    who: &Term,
    into: &str,
    export: (&str, &str),
    at: &Origin,
    owner: &Owner,
) -> Step {
    let (path, name) = export;
    let served = |group: &str, version: &str, kind: &str| {
        let api = Api { group: group.into(), version: version.into(), kind: kind.into() };
        let link = owner.supplies(&api, at);
        Yield::shown(Fact::Served(api).within(into), link)
    };
    if path == ROOT && BUILT_IN.contains(&name) {
        return step
            .yielding(["Workspace", "WorkspaceType"].map(|kind| served(name, "v1alpha1", kind)));
    }
    let exists = export_need(kcp, who, export, at).showing(Symptom::ExportNotFound);
    let identified = Need { fact: Fact::Ready(export_id(name)).within(path), ..exists.clone() };
    step.needs.extend([exists, identified.if_absent(Absent::Assumed)]);
    for schema in kcp.get(path, &export_id(name)).into_iter().flat_map(schemas) {
        let id = ObjectId::new(APIS, "APIResourceSchema", "", schema.text());
        let statement = Relation::BindsSchema(name.into()).between(who.clone(), &id);
        if let Some(spec) = kcp.get(path, &id).map(|schema| &schema["spec"]) {
            let versions = spec["versions"]
                .items()
                .iter()
                .filter(|version| version["served"].as_bool() != Some(false));
            step.yields.extend(versions.map(|version| {
                served(spec["group"].text(), version["name"].text(), spec.at("names.kind").text())
            }));
        }
        step.needs.push(
            kcp.need(NeedKind::Crd, path, id, statement, &schema.origin)
                .showing(Symptom::ExportInvalid),
        );
    }
    step
}

/// What a wait for every binding of a workspace needs, once those among `written` are there.
pub(in crate::sequence) fn all_bindings(
    kcp: &Kcp,
    path: &str,
    written: &[&ObjectId],
    statement: &Statement,
    at: &Origin,
) -> Vec<Need> {
    let ready = |fact| Need::declared(fact, statement.clone(), at).if_absent(Absent::Assumed);
    let own = written
        .iter()
        .filter(|id| id.is(APIS, "APIBinding"))
        .map(|&id| ready(Fact::Ready(id.clone())));
    let (mut needs, lineage): (Vec<Need>, _) = (own.collect(), kcp.lineage_at(path));
    if default_bindings(&lineage).next().is_some() {
        needs.extend(split(path).map(|(parent, id)| ready(Fact::Ready(id).within(parent))));
    }
    if needs.is_empty() && !kcp.is_universal(path) {
        let any = Provision::AnyBinding(path.into()).into();
        needs.push(Need::declared(any, statement.adding(Addendum::NoneExists), at));
    }
    needs
}

fn export_need(kcp: &Kcp, who: &Term, (path, name): (&str, &str), at: &Origin) -> Need {
    kcp.need(
        NeedKind::Crd,
        path,
        export_id(name),
        Relation::BindsExport(path.into()).between(who.clone(), export_id(name)),
        at,
    )
}

/// kcp makes an export's identity, unless the export names a Secret.
pub(super) fn identity(id: &ObjectId, export: &Object) -> Option<Need> {
    let secret = export.at("spec.identity.secretRef");
    let need = config_need(
        id,
        Relation::TakesIdentityFrom,
        "Secret",
        secret["namespace"].text(),
        &secret["name"],
    )?;
    Some(need.if_unmet(Unmet::Waits))
}

/// The names that kcp refuses.
pub(super) fn misnamed(object: &Object) -> Vec<Error> {
    let check = |name: &Node, plural: &Node, group: &Node| {
        let ending = format!(".{}.{}", plural.text(), group.non_empty().unwrap_or("core"));
        let fits = name.text().strip_suffix(&ending).is_some_and(|prefix| !prefix.is_empty())
            || symbol::is_in(name.text());
        (!fits).then(|| {
            Error::new(
                &name.origin,
                format!("the name of schema {} must end in `{ending}`", name.text()),
            )
        })
    };
    match (object.group(), object.kind()) {
        (APIS, "APIResourceSchema") => Vec::from_iter(check(
            object.at("metadata.name"),
            object.at("spec.names.plural"),
            object.at("spec.group"),
        )),
        (APIS, "APIExport") => object
            .at("spec.resources")
            .items()
            .iter()
            .filter_map(|resource| {
                check(&resource["schema"], &resource["name"], &resource["group"])
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn export_id(name: &str) -> ObjectId {
    ObjectId::new(APIS, "APIExport", "", name)
}

fn schemas(export: &Object) -> impl Iterator<Item = &Node> {
    let newer = export.at("spec.resources").items().iter().map(|resource| &resource["schema"]);
    newer.chain(export.at("spec.latestResourceSchemas").items())
}
