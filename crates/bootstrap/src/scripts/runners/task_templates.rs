//! The Go templates of a Taskfile. Most of their inputs are not known, so no engine can render them.

use groundup_manifest::path;

use super::run::Run;
use crate::scripts::shell::unknown;

impl Run<'_, '_> {
    /// Both arms of an `if` are kept where they are lines, and else the first. Lines stay in place.
    pub(super) fn task_template(&mut self, template: &str) -> String {
        let mut parts = template.split("{{");
        let mut text = parts.next().unwrap_or_default().to_owned();
        // For each open block, whether its text is being left out.
        let mut blocks: Vec<bool> = Vec::new();
        for part in parts {
            let (action, after) = part.split_once("}}").unwrap_or((part, ""));
            let action = action.trim_matches(['-', ' ', '\n']);
            match action.split(' ').next().unwrap_or_default() {
                "if" | "range" | "with" => blocks.push(blocks.last() == Some(&true)),
                "else" => blocks.last_mut().into_iter().for_each(|it| *it |= !after.contains('\n')),
                "end" => _ = blocks.pop(),
                _ if blocks.last() == Some(&true) || action.starts_with("/*") => {}
                _ if action.contains(":=") => {}
                _ => text.push_str(&self.nested(|run| run.pipeline(action))),
            }
            if blocks.last() != Some(&true) {
                text.push_str(after);
            }
        }
        text
    }

    fn pipeline(&mut self, action: &str) -> String {
        let commands = tokens(action);
        // What the last command gave, which is `None` for a variable that is not set.
        let mut piped: Option<Option<String>> = None;
        for command in commands.split(|token| *token == "|") {
            let Some((name, rest)) = command.split_first() else { break };
            let mut values: Vec<Option<String>> = rest.iter().map(|it| self.operand(it)).collect();
            values.extend(piped);
            piped = Some(match (*name, &values[..]) {
                (_, []) => self.operand(name),
                ("default", [default, value]) => {
                    value.clone().filter(|value| !value.is_empty()).or_else(|| {
                        default.iter().for_each(|default| self.shell.note_default(default));
                        default.clone()
                    })
                }
                ("trim" | "toString" | "toSlash" | "fromSlash" | "clean", [value]) => value.clone(),
                ("quote" | "shellQuote" | "q", [Some(value)]) => Some(format!("\"{value}\"")),
                ("dir", [Some(value)]) => Some(path::parent(value).into()),
                ("base", [Some(value)]) => Some(path::file_name(value).into()),
                ("splitList", [Some(by), Some(value)]) => Some(value.replace(by, " ")),
                ("joinPath", parts) => {
                    parts.iter().cloned().collect::<Option<Vec<_>>>().map(|it| it.join("/"))
                }
                _ => None,
            });
        }
        let name = commands.iter().find(|token| token.starts_with('.'));
        piped.flatten().unwrap_or_else(|| unknown(name.unwrap_or(&"output")))
    }

    fn operand(&mut self, token: &str) -> Option<String> {
        if let Some(quoted) = token.strip_prefix(['"', '`']) {
            return Some(quoted.trim_end_matches(['"', '`']).into());
        }
        Some(match token.strip_prefix('.')? {
            "ROOT_DIR" | "USER_WORKING_DIR" => path::parent(&self.root_file()).into(),
            "TASKFILE_DIR" => path::parent(&self.own_file()).into(),
            "TASK_DIR" => self.shell.absolute("."),
            "TASK" => self.task?.name.clone(),
            "CLI_ARGS" => String::new(),
            name => self.value(name)?,
        })
    }
}

fn tokens(action: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), action.trim());
    while let Some(first) = rest.chars().next() {
        let end = match first {
            '"' | '`' => rest[1..].find(first).map(|end| end + 2),
            '|' => Some(1),
            _ => rest.find(|letter: char| letter.is_whitespace() || letter == '|'),
        };
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}
