//! One sync of an Application, up to its first wave and after its last.

use groundup_engine::stages::{Sequence, invalid, unit_term};
use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use groundup_model::{
    Absent, Api, Attempt, Doubt, Fact, Milestone, Need, NeedKind, Provenance, Provision, Relation,
    Step, Supply, Symptom, Term, UnitId, Unmet, Yield,
};
use groundup_needs::{Contents, Owner, namespace_id};
use groundup_repo::git_url::normalized;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::kinds::{CREATE_NAMESPACE, GROUP, SKIP_DRY_RUN, sources};
use crate::load::{LoadedUnit, Task, defined_kind};

pub(super) struct Syncing<'s, 'a> {
    pub lowering: &'s mut Lowering<'a>,
    pub unit: &'s LoadedUnit,
    pub id: UnitId,
    pub sequence: Sequence,
    /// The Application, as the subject of a link.
    pub name: Term,
    /// The CRDs among its own tasks, by their kinds.
    pub defined: FxHashMap<GroupKind, &'s Object>,
    /// The namespaces that it has created so far.
    pub created: FxHashSet<Fact>,
    /// What the next step waits for.
    pub awaited: Vec<Need>,
}

impl<'s, 'a> Syncing<'s, 'a> {
    pub(super) fn new(lowering: &'s mut Lowering<'a>, id: UnitId, unit: &'s LoadedUnit) -> Self {
        Self {
            lowering,
            unit,
            id,
            sequence: Sequence::new(id, unit.object.id()),
            name: unit_term(&unit.object),
            defined: unit.objects().filter_map(|it| Some((defined_kind(it)?, it))).collect(),
            created: FxHashSet::default(),
            awaited: Vec::new(),
        }
    }

    pub(super) fn lower(mut self) {
        let generation = [self.watch(), self.project(), self.hosts(), self.rendering()].concat();
        self.then(generation, []);
        self.then([self.turn(), self.validation()].concat(), self.namespace());
        self.waves();
        self.then([], [self.finished().into()]);
        self.lowering.push(self.sequence.end());
    }

    /// That all is applied and healthy.
    pub(super) fn finished(&self) -> Fact {
        Fact::Reached(Milestone::Synced, self.unit.object.id())
    }

    /// Adds the next step, which also waits for whatever is awaited.
    pub(super) fn then(
        &mut self,
        needs: impl IntoIterator<Item = Need>,
        yields: impl IntoIterator<Item = Yield>,
    ) {
        let yields: Vec<Yield> = yields.into_iter().collect();
        let namespaces =
            yields.iter().filter(|it| it.fact.object().is_some_and(|id| id.is("", "Namespace")));
        self.created.extend(namespaces.map(|it| it.fact.clone()));
        let step: Step = self.sequence.step().needing(std::mem::take(&mut self.awaited));
        self.lowering.push(step.needing(needs).yielding(yields));
    }

    /// The Application, as the writer of an object. Whoever syncs by hand also retries by hand.
    pub(super) fn owner(&self, provenance: Provenance, doubt: Option<&Doubt>) -> Owner {
        let gives_up = self.unit.policy.automated && self.unit.policy.retry_limit.is_some();
        Owner {
            unit: Some(self.id),
            provenance,
            on_failure: if gives_up { Unmet::GivesUp } else { Unmet::Retries },
            doubt: self.unit.doubt.as_ref().or(doubt).cloned(),
        }
    }

    /// Whether `id` is this Application, or a unit that it lies within.
    pub(super) fn lies_within(&self, id: &ObjectId) -> bool {
        let units = &self.lowering.loaded.units;
        let mut lineage = std::iter::successors(Some(self.id.index()), |&it| units[it].parent);
        id.group == GROUP && lineage.any(|it| units[it].object.id() == *id)
    }

    pub(super) fn skips_dry_run(&self, task: &Task) -> bool {
        task.has(SKIP_DRY_RUN) || self.unit.policy.has(SKIP_DRY_RUN)
    }

    fn watch(&self) -> Vec<Need> {
        let application = &self.unit.object;
        let need = || {
            let namespace = application.namespace();
            let statement =
                Relation::LiesOutsideRoot.between(self.name.clone(), Term::Name(namespace.into()));
            let origin = application.at("metadata.namespace").origin.or(application.place());
            Need::declared(Provision::WatchedNamespace(namespace.into()).into(), statement, origin)
                .if_absent(Absent::Prerequisite)
        };
        Vec::from_iter(self.unit.unwatched.then(need))
    }

    /// Argo CD makes the `default` project itself. It looks for any other in its own namespace.
    fn project(&self) -> Vec<Need> {
        let (application, loaded) = (&self.unit.object, self.lowering.loaded);
        let written = application.at("spec.project");
        let lies_at_home = self.unit.parent.is_none_or(|it| loaded.units[it].destination.is_none());
        let Some(name) = written
            .non_empty()
            .filter(|it| *it != "default" && lies_at_home && !self.unit.elsewhere)
        else {
            return Vec::new();
        };
        let mut known = loaded
            .units
            .iter()
            .flat_map(LoadedUnit::objects)
            .chain(self.lowering.baseline.objects());
        let declared = known.find(|it| it.is(GROUP, "AppProject") && it.name() == name);
        let id = declared
            .map_or(ObjectId::new(GROUP, "AppProject", application.namespace(), name), |it| {
                it.id()
            });
        let is_a_root = self.unit.is_a_root(&loaded.units);
        let statement = Relation::BelongsTo.between(self.name.clone(), &id);
        let need =
            Need::inferred(NeedKind::Dependency, Fact::Exists(id), statement, &written.origin)
                .if_absent(Absent::Error)
                .showing(Symptom::ProjectNotFound(name.into()));
        let is_unread = declared.is_none() && loaded.home_is_partly_unread;
        vec![
            need.doubted(is_a_root.then_some(Doubt::BroughtWithRoot))
                .doubted(is_unread.then_some(Doubt::UnreadManifests)),
        ]
    }

