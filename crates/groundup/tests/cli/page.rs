//! `graph --format html`, in a headless Chromium that is offline.

use serde_json::{Value, json};

use crate::common::*;
use crate::readers::*;

/// What the page shows at first, and after each action. An error or a request fails the test.
fn views(repository: &Repository, actions: &[&str]) -> Value {
    read_as("html", &repository.run(&["graph", "--format=html"]).ends(0, &[]).stdout, actions)
}

#[track_caller]
fn assert_holds(text: &Value, words: &[&str]) {
    assert!(words.iter().all(|it| text.as_str().unwrap().contains(it)), "{text}");
}

#[test]
fn the_page_shows_the_order_the_deadlock_and_a_units_chain() {
    let views = views(&deadlocked(), &["search:THI", "click:third"]);
    assert_eq!(views[0]["units"], json!(["flux-system", "first", "second", "third"]));
    assert_eq!((&views[0]["columns"], &views[0]["red"]), (&json!(4), &json!(["first", "second"])));
    assert_eq!(views[0]["edges"], json!(["solid", "solid", "red dashed", "red solid"]));
    assert_holds(
        &views[0]["panel"],
        &["Critical path", "polling can add up to 1 min", "gate nothing"],
    );
    assert_eq!(views[1]["units"], json!(["third"]));
    assert_holds(
        &views[2]["panel"],
        &["longest chain", "third depends on", "cluster/third.yaml:2"],
    );
    assert_eq!(views[2]["units"], views[0]["units"]);
}

#[test]
fn a_name_with_markup_stays_text() {
    let views = views(&with_markup(), &["search:<img", &format!("click:{MARKUP}")]);
    assert_eq!(views[1]["units"], json!([MARKUP]));
    for view in views.as_array().unwrap() {
        assert_eq!(view["foreign"], 0);
        assert_holds(&view["panel"], &[MARKUP]);
    }
}

#[test]
fn each_cluster_has_its_own_view() {
    let repository = deadlocked();
    repository.add(&SYNC.replace("cluster", "other"));
    let views = views(&repository, &["cluster:1"]);
    assert_holds(&views[0]["heading"], &["blocked cluster"]);
    assert_holds(&views[1]["heading"], &["converges other"]);
    assert_eq!(views[1]["units"], json!(["flux-system"]));
}

#[test]
fn a_large_cluster_starts_with_few_edges_and_narrows_on_a_click() {
    let unit = |number: usize| {
        let spec =
            if number == 0 { String::new() } else { after(&format!("u{}", (number - 1) / 8)) };
        layer(&format!("u{number}"), &spec, &[&namespace(&format!("n{number}"))])
    };
    let repository = Repository::with(&[&(0..469).map(unit).collect::<String>()]);
    let views = views(&repository, &["toggle:declared", "click:u468"]);
    let count = |view: usize, what: &str| views[view][what].as_array().unwrap().len();
    assert_eq!((count(0, "units"), count(0, "edges"), count(1, "edges")), (470, 4, 469));
    assert!(views[0]["overlaps"] == false && views[0]["lowest"].as_f64() > Some(17.0));
    assert_eq!(views[2]["units"], json!(["flux-system", "u0", "u7", "u58", "u468"]));
}
