//! What `fix` does, and its diff.

use std::collections::BTreeSet;

use anstyle::AnsiColor;
use groundup_manifest::secret::{HIDDEN, lines_with_values};
use groundup_model::{Repair, Severity};
use similar::{ChangeTag, TextDiff};

use crate::text::page::{BOLD, DIM, PLACE, PLAIN, Page, counted, style};
use crate::{Detail, wording};

/// One file, before and after. It is absent where that is `None`.
pub struct FileChange<'a> {
    /// Its name.
    pub file: &'a str,
    /// Its content now.
    pub before: Option<&'a str>,
    /// Its content afterwards.
    pub after: Option<&'a str>,
}

/// All that `fix` has to say, but for what is left.
pub struct Report<'a> {
    /// The edits that can be merged now, in order.
    pub edits: Vec<&'a Repair>,
    /// The moves that wait for a guard against pruning, and the edits that rest on them.
    pub held_back: Vec<&'a Repair>,
    /// What is changed, or would be.
    pub files: Vec<FileChange<'a>>,
    /// The files were written.
    pub written: bool,
    /// They hold only the guards.
    pub guards_only: bool,
}

impl Report<'_> {
    /// The text, with ANSI styles for the caller to keep or strip.
    pub fn text(&self) -> String {
        let mut page = Page::new(Detail::Full);
        let label = if self.guards_only { "later: " } else { "fix: " };
        self.edits.iter().for_each(|edit| write_repair(&mut page, edit, label));
        self.held_back.iter().for_each(|edit| write_repair(&mut page, edit, "later: "));
        self.files.iter().for_each(|file| diff(&mut page, file));
        page.gap();
        let files = counted(self.files.len(), "file");
        let end = match (self.files.is_empty(), self.written, self.guards_only) {
            (true, ..) if !self.held_back.is_empty() => "nothing to change yet".into(),
            (true, ..) => "nothing to change".into(),
            (_, true, true) => format!(
                "wrote the guards to {files}; once they are on the cluster, run `fix --write`"
            ),
            (_, true, false) => format!("changed {files}; the repository is now:"),
            (_, false, true) => format!("--write would add the guards to {files}"),
            (_, false, false) => {
                format!("--write would change {files}; the repository would then be:")
            }
        };
        if !self.held_back.is_empty() {
            let first = if self.files.is_empty() {
                "the guards are written. Merge them"
            } else {
                "this change has the guards, and not the moves. Merge it"
            };
            let next =
                format!("{first}, let Flux reconcile, and then run `groundup fix --write` again");
            page.line(&[(style(Severity::Warning), "merge in two steps: "), (PLAIN, &next)]);
        }
        page.line(&[(BOLD, &end)]);
        page.gap();
        page.finish()
    }
}

fn write_repair(page: &mut Page, repair: &Repair, label: &str) {
    let Repair { finding, summary, risks, notes, waits } = repair;
    let class = format!("{}[{}]", finding.severity.name(), finding.class.name());
    page.line(&[
        (style(finding.severity), &class),
        (BOLD, &format!(": {}", wording::headline(finding))),
    ]);
    let mut remark =
        |colour, label, text: String| page.line(&[(DIM, "  = "), (colour, label), (PLAIN, &text)]);
    let warning = style(Severity::Warning);
    remark(AnsiColor::Green.on_default().bold(), label, wording::edit(summary));
    wording::risks(risks).into_iter().for_each(|risks| remark(warning, "unsafe: ", risks));
    waits.iter().for_each(|wait| remark(warning, "waits for: ", wording::pending_guard(wait)));
    notes.iter().for_each(|note| remark(PLAIN, "", wording::note(note)));
    page.gap();
}

fn diff(page: &mut Page, FileChange { file, before, after }: &FileChange) {
    let name =
        |side, text: &Option<&str>| text.map_or("/dev/null".into(), |_| format!("{side}/{file}"));
    page.line(&[(BOLD, &format!("--- {}", name("a", before)))]);
    page.line(&[(BOLD, &format!("+++ {}", name("b", after)))]);
    let [before, after] = [before, after].map(|it| it.unwrap_or_default());
    let [old_secrets, new_secrets] = [before, after].map(lines_with_values);
    for hunk in TextDiff::from_lines(before, after).unified_diff().iter_hunks() {
        page.line(&[(PLACE, &hunk.header().to_string())]);
        for change in hunk.iter_changes() {
            let (colour, sign) = match change.tag() {
                ChangeTag::Insert => (AnsiColor::Green.on_default(), '+'),
                ChangeTag::Delete => (AnsiColor::Red.on_default(), '-'),
                ChangeTag::Equal => (PLAIN, ' '),
            };
            let is_secret = |index: Option<usize>, lines: &BTreeSet<usize>| {
                index.is_some_and(|it| lines.contains(&(it + 1)))
            };
            let hidden = is_secret(change.old_index(), &old_secrets)
                || is_secret(change.new_index(), &new_secrets);
            let line = if hidden { HIDDEN } else { change.value().trim_end_matches(['\r', '\n']) };
            page.line(&[(colour, &format!("{sign}{line}"))]);
            if change.missing_newline() {
                page.line(&[(DIM, "\\ No newline at end of file")]);
            }
        }
    }
}
