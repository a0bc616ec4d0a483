//! `crd`: a kind must be served before an object of it is written.

use groundup_manifest::secret::expose;
use groundup_manifest::{GroupKind, Node, Object, Origin};
use groundup_model::{
    Absent, Api, Fact, Need, NeedKind, Relation, Statement, Symptom, Term, Yield,
};

use crate::{Inventory, Owner, built_in, kinds, symbol};

pub(crate) const GROUP: &str = "apiextensions.k8s.io";
pub(crate) const KIND: &str = "CustomResourceDefinition";

/// What a CRD says of its kind.
pub(crate) struct Definition {
    pub kind: GroupKind,
    pub plural: String,
    pub cluster_scoped: bool,
}

impl Definition {
    pub(crate) fn of(object: &Object) -> Option<Self> {
        let spec = object.is(GROUP, KIND).then(|| &object["spec"])?;
        // Every object of the kind spells these out.
        let [group, kind] = ["group", "names.kind"].map(|path| spec.at(path).exposed_text());
        Some(Self {
            kind: GroupKind::new(&group, &kind),
            plural: spec.at("names.plural").text().into(),
            cluster_scoped: spec["scope"].exposed_text() == "Cluster",
        })
    }
}

impl Inventory<'_> {
    /// That the kind of `object` is served, unless it is from the start.
    pub(crate) fn kind_need(&self, object: &Object) -> Option<Need> {
        let api = Api::of(object);
        if kinds::is_built_in(&api.group) {
            return self.built_in_need(api, object);
        }
        if self.is_served_from_the_start(&api.group) {
            return None;
        }
        let statement = Relation::NeedsCrd(object.api_version().into())
            .between(self.id(object), Term::Crd(api.kind.clone()));
        self.api_need(api, statement, object["kind"].origin.or(&object.origin))
    }

    /// A need that only the cluster could meet, if Kubernetes lacks the kind of `object`.
    fn built_in_need(&self, api: Api, object: &Object) -> Option<Need> {
        let is_unknown = api.kind.is_empty()
            || api.version.is_empty()
            || symbol::is_in(&api.kind)
            || symbol::is_in(&api.version);
        let (why, absent) = built_in::why_unserved(&api).filter(|_| !is_unknown)?;
        let statement = Relation::HasUnservedKind(object.api_version().into(), why)
            .between(self.id(object), Term::Name(api.kind.clone().into()));
        let origin = object["kind"].origin.or(&object.origin);
        Some(Need::inferred(NeedKind::Crd, Fact::Served(api), statement, origin).if_absent(absent))
    }

    /// That `api` is served, unless it is from the start.
    pub fn api_need(&self, api: Api, statement: Statement, origin: &Origin) -> Option<Need> {
        if self.is_served_from_the_start(&api.group) {
            return None;
        }
        let symptom = (!api.kind.is_empty()).then(|| Symptom::NoMatchForKind(api.clone()));
        let need = Need::inferred(NeedKind::Crd, Fact::Served(api), statement, origin);
        Some(Need { symptom, ..need.if_absent(Absent::Prerequisite) })
    }

    /// Whether anything ever serves `api`, at whatever version.
    pub fn ever_serves(&self, api: &Api) -> bool {
        let mut definitions = self.of_kind(GROUP, KIND).filter_map(Definition::of);
        self.is_served_from_the_start(&api.group)
            || definitions.any(|it| {
                it.kind.group == api.group && (api.kind.is_empty() || it.kind.kind == api.kind)
            })
    }

    /// Whether all of `group` is served before anything is applied.
    pub fn is_served_from_the_start(&self, group: &str) -> bool {
        kinds::is_built_in(group) || self.platform.groups.iter().any(|served| served == group)
    }
}

/// The APIs that a CRD or an aggregated API server serves. An empty version or kind stands for any.
pub(crate) fn yields(object: &Object, owner: &Owner) -> Vec<Yield> {
    let spec = &object["spec"];
    let (kind, what) = match Definition::of(object) {
        Some(definition) => (definition.kind.kind.clone(), Term::Crd(definition.kind.kind)),
        None if object.is("apiregistration.k8s.io", "APIService") => {
            ("".into(), object.id().into())
        }
        None => return Vec::new(),
    };
    let versions: Vec<&str> = match spec["versions"].items() {
        [] => vec![spec["version"].text()],
        listed => {
            let served = listed.iter().filter(|it| it["served"].as_bool() != Some(false));
            served.map(|version| version["name"].text()).collect()
        }
    };
    let link = owner.supplies(what, object.place());
    let api = |version: &str| Api {
        group: spec["group"].exposed_text().into(),
        version: expose(version).into(),
        kind: kind.clone(),
    };
    versions
        .into_iter()
        .map(|version| Yield::shown(Fact::Served(api(version)), link.clone()))
        .collect()
}

/// A CRD of which only the kind is known. It lists no versions, and so serves any.
pub(crate) fn outline(group: &str, kind: &str, cluster_scoped: bool, origin: &Origin) -> Object {
    let text = |text: &str| Node::string(text, origin);
    let plural = kinds::plural(kind);
    let spec = [
        ("group", text(group)),
        ("scope", text(if cluster_scoped { "Cluster" } else { "Namespaced" })),
        ("names", Node::mapping([("kind", text(kind)), ("plural", text(&plural))], origin)),
    ];
    let mut crd =
        Object::new(&format!("{GROUP}/v1"), KIND, "", &format!("{plural}.{group}"), origin);
    crd.set(&["spec"], Node::mapping(spec, origin));
    crd
}
