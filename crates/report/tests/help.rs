//! A finding's help reaches every format.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Absent, Fact, Graph, Help, Need, Provision, Relation, Step, Unit, solve};
use groundup_report::{Detail, github, graph, json, markdown, sarif, text, why};

#[test]
fn every_format_prints_the_help() {
    let (id, origin) = (ObjectId::new("", "Layer", "", "a"), Origin::new("a.yaml", 1));
    let fact = Fact::from(Provision::DefaultStorageClass);
    let need = Need::declared(fact.clone(), Relation::Needs.between(&id, fact), &origin);
    let mut graph = Graph::default();
    let unit = graph.add_unit(Unit { id: id.clone(), origin, parent: None, suspended: None });
    graph.steps.push(Step::of(Some(unit)).needing([need.if_absent(Absent::Error)]));
    let mut outcomes = [solve(&graph).retaining(graph)];
    outcomes[0].findings[0].help = Some(Help::NotSearched.into());

    let locate = &|file: &str| Some(file.to_owned());
    for report in [
        text(&outcomes, Detail::Folded),
        json(&outcomes),
        sarif(&outcomes, false, locate),
        github(&outcomes, locate),
        markdown(&outcomes, locate),
        graph::html(&outcomes),
        why(&[(&outcomes[0], outcomes[0].explain(&id))], Detail::Folded),
    ] {
        assert!(report.contains("searches for an edit"), "{report}");
    }
}
