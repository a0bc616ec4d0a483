//! What is true of the live cluster.

use groundup_manifest::ObjectId;
use groundup_model::{Fact, Milestone, Need};
use groundup_needs::{default_class, is_built_in, runs_pods};
use groundup_plan::rehearsal::Test;

use super::world::World;
use crate::ready::{self, Health};
use crate::throwaway::provisioner::class_of;

const CLAIM: &str = "PersistentVolumeClaim";

impl World<'_> {
    pub(super) fn holds(&self, fact: &Fact) -> bool {
        let view = &self.mirror.view;
        let on_the_server = || match fact {
            Fact::Served(api) => self.mirror.serves(api),
            Fact::Exists(id) if id.namespace == "*" => {
                view.of_kind(id.group_kind()).any(|(it, _)| it.name == id.name)
            }
            Fact::Exists(id) => self.exists(id),
            Fact::Ready(id) if runs_pods(id) || id.is("", CLAIM) => {
                self.is_imagined(id) || self.kstatus(id) == Health::Ready
            }
            // A claim can be mounted once it is bound, or waits for nothing but a pod.
            Fact::Reached(Milestone::Usable, id) if id.is("", CLAIM) => {
                view.find(id).is_some_and(|claim| {
                    let class = class_of(view, claim)
                        .filter(|it| it["volumeBindingMode"] == "WaitForFirstConsumer");
                    claim["status"]["phase"] == "Bound"
                        || class.is_some_and(|it| self.runs(crate::api::text(&it["provisioner"])))
                })
            }
            _ if *fact == default_class() => view.all("StorageClass").any(|it| {
                it["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]
                    == "true"
            }),
            _ => false,
        };
        self.achieved.borrow().contains(fact) || on_the_server()
    }

    /// The first of `needs` that applies and is not met.
    pub(super) fn unmet<'n>(&self, needs: impl IntoIterator<Item = &'n Need>) -> Option<&'n Need> {
        needs
            .into_iter()
            .find(|need| need.trigger.iter().all(|it| self.holds(it)) && !self.holds(&need.fact))
    }

    pub(super) fn exists(&self, id: &ObjectId) -> bool {
        self.mirror.view.find(id).is_some() || self.is_imagined(id)
    }

    /// Whether a controller runs. One that nothing in the repository brings is taken to.
    pub(super) fn runs(&self, controller: &str) -> bool {
        let running = groundup_needs::provided(controller);
        !self.promised.contains(&running) || self.holds(&running)
    }

    pub(super) fn passes(&self, id: &ObjectId, test: Test) -> bool {
        let ready = Fact::Ready(id.clone());
        self.achieved.borrow().contains(&ready)
            || match test {
                _ if !self.exists(id) => false,
                Test::Ready => false,
                Test::Handled if self.promised.contains(&ready) => false,
                Test::Exists => true,
                // The status of a custom resource is a stand-in's, which knows better.
                _ if !is_built_in(&id.group) => {
                    self.reports.get(id).is_none_or(|it| it.complaint.is_none())
                }
                _ => self.is_imagined(id) || self.kstatus(id) == Health::Ready,
            }
    }

    pub(super) fn kstatus(&self, id: &ObjectId) -> Health {
        ready::Test::Current.judge(id, self.mirror.view.find(id))
    }

    fn is_imagined(&self, id: &ObjectId) -> bool {
        self.imagined.borrow().contains(id)
    }
}
