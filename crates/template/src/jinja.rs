//! The `.j2` templates of Nickel plans.

use groundup_manifest::{Error, Node, Origin};
use minijinja::machinery::{Token, tokenize};
use minijinja::value::{Serde, ValueKind};
use minijinja::{AutoEscape, Environment, ErrorKind, OutputSpanKind, UndefinedBehavior};

use crate::source::Source;
use crate::{Rendered, tera};

/// How many instructions one render may take.
const FUEL: u64 = 5_000_000;
/// The library takes stack for each link of `a + b + ...`, and for each `elif`.
const MAX_TOKENS_IN_A_TAG: usize = 1_000;
const MAX_ELIFS: usize = 500;

/// Renders `template`, whose first line is `at`. An undefined name is an error.
pub fn render_jinja(template: &str, at: &Origin, inputs: &Node) -> Result<Rendered, Error> {
    let environment = environment();
    // The library drops one final line break.
    let template = &(tera::with_loops_over_pairs(template) + "\n");
    refuse_long_chains(template, at)?;
    let rendered = environment
        .template_from_str(template)
        .and_then(|it| it.render_with_spans(Serde(inputs.to_json())));
    let (text, spans) = rendered.map_err(|error| describe(&error, template, at))?;
    let mut output = Source::default();
    for span in spans {
        let (piece, origin) = (&text[span.output_range()], at.at_line(span.line() as u32));
        match span.kind() {
            OutputSpanKind::Raw => output.push_lines(piece, &origin),
            _ => output.push(piece, &origin),
        }
    }
    Ok(Rendered(output))
}

fn refuse_long_chains(template: &str, at: &Origin) -> Result<(), Error> {
    let (mut in_this_tag, mut elifs) = (0, 0);
    for (token, span) in tokenize(template, false, Default::default()).map_while(Result::ok) {
        elifs += usize::from(matches!(token, Token::Ident("elif")));
        let opens =
            matches!(token, Token::VariableStart | Token::BlockStart | Token::TemplateData(_));
        in_this_tag = if opens { 0 } else { in_this_tag + 1 };
        let message = if in_this_tag > MAX_TOKENS_IN_A_TAG {
            format!("a tag has more than {MAX_TOKENS_IN_A_TAG} tokens")
        } else if elifs > MAX_ELIFS {
            format!("the template has more than {MAX_ELIFS} of `elif`")
        } else {
            continue;
        };
        return Err(Error::new(&at.at_line(span.start_line as u32), message));
    }
    Ok(())
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_fuel(Some(FUEL));
    // As Tera prints them, and as YAML reads them.
    environment.set_formatter(|out, state, value| match value.kind() {
        ValueKind::Bool => Ok(write!(out, "{}", value.is_true())?),
        ValueKind::None => Ok(()),
        _ => minijinja::escape_formatter(out, state, value),
    });
    tera::add_filters(&mut environment);
    environment
}

/// The library's details may quote a value, so most errors quote the template instead.
fn describe(error: &minijinja::Error, template: &str, at: &Origin) -> Error {
    let expression = error.range().and_then(|range| template.get(range)).unwrap_or_default();
    let message = match (error.kind(), error.detail()) {
        (ErrorKind::UndefinedError, _) => format!("the input in `{expression}` is absent"),
        (ErrorKind::OutOfFuel, _) => "the template does not end".into(),
        (
            kind @ (ErrorKind::SyntaxError | ErrorKind::UnknownFilter | ErrorKind::UnknownTest),
            Some(detail),
        ) => {
            format!("{kind}: {detail}")
        }
        (kind, _) => format!("{kind} in `{expression}`"),
    };
    Error::new(&at.at_line(error.line().unwrap_or(1) as u32), message)
}
