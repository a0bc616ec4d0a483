//! Rewrites a parsed template so that it reports on itself as it runs.
//!
//! The library has no hooks, and its run-time errors have no position. So every line of text and
//! every action is preceded by a call of [`LINE`], and every argument is passed through [`GUARD`].

use std::collections::BTreeSet;
use std::mem;

use gotmpl::parse::{
    ActionNode, BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, Pos, SmolStr,
    TextNode,
};

use crate::functions::IN_PLACE;

/// Takes the line that is about to run, and prints nothing. No template can spell this name.
pub(crate) const LINE: &str = "#line";
/// Takes the name of a function or keyword and a value on its way there, and returns the value.
pub(crate) const GUARD: &str = "#guard";
/// Takes a value and the names of fields, and returns what lies there.
pub(crate) const FIELD: &str = "#field";
/// Stands for a call that changes a map which no variable names.
pub(crate) const LOST_CHANGE: &str = "#change";
/// Stands for a method of a Go value, such as `Compare` of a version.
pub(crate) const METHOD: &str = "#method";

pub(crate) struct Probes<'a> {
    text: &'a str,
    newlines: Vec<usize>,
    /// Fields are read through [`FIELD`].
    reads_fields: bool,
    /// The functions that the template names.
    pub(crate) functions: BTreeSet<SmolStr>,
}

impl<'a> Probes<'a> {
    pub(crate) fn new(text: &'a str, reads_fields: bool) -> Self {
        let newlines = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { text, newlines, reads_fields, functions: BTreeSet::new() }
    }

    pub(crate) fn add_to(&mut self, list: &mut ListNode) {
        for mut node in mem::take(&mut list.nodes) {
            let pos = match &mut node {
                Node::Text(text) => {
                    self.split_text(text, &mut list.nodes);
                    continue;
                }
                Node::Action(action) => self.pipe(&mut action.pipe),
                Node::If(branch) => self.branch("if", branch),
                Node::With(branch) => self.branch("with", branch),
                Node::Range(branch) => self.branch("range", branch),
                Node::Template(call) => call.pipe.as_mut().map_or(call.pos, |pipe| self.pipe(pipe)),
                Node::List(list) => {
                    self.add_to(list);
                    list.pos
                }
                Node::Define(define) => define.pos,
                Node::Break(pos) | Node::Continue(pos) => *pos,
            };
            list.nodes.extend([self.line_probe(pos.offset), node]);
        }
    }

    fn split_text(&self, node: &TextNode, nodes: &mut Vec<Node>) {
        // The position is from before trim markers took their white space.
        let trimmed = self.text.get(node.pos.offset..).and_then(|rest| rest.find(&*node.text));
        let mut offset = node.pos.offset + trimmed.unwrap_or(0);
        for line in node.text.split_inclusive('\n') {
            let text = Node::Text(TextNode { pos: node.pos, text: line.into() });
            nodes.extend([self.line_probe(offset), text]);
            offset += line.len();
        }
    }

    fn branch(&mut self, keyword: &str, branch: &mut BranchNode) -> Pos {
        self.add_to(&mut branch.body);
        branch.else_body.iter_mut().for_each(|body| self.add_to(body));
        let pos = self.pipe(&mut branch.pipe);
        branch.pipe.commands.push(guard(keyword, None, pos));
        pos
    }

    fn pipe(&mut self, pipe: &mut PipeNode) -> Pos {
        let (is_discarded, mut changed) = (pipe.decl == ["$_"], None);
        for mut command in mem::take(&mut pipe.commands) {
            if let [Expr::Identifier(_, name), target, ..] = &mut command.args[..]
                && IN_PLACE.contains(&name.as_str())
            {
                match target {
                    Expr::Variable(_, variable, fields) if fields.is_empty() => {
                        changed = Some(variable.clone());
                    }
                    _ if is_discarded => *name = LOST_CHANGE.into(),
                    _ => {}
                }
            }
            let takes_arguments = command.args.len() > 1 || !pipe.commands.is_empty();
            if let Expr::Chain(pos, ..) | Expr::Variable(pos, ..) = command.args[0]
                && takes_arguments
                && self.reads_fields
            {
                command.args[0] = Expr::Identifier(pos, METHOD.into());
            }
            command.args.iter_mut().for_each(|argument| self.expression(argument));
            if let [Expr::Identifier(pos, name), arguments @ ..] = &mut command.args[..] {
                if !pipe.commands.is_empty() {
                    pipe.commands.push(guard(name, None, *pos));
                }
                for argument in arguments {
                    let unguarded = mem::replace(argument, Expr::Nil(*pos));
                    *argument = Expr::Pipe(*pos, pipe_of(guard(name, Some(unguarded), *pos)));
                }
            }
            pipe.commands.push(command);
            if let Some(variable) = changed.take() {
                let (pos, commands) = (pipe.pos, mem::take(&mut pipe.commands));
                let assignment = PipeNode { pos, decl: vec![variable], commands, is_assign: true };
                pipe.commands.push(CommandNode { pos, args: vec![Expr::Pipe(pos, assignment)] });
            }
        }
        pipe.pos
    }

    fn expression(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Identifier(_, name) => _ = self.functions.insert(name.clone()),
            Expr::Pipe(_, pipe) => _ = self.pipe(pipe),
            Expr::Chain(_, inner, _) => self.expression(inner),
            _ => {}
        }
        if self.reads_fields {
            read_through_field(expression);
        }
    }

    fn line_probe(&self, offset: usize) -> Node {
        let line = self.newlines.partition_point(|&newline| newline < offset) + 1;
        let pos = Pos::new(offset, line);
        let line = Expr::Number(pos, Number::Int(line as i64));
        let args = vec![Expr::Identifier(pos, LINE.into()), line];
        Node::Action(ActionNode { pos, pipe: pipe_of(CommandNode { pos, args }) })
    }
}

fn read_through_field(expression: &mut Expr) {
    let pos = expression.pos();
    let (start, fields) = match expression {
        Expr::Field(_, fields) => (Expr::Dot(pos), fields),
        Expr::Variable(_, name, fields) if !fields.is_empty() => {
            (Expr::Variable(pos, name.clone(), Vec::new()), fields)
        }
        Expr::Chain(_, inner, fields) => (mem::replace(&mut **inner, Expr::Nil(pos)), fields),
        _ => return,
    };
    let keys = fields.iter().map(|field| Expr::String(pos, field.as_str().into()));
    let args = [Expr::Identifier(pos, FIELD.into()), start].into_iter().chain(keys).collect();
    *expression = Expr::Pipe(pos, pipe_of(CommandNode { pos, args }));
}

/// Without an argument, it guards what is piped into it.
fn guard(user: &str, argument: Option<Expr>, pos: Pos) -> CommandNode {
    let call = [Expr::Identifier(pos, GUARD.into()), Expr::String(pos, user.into())];
    CommandNode { pos, args: call.into_iter().chain(argument).collect() }
}

fn pipe_of(command: CommandNode) -> PipeNode {
    PipeNode { pos: command.pos, decl: Vec::new(), commands: vec![command], is_assign: false }
}
