//! What the tests of both plan formats share: the example plans, and editing a copy of one.

use std::fs;

use crate::common::*;

/// A copy of one of the plans in `tests/plans`.
pub(crate) fn example(name: &str) -> Repository {
    let folder = groundup_testkit::workspace().join("crates/groundup/tests/plans").join(name);
    let fixture = |entry: walkdir::DirEntry| {
        let text = fs::read_to_string(entry.path()).ok()?;
        Some(format!("#- {}\n{text}", entry.path().strip_prefix(&folder).unwrap().display()))
    };
    let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
    Repository::of(&[&files.filter_map(fixture).collect::<String>()])
}

impl Repository {
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.files.path().join(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> &Self {
        let path = self.files.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// Replaces the first `from` in a file.
    #[track_caller]
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in {name}");
        self.write(name, &text.replacen(from, to, 1))
    }
}

impl Report {
    /// Asserts that for each of `expected` there is a finding, written as for [`Report::has`].
    #[track_caller]
    pub(crate) fn includes(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> = self.list("findings").iter().map(describe).collect();
        for (kind, words) in expected.iter().map(|it| it.split_once(": ").unwrap_or((it, ""))) {
            assert!(
                found.iter().any(|it| it.starts_with(kind) && it.contains(words)),
                "no {kind}: {words} in {found:#?}"
            );
        }
        self
    }
}
