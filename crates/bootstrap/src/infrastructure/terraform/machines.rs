//! What a resource runs: the start-up data of a machine, and provisioners.

use groundup_manifest::Node;

use crate::infrastructure::lines::{Text, children};
use crate::infrastructure::nodes::{self, cloud_init};
use crate::infrastructure::recorder::{Recorder, Written};
use crate::infrastructure::unknown;

/// Reads the cloud-init and the start-up scripts among the arguments in `body`. Each provider has its
/// own name for them, so they are known by their first line.
pub(super) fn start(recorder: &mut Recorder, body: &Node) {
    body.items().iter().for_each(|item| start(recorder, item));
    for (key, value) in body.entries() {
        let text = recorder.run.before_encoding(value.text()).unwrap_or_else(|| value.clone());
        let is_a_part = key == "content" && body.get("content_type").is_some();
        let words = key.replace(['-', '_'], "");
        let is_start_up =
            ["userdata", "customdata", "startupscript"].iter().any(|it| words.contains(it));
        if cloud_init::is(text.text())
            || (is_a_part && body["content_type"].text() == "text/cloud-config")
        {
            cloud_init::read(recorder, &text);
        } else if (is_start_up || is_a_part) && text.text().trim_start().starts_with("#!") {
            recorder.follow(&text, &Written::new());
        } else if children(value).next().is_some() {
            start(recorder, value);
        }
    }
}

/// Follows the provisioners in `body`. `local_files` are those that Terraform writes beside itself.
pub(super) fn provision(recorder: &mut Recorder, body: &Node, local_files: &Written) {
    let run = recorder.run;
    let at_creation =
        |name| body[name].items().iter().filter(|it| unknown::name(&it["when"]) != Some("destroy"));
    let mut uploaded = Written::new();
    for upload in at_creation("file") {
        let source = upload["source"].text();
        let content = upload.get("content").or(local_files.get(&run.absolute(source))).cloned();
        if let Some((path, content)) =
            upload["destination"].as_str().zip(content.or_else(|| run.file(source)))
        {
            uploaded.insert(path.into(), content);
        }
    }
    nodes::read_files(recorder, &uploaded);
    for remote in at_creation("remote-exec") {
        let files = remote["scripts"].items().iter().chain(remote.get("script"));
        let mut script = Text::default();
        for command in remote["inline"]
            .items()
            .iter()
            .cloned()
            .chain(files.filter_map(|it| run.file(it.text())))
        {
            script.push_string(&command);
            script.push("\n", &command.origin);
        }
        recorder.follow(&run.lines.string(script, &remote.origin), &uploaded);
    }
    for local in at_creation("local-exec") {
        let mut script = Text::default();
        for (name, value) in local["environment"].entries() {
            script.push(&format!("export {name}={}\n", nodes::quoted(value.text())), &value.origin);
        }
        let folder = nodes::quoted(&run.absolute(local["working_dir"].text()));
        script.push(&format!("cd {folder}\n"), &local.origin);
        script.push_string(&local["command"]);
        recorder.follow(&run.lines.string(script, &local["command"].origin), local_files);
    }
}
