//! Runs a template on the library, within a budget, noting which line wrote what.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gotmpl::parse::Parser;
use gotmpl::{MissingKey, Template, TemplateError, Value};
use groundup_manifest::Node;

use crate::application_set::SetEvaluation;
use crate::budget::{Budget, STEP};
use crate::fault::{Fault, Result};
use crate::functions::{self, apply};
use crate::probes::{FIELD, GUARD, LINE, LOST_CHANGE, METHOD, Probes};
use crate::source::Source;
use crate::{Failure, unknown, value};

/// How deep `tpl` may call itself.
const MAX_NESTING: usize = 4;
const MAX_FILES: usize = 200;
/// Compiling a pattern or a template is slow, however short it is.
const COMPILE: usize = 8 << 10;
/// The functions that the library provides and we leave as they are.
const BUILT_IN: [&str; 18] = [
    "and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or",
    "print", "println", "slice", "urlquery",
];

#[derive(Clone)]
pub(crate) enum Dialect {
    ResourceSet { inputs: Value },
    Helmfile,
    ApplicationSet(Arc<SetEvaluation>),
}

/// The output, each line of it placed at the line of `source` that wrote it.
pub(crate) fn render(
    source: &Source,
    dialect: &Dialect,
    data: &Node,
    read_file: &dyn Fn(&str) -> Option<String>,
) -> std::result::Result<Source, Failure> {
    let run = Run { dialect: dialect.clone(), nesting: 0, state: Arc::default() };
    let place = |fault: Fault| fault.at(&source.origin(run.state().line));
    let template = run.compile(&source.text).map_err(place)?;
    let dot = value::from_node(data).map_err(place)?;
    loop {
        let mut output = Output { run: &run, source, written: Source::default() };
        match execute(&template, &dot, &mut output) {
            Ok(()) => return Ok(output.written),
            // The library's functions cannot borrow `read_file`, so start again with the file.
            Err(Fault::NeedsFile(path)) if run.state().files.len() < MAX_FILES => {
                let content = read_file(&path).map(Value::from);
                run.state().files.insert(path, content);
            }
            Err(fault) => return Err(place(fault)),
        }
    }
}

fn execute(template: &Template, dot: &Value, output: &mut Output) -> Result<()> {
    Ok(template.execute_template_fmt(output, "", dot)?)
}

/// What the functions of one render share.
#[derive(Clone)]
struct Run {
    dialect: Dialect,
    nesting: usize,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The line of the outermost template that is running.
    line: usize,
    budget: Budget,
    files: BTreeMap<String, Option<Value>>,
}

impl Run {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reach(&self, line: usize) {
        if self.nesting == 0 {
            self.state().line = line;
        }
    }

    fn compile(&self, text: &str) -> Result<Template> {
        let (open, close) = match self.dialect {
            Dialect::ResourceSet { .. } => ("<<", ">>"),
            Dialect::Helmfile | Dialect::ApplicationSet(_) => ("{{", "}}"),
        };
        self.state().budget.spend(COMPILE + text.len())?;
        // The library lets the marker before a comment trim after it too. Give it its own comment.
        let text = &text.replace(&format!("{open}- /*"), &format!("{open}- /**/{close}{open}/*"));
        let parsed = Parser::new(text, open, close).and_then(Parser::parse);
        if let Err(TemplateError::Parse { line, .. } | TemplateError::Lex { line, .. }) = parsed {
            self.reach(line);
        }
        let (main, defines) = parsed?;

        let mut template = Template::new("").missing_key(MissingKey::Error);
        // The maps of an ApplicationSet may be open, which the library's lookups cannot know.
        let is_a_set = matches!(self.dialect, Dialect::ApplicationSet(_));
        let mut probes = Probes::new(text, is_a_set);
        let defines = defines.into_iter().map(|define| (define.name, define.body));
        for (name, mut body) in defines.chain([("".into(), main)]) {
            probes.add_to(&mut body);
            template = template.add_parse_tree(&name, body);
        }
        let names = probes.functions.into_iter().chain([LINE, GUARD, FIELD].map(Into::into));
        let is_ours = |name: &str| !BUILT_IN.contains(&name) || (is_a_set && name == "index");
        for name in names.filter(|name| is_ours(name)) {
            let run = self.clone();
            template = template.func(&name.clone(), move |args| {
                Ok(run.call(&name, args).map_err(|fault| fault.within(&name))?)
            });
        }
        Ok(template)
    }

    fn call(&self, name: &str, args: &[Value]) -> Result<Value> {
        if name.starts_with("regex") || name.starts_with("mustRegex") {
            self.state().budget.spend(COMPILE)?;
        }
        let outcome = match (name, &self.dialect) {
            (LINE, _) => Some(apply(args, |line: i64| {
                self.reach(line as usize);
                self.state().budget.spend(STEP).map(|()| "")
            })),
            (GUARD, _) => Some(apply(args, |user: &str, value: &Value| self.guard(user, value))),
            (LOST_CHANGE, _) => Some(Err(Fault::unsupported("cannot change this map in place"))),
            (METHOD, _) => Some(Err(Fault::unsupported("cannot call a method"))),
            ("inputs", Dialect::ResourceSet { inputs }) => Some(apply(args, || inputs.clone())),
            (_, Dialect::ResourceSet { .. }) => {
                unknown::rewrite(name, args).map(Ok).or_else(|| functions::resource_set(name, args))
            }
            (_, Dialect::ApplicationSet(set)) => Some(set.call(name, args)),
            ("tpl", _) => Some(apply(args, |text: &str, dot: &Value| self.tpl(text, dot))),
            ("isFile", _) => Some(apply(args, |path: &str| Ok(self.file(path)?.is_some()))),
            ("readFile", _) => Some(apply(args, |path: &str| {
                self.file(path)?.ok_or_else(|| Fault::invalid("no such file"))
            })),
            _ => functions::helmfile(name, args),
        };
        outcome.unwrap_or_else(|| Err(Fault::Unsupported(format!("cannot evaluate `{name}`"))))
    }

    fn guard(&self, user: &str, value: &Value) -> Result<Value> {
        self.state().budget.spend_on(value)?;
        match &self.dialect {
            Dialect::ResourceSet { .. } => unknown::check_use(user, value).map(|()| value.clone()),
            Dialect::ApplicationSet(set) => Ok(set.guard(user, value)),
            Dialect::Helmfile => Ok(value.clone()),
        }
    }

    fn tpl(&self, text: &str, dot: &Value) -> Result<String> {
        if self.nesting == MAX_NESTING {
            return Err(Fault::too_large());
        }
        let run = Self { nesting: self.nesting + 1, ..self.clone() };
        let mut output =
            Output { run: &run, source: &Source::default(), written: Source::default() };
        execute(&run.compile(text)?, dot, &mut output)?;
        Ok(output.written.text)
    }

    fn file(&self, path: &str) -> Result<Option<Value>> {
        self.state().files.get(path).cloned().ok_or_else(|| Fault::NeedsFile(path.to_owned()))
    }
}

struct Output<'a> {
    run: &'a Run,
    source: &'a Source,
    written: Source,
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut state = self.run.state();
        let cost = text.len() + STEP * text.matches('\n').count();
        state.budget.spend(cost).map_err(|_| fmt::Error)?;
        self.written.push(text, &self.source.origin(state.line));
        Ok(())
    }
}
