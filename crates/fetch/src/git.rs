//! One commit of a Git repository, by way of the `git` binary, which knows the user's logins.

use std::fs::{self, File};
use std::process::Command;

use crate::job::Job;
use crate::{FetchError, GitReference, Result, address};

const ENVIRONMENT: [(&str, &str); 6] = [
    ("GIT_ALLOW_PROTOCOL", "https:http:ssh"),
    // No prompts: from git, from its credential manager, or from ssh.
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// Set when groundup itself runs in a hook. They would point git at the user's own repository.
pub(crate) const INHERITED: [&str; 7] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_WORK_TREE",
];

const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "maintenance.auto=false",
    // One pack is quicker to measure than many loose objects.
    "fetch.unpackLimit=1",
    // Killing git leaves its transport running, so that must give up by itself.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// Overrides `.gitattributes`, so that the archive has every file as committed and runs no filter.
const ATTRIBUTES: &str =
    "* -export-ignore -export-subst -filter -ident -text -working-tree-encoding\n";

/// The files of the commit, as a tar archive.
pub(crate) fn archive(url: &str, reference: &GitReference, job: &Job) -> Result<File> {
    let url = address::url(url, &["https", "http", "ssh"])?;
    let repository = job.folder().join("repository");
    fs::create_dir_all(repository.join("info"))?;
    fs::write(repository.join("info/attributes"), ATTRIBUTES)?;
    git(job, &["init", "--bare", "--template="])?;

    let source = source(url, reference, job)?;
    git(job, &["fetch", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, &source])?;
    git(job, &["archive", "--format=tar", "--output=files.tar", "FETCH_HEAD"])?;
    Ok(File::open(job.folder().join("files.tar"))?)
}

/// What to ask the remote for.
fn source(url: &str, reference: &GitReference, job: &Job) -> Result<String> {
    match reference {
        GitReference::Default => Ok("HEAD".into()),
        GitReference::Branch(name) => Ok(format!("refs/heads/{}", address::name(name, "branch")?)),
        GitReference::Tag(name) => Ok(format!("refs/tags/{}", address::name(name, "tag")?)),
        GitReference::Name(name) => address::name(name, "reference").map(String::from),
        GitReference::Commit(hash) if hash.len() == 40 && hex::decode(hash).is_ok() => {
            Ok(hash.clone())
        }
        GitReference::Commit(_) => Err(FetchError::new("not a whole commit hash")),
        GitReference::Semver(range) => {
            let range = address::range(range)?;
            let listing = git(job, &["ls-remote", "--tags", "--refs", "--", url])?;
            let tags = listing.lines().filter_map(|line| Some(line.split_once("\trefs/tags/")?.1));
            Ok(format!("refs/tags/{}", address::highest(tags, &range)?))
        }
    }
}

fn git(job: &Job, arguments: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    git.current_dir(job.folder()).env("GIT_DIR", "repository").envs(ENVIRONMENT);
    for name in INHERITED {
        git.env_remove(name);
    }
    job.run(git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments))
}