    /// That the hosts of its sources answer, where the cluster itself serves them. What a parent
    /// reads from answers already.
    fn hosts(&self) -> Vec<Need> {
        let Lowering { loaded, inventory, baseline, .. } = &*self.lowering;
        let parents = std::iter::successors(self.unit.parent, |&it| loaded.units[it].parent)
            .map(|it| &loaded.units[it]);
        let address = |source: &Node| normalized(source["repoURL"].text());
        let read: Vec<String> =
            parents.flat_map(|it| sources(&it.object["spec"])).map(address).collect();
        let is_mirrored = baseline.mirror.is_some() && !self.unit.folders.is_empty();
        let is_a_guess = read.is_empty() && self.unit.parent.is_some();
        let need = |source: &Node| {
            let url = &source["repoURL"];
            let need = inventory.address_need(
                &self.unit.object.id(),
                Relation::PullsFrom,
                url.text(),
                &url.origin,
            )?;
            let kind =
                if source.get("chart").is_some() { NeedKind::Registry } else { NeedKind::Source };
            Some(Need { kind, ..need }.doubted(is_a_guess.then_some(Doubt::OtherRootAddress)))
        };
        let own =
            sources(&self.unit.object["spec"]).iter().filter(|it| !read.contains(&address(it)));
        own.filter(|_| !is_mirrored && self.unit.destination.is_none()).filter_map(need).collect()
    }

    /// Until its manifests can be generated no sync starts, and no retry is spent.
    fn rendering(&self) -> Vec<Need> {
        let faults =
            self.unit.faults.iter().map(|error| invalid(&self.unit.object, Attempt::Build, error));
        let required = self.unit.releases.iter().flat_map(|release| {
            let outline = &release.install.outline;
            outline.requires.iter().filter_map(|(api, origin)| {
                let statement = Relation::ChartRequires.between(self.name.clone(), api);
                let need = self.lowering.inventory.api_need(api.clone(), statement, origin)?;
                Some(need.doubted(outline.doubt.clone().or(self.unit.doubt.clone())))
            })
        });
        faults.chain(required).collect()
    }

    /// What starts the sync, if it does not start by itself: a person, or the earlier steps of a rollout.
    fn turn(&self) -> Vec<Need> {
        let (application, policy) = (&self.unit.object, &self.unit.policy);
        if !policy.automated && !self.unit.elsewhere {
            // Applications of one name share a finding.
            let sync =
                Provision::ManualSync(application.group_kind().named("", application.name()))
                    .into();
            let statement = Relation::SyncedByHand.about(self.name.clone());
            let origin = application.at("spec.syncPolicy").origin.or(application.place());
            let absent =
                if self.unit.parent.is_none() { Absent::Brought } else { Absent::Prerequisite };
            return vec![Need::declared(sync, statement, origin).if_absent(absent)];
        }
        let (Some(parent), Some(step)) = (self.unit.parent, policy.step) else { return Vec::new() };
        let steps =
            self.lowering.loaded.units[parent].object.at("spec.strategy.rollingSync.steps").items();
        let earlier =
            self.lowering.children(parent).filter(|it| it.policy.step.is_some_and(|it| it < step));
        let need = |earlier: &LoadedUnit| {
            let statement = Relation::RollsOutAfter(step + 1)
                .between(self.name.clone(), unit_term(&earlier.object));
            Need::declared(Fact::Ready(earlier.object.id()), statement, &steps[step].origin)
        };
        earlier.map(need).collect()
    }

    /// Every kind of every wave must be known before the first object is written.
    fn validation(&self) -> Vec<Need> {
        let is_unread = |it: &Contents| !matches!(it, Contents::Chart { outlined: true, .. });
        let unread = self.unit.blind_spots.iter().find(|it| is_unread(&it.contents));
        let doubt = unread.map(|spot| Doubt::UnreadCrd(spot.what.as_str().into()));
        let checked = self.unit.tasks.iter().filter(|it| {
            !it.optional
                && !self.skips_dry_run(it)
                && !self.defined.contains_key(&it.object.group_kind())
        });
        let need = |task: &Task| {
            let (api, id) = (Api::of(&task.object), self.lowering.inventory.id(&task.object));
            let symptom = Symptom::DryRunLacksKind(api.clone());
            let statement = Relation::ValidatesKindOf.between(self.name.clone(), id);
            let need =
                self.lowering.inventory.api_need(api, statement, &task.object["kind"].origin)?;
            Some(self.owner_of(task).owns(need).showing(symptom).doubted(doubt.clone()))
        };
        checked.filter_map(need).collect()
    }

    fn namespace(&self) -> Option<Yield> {
        let options = self.unit.object.at("spec.syncPolicy.syncOptions").items();
        let option =
            options.iter().find(|it| it.text() == CREATE_NAMESPACE && !self.unit.elsewhere)?;
        let id = namespace_id(self.unit.namespace());
        let link =
            self.owner(Supply::Created.by(self.name.clone()), None).supplies(&id, &option.origin);
        Some(Yield::shown(Fact::Exists(id), link))
    }
}
