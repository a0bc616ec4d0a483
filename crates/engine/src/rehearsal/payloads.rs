//! Objects as they are sent, and objects that make a fact true.

use std::collections::{BTreeMap, BTreeSet};

use groundup_manifest::{GroupKind, Node, Object, ObjectId, Origin, SmolStr};
use groundup_model::{Api, Fact, Graph};
use groundup_needs::{Inventory, default_class, is_built_in, is_default_class};
use groundup_plan::Target;
use groundup_plan::rehearsal::{Form, Manner, Payload};
use serde_json::{Value, json};

use super::placeholders;

const CRD: (&str, &str) = ("apiextensions.k8s.io", "CustomResourceDefinition");
/// The kind that is served where only a group and version are asked for.
const ANY_KIND: &str = "StandIn";

/// Makes what is sent to the server out of the objects of one cluster.
pub struct Payloads<'a> {
    /// Those objects.
    pub inventory: &'a Inventory<'a>,
    /// Objects that someone applies by hand, and that the inventory may lack.
    by_hand: Vec<Object>,
    /// The versions in use of each custom kind. The empty kind is for whoever asks for a whole API.
    versions: BTreeMap<(SmolStr, SmolStr), BTreeSet<SmolStr>>,
    asked_for: BTreeSet<ObjectId>,
    own_kinds: OwnKinds,
}

/// What a rehearsal must know of an engine's own kinds.
pub struct OwnKinds {
    /// The group, version and kind of each that is served even if the repository has none, so that
    /// a kept cluster can be asked for it.
    pub usual: &'static [(&'static str, &'static str, &'static str)],
    /// The groups whose objects fetch or make artifacts.
    pub source_groups: &'static [&'static str],
    /// The fields that the schema of such an object requires.
    pub required: fn(&Object) -> Option<Value>,
}

impl<'a> Payloads<'a> {
    /// For the cluster of `graph`, to which someone first applies the objects `by_hand`.
    pub fn new(inventory: &'a Inventory<'a>, graph: &Graph, by_hand: Vec<Object>) -> Self {
        let needed = || graph.steps.iter().flat_map(|step| &step.needs).map(|need| &need.fact);
        let asked = needed()
            .filter_map(|fact| if let Fact::Served(api) = fact { Some(api.clone()) } else { None });
        let mut versions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for api in asked.chain(inventory.objects().iter().chain(&by_hand).map(Api::of)) {
            if !is_built_in(&api.group) && !api.version.is_empty() {
                versions.entry((api.group, api.kind)).or_default().insert(api.version);
            }
        }
        Self {
            inventory,
            by_hand,
            versions,
            own_kinds: OwnKinds { usual: &[], source_groups: &[], required: |_| None },
            asked_for: needed().filter_map(Fact::object).cloned().collect(),
        }
    }

    /// Counts each usual kind as in use, unless another version of it is.
    pub fn serving(mut self, own_kinds: OwnKinds) -> Self {
        for &(group, version, kind) in own_kinds.usual {
            self.versions.entry((group.into(), kind.into())).or_insert([version.into()].into());
        }
        Self { own_kinds, ..self }
    }

    /// Whether `id` fetches or makes an artifact for the engine.
    pub(super) fn is_a_source(&self, id: &ObjectId) -> bool {
        self.own_kinds.source_groups.contains(&id.group.as_str())
    }

    /// `object`, of which at most `form` is known. A CRD in outline that nobody uses is not worth its time.
    pub fn of(&self, object: &Object, form: Form) -> Option<Payload> {
        if object.is(CRD.0, CRD.1) && form != Form::Exact && !is_whole(object) {
            let kind =
                GroupKind::new(object.at("spec.group").text(), object.at("spec.names.kind").text());
            return self.definition(&kind, self.asked_for.contains(&object.id()));
        }
        let is_made_up = placeholders::has_unknowns(object);
        let known = placeholders::object(object, form);
        let object = if form == Form::Exact {
            known
        } else {
            placeholders::completed(&known, &self.own_kinds)
        };
        let target =
            Target { version: object.version().into(), ..self.inventory.id(&object).into() };
        Some(Payload {
            target,
            object,
            form: if is_made_up { form.max(Form::Sketch) } else { form },
            manner: Manner::default(),
        })
    }

    /// The name that `id` has on the server.
    pub fn id(&self, id: ObjectId) -> ObjectId {
        placeholders::id(&self.inventory.canonical(id))
    }

