//! Quoted templates, heredocs and template files.

use groundup_manifest::{Node, Origin};
use hcl_edit::parser::parse_template;
use hcl_edit::template::{
    Directive, Element, ForDirective, HeredocTemplate, IfDirective, Strip, Template,
};
use hcl_edit::{Span, Spanned};
use regex::regex;

use super::value::as_bool;
use super::{Scope, Source};
use crate::infrastructure::lines::Text;
use crate::infrastructure::run::Run;

/// Renders `template`. A name that `variables` lacks is unknown.
pub(in crate::infrastructure) fn render(
    run: &Run,
    template: &Node,
    variables: &Node,
) -> Option<Node> {
    run.spend_bytes(template.text().len())?;
    let source = Source::new(template.text(), &template.origin);
    let parsed = parse_template(&source.text).ok()?;
    Some(Scope::new(run, &source, variables).rendered(&parsed, Form::Lines(0), &template.origin))
}

#[derive(Clone, Copy)]
enum Form {
    Quoted,
    /// Lines of the file, each without so many blanks at its start.
    Lines(usize),
}

impl Scope<'_> {
    pub(super) fn quoted(&self, template: &Template, origin: &Origin) -> Node {
        match template.as_single_element() {
            Some(Element::Interpolation(only)) => self.value(&only.expr),
            _ => self.rendered(template, Form::Quoted, origin),
        }
    }

    /// The parser takes no indentation off the lines within a directive, so that is done here.
    pub(super) fn heredoc(&self, heredoc: &HeredocTemplate, origin: &Origin) -> Node {
        let span = heredoc.template.span().unwrap_or_default();
        let before = self.source.text[..span.start].trim_end();
        let is_indented = before.trim_end_matches(heredoc.delimiter.as_str()).ends_with("<<-");
        let lines =
            self.source.text[span].lines().filter(|it| is_indented && !it.trim().is_empty());
        let indent = lines.map(blanks).min().unwrap_or(0);
        self.rendered(&heredoc.template, Form::Lines(indent), origin)
    }

    fn rendered(&self, template: &Template, form: Form, origin: &Origin) -> Node {
        let mut writer = Writer { text: Text::default(), form };
        writer.template(self, template, Strip::None, Strip::None);
        self.run.lines.string(writer.text, origin)
    }
}

struct Writer {
    text: Text,
    form: Form,
}

impl Writer {
    /// `opening` and `closing` have the `~` of the tags around `template`.
    fn template(&mut self, scope: &Scope, template: &Template, opening: Strip, closing: Strip) {
        for (index, element) in template.iter().enumerate() {
            match element {
                Element::Literal(literal) => {
                    let before = index.checked_sub(1).and_then(|it| template.get(it));
                    let trims_start = before.map_or(opening, |it| tags(it).1).strip_end();
                    let after = template.get(index + 1).map_or(closing, |it| tags(it).0);
                    self.literal(scope, literal, trims_start, after.strip_start());
                }
                Element::Interpolation(interpolation) => {
                    let value = scope.value_at(&interpolation.expr, scope.source.origin(element));
                    match value.as_str() {
                        Some(_) => self.text.push_string(&value),
                        None => self.text.push_string(&scope.fault("text", &value.origin)),
                    }
                }
                Element::Directive(directive) => {
                    scope.run.nested(|| {
                        match &**directive {
                            Directive::If(choice) => self.choice(scope, choice),
                            Directive::For(each) => self.repetition(scope, each),
                        }
                        Some(())
                    });
                }
            }
        }
    }

    /// Terraform cuts text into lines first, so a `~` reaches no further than the line beside it.
    fn literal(&mut self, scope: &Scope, literal: &Spanned<String>, start: bool, end: bool) {
        let (origin, span) = (scope.source.origin(literal), literal.span().unwrap_or_default());
        if scope.run.spend_bytes(span.len()).is_none() {
            return;
        }
        let Form::Lines(indent) = self.form else {
            let text = if start { literal.trim_start() } else { literal.as_str() };
            return self.text.push(if end { text.trim_end() } else { text }, &origin);
        };
        let starts_a_line = scope.source.text[..span.start].ends_with('\n');
        let text = scope.source.text[span].replace("$${", "${").replace("%%{", "%{");
        let mut lines = text.split_inclusive('\n').zip(0..).peekable();
        while let Some((mut line, below)) = lines.next() {
            if below > 0 || starts_a_line {
                line = &line[indent.min(blanks(line))..];
            }
            if start && below == 0 {
                line = line.trim_start();
            }
            if end && lines.peek().is_none() {
                line = line.trim_end();
            }
            self.text.push(line, &origin.at_line(origin.line() + below));
        }
    }

    /// Where the condition is unknown, the first branch is taken.
    fn choice(&mut self, scope: &Scope, choice: &IfDirective) {
        let IfDirective { if_expr: first, else_expr: second, endif_expr: end, .. } = choice;
        let holds = as_bool(&scope.value(&first.cond_expr));
        if holds != Some(false) {
            let closing = second.as_ref().map_or(end.strip, |it| it.strip);
            self.template(scope, &first.template, first.strip, closing);
        }
        let Some(second) = second else { return };
        let text = &scope.source.text[second.template.span().unwrap_or_default()];
        match holds {
            Some(false) => self.template(scope, &second.template, second.strip, end.strip),
            None if regex!(r"kubectl |helm |flux |kind:").is_match(text) => {
                scope.run.is_partial.set(true)
            }
            _ => {}
        }
    }

    fn repetition(&mut self, scope: &Scope, each: &ForDirective) {
        let (head, closing) = (&each.for_expr, each.endfor_expr.strip);
        let collection = scope.value(&head.collection_expr);
        for scope in scope.turns(&collection, head.key_var.as_ref(), &head.value_var) {
            self.template(&scope, &head.template, head.strip, closing);
        }
    }
}

/// The `~` of the first tag of `element`, and of its last.
fn tags(element: &Element) -> (Strip, Strip) {
    match element {
        Element::Literal(_) => (Strip::None, Strip::None),
        Element::Interpolation(it) => (it.strip, it.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(it) => (it.if_expr.strip, it.endif_expr.strip),
            Directive::For(it) => (it.for_expr.strip, it.endfor_expr.strip),
        },
    }
}

fn blanks(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
