//! One finding in full.

use groundup_model::{Class, Finding};

use super::page::{BOLD, DIM, PLACE, PLAIN, Page, some_of, style};
use crate::remarks::{consequences, help};

/// Places line up in a column, unless a sentence is longer than this.
pub(crate) const MAX_TEXT_WIDTH: usize = 96;
/// How much of a chain is shown if it is a list of examples, and no cycle.
const MAX_EXAMPLES: usize = 5;
const MAX_ALSO: usize = 2;

/// `alike` are findings of the same cause, which this one stands for.
pub(crate) fn finding(page: &mut Page, finding: &Finding, alike: &[&Finding]) {
    let label = format!("{}[{}]", finding.severity.name(), finding.class.name());
    page.line(&[(style(finding.severity), &label), (BOLD, ": "), (BOLD, &finding.message)]);

    let widths = finding.chain.iter().map(|it| it.link.text.chars().count());
    let width = widths.filter(|width| *width <= MAX_TEXT_WIDTH).max().unwrap_or(0);
    let digits = finding.chain.len().to_string().len();
    let links: Vec<_> = finding.chain.iter().map(|it| &it.link).enumerate().collect();
    let limit = if finding.class == Class::Deadlock { links.len() } else { MAX_EXAMPLES };
    page.each(&links, limit, |page, (index, link)| {
        let place = link.origin.file().map(|_| link.origin.to_string()).unwrap_or_default();
        // The headline of an invalid unit says it all.
        let text = if link.text == finding.message {
            "at".into()
        } else {
            format!("{:width$} ", link.text)
        };
        page.line(&[
            (DIM, &format!("  {:digits$}. ", index + 1)),
            (PLAIN, &text),
            (PLAIN, " "),
            (PLACE, &place),
        ]);
    });

    page.each(&finding.also, MAX_ALSO, |page, it| {
        page.line(&[
            (DIM, "  = "),
            (PLAIN, &format!("also: {}  ", it.link.text)),
            (PLACE, &it.link.origin.to_string()),
        ]);
    });
    let others = some_of(alike.iter().flat_map(|it| &it.waiters).map(|id| id.name.as_str()));
    let same = (!alike.is_empty()).then(|| format!("the same for {others}"));
    for remark in consequences(finding).chain(same).chain(help(finding)) {
        page.line(&[(DIM, "  = "), (PLAIN, &remark)]);
    }
    page.gap();
}
