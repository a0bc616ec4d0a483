//! What is true of the live cluster.

use groundup_cluster::api::text;
use groundup_cluster::ready::{self, Health};
use groundup_manifest::{ObjectId, split_api_version};
use groundup_model::{Fact, Milestone, Need};
use groundup_needs::{default_class, is_built_in, namespace_id, runs_pods};
use groundup_plan::rehearsal::{Payload, Test};

use crate::throwaway::provisioner::class_of;
use crate::world::World;

const CLAIM: &str = "PersistentVolumeClaim";

impl World<'_> {
    pub(crate) fn holds(&self, fact: &Fact) -> bool {
        let view = &self.mirror.view;
        let on_the_server = || match fact {
            Fact::Served(api) => self.mirror.serves(api),
            Fact::Exists(id) if id.namespace == "*" => {
                view.of_kind(id.group_kind()).any(|(found, _)| found.name == id.name)
            }
            Fact::Exists(id) => self.exists(id),
            Fact::Ready(id) if runs_pods(id) || id.is("", CLAIM) => {
                self.is_assumed(id) || self.kstatus(id) == Health::Ready
            }
            // A claim can be mounted once it is bound, or waits for nothing but a pod.
            Fact::Reached(Milestone::Usable, id) if id.is("", CLAIM) => {
                view.find(id).is_some_and(|claim| {
                    let class = class_of(view, claim)
                        .filter(|class| class["volumeBindingMode"] == "WaitForFirstConsumer");
                    claim["status"]["phase"] == "Bound"
                        || class.is_some_and(|class| self.runs(text(&class["provisioner"])))
                })
            }
            _ if *fact == default_class() => view.all("StorageClass").any(|class| {
                class["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]
                    == "true"
            }),
            _ => false,
        };
        self.established.borrow().contains(fact) || on_the_server()
    }

    /// The first of `needs` that applies and is not met.
    pub(crate) fn unmet<'n>(&self, needs: impl IntoIterator<Item = &'n Need>) -> Option<&'n Need> {
        needs.into_iter().find(|need| {
            need.trigger.iter().all(|fact| self.holds(fact)) && !self.holds(&need.fact)
        })
    }

    /// The object, its owner, that one's owner, and so on.
    pub(crate) fn owner_chain(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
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

    pub(crate) fn namespace_exists(&self, payload: &Payload) -> bool {
        let namespace = &payload.target.id.namespace;
        namespace.is_empty() || self.exists(&namespace_id(namespace))
    }

    pub(crate) fn exists(&self, id: &ObjectId) -> bool {
        self.mirror.view.find(id).is_some() || self.is_assumed(id)
    }

    /// Whether a controller runs. One that nothing in the repository brings is taken to.
    pub(crate) fn runs(&self, controller: &str) -> bool {
        let running = groundup_needs::provided(controller);
        !self.expected.contains(&running) || self.holds(&running)
    }

    pub(crate) fn passes(&self, id: &ObjectId, test: Test) -> bool {
        let ready = Fact::Ready(id.clone());
        self.established.borrow().contains(&ready)
            || match test {
                _ if !self.exists(id) => false,
                Test::Ready => false,
                Test::Handled if self.expected.contains(&ready) => false,
                Test::Exists => true,
                // A stand-in writes the status of a custom resource, so its report is read
                // directly.
                _ if !is_built_in(&id.group) => {
                    self.reports.get(id).is_none_or(|report| report.problem.is_none())
                }
                _ => self.is_assumed(id) || self.kstatus(id) == Health::Ready,
            }
    }

    pub(crate) fn kstatus(&self, id: &ObjectId) -> Health {
        ready::current(id, self.mirror.view.find(id))
    }

    fn is_assumed(&self, id: &ObjectId) -> bool {
        self.assumed.borrow().contains(id)
    }
}
