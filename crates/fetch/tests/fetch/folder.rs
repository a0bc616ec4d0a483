use std::fs;

use groundup_fetch::{MAX_FILE_BYTES, read_folder};
use groundup_testkit::folder;

use crate::{paths, text};

#[test]
#[cfg(unix)]
fn lists_regular_files_outside_git_folders() {
    let root = folder("#- a/b.yaml\n#- .hidden\n#- .git/config\n#- module/.git\n");
    std::os::unix::fs::symlink("a/b.yaml", root.path().join("link.yaml")).unwrap();
    std::os::unix::fs::symlink(".", root.path().join("loop")).unwrap();
    assert_eq!(paths(&read_folder(root.path(), "").unwrap()), [".hidden", "a/b.yaml"]);
}

#[test]
fn names_files_after_the_prefix() {
    let root = folder("#- a/b\n");
    for (prefix, name) in [("", "a/b"), ("p", "p/a/b"), ("p/", "p/a/b")] {
        let tree = read_folder(root.path(), prefix).unwrap();
        assert_eq!(tree.file("a/b").unwrap().origin().file(), Some(name));
    }
}

#[test]
fn reads_a_file_only_when_asked_and_only_up_to_the_limit() {
    let root = folder("#- small\nbefore\n#- large\n");
    let tree = read_folder(root.path(), "").unwrap();
    fs::write(root.path().join("small"), "after").unwrap();
    fs::File::create(root.path().join("large")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(text(&tree, "small"), "after");
    let error = tree.file("large").unwrap().bytes().unwrap_err();
    assert_eq!(error.message, "cannot read the file: it is over 64 MiB");
}

#[test]
fn an_error_names_the_folder() {
    let absent = folder("").path().join("absent");
    assert!(read_folder(&absent, "").unwrap_err().to_string().contains("absent: "));
}
