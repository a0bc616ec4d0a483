//! A chart from a stranger gets no further than its own files.

use groundup_helm::{Failure, Release};
use groundup_manifest::File;
use groundup_testkit::folder;

use crate::{Case, archive, chart_yaml, config_map, names};

#[test]
fn a_name_is_never_an_option() {
    let case = Case::template(&config_map("{{ .Release.Namespace }}"));
    case.with_release(|release| {
        let named = case.helm().render(&Release { name: "--help", ..release });
        assert!(matches!(named, Err(Failure::Unavailable(why)) if why.contains("release name")));
        let placed = case.helm().render(&Release { namespace: "--help", ..release });
        assert_eq!(names(&placed.unwrap().objects), ["--help"]);
    });
}

#[test]
fn a_schema_that_refers_outside_is_not_used() {
    // Were it read, this schema would refuse any values.
    let outside = folder("#- schema.json\n{\"not\": {}}");
    let url = format!("file://{}/schema.json", outside.path().display());
    for keyword in ["$ref", "$schema"] {
        let schema = format!("values.schema.json\n{{\"{keyword}\": \"{url}\"}}\n");
        let mut case = Case::new(&format!("#- {schema}#- templates/a.yaml\n{}", config_map("a")));
        let packed = format!("#- kit/Chart.yaml\n{}#- kit/{schema}", chart_yaml("kit"));
        case.chart.insert("charts/kit.tgz", archive("charts/kit.tgz", &packed));
        assert_eq!(names(&case.render().objects), ["a"]);
    }
}

#[test]
fn no_file_is_written_outside_the_chart() {
    let mut packed = Case::new("");
    packed.chart.insert("charts/kit.tgz", archive("charts/kit.tgz", "#- kit/../../stray\n"));
    assert!(packed.failure().ends_with("a file lies outside the chart"));

    let mut plain = Case::new("");
    plain.chart.insert("../stray", File::new("stray", ""));
    assert!(plain.failure().ends_with("../stray lies outside the chart"));
}
