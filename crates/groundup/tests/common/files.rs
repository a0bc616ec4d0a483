//! Reading, editing and committing the files of a repository.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Repository, Run};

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

    /// Writes the files of a fixture.
    pub(crate) fn add(&self, fixture: &str) -> &Self {
        for (name, text) in groundup_testkit::files(fixture) {
            self.write(name, &text);
        }
        self
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        Run::of(git(self.files.path(), arguments)).ends(0, &[]).stdout
    }

    /// Commits every file, to a new Git repository if there is none.
    pub(crate) fn committed(self) -> Self {
        self.git(&["init", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=files"]);
        self
    }
}

/// git in `folder`, with none of the user's settings.
pub(crate) fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    git
}
