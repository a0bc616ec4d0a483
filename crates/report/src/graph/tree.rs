//! The boot order for a terminal: each unit under the one that it waits for last.

use groundup_model::{Basis, BootOrder, Edge, Outcome, Severity};

use super::{
    caption, critical_units, delays, idle_edges, idle_reason, minutes, qualified, race_costs,
    standing,
};
use crate::Detail;
use crate::remarks::place;
use crate::text::page::{BOLD, DIM, PLACE, PLAIN, Page, counted, style};
use crate::wording;

const MAX_LINES: usize = 8;

/// The tree of each cluster, and then what slows it, with ANSI styles.
pub fn tree(outcomes: &[Outcome], detail: Detail) -> String {
    let mut page = Page::new(detail);
    for outcome in outcomes {
        let order = outcome.boot_order();
        page.gap();
        page.line(&[(BOLD.underline(), &format!("cluster {}", outcome.cluster))]);
        branches(&mut page, &order);
        page.gap();
        analysis(&mut page, &order);
        page.gap();
        crate::text::verdict(&mut page, outcome);
    }
    page.finish()
}

fn branches(page: &mut Page, order: &BootOrder) {
    let mut children: Vec<Vec<(usize, Option<&Edge>)>> = vec![Vec::new(); order.units.len()];
    let mut roots = Vec::new();
    for unit in 0..order.units.len() {
        match last_wait(order, unit) {
            Some(edge) => children[edge.supplier].push((unit, Some(edge))),
            None => roots.push((unit, None)),
        }
    }
    // Each with its indent, its joint, and whether it has siblings.
    let mut stack: Vec<_> = roots.iter().rev().map(|&it| (it, String::new(), "", false)).collect();
    while let Some(((unit, edge), indent, joint, has_siblings)) = stack.pop() {
        line(page, order, unit, edge, &format!("{indent}{joint}"));
        let below = &children[unit];
        // A plan is one long row, which would otherwise run off the screen.
        if let ([only], false, false) = (below.as_slice(), has_siblings, joint.is_empty()) {
            stack.push((*only, indent, "↓  ", false));
            continue;
        }
        let indent = indent
            + match joint {
                "" => "",
                "├─ " => "│  ",
                _ => "   ",
            };
        for (from_end, &child) in below.iter().rev().enumerate() {
            let joint = if from_end == 0 { "└─ " } else { "├─ " };
            stack.push((child, indent.clone(), joint, below.len() > 1));
        }
    }
}

/// The edge to the latest earlier wave; of two, the declared one.
fn last_wait(order: &BootOrder, unit: usize) -> Option<&Edge> {
    let wave = |unit: usize| order.units[unit].wave;
    let earlier =
        order.edges.iter().filter(|it| it.waiter == unit && wave(it.supplier) < wave(unit));
    earlier.max_by_key(|it| (wave(it.supplier), it.basis != Basis::Inferred, it.basis))
}

fn line(page: &mut Page, order: &BootOrder, unit: usize, edge: Option<&Edge>, lead: &str) {
    let (id, standing) = (&order.units[unit].id, standing(&order.units[unit]));
    let inferred = edge.filter(|it| it.basis == Basis::Inferred);
    let inferred = inferred.map(|it| format!("  (inferred: {})", caption(it))).unwrap_or_default();
    let colour = match standing {
        "deadlock" => style(Severity::Error),
        "blocked" => style(Severity::Warning),
        _ => DIM,
    };
    let races = order.edges.iter().any(|it| it.waiter == unit && it.race);
    page.line(&[
        (DIM, &format!("{lead}{} ", id.kind)),
        (if order.critical_path.units.contains(&unit) { BOLD } else { PLAIN }, &qualified(id)),
        (DIM, &inferred),
        (colour, &if standing == "ready" { String::new() } else { format!("  {standing}") }),
        (style(Severity::Note), if races { "  race" } else { "" }),
    ]);
}

fn analysis(page: &mut Page, order: &BootOrder) {
    let name = |unit: usize| order.units[unit].id.to_string();
    // An edge that runs against the order is what closes a cycle.
    let wave = |unit: usize| order.units[unit].wave;
    let closes_a_cycle = |it: &&Edge| {
        let back = |other: &Edge| (other.waiter, other.supplier) == (it.supplier, it.waiter);
        let for_a_child = order.edges.iter().any(|it| back(it) && it.basis == Basis::Structural);
        wave(it.supplier) >= wave(it.waiter) && !(for_a_child && it.basis == Basis::Declared)
    };
    let against = order.edges.iter().filter(|it| it.deadlock).filter(closes_a_cycle);
    let against: Vec<_> =
        against.filter_map(|it| Some((it, it.reasons.first()?.first()?))).collect();
    if !against.is_empty() {
        page.line(&[(style(Severity::Error), "waits that run against this order:")]);
    }
    page.each(&against, MAX_LINES, |page, (edge, link)| {
        let text = format!("  {} for {}: ", name(edge.waiter), name(edge.supplier));
        page.line(&[
            (PLAIN, &text),
            (DIM, &format!("{}  ", wording::link(link))),
            (PLACE, &place(&link.origin)),
        ]);
    });

    let ids = critical_units(order).into_iter().map(|unit| &order.units[unit].id);
    let path: Vec<String> = ids.map(|id| format!("{} {}", id.kind, id.name)).collect();
    page.paragraph(
        &[(BOLD, &format!("critical path, of {}:", counted(path.len(), "unit")))],
        &path,
    );
    delays(order).iter().for_each(|delay| page.line(&[(BOLD, delay)]));
    page.each(&race_costs(order), MAX_LINES, |page, (unit, cost)| {
        page.line(&[(PLAIN, &format!("  {}: ", name(*unit))), (DIM, &minutes(*cost))]);
    });

    let idle = idle_edges(order);
    if !idle.is_empty() {
        page.line(&[(BOLD, "declared edges that gate nothing:")]);
    }
    page.each(&idle, MAX_LINES, |page, (edge, why)| {
        for link in edge.reasons.iter().flatten().take(1) {
            let why = format!("{}  ", idle_reason(*why));
            page.line(&[
                (PLAIN, &format!("  {}: ", wording::link(link))),
                (DIM, &why),
                (PLACE, &place(&link.origin)),
            ]);
        }
    });
}
