//! The boot order as a Mermaid flowchart.

use std::collections::BTreeMap;

use groundup_model::{Basis, Outcome};

use super::{COLOURS, caption, colour, qualified, standing};
use crate::printable;

/// One chart, with a box for each cluster. Arrows run from supplier to waiter.
pub fn mermaid(outcomes: &[Outcome]) -> String {
    let mut lines = vec!["flowchart LR".to_owned()];
    // An edge is styled by its number in the whole chart.
    let mut colours = Vec::new();
    for (cluster, outcome) in outcomes.iter().enumerate() {
        let (order, node) = (outcome.boot_order(), |unit: usize| format!("c{cluster}u{unit}"));
        let title = text(&format!("{}: {}", outcome.cluster, outcome.verdict().name()));
        lines.extend([format!("  subgraph c{cluster}[\"{title}\"]"), "    direction LR".into()]);
        for (ix, unit) in order.units.iter().enumerate() {
            let (kind, name) = (text(&unit.id.kind), text(&qualified(&unit.id)));
            lines.push(format!("    {}[\"{kind}<br>{name}\"]:::{}", node(ix), standing(unit)));
        }
        for edge in order.edges.iter().filter(|it| !it.redundant) {
            let arrow = match edge.basis {
                Basis::Inferred => "-.->",
                _ if edge.deadlock || edge.critical => "==>",
                _ => "-->",
            };
            let caption = Some(caption(edge)).filter(|it| !it.is_empty());
            let caption = caption.map(|it| format!("|\"{it}\"|")).unwrap_or_default();
            lines.push(format!(
                "    {} {arrow}{caption} {}",
                node(edge.supplier),
                node(edge.waiter)
            ));
            colours.push(colour(edge));
        }
        lines.push("  end".into());
    }
    lines.extend(COLOURS.map(|(class, fill, outline)| {
        format!("  classDef {class} fill:{fill},stroke:{outline},color:#1f2328")
    }));
    let mut numbers: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (number, colour) in colours.into_iter().enumerate() {
        numbers.entry(colour).or_default().push(number.to_string());
    }
    lines.extend(
        numbers.iter().map(|(colour, it)| format!("  linkStyle {} stroke:{colour}", it.join(","))),
    );
    lines.join("\n") + "\n"
}

/// A label is Markdown and HTML at once, so all but the plainest characters become entities.
fn text(raw: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " -./".contains(c);
    let escaped = |c| if plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
    printable(raw).chars().map(escaped).collect()
}
