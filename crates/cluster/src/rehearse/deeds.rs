//! The stand-ins that need no rules: the node, the provisioner and the backends of webhooks.

use std::time::Instant;

use futures::future::join_all;
use groundup_manifest::{GroupKind, ObjectId, split_api_version};
use groundup_model::{Fact, Milestone, Symptom};
use groundup_needs::answers;
use groundup_plan::rehearsal::StandIn;
use serde_json::{Value, json};

use super::rules::complaint;
use super::world::{TICK, World};
use crate::api::{Write, items, text};
use crate::throwaway::stand_ins::Deed;
use crate::throwaway::view::{name, namespace};
use crate::throwaway::{node, provisioner};

const ADMISSION: &str = "admissionregistration.k8s.io";

impl World<'_> {
    pub(super) async fn do_deeds(&mut self) {
        let view = &self.mirror.view;
        let mut deeds: Vec<Deed> = node::deeds(view, &|pod| self.hindrance(pod)).collect();
        deeds.extend(provisioner::deeds(view, &|name| self.runs(name)));
        deeds.extend(self.consumers().chain(self.webhook_backends()).chain(self.converters()));
        // Once for each lull, since a prod that helps is followed by more.
        if self.moved.get() > self.prodded && self.moved.get().elapsed() >= TICK {
            deeds.extend(self.prods());
            self.prodded = Instant::now();
        }
        // What fails is still to be done the next time round.
        join_all(deeds.iter().map(|deed| self.api.write(&deed.path, (deed.verb)(&deed.body))))
            .await;
    }

    /// The object, its owner, that one's owner, and so on.
    pub(super) fn lineage(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |id| {
            let owner = self.mirror.view.find(id)?["metadata"]["ownerReferences"].get(0)?;
            Some(ObjectId::new(
                split_api_version(text(&owner["apiVersion"])).0,
                text(&owner["kind"]),
                &id.namespace,
                text(&owner["name"]),
            ))
        })
        // A manifest may make objects own each other.
        .take(4)
    }

    /// Why the containers of `pod` would not be running yet.
    fn hindrance(&self, pod: &Value) -> Option<(&'static str, String)> {
        let mut lineage = self.lineage(ObjectId::new("", "Pod", namespace(pod), name(pod)));
        let (workload, needs) =
            lineage.find_map(|id| self.scenario.gates.get_key_value(&id)).unzip();
        // The view may have a pod before it has the pod's owner.
        if workload.is_none()
            && self
                .lineage(ObjectId::new("", "Pod", namespace(pod), name(pod)))
                .any(|id| id.group == "apps" && !self.exists(&id))
        {
            return Some(("ContainerCreating", String::new()));
        }
        if let Some(need) = self.unmet(needs?.iter().filter(|it| it.unmet.blocks())) {
            let pulls = need.symptom == Some(Symptom::ImagePullBackOff);
            return Some((
                if pulls { "ImagePullBackOff" } else { "PodInitializing" },
                complaint(need),
            ));
        }
        let first_seen =
            *self.first_pods.borrow_mut().entry(workload?.clone()).or_insert_with(Instant::now);
        (first_seen.elapsed() < self.lag(workload?)).then(|| ("ContainerCreating", String::new()))
    }

    /// The pods of operators and absent charts are the first consumers of their claims.
    fn consumers(&self) -> impl Iterator<Item = Deed> {
        let view = &self.mirror.view;
        let claims = view
            .of_kind(GroupKind::new("", "PersistentVolumeClaim"))
            .filter(|(_, it)| it["status"]["phase"] == "Pending");
        let consumed =
            claims.filter(|(id, _)| self.holds(&Fact::Reached(Milestone::Consumed, (*id).clone())));
        consumed.filter_map(|(_, claim)| {
            node::consume(view, claim, provisioner::class_of(view, claim)?)
        })
    }

    /// The server refuses for real while a webhook's Service has no pods. Once it has, the webhook is made
    /// to fail open, and so admits everything without being dialled.
    fn webhook_backends(&self) -> impl Iterator<Item = Deed> {
        let kinds = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
        let configurations = kinds
            .into_iter()
            .flat_map(|kind| self.mirror.view.of_kind(GroupKind::new(ADMISSION, kind)));
        configurations.filter_map(|(id, configuration)| {
            let webhooks = items(&configuration["webhooks"]).iter().enumerate();
            let up = webhooks.filter(|(_, it)| it["failurePolicy"] == "Fail" && self.is_up(&it["clientConfig"]));
            let patch: Vec<Value> = up.map(|(at, _)| json!({"op": "replace", "path": format!("/webhooks/{at}/failurePolicy"), "value": "Ignore"})).collect();
            (!patch.is_empty()).then(|| {
                self.credit(StandIn::new("webhook", id));
                let path = format!("/apis/{ADMISSION}/v1/{}s/{}", id.kind.to_lowercase(), id.name);
                Deed { path, verb: |it| Write::JsonPatch(it), body: patch.into() }
            })
        })
    }

    /// Likewise a conversion webhook that is up gives way to a change of the version alone.
    fn converters(&self) -> impl Iterator<Item = Deed> {
        let conversion = |crd: &Value| {
            crd["spec"]["conversion"]["webhook"]
                .get("clientConfig")
                .is_some_and(|it| self.is_up(it))
        };
        self.mirror.view.all("CustomResourceDefinition").filter(move |it| conversion(it)).map(
            |crd| {
                self.credit(StandIn::new("webhook", format!("the conversion of {}", name(crd))));
                let path = format!(
                    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{}",
                    name(crd)
                );
                Deed {
                    path,
                    verb: |it| Write::Merge(it),
                    body: json!({"spec": {"conversion": {"strategy": "None", "webhook": null}}}),
                }
            },
        )
    }

    /// A backend with a URL is outside the cluster, and taken to be up.
    fn is_up(&self, client: &Value) -> bool {
        client.get("service").is_none_or(|it| {
            self.holds(&answers(ObjectId::new(
                "",
                "Service",
                text(&it["namespace"]),
                text(&it["name"]),
            )))
        })
    }

    /// A controller whose pods were refused backs off for ever longer, but looks again at any change.
    fn prods(&self) -> Vec<Deed> {
        let count = |it: &Value| it.as_u64().unwrap_or(0);
        let lacks_pods = |kind, workload: &Value| {
            let status = &workload["status"];
            match kind {
                "DaemonSet" => {
                    count(&status["currentNumberScheduled"])
                        < count(&status["desiredNumberScheduled"])
                }
                "Job" => count(&status["active"]) + count(&status["succeeded"]) == 0,
                _ => count(&status["replicas"]) < count(&workload["spec"]["replicas"]),
            }
        };
        let body = json!({"metadata": {"annotations": {"groundup/prodded": uuid::Uuid::new_v4().to_string()}}});
        let mut deeds = Vec::new();
        for (group, kind) in [
            ("apps", "DaemonSet"),
            ("apps", "ReplicaSet"),
            ("apps", "StatefulSet"),
            ("batch", "Job"),
        ] {
            for (id, _) in self
                .mirror
                .view
                .of_kind(GroupKind::new(group, kind))
                .filter(|(_, it)| lacks_pods(kind, it))
            {
                let path = format!(
                    "/apis/{group}/v1/namespaces/{}/{}s/{}",
                    id.namespace,
                    kind.to_lowercase(),
                    id.name
                );
                deeds.push(Deed { path, verb: |it| Write::Merge(it), body: body.clone() });
            }
        }
        deeds
    }
}
