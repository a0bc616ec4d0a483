//! What groundup knows of charts and operators, as data. `docs/catalogue.md` has the format.

mod chart;
mod entry;
mod eval;
mod expr;
mod resource;
mod template;
mod want;

use groundup_manifest::{Error, GroupKind, Object, Origin};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::chart::{ChartRelease, Outline};
pub use self::entry::Remedy;
use self::entry::{ChartEntry, Entry};
pub use self::resource::Homes;
pub(crate) use self::resource::Reaction;
pub(crate) use self::want::{Want, WantKind};

/// A top-level key that tells an operator's product, whose values are unknown, from a manifest.
pub const PRODUCT_MARK: &str = "madeFrom";

/// The doubt about what follows from usual names alone.
pub(crate) const CONVENTION: &str = "inferred from convention";
/// The doubt about a rule whose condition could not be decided.
pub(crate) const UNDECIDED: &str = "it turns on a value that is unknown";

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));
/// The chart name of the entry that is read for charts that nobody listed.
const ANY_CHART: &str = "*";
/// The chart name of the entry that is read for every chart, on top of its own.
const EVERY_CHART: &str = "**";

/// The built-in entries, and the user's own.
pub struct Catalogue {
    /// The user's come first, and win.
    entries: Vec<Entry>,
    /// The kinds that any entry describes. Most objects are of another.
    described: FxHashSet<String>,
}

impl Catalogue {
    /// The entries that groundup ships. A test proves that they load.
    pub fn built_in() -> Result<Self, Error> {
        let parse = |(name, text): &(&str, &str)| Entry::parse(text, &Origin::new(*name, 1));
        let entries: Vec<Entry> = BUILT_IN.par_iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Self { described: entries.iter().flat_map(Entry::described_kinds).collect(), entries })
    }

    /// Adds the entry in `text`, ahead of all others.
    pub fn add(&mut self, text: &str, origin: &Origin) -> Result<(), Error> {
        let entry = Entry::parse(text, origin)?;
        self.described.extend(entry.described_kinds());
        self.entries.insert(0, entry);
        Ok(())
    }

    /// What the listed chart brings and needs in this release, or `None` if it is not listed.
    pub fn outline(&self, release: &ChartRelease) -> Option<Outline> {
        self.chart(release.chart, release.address).map(|entry| self.apply(Some(entry), release))
    }

    /// What the usual names of values suggest, for a chart that is not listed.
    pub fn guess(&self, release: &ChartRelease) -> Outline {
        let guessed = self.apply(self.chart(ANY_CHART, ""), release);
        Outline { doubt: Some(CONVENTION.into()), ..guessed }
    }

    /// Whether a chart of this name and address has an entry.
    pub fn lists(&self, chart: &str, address: &str) -> bool {
        self.chart(chart, address).is_some()
    }

    /// The outlines of what operators make of `object`. Each has the key [`PRODUCT_MARK`].
    pub fn products(&self, object: &Object) -> Vec<Object> {
        let mut products = self.reaction(object, &Homes::new()).unwrap_or_default().objects;
        products.iter_mut().for_each(|it| it.set(&[PRODUCT_MARK], object["kind"].clone()));
        products
    }

    /// Whether an operator is known to act on objects of `kind`.
    pub fn describes(&self, kind: &GroupKind) -> bool {
        let mut descriptions = self.entries.iter().flat_map(|entry| &entry.resources);
        descriptions.any(|it| it.group == kind.group && it.kinds.iter().any(|it| *it == kind.kind))
    }

    /// The changes of a field that are worth trying on `object`.
    pub fn remedies<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Remedy> {
        let descriptions = self.entries.iter().flat_map(|entry| &entry.resources);
        let own = descriptions.filter(|it| {
            it.group == object.group() && it.kinds.iter().any(|it| it == object.kind())
        });
        own.flat_map(|it| &it.remedies).filter(|it| object.at(&it.field).text() == it.from)
    }

    /// What an operator does with `object`, if one is known to.
    pub(crate) fn reaction(&self, object: &Object, homes: &Homes) -> Option<Reaction> {
        let (group, kind) = (object.group(), self.described.get(object.kind())?);
        let about = |entry: &'_ Entry| {
            let descriptions = entry.resources.iter();
            let own =
                descriptions.filter(|it| it.group == group && it.kinds.iter().any(|it| it == kind));
            resource::reaction(own, object, homes)
        };
        self.entries.iter().filter_map(about).reduce(Reaction::and)
    }

    /// Every kind that a listed chart defines, and whether it is cluster-scoped.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (GroupKind, bool)> {
        let rules =
            self.entries.iter().flat_map(|entry| &entry.charts).flat_map(|chart| &chart.crds);
        rules.flat_map(|rule| {
            rule.kinds().map(|(kind, scope)| (GroupKind::new(&rule.group, kind), scope))
        })
    }

    /// The names of the listed charts that define kinds of `group`.
    pub(crate) fn charts_defining(&self, group: &str) -> impl Iterator<Item = &str> {
        let charts = self.entries.iter().flat_map(|entry| &entry.charts);
        let defining =
            charts.filter(move |chart| chart.crds.iter().any(|rule| rule.group == group));
        defining.flat_map(|chart| &chart.names).map(String::as_str)
    }

    fn apply(&self, own: Option<&ChartEntry>, release: &ChartRelease) -> Outline {
        let mut outline = Outline::default();
        let entries = own.into_iter().chain(self.chart(EVERY_CHART, ""));
        entries.for_each(|entry| outline.absorb(chart::outline(entry, release)));
        outline
    }

    fn chart(&self, name: &str, address: &str) -> Option<&ChartEntry> {
        let address = address.to_lowercase();
        self.entries.iter().flat_map(|entry| &entry.charts).find(|chart| {
            chart.names.iter().any(|listed| listed == name)
                && (chart.from.is_empty()
                    || chart.from.iter().any(|it| address.contains(&it.to_lowercase())))
        })
    }
}
