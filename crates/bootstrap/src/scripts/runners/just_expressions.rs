//! The expressions of a justfile: strings, variables, `/`, `+`, and the functions that give paths.

use groundup_manifest::path;

use super::run::Run;
use crate::scripts::shell::unknown;

impl Run<'_, '_> {
    pub(super) fn just_template(&mut self, template: &str) -> String {
        let mut parts = template.split("{{");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let (expression, after) = part.split_once("}}").unwrap_or((part, ""));
            text + &self.expression(&mut &tokens(expression)[..]) + after
        })
    }

    /// Takes one expression from the start of `rest`.
    fn expression(&mut self, rest: &mut &[&str]) -> String {
        self.nested(|run| {
            let mut text = run.term(rest);
            while let [operator @ ("/" | "+"), after @ ..] = *rest {
                *rest = after;
                text.push_str(if *operator == "/" { "/" } else { "" });
                text.push_str(&run.term(rest));
            }
            text
        })
    }

    fn term(&mut self, rest: &mut &[&str]) -> String {
        let Some(token) = rest.split_off_first() else { return String::new() };
        match (*token, *rest) {
            ("(", _) => self.arguments(rest).concat(),
            ("if", _) => unknown("output"),
            (name, ["(", after @ ..]) => {
                *rest = after;
                let arguments = self.arguments(rest);
                self.just_function(name, &arguments).unwrap_or_else(|| unknown(name))
            }
            _ if token.starts_with('`') => self.shell.substitute(token.trim_matches('`')),
            _ if token.starts_with(['"', '\'']) => token.trim_matches(['"', '\'']).into(),
            (name, _) => self.value(name).unwrap_or_else(|| unknown(name)),
        }
    }

    /// Takes all up to the closing parenthesis.
    fn arguments(&mut self, rest: &mut &[&str]) -> Vec<String> {
        let mut arguments = Vec::new();
        while rest.first() != Some(&")") {
            arguments.push(self.expression(rest));
            if rest.first() != Some(&",") {
                break;
            }
            rest.split_off_first();
        }
        rest.split_off_first();
        arguments
    }

    fn just_function(&mut self, name: &str, arguments: &[String]) -> Option<String> {
        Some(match (name.strip_suffix("ectory").unwrap_or(name), arguments) {
            ("justfile_dir" | "invocation_dir", []) => path::parent(&self.root_file()).into(),
            ("source_dir" | "module_dir", []) => path::parent(&self.own_file()).into(),
            ("parent_dir", [name]) => path::parent(name).into(),
            ("just_executable", []) => "just".into(),
            ("require" | "which" | "clean" | "trim", [text]) => text.clone(),
            ("absolute_path" | "canonicalize", [name]) => self.shell.absolute(name),
            ("quote", [text]) => format!("'{text}'"),
            ("join", parts) => parts.join("/"),
            ("env" | "env_var", [name]) => unknown(name),
            ("env" | "env_var_or_default", [_, default]) => {
                self.shell.note_default(default);
                default.clone()
            }
            _ => return None,
        })
    }
}

/// The tokens of a line, up to its comment.
pub(super) fn tokens(line: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    let (mut tokens, mut rest) = (Vec::new(), line.trim());
    while let Some(first) = rest.chars().next().filter(|first| *first != '#') {
        let end = match first {
            '"' | '\'' | '`' => rest[1..].find(first).map(|end| end + 2),
            _ if rest.starts_with(":=") || rest.starts_with("&&") => Some(2),
            _ if is_in_name(first) => {
                let mut end = 0;
                while let Some(letter) = rest[end..].chars().next() {
                    end += match letter {
                        _ if is_in_name(letter) => letter.len_utf8(),
                        _ if rest[end..].starts_with("::") => 2,
                        _ => break,
                    };
                }
                Some(end)
            }
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.extend((token != "\\").then_some(token));
        rest = after.trim_start();
    }
    tokens
}
