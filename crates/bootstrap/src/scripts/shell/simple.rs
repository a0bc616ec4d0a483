//! A simple command: its assignments, its words and its redirections.

use brush_parser::ast::{
    self, AssignmentName, AssignmentValue, CommandPrefixOrSuffixItem as Item,
    IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect,
};

use super::builtins::SILENT;
use super::words::OUTPUT;
use super::{Shell, unknown};
use crate::scripts::stream::{Piece, Stream};

impl Shell<'_> {
    pub(super) fn simple(&mut self, command: &ast::SimpleCommand, input: &[Piece]) -> Stream {
        let prefix = || command.prefix.iter().flat_map(|prefix| &prefix.0);
        let suffix = || command.suffix.iter().flat_map(|suffix| &suffix.0);
        let assignments = prefix().filter_map(|item| match item {
            Item::AssignmentWord(assignment, _) => Some(assignment),
            _ => None,
        });
        let redirects = prefix().chain(suffix()).filter_map(|item| match item {
            Item::IoRedirect(redirect) => Some(redirect),
            _ => None,
        });
        let redirects: Vec<_> = redirects.collect();
        let Some(name) = &command.word_or_name else {
            assignments.for_each(|assignment| self.assign(assignment));
            // `$(<file)` is the file.
            return self.with_redirects(&redirects, &[], |_, input| input.to_vec());
        };
        self.at = self.place_of(name.loc.as_ref());
        if matches!(&*name.value, "export" | "readonly" | "local" | "declare" | "typeset") {
            let is_local = !matches!(&*name.value, "export" | "readonly");
            suffix().for_each(|item| self.declare(item, is_local));
            return Stream::new();
        }

        let is_plain =
            |item: &Item| matches!(item, Item::Word(it) if !it.value.contains(['(', '`', '=']));
        if SILENT.contains(&&*name.value) && suffix().all(is_plain) {
            return Stream::new();
        }

        let mut words = self.fields(name);
        for item in suffix() {
            match item {
                Item::Word(word) | Item::AssignmentWord(_, word) => words.extend(self.fields(word)),
                Item::ProcessSubstitution(_, inner) => {
                    let output = self.process(inner);
                    words.push(self.keep(output));
                }
                Item::IoRedirect(_) => {}
            }
        }
        let mut hidden = Vec::new();
        for assignment in assignments {
            let name = variable_of(assignment);
            hidden.push((name, self.scope.get(name).cloned()));
            self.assign(assignment);
        }
        let output =
            self.with_redirects(&redirects, input, |shell, input| shell.execute(&words, input));
        for (name, value) in hidden.into_iter().rev() {
            self.scope.replace(name, value);
        }
        output
    }

    fn declare(&mut self, item: &Item, is_local: bool) {
        let name = match item {
            Item::AssignmentWord(assignment, _) => variable_of(assignment),
            Item::Word(word) => &word.value,
            _ => return,
        };
        if let Some(hidden) = self.hidden.last_mut().filter(|_| is_local) {
            hidden.push((name.into(), self.scope.get(name).cloned()));
        }
        if let Item::AssignmentWord(assignment, _) = item {
            self.assign(assignment);
        }
    }

    fn assign(&mut self, assignment: &ast::Assignment) {
        let name = variable_of(assignment);
        if assignment.loc.start.line > 0 {
            self.at = self.place_of(Some(&assignment.loc));
        }
        let mut items = self.scope.get(name).map(|items| items.to_vec()).unwrap_or_default();
        match &assignment.value {
            AssignmentValue::Scalar(word) => {
                let key = match &assignment.name {
                    AssignmentName::ArrayElementName(_, key) => self.text(key),
                    AssignmentName::VariableName(_) => "0".into(),
                };
                let text = self.text(&word.value);
                let text = if text == OUTPUT { unknown(name) } else { text };
                match items.iter_mut().find(|(known, _)| *known == key) {
                    Some((_, item)) if assignment.append => item.push_str(&text),
                    Some((_, item)) => *item = text,
                    None => items.push((key, text)),
                }
            }
            AssignmentValue::Array(elements) => {
                items.truncate(if assignment.append { items.len() } else { 0 });
                for (key, word) in elements {
                    if let Some(key) = key {
                        items.push((self.text(&key.value), self.text(&word.value)));
                    } else {
                        for field in self.fields(word) {
                            items.push((items.len().to_string(), field));
                        }
                    }
                }
            }
        }
        if self.spend(items.len()) && items.iter().all(|(_, item)| self.spend_on(item)) {
            self.scope.replace(name, Some(items.into()));
        }
    }

    /// Does `work` with the input that `redirects` give it, and sends its output where they say.
    pub(super) fn with_redirects(
        &mut self,
        redirects: &[&IoRedirect],
        input: &[Piece],
        work: impl FnOnce(&mut Self, &[Piece]) -> Stream,
    ) -> Stream {
        let (mut own_input, mut target) = (None, None);
        for redirect in redirects {
            match redirect {
                IoRedirect::HereDocument(
                    _,
                    ast::IoHereDocument { requires_expansion, doc, .. },
                ) => {
                    let text = match requires_expansion {
                        true => self.heredoc(&doc.value),
                        false => doc.value.clone(),
                    };
                    let start = self.place_of(doc.loc.as_ref());
                    own_input = Some(self.kept(&text).unwrap_or(vec![Piece::lines(&text, &start)]));
                }
                IoRedirect::HereString(_, word) => {
                    let text = self.text(&word.value);
                    own_input = Some(self.print(&text));
                }
                IoRedirect::File(None | Some(0), Kind::Read, Target::Filename(word)) => {
                    let name = self.text(&word.value);
                    own_input = Some(self.open(&name, input));
                }
                IoRedirect::File(_, Kind::Read, Target::ProcessSubstitution(_, inner)) => {
                    own_input = Some(self.process(inner));
                }
                IoRedirect::File(None | Some(1), kind, Target::Filename(word)) => {
                    target = Some((self.text(&word.value), matches!(kind, Kind::Append)));
                }
                IoRedirect::OutputAndError(word, appends) => {
                    target = Some((self.text(&word.value), *appends));
                }
                IoRedirect::File(None | Some(1), Kind::DuplicateOutput, _) => {
                    target = Some(("/dev/null".into(), false));
                }
                IoRedirect::File(..) => {}
            }
        }
        let output = work(self, own_input.as_deref().unwrap_or(input));
        let Some((name, appends)) = target else { return output };
        self.write(&name, output, appends);
        Stream::new()
    }

    fn process(&mut self, inner: &ast::SubshellCommand) -> Stream {
        let at = self.at.clone();
        let output = self.in_subshell(|shell| shell.list(&inner.list, &[]));
        self.at = at;
        output
    }
}

fn variable_of(assignment: &ast::Assignment) -> &str {
    let (AssignmentName::VariableName(name) | AssignmentName::ArrayElementName(name, _)) =
        &assignment.name;
    name
}
