//! A comment for a pull request.

use groundup_model::{Finding, Outcome, Severity};

use crate::remarks::{located, lost, remarks, summary};
use crate::text::page::counted;
use crate::{Locate, printable, wording};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

/// The verdicts, errors and warnings in full, and the rest folded.
pub fn markdown(outcomes: &[Outcome], locate: Locate) -> String {
    let mut comment = Comment::default();
    comment.add(format!("## groundup: {}\n\n", crate::verdict(outcomes).name()));
    for outcome in outcomes {
        comment.add(format!("- **{}**: {}\n", outcome.verdict().name(), text(&summary(outcome))));
    }
    let all = || {
        outcomes.iter().flat_map(|outcome| {
            let cluster =
                if outcomes.len() > 1 { format!(" in {}", outcome.cluster) } else { "".into() };
            outcome.findings.iter().map(move |finding| (finding, cluster.clone()))
        })
    };
    for severity in [Severity::Error, Severity::Warning] {
        for (finding, cluster) in all().filter(|(it, _)| it.severity == severity) {
            comment.add(in_full(finding, &cluster, locate));
        }
    }
    let notes = all().filter(|(it, _)| it.severity == Severity::Note);
    comment.fold(
        "Notes",
        notes.map(|(it, cluster)| {
            let help = it
                .help
                .as_ref()
                .map(|help| format!("; help: {}", wording::help(help)))
                .unwrap_or_default();
            format!("{}{cluster}{help}", wording::headline(it))
        }),
    );
    let inherited = outcomes.iter().flat_map(|it| &it.inherited);
    let inherited = inherited
        .map(|finding| format!("{}: {}", finding.severity.name(), wording::headline(finding)));
    comment.fold("Already in the base", inherited);
    let lost_units = outcomes
        .iter()
        .flat_map(|outcome| outcome.lost.iter().map(|unit| lost(unit, &outcome.cluster)));
    comment.fold("Checked in the base, and no longer", lost_units);
    let accepted = outcomes.iter().flat_map(|it| &it.accepted);
    comment.fold(
        "Accepted",
        accepted.map(|(finding, reason)| format!("{}: {reason}", wording::headline(finding))),
    );
    let unseen = outcomes.iter().flat_map(|it| &it.unseen);
    comment.fold("Unseen, and so not checked", unseen.map(wording::unseen));
    comment.finish()
}

#[derive(Default)]
struct Comment {
    text: String,
    left_out: usize,
}

impl Comment {
    fn add(&mut self, part: String) {
        if self.left_out == 0 && self.text.len() + part.len() <= MAX_BYTES {
            self.text.push_str(&part);
        } else {
            self.left_out += 1;
        }
    }

    fn fold(&mut self, title: &str, items: impl Iterator<Item = String>) {
        let items: Vec<String> = items.map(|item| format!("- {}\n", text(&item))).collect();
        if items.is_empty() || self.left_out > 0 {
            self.left_out += items.len();
            return;
        }
        self.text += &format!("\n<details><summary>{title} ({})</summary>\n\n", items.len());
        items.into_iter().for_each(|item| self.add(item));
        self.text += "\n</details>\n";
    }

    fn finish(self) -> String {
        match self.left_out {
            0 => self.text,
            count => format!("{}\n{} did not fit.\n", self.text, counted(count, "more item")),
        }
    }
}

fn in_full(finding: &Finding, cluster: &str, locate: Locate) -> String {
    let label = format!("{}[{}]{cluster}", finding.severity.name(), finding.class.name());
    let mut block = format!("\n### {}: {}\n\n", text(&label), text(&wording::headline(finding)));
    for (it, number) in finding.chain.iter().zip(1..) {
        block += &format!(
            "{number}. {}{}\n",
            text(&wording::link(&it.link)),
            code(&located(&it.link, locate))
        );
    }
    let remarks: String = remarks(finding).map(|it| format!("- {}\n", text(&it))).collect();
    if remarks.is_empty() { block } else { format!("{block}\n{remarks}") }
}

/// `raw` as text that makes no markup, mention, reference or link.
fn text(raw: &str) -> String {
    const WORD_JOINER: &str = "&#8288;";
    let mut text = String::new();
    for (position, c) in printable(raw.trim()).chars().enumerate() {
        let starts_a_list = match c {
            '-' | '+' | '=' => position == 0,
            '.' | ')' => position > 0 && text.bytes().all(|it| it.is_ascii_digit()),
            _ => false,
        };
        let starts_a_link =
            (c == '/' && text.ends_with(':')) || (c == '.' && text.ends_with("www"));
        // GitHub finds mentions and links after it has undone the backslashes.
        if starts_a_link || text.ends_with(['@', '#']) {
            text.push_str(WORD_JOINER);
        }
        if starts_a_list || "\\`*_[]<>&|~#$!".contains(c) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

/// A space and a code span, whose fence is longer than any run of backticks within.
fn code(raw: &str) -> String {
    let longest = raw.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    if raw.is_empty() {
        String::new()
    } else {
        format!(" {fence}{pad}{}{pad}{fence}", printable(raw))
    }
}
