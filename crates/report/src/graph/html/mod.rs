//! The boot order as one page that needs nothing else.

mod data;

use groundup_model::Outcome;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Plain scripts that share one scope, in the order in which they run.
const SCRIPTS: [&str; 4] = [
    include_str!("dom.js"),
    include_str!("board.js"),
    include_str!("panel.js"),
    include_str!("main.js"),
];

/// The page for all clusters. The repository's text is in it only as JSON.
pub fn html(outcomes: &[Outcome]) -> String {
    let clusters: Vec<_> = outcomes.iter().map(data::Cluster::of).collect();
    let json = serde_json::to_string(&clusters).expect("strings and numbers always serialize");
    // With no `<` in it, nothing can end the script element. It goes in last, and is not searched.
    TEMPLATE
        .replacen("/* style */", STYLE, 1)
        .replacen("/* scripts */", &SCRIPTS.concat(), 1)
        .replacen("\"clusters\"</script>", &(json.replace('<', "\\u003c") + "</script>"), 1)
}