    /// What to write so that `fact` holds, if it is about something on the server.
    pub fn bringing_about(&self, fact: &Fact) -> Option<Payload> {
        match fact {
            Fact::Served(api) if api.kind.is_empty() && !api.version.is_empty() => {
                self.definition(&GroupKind::new(&api.group, ANY_KIND), false)
            }
            Fact::Served(api) if !api.kind.is_empty() => {
                self.definition(&GroupKind::new(&api.group, &api.kind), false)
            }
            Fact::Exists(id) if id.namespace != "*" => {
                let known = self
                    .by_hand
                    .iter()
                    .find(|object| object.id() == *id)
                    .or_else(|| self.inventory.get(id));
                known.map_or_else(|| self.placeholder(id), |object| self.of(object, Form::Sketch))
            }
            _ if *fact == default_class()
                && !self.inventory.objects().iter().any(is_default_class) =>
            {
                let marked = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}});
                let class = Object::new(
                    "storage.k8s.io/v1",
                    "StorageClass",
                    "",
                    "stand-in",
                    &Origin::default(),
                );
                self.of(&Object(placeholders::over(&marked, &class)), Form::Sketch)
            }
            _ => None,
        }
    }

    /// The CRDs of the kinds that are served from the start, such as the engine's own.
    pub fn of_the_platform(&self) -> impl Iterator<Item = Payload> {
        let served = self
            .versions
            .keys()
            .filter(|(group, _)| self.inventory.is_served_from_the_start(group));
        served.filter_map(|(group, kind)| {
            self.definition(
                &GroupKind::new(group, if kind.is_empty() { ANY_KIND } else { kind }),
                false,
            )
        })
    }

    /// The kind that `crd` defines, if the repository has objects of it and no schema for them.
    pub fn unchecked_kind<'c>(&self, crd: &'c Payload) -> Option<&'c str> {
        let (group, kind) = (crd.object.at("spec.group"), crd.object.at("spec.names.kind"));
        let mut objects = self.inventory.objects().iter().chain(&self.by_hand);
        let is_real = self.inventory.get(&crd.target.id).is_some_and(is_whole);
        (!is_real && objects.any(|object| object.is(group.text(), kind.text())))
            .then(|| kind.text())
    }

    fn placeholder(&self, id: &ObjectId) -> Option<Payload> {
        let api_version =
            if id.group.is_empty() { "v1".into() } else { format!("{}/v1", id.group) };
        let object =
            Object::new(&api_version, &id.kind, &id.namespace, &id.name, &Origin::default());
        let can_be_empty = [
            "ConfigMap",
            "Namespace",
            "Secret",
            "ServiceAccount",
            "PriorityClass",
            "RuntimeClass",
            "StorageClass",
        ];
        match is_built_in(&id.group) && can_be_empty.contains(&id.kind.as_str()) {
            true => self.of(&object, Form::Sketch),
            false => Some(Payload {
                target: placeholders::id(id).into(),
                object,
                form: Form::Imagined,
                manner: Manner::default(),
            }),
        }
    }

    /// The CRD of a kind that is in use: the real one if the repository has it anywhere, so that the two
    /// never clash, and otherwise one that takes any content.
    fn definition(&self, kind: &GroupKind, is_asked_for: bool) -> Option<Payload> {
        let used = [kind.kind.clone(), SmolStr::default()]
            .into_iter()
            .filter_map(|name| self.versions.get(&(kind.group.clone(), name)));
        let mut versions: BTreeSet<&str> = used.flatten().map(SmolStr::as_str).collect();
        if versions.is_empty() {
            versions.insert(is_asked_for.then_some("v1")?);
        }
        let defines = |crd: &&Object| {
            crd.at("spec.group").text() == kind.group
                && crd.at("spec.names.kind").text() == kind.kind
        };
        if let Some(real) =
            self.inventory.of_kind(CRD.0, CRD.1).filter(defines).find(|crd| is_whole(crd))
        {
            return self.of(real, Form::Sketch);
        }
        let version = |(index, name)| {
            let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
            json!({"name": name, "served": true, "storage": index == 0, "schema": schema, "subresources": {"status": {}}})
        };
        let mut objects = self.inventory.of_kind(&kind.group, &kind.kind);
        let is_namespaced = match self.inventory.is_cluster_scoped(kind) {
            Some(known) => !known,
            None => objects.any(|object| !self.inventory.id(object).namespace.is_empty()),
        };
        let plural = self.inventory.plural(kind);
        let crd = json!({
            "apiVersion": format!("{}/v1", CRD.0),
            "kind": CRD.1,
            "metadata": {"name": format!("{plural}.{}", kind.group), "annotations": {"api-approved.kubernetes.io": "unapproved"}},
            "spec": {
                "group": kind.group.as_str(),
                "scope": if is_namespaced { "Namespaced" } else { "Cluster" },
                "names": {"kind": kind.kind.as_str(), "plural": plural},
                "versions": versions.into_iter().enumerate().map(version).collect::<Value>(),
            },
        });
        self.of(&Object(Node::from_json(&crd, &Origin::default())), Form::Sketch)
    }
}

fn is_whole(crd: &Object) -> bool {
    !crd.at("spec.versions").items().is_empty()
}
