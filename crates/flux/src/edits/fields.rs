//! Edits of one field of one object: a Pod Security level, a webhook's reach, an unused key, and what
//! the catalogue knows.

use groundup_engine::edit::nodes::{list, map, text};
use groundup_engine::edit::{Candidate, Rank};
use groundup_engine::stages::short;
use groundup_manifest::Object;
use groundup_model::NeedKind;

use super::Scene;
use crate::load::LoadedUnit;

const ENFORCE: &str = "pod-security.kubernetes.io/enforce";

impl Scene<'_> {
    pub(super) fn fields(&self) -> Vec<Candidate> {
        let objects = self.loaded.units.iter().flat_map(|unit| unit.sets.iter().flatten());
        let of_object = |object| {
            [self.security_levels(object), self.exemptions(object), self.remedies(object)].concat()
        };
        let of_objects = objects
            .filter(|it| self.names(&it.id()) || self.names(&it.group_kind().named("", it.name())))
            .flat_map(of_object);
        of_objects.chain(self.waiters().filter_map(|unit| self.needless_decryption(unit))).collect()
    }

    fn security_levels(&self, namespace: &Object) -> Vec<Candidate> {
        let relax = |level: &str| {
            let summary = format!(
                "let Namespace {} enforce the Pod Security level `{level}`",
                namespace.name()
            );
            let candidate = self.candidate(summary, |draft| {
                draft
                    .set(&draft.source(namespace)?.at("metadata.labels").key(ENFORCE), &text(level))
            });
            Some(candidate?.endangering("every pod there may then do more"))
        };
        let applies = namespace.is("", "Namespace") && self.finding.need == NeedKind::Admission;
        ["baseline", "privileged"].into_iter().filter(|_| applies).filter_map(relax).collect()
    }

    /// A webhook that leaves its backend's namespace alone.
    fn exemptions(&self, configuration: &Object) -> Vec<Candidate> {
        let webhooks = configuration["webhooks"].items().iter().enumerate();
        let homes: Vec<(usize, &str)> = webhooks
            .filter_map(|(at, it)| Some((at, it.at("clientConfig.service.namespace").non_empty()?)))
            .collect();
        let Some((_, home)) = homes.first().filter(|_| self.finding.need == NeedKind::Webhook)
        else {
            return Vec::new();
        };
        let candidate = self.candidate(
            format!("make {} leave out namespace {home}", short(configuration)),
            |draft| {
                let source = draft.source(configuration)?;
                homes.iter().try_for_each(|&(at, home)| {
                    let webhook = source.at("webhooks").item(at);
                    let rule = map([
                        ("key", text("kubernetes.io/metadata.name")),
                        ("operator", text("NotIn")),
                        ("values", list([text(home)])),
                    ]);
                    draft.append(&webhook.at("namespaceSelector.matchExpressions"), &rule)
                })
            },
        );
        Vec::from_iter(
            candidate.map(|it| it.endangering(format!("nothing in {home} is then checked by it"))),
        )
    }

    fn remedies(&self, object: &Object) -> Vec<Candidate> {
        let remedies = self.fleet.catalogue.remedies(object).filter_map(|remedy| {
            let summary = format!("set `{}` of {} to {}", remedy.field, object.id(), remedy.to);
            let candidate = self.setting(summary, object, &remedy.field, &text(&remedy.to))?;
            Some(remedy.danger.iter().fold(candidate, Candidate::endangering))
        });
        remedies.collect()
    }

    fn needless_decryption(&self, unit: &LoadedUnit) -> Option<Candidate> {
        let key = unit.object.at("spec.decryption.secretRef.name");
        let is_encrypted = |it: &Object| {
            it.get("sops").is_some() || it.leaves().any(|it| it.text().contains("ENC["))
        };
        // A generator's encrypted input shows in its product only as base64.
        let may_be = |it: &Object| {
            is_encrypted(it) || (it.is("", "Secret") && self.draft.source(it).is_none())
        };
        (self.rests_on(&key.origin) && unit.unseen.is_empty() && !unit.objects().any(may_be))
            .then_some(())?;
        let summary = format!(
            "remove `decryption` from {}, which holds nothing encrypted",
            short(&unit.object)
        );
        Some(
            self.candidate(summary, |draft| {
                draft.remove(&draft.source(&unit.object)?.at("spec.decryption"))
            })?
            .ranked(Rank::Correction),
        )
    }
}
