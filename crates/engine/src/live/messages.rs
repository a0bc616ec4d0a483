//! What the cluster's own messages say is lacking.

use groundup_manifest::secret::expose;
use groundup_manifest::{Object, ObjectId, split_api_version};
use groundup_model::{Api, Fact, Milestone, Need, NeedKind, Relation, Statement, Symptom, Term};
use groundup_needs::namespace_id;
use groundup_report::wording;

use super::Live;

const TERMINATED: &str = " because it is being terminated";

/// The needs that `said`, a message about `object`, names beyond doubt.
pub fn needs(live: &Live, object: &Object, said: &str) -> Vec<Need> {
    if live.applies_elsewhere(object) {
        return Vec::new();
    }
    let need = |kind, verb, fact| need(live, object, kind, verb, fact);
    let kinds = after(said, "no matches for kind \"").filter_map(|rest| {
        let (kind, rest) = rest.split_once("\" in version \"")?;
        let (group, version) = split_api_version(rest.split_once('"')?.0);
        let api = Api { group: group.into(), version: version.into(), kind: kind.into() };
        Some(need(NeedKind::Crd, "applies an object of", Fact::Served(api)))
    });
    let namespaces = after(said, "namespaces \"").filter_map(|rest| {
        let (name, _) = rest.split_once('"').filter(|(_, rest)| rest.starts_with(" not found"))?;
        Some(need(NeedKind::Namespace, "puts an object into", Fact::Exists(namespace_id(name))))
    });
    let calls = ["failed calling webhook ", "conversion webhook for "].into_iter();
    let backends = calls.flat_map(|call| after(said, call)).filter_map(|rest| backend(live, rest));
    let webhooks = backends.map(|service| {
        need(
            NeedKind::Webhook,
            "must pass a webhook that is served by",
            Fact::Reached(Milestone::Usable, service),
        )
    });
    let dying = after(said, "new content in namespace ").filter_map(|rest| {
        let id = live.get(&namespace_id(rest.split_once(TERMINATED)?.0))?.id();
        Some(need(NeedKind::Namespace, "puts an object into", Fact::Ready(id)))
    });
    let controllers = live.engines.controllers();
    let of_controllers =
        controllers.flat_map(|controllers| controllers.needs_in(live, object, said));
    kinds.chain(namespaces).chain(webhooks).chain(dying).chain(of_controllers).collect()
}

/// The Service of a webhook, by the address in its `failure` or by the name with which that starts.
fn backend(live: &Live, failure: &str) -> Option<ObjectId> {
    let service = |namespace: &str, name: &str| ObjectId::new("", "Service", namespace, name);
    if let Some((_, address)) = failure.split_once("Post \"https://") {
        let host: Vec<&str> = address.split([':', '/']).next()?.split('.').collect();
        let [name, namespace, "svc"] = host[..] else { return None };
        return Some(service(namespace, name));
    }
    let name = failure.strip_prefix('"')?.split_once('"')?.0;
    let mut webhooks = live.objects().flat_map(|it| it["webhooks"].items());
    let client = webhooks.find(|it| it["name"].text() == name)?.at("clientConfig.service");
    Some(service(client["namespace"].text(), client["name"].non_empty()?))
}

/// Whether `said` tells that `fact` did not hold when it was written.
pub fn denies(said: &str, fact: &Fact) -> bool {
    let lacks = |id: &ObjectId| {
        let quoted = [
            format!("\"{}\" not found", id.name),
            format!("'{}/{}' not found", id.namespace, id.name),
            format!("with name {} was found", id.name),
            format!("project {} which does not exist", id.name),
        ];
        // Controllers may name an object by its role, and not by its kind.
        let sorts = [id.kind.to_lowercase(), "dependency '".into(), "referencing project".into()];
        quoted.iter().any(|it| said.contains(it))
            && sorts.iter().any(|it| said.to_lowercase().contains(it))
    };
    match fact {
        Fact::Ready(id) if said.contains(&format!("namespace {}{TERMINATED}", id.name)) => {
            id.is("", "Namespace")
        }
        Fact::Exists(id) | Fact::Ready(id) => lacks(id),
        Fact::Served(Api { group, kind, .. }) => {
            said.contains(&format!("no matches for kind \"{kind}\""))
                || said.contains(&format!("{group}/{kind} for requested resource"))
        }
        Fact::Reached(Milestone::Usable, id) => {
            lacks(id)
                || said.contains(&format!("no endpoints available for service \"{}\"", id.name))
        }
        Fact::Reached(_, id) if id.is("", "Namespace") => said.contains("violates PodSecurity"),
        Fact::Reached(..) => said.contains("waiting for first consumer"),
        _ => false,
    }
}

/// Whether `text` has `phrase`, and not as a part of a longer name.
pub fn mentions(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (&*expose(text), &*expose(phrase));
    let is_of_a_name = |c: char| c.is_alphanumeric() || "-./".contains(c);
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(is_of_a_name) && !text[at + phrase.len()..].starts_with(is_of_a_name)
    })
}

/// Whether `said` is the failure of the webhook that `symptom` is about.
pub fn shows(said: &str, symptom: &Symptom) -> bool {
    match symptom {
        Symptom::WebhookCallFails(name) => {
            said.contains(&format!("failed calling webhook \"{name}\""))
        }
        Symptom::ConversionFails => said.contains("conversion webhook failed"),
        _ => false,
    }
}

/// A statement that is nothing but `text`.
pub fn sentence(text: String) -> Statement {
    Relation::Doctor(text).about(Term::Nothing)
}

/// What the cluster has `said`, unless that is nothing.
pub fn reported(said: &str) -> Option<Symptom> {
    (!said.is_empty()).then(|| Symptom::Reported(said.into()))
}

/// What follows each `lead`.
pub fn after<'a>(text: &'a str, lead: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(lead).skip(1)
}

/// A need of `object` that a message names.
pub fn need(live: &Live, object: &Object, kind: NeedKind, verb: &str, fact: Fact) -> Need {
    Need::inferred(
        kind,
        fact.clone(),
        sentence(format!("{} {verb} {}", live.short(&object.id()), wording::fact(&fact))),
        object.place(),
    )
}
