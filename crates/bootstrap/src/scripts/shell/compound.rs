//! Lists, pipelines, conditions, loops and functions.

use std::mem;
use std::rc::Rc;

use brush_parser::ast::{self, AndOr, Command, CompoundCommand, CompoundList};
use groundup_catalogue::symbol;

use super::{Function, Shell, unknown};
use crate::pattern::matches;
use crate::scripts::stream::{Piece, Stream};

impl Shell<'_> {
    pub(super) fn list(&mut self, list: &CompoundList, input: &[Piece]) -> Stream {
        let mut output = Stream::new();
        for ast::CompoundListItem(chain, _) in &list.0 {
            output.extend(self.pipeline(&chain.first, input));
            let is_test = match chain.first.seq.first() {
                Some(Command::ExtendedTest(..)) => true,
                Some(command) => matches!(name_of(command), "[" | "test"),
                None => false,
            };
            for link in &chain.additional {
                output.extend(match link {
                    AndOr::And(next) if !is_test => self.pipeline(next, input),
                    AndOr::And(next) | AndOr::Or(next) => {
                        self.branch([next], |shell, next| shell.pipeline(next, input))
                    }
                });
            }
        }
        output
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, input: &[Piece]) -> Stream {
        let mut piped: Option<Stream> = None;
        for command in &pipeline.seq {
            piped = Some(self.command(command, piped.as_deref().unwrap_or(input)));
        }
        piped.unwrap_or_default()
    }

    fn command(&mut self, command: &Command, input: &[Piece]) -> Stream {
        if !self.spend(1 + input.len()) {
            return Stream::new();
        }
        match command {
            Command::Simple(simple) => self.simple(simple, input),
            Command::Compound(compound, redirects) => self.redirected(compound, redirects, input),
            Command::Function(ast::FunctionDefinition { fname, body }) => {
                let function = Function { body: body.clone(), start: self.start.clone() };
                Rc::make_mut(&mut self.functions).insert(fname.value.clone(), function.into());
                Stream::new()
            }
            Command::ExtendedTest(..) => Stream::new(),
        }
    }

    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: Option<&[String]>,
        input: &[Piece],
    ) -> Stream {
        // Taking it out ends recursion, whose condition is not known.
        let Some(function) = Rc::make_mut(&mut self.functions).remove(name) else {
            return Stream::new();
        };
        let outer = mem::replace(&mut self.scope.arguments, arguments.map(Rc::from));
        self.hidden.push(Vec::new());
        let ast::FunctionBody(body, redirects) = &function.body;
        let output =
            self.in_text(&function.start, |shell| shell.redirected(body, redirects, input));
        for (name, value) in self.hidden.pop().into_iter().flatten().rev() {
            self.scope.replace(&name, value);
        }
        self.scope.arguments = outer;
        Rc::make_mut(&mut self.functions).insert(name.into(), function);
        output.unwrap_or_else(|| {
            self.lose_track();
            Stream::new()
        })
    }

    fn redirected(
        &mut self,
        compound: &CompoundCommand,
        redirects: &Option<ast::RedirectList>,
        input: &[Piece],
    ) -> Stream {
        let redirects: Vec<_> = redirects.iter().flat_map(|list| &list.0).collect();
        self.with_redirects(&redirects, input, |shell, input| shell.compound(compound, input))
    }

    fn compound(&mut self, compound: &CompoundCommand, input: &[Piece]) -> Stream {
        match compound {
            CompoundCommand::BraceGroup(group) => self.list(&group.list, input),
            CompoundCommand::Subshell(inner) => {
                self.in_subshell(|shell| shell.list(&inner.list, input))
            }
            CompoundCommand::IfClause(clause) => {
                let elses = || clause.elses.iter().flatten();
                let later = elses().filter_map(|arm| arm.condition.as_ref());
                for condition in [&clause.condition].into_iter().chain(later) {
                    self.list(condition, input);
                }
                let arms = [&clause.then].into_iter().chain(elses().map(|arm| &arm.body));
                self.branch(arms, |shell, arm| shell.list(arm, input))
            }
            CompoundCommand::CaseClause(clause) => self.case(clause, input),
            CompoundCommand::ForClause(clause) => {
                let items = match &clause.values {
                    Some(words) => words.iter().flat_map(|word| self.fields(word)).collect(),
                    None => self.fields(&ast::Word::new("\"$@\"")),
                };
                let mut output = Stream::new();
                for item in items {
                    self.scope.set(&clause.variable_name, &item);
                    output.extend(self.list(&clause.body.list, input));
                }
                output
            }
            CompoundCommand::ArithmeticForClause(clause) => self.list(&clause.body.list, input),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.repeat(&clause.0, &clause.1.list, input)
            }
            CompoundCommand::Coprocess(clause) => self.command(&clause.body, &[]),
            CompoundCommand::Arithmetic(_) => Stream::new(),
        }
    }

    fn case(&mut self, clause: &ast::CaseClauseCommand, input: &[Piece]) -> Stream {
        let subject = self.text(&clause.value.value);
        let mut is_decided = !symbol::is_in(&subject) && !self.is_default(&subject);
        for item in &clause.cases {
            let patterns: Vec<_> =
                item.patterns.iter().map(|word| self.text(&word.value)).collect();
            is_decided &= !patterns.iter().any(|pattern| pattern.contains(['?', '[', '(', '$']));
            if is_decided && patterns.iter().any(|pattern| matches(pattern, &subject)) {
                return item.cmd.iter().flat_map(|arm| self.list(arm, input)).collect();
            }
        }
        // Options add up, and so do arms that fall through.
        let is_exclusive = |item: &ast::CaseItem| {
            matches!(item.post_action, ast::CaseItemPostAction::ExitCase)
                && !item.patterns.iter().all(|word| word.value.starts_with('-'))
        };
        let choice = clause.cases.iter().all(is_exclusive).then(|| self.next_choice());
        self.branch(clause.cases.iter().filter(|_| !is_decided), |shell, item| {
            let follow =
                |shell: &mut Self| item.cmd.iter().flat_map(|arm| shell.list(arm, input)).collect();
            let patterns: Vec<&str> = item.patterns.iter().map(|word| &*word.value).collect();
            match choice {
                Some(choice) => shell.in_arm(choice, &patterns.join("|"), follow),
                None => follow(shell),
            }
        })
    }

    /// A loop is taken for each line that it reads, or for as long as it uses up arguments.
    fn repeat(&mut self, condition: &CompoundList, body: &CompoundList, input: &[Piece]) -> Stream {
        let first = condition.0.first().and_then(|item| item.0.first.seq.first());
        let mut output = Stream::new();
        if first.map(name_of) == Some("read") {
            let text = self.text_of(input).filter(|text| !text.is_empty());
            for line in text.unwrap_or_else(|| unknown("line")).lines() {
                if !line.trim().is_empty() && !line.trim().starts_with('#') {
                    self.list(condition, &[Piece::printed(line, &self.at)]);
                    output.extend(self.list(body, &[]));
                }
            }
            return output;
        }
        loop {
            let left = |shell: &Self| shell.scope.arguments.as_ref().map_or(0, |left| left.len());
            let before = left(self);
            self.list(condition, input);
            output.extend(self.list(body, input));
            if !(1..before).contains(&left(self)) {
                return output;
            }
        }
    }
}

/// The first word of a simple command, as it is written.
fn name_of(command: &Command) -> &str {
    match command {
        Command::Simple(ast::SimpleCommand { word_or_name: Some(name), .. }) => &name.value,
        _ => "",
    }
}
