//! cloud-init's `#cloud-config`: the files that it writes, and the commands that it then runs.

use groundup_manifest::Node;

use super::quoted;
use crate::infrastructure::lines::Text;
use crate::infrastructure::recorder::{Recorder, Written};
use crate::infrastructure::run::Run;

pub(in crate::infrastructure) fn is(text: &str) -> bool {
    let mut lines = text.trim_start().lines().skip_while(|line| line.starts_with("## template:"));
    lines.next().is_some_and(|line| line.trim_end() == "#cloud-config")
}

pub(in crate::infrastructure) fn read(recorder: &mut Recorder, text: &Node) {
    recorder.include(text);
    let run = recorder.run;
    let Some(documents) = run.documents(text) else {
        if ["kubectl", "helm ", "flux ", "/manifests/"].iter().any(|it| text.text().contains(it)) {
            recorder.miss();
        }
        return;
    };
    for config in &documents {
        let written = written_files(run, config);
        written.values().for_each(|content| recorder.include(content));
        super::read_files(recorder, &written);
        recorder.follow(&script(run, &config["bootcmd"]), &Written::new());
        recorder.follow(&script(run, &config["runcmd"]), &written);
    }
}

fn written_files(run: &Run, config: &Node) -> Written {
    let mut written = Written::new();
    for file in config["write_files"].items() {
        let is_encoded = ["b64", "base64"].iter().any(|it| file["encoding"].text().ends_with(it));
        let content =
            if is_encoded { run.decode(&file["content"]) } else { file.get("content").cloned() };
        let Some((path, content)) = file["path"].as_str().zip(content) else { continue };
        let mut text = Text::default();
        written.get(path).filter(|_| file["append"].is_true()).inspect(|it| text.push_string(it));
        text.push_string(&content);
        written.insert(path.into(), run.lines.string(text, &content.origin));
    }
    written
}

/// cloud-init makes one script of all the commands. One that is a list is a program and its arguments.
fn script(run: &Run, commands: &Node) -> Node {
    let mut script = Text::default();
    for command in commands.items() {
        script.push_string(command);
        for word in command.items() {
            script.push(&format!("{} ", quoted(word.text())), &word.origin);
        }
        script.push("\n", &command.origin);
    }
    run.lines.string(script, &commands.origin)
}
