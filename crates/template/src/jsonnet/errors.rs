//! The library's errors as messages. It has none of its own.

use std::fmt::Debug;

use groundup_manifest::{Error, Origin};
use rsjsonnet_lang::lexer::LexError;
use rsjsonnet_lang::parser::ParseError;
use rsjsonnet_lang::program::{
    AnalyzeError, EvalError, EvalErrorKind, EvalStackTraceItem, LoadError,
};
use rsjsonnet_lang::span::SpanId;

use crate::Failure;

pub(super) fn of_loading(error: &LoadError) -> (SpanId, String) {
    use {AnalyzeError::*, LexError::*};
    let (span, problem) = match error {
        LoadError::Parse(ParseError::Expected { span, .. }) => (span, "unexpected token".into()),
        LoadError::Analyze(UnknownVariable { span, name }) => {
            (span, format!("unknown variable `{name}`"))
        }
        LoadError::Analyze(
            RepeatedLocalName { repeated_span, name, .. }
            | RepeatedFieldName { repeated_span, name, .. }
            | RepeatedParamName { repeated_span, name, .. },
        ) => (repeated_span, format!("`{name}` is defined twice")),
        LoadError::Analyze(
            error @ (SelfOutsideObject { self_span: span }
            | SuperOutsideObject { super_span: span }
            | DollarOutsideObject { dollar_span: span }
            | PositionalArgAfterNamed { arg_span: span }
            | TextBlockAsImportPath { span }
            | ComputedImportPath { span }),
        ) => (span, variant_in_words(error)),
        LoadError::Lex(
            error @ (InvalidChar { span, .. }
            | InvalidUtf8 { span, .. }
            | UnfinishedMultilineComment { span }
            | LeadingZeroInNumber { span }
            | MissingFracDigits { span }
            | MissingExpDigits { span }
            | MissingDigitAfterUnderscore { span }
            | ExpOverflow { span }
            | InvalidEscapeInString { span, .. }
            | IncompleteUnicodeEscape { span }
            | InvalidUtf16EscapeSequence { span, .. }
            | UnfinishedString { span }
            | MissingLineBreakAfterTextBlockStart { span }
            | MissingWhitespaceTextBlockStart { span }
            | InvalidTextBlockTermination { span }),
        ) => (span, variant_in_words(error)),
    };
    (*span, format!("bad Jsonnet: {problem}"))
}

pub(super) fn of_evaluating(error: &EvalError, at: &Origin) -> Failure {
    use EvalErrorKind::*;
    let unsupported = |message: &str| Failure::Unsupported(Error::new(at, message));
    let problem = match &error.kind {
        StackOverflow => return unsupported("the Jsonnet recurses too deep"),
        // go-jsonnet's reader of YAML takes more than the library's.
        Other { message, .. } if message.contains("YAML") => {
            return unsupported("`std.parseYaml` is given text that it may not read");
        }
        ExplicitError { message, .. } | AssertFailed { message: Some(message), .. } => {
            message.lines().next().unwrap_or_default().into()
        }
        UnknownObjectField { field_name, .. } => format!("there is no field `{field_name}`"),
        UnknownExtVar { name } => format!("the external variable `{name}` is not set"),
        UnknownCallParam { param_name, .. } => format!("there is no parameter `{param_name}`"),
        CallParamNotBound { param_name, .. } => format!("the argument `{param_name}` is missing"),
        InvalidStdFuncArgType { func_name, .. } => {
            format!("`std.{func_name}` is given a value of the wrong type")
        }
        // Its message may quote a value.
        Other { .. } => "a standard function refuses its arguments".into(),
        other => variant_in_words(other),
    };
    Failure::Invalid(Error::new(at, format!("the Jsonnet fails: {problem}")))
}

/// Where it failed, and then each place that led there.
pub(super) fn spans(error: &EvalError) -> impl Iterator<Item = SpanId> {
    use {EvalErrorKind::*, EvalStackTraceItem::*};
    let own = match error.kind {
        InvalidIndexedType { span, .. }
        | InvalidSlicedType { span, .. }
        | SliceIndexOrStepIsNotNumber { span, .. }
        | StringIndexIsNotNumber { span, .. }
        | ArrayIndexIsNotNumber { span, .. }
        | NumericIndexIsNotValid { span, .. }
        | NumericIndexOutOfRange { span, .. }
        | ObjectIndexIsNotString { span, .. }
        | RepeatedFieldName { span, .. }
        | FieldNameIsNotString { span, .. }
        | UnknownObjectField { span, .. }
        | FieldOfNonObject { span }
        | SuperWithoutSuperObject { span }
        | ForSpecValueIsNotArray { span, .. }
        | CondIsNotBool { span, .. }
        | InvalidUnaryOpType { span, .. }
        | AssertFailed { span, .. }
        | ExplicitError { span, .. } => Some(span),
        CalleeIsNotFunction { span, .. }
        | TooManyCallArgs { span, .. }
        | UnknownCallParam { span, .. }
        | RepeatedCallParam { span, .. }
        | CallParamNotBound { span, .. }
        | InvalidBinaryOpTypes { span, .. }
        | NumberNotBitwiseSafe { span }
        | NumberOverflow { span }
        | NumberNan { span }
        | DivByZero { span }
        | ShiftByNegative { span }
        | Other { span, .. } => span,
        _ => None,
    };
    let callers = error.stack_trace.iter().rev().filter_map(|item| match *item {
        Expr { span } | Variable { span, .. } | Import { span } => Some(span),
        Call { span, .. } | ArrayItem { span, .. } | ObjectField { span, .. } => span,
        _ => None,
    });
    own.into_iter().chain(callers)
}

/// `DivByZero { .. }` as "div by zero".
fn variant_in_words(error: &impl Debug) -> String {
    let mut words = String::new();
    for letter in format!("{error:?}").chars().take_while(char::is_ascii_alphanumeric) {
        words.extend((letter.is_ascii_uppercase() && !words.is_empty()).then_some(' '));
        words.push(letter.to_ascii_lowercase());
    }
    words
}
