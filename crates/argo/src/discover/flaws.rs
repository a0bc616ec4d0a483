//! The test of a guess: whether it builds into nonsense.

use groundup_catalogue::symbol;
use groundup_manifest::path;
use groundup_model::Unseen;

use super::environments;
use super::holders::is_malformed;
use super::search::Search;
use crate::bootstraps::Weight;
use crate::load::LoadedUnit;
use crate::scan::is_chart;
use crate::spec::Text;
use crate::start::Root;

/// Why a candidate is no root.
#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    /// What would make its Applications could not be read.
    Unread(Box<Unseen>),
    /// It is a chart, and lacks a value that goes into this name, address or path.
    Blank(String),
    /// It has this placeholder, which a person or a tool must fill in first.
    Template(String),
    /// Most Applications around it have one.
    AmongTemplates,
    /// It yields no Application.
    Empty,
    /// It lies in a folder such as `examples`.
    ForNoCluster,
    /// It is commented out or excluded.
    LeftOut,
}

/// What is wrong with `root`, whose survey found `units` and missed what is `unseen`.
pub(super) fn find(
    search: &Search,
    root: &Root,
    declared: Option<Weight>,
    units: &[LoadedUnit],
    unseen: &[Unseen],
) -> Option<Flaw> {
    let tree = &search.repository.tree;
    let real: Vec<&LoadedUnit> = units.iter().filter(|unit| !unit.assumed).collect();
    let is_a_bootstrap = matches!(root, Root::Bootstrap(_));
    if real.is_empty() {
        // A file that spells out Applications is at fault if they cannot be read.
        let is_broken = units.iter().any(|unit| !unit.faults.is_empty());
        let is_spelled_out =
            is_malformed(tree, root.path()) || search.holders.members(root.path()).next().is_some();
        let unseen = unseen.iter().chain(units.iter().flat_map(|unit| &unit.unseen)).next();
        let flaw = unseen.map_or(Flaw::Empty, |unseen| Flaw::Unread(unseen.clone().into()));
        return (!is_broken || !is_spelled_out).then_some(flaw);
    }
    let tops = || real.iter().filter(|unit| unit.is_a_root(units));
    if is_a_bootstrap && tops().count() == real.len() {
        // A script may take all from its arguments, or try out some stranger's example.
        let is_in_earnest = |unit: &&LoadedUnit| {
            let mut sources = unit.spec.own_or_template().sources().iter();
            let has_a_chart = sources.any(|source| source.chart.non_empty().is_some());
            !symbol::is_in(unit.object.name())
                && (has_a_chart || !unit.folders.is_empty() || !unit.faults.is_empty())
        };
        match declared {
            Some(Weight::Provisioning) => {}
            Some(Weight::Script) if tops().any(is_in_earnest) => {}
            _ => return Some(Flaw::Empty),
        }
    }
    let placeholders: Vec<_> = tops().filter_map(|unit| placeholder(unit)).collect();
    if placeholders.len() * 2 > tops().count() {
        return Some(Flaw::Template(placeholders[0].into()));
    }
    let bootstrap = search.scan.bootstrap(root.path()).filter(|_| is_a_bootstrap);
    let has_a_chart = bootstrap.is_some_and(|it| search.scan.own_charts(it).next().is_some());
    if !has_a_chart && !is_chart(tree, root.path()) {
        return None;
    }
    // With values of its own, one blank among many is that Application's fault.
    // With no other values to try, a chart that lacks only its address is still the best start.
    let needs_an_address = !environments::values_files(tree, root.path()).is_empty();
    let blanks: Vec<_> = real.iter().filter_map(|unit| blank(unit, needs_an_address)).collect();
    let has_values = declared.is_some() || !root.values().is_empty();
    let is_nonsense = !has_values || blanks.len() * 2 >= real.len();
    blanks.into_iter().next().filter(|_| is_nonsense).map(Flaw::Blank)
}

/// A name or path such as `clusters/<NAME>`. An address may be one in a repository that is in use, so
/// it counts only if nothing was found at it.
fn placeholder(unit: &LoadedUnit) -> Option<&str> {
    let sources = unit.spec.own_or_template().sources().iter();
    let is_lost = !unit.is_a_set() && unit.folders.is_empty() && unit.faults.is_empty();
    let addresses = sources.clone().filter(|_| is_lost).map(|source| source.repo.url.text());
    let is_one = |text: &&str| {
        (text.contains('<') && text.contains('>')) || (text.contains("{{") && !unit.is_a_set())
    };
    sources
        .map(|source| source.path.text())
        .chain([unit.object.name()])
        .chain(addresses)
        .find(is_one)
}

/// The first name, address or path of `unit` that a chart has left a hole in.
fn blank(unit: &LoadedUnit, needs_an_address: bool) -> Option<String> {
    let application = unit.spec.own_or_template();
    let destination = &application.destination;
    let sources = application.sources();
    let required = [
        ("metadata.name", unit.object.name().is_empty()),
        ("repoURL", sources.iter().any(|source| source.repo.url.non_empty().is_none())),
        ("destination", destination.name.non_empty().or(destination.server.non_empty()).is_none()),
    ];
    let empty = required.into_iter().find(|(_, is_empty)| *is_empty).map(|(key, _)| key);
    let texts = sources.iter().flat_map(|source| {
        let address = needs_an_address.then_some(&source.repo.url);
        address.into_iter().chain([&source.path]).chain(&source.helm.value_files)
    });
    let mut texts = texts.map(Text::text).chain([unit.object.name()]);
    empty.or_else(|| texts.find(|text| has_a_hole(text))).map(String::from)
}

/// Such as `values-.yaml`, `envs//shop` and `team/.git`.
fn has_a_hole(text: &str) -> bool {
    let text = text.split_once("://").map_or(text, |(_, rest)| rest);
    let name = path::file_name(text);
    let stem = [".yaml", ".yml", ".git"].iter().find_map(|ending| name.strip_suffix(ending));
    let mut names = path::parent(text).split('/').chain([stem.unwrap_or(name)]);
    ["//", "<no value>", "<nil>"].iter().any(|hole| text.contains(hole))
        || stem.is_some_and(|stem| stem.is_empty() || stem.ends_with(['.', '_']))
        || names.any(|name| name.starts_with('-') || name.ends_with('-'))
}
