//! Strings that hold `${NAME}`, which stands for a value that we do not have. The mark
//! of a Secret's value is passed on in the same way, so that no function can spell the value out.

use std::sync::LazyLock;

use gotmpl::Value;
use regex::Regex;

use crate::fault::{Fault, Result};
use crate::functions::Lookup;

/// Functions and keywords that pass a string on whole. They take an unknown one to be non-empty.
const CARRIERS: [&str; 29] = [
    "append",
    "cat",
    "coalesce",
    "default",
    "dict",
    "dig",
    "indent",
    "join",
    "list",
    "mustToJson",
    "mustToYaml",
    "nindent",
    "or",
    "prepend",
    "print",
    "printf",
    "println",
    "push",
    "quote",
    "squote",
    "ternary",
    "toJson",
    "toPrettyJson",
    "toRawJson",
    "toString",
    "toYaml",
    "trim",
    "tuple",
    "with",
];

/// Functions that turn their last argument into another scalar, which is just as unknown.
const REWRITERS: [&str; 25] = [
    "atoi",
    "b64dec",
    "b64enc",
    "base",
    "camelcase",
    "dir",
    "float64",
    "int",
    "int64",
    "kebabcase",
    "lower",
    "normalize",
    "replace",
    "sha1sum",
    "sha256sum",
    "slugify",
    "snakecase",
    "substr",
    "title",
    "trimAll",
    "trimPrefix",
    "trimSuffix",
    "trimall",
    "trunc",
    "upper",
];

pub(crate) fn is_in(text: &str) -> bool {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{[A-Za-z_][A-Za-z0-9_./ -]*\}").expect("a valid pattern"));
    VARIABLE.is_match(text) || groundup_manifest::secret::is_in(text)
}

/// Whether what `user` does may depend on the content of an unknown value.
pub(crate) fn decides(user: &str) -> bool {
    !CARRIERS.contains(&user) && !REWRITERS.contains(&user)
}

/// Refuses to let `user` decide anything by an unknown value.
pub(crate) fn check_use(user: &str, value: &Value) -> Result<()> {
    if value.as_str().is_some_and(is_in) && decides(user) {
        return Err(Fault::Unsupported(format!("`{user}` is given a value that is not known")));
    }
    Ok(())
}

/// The result of rewriting an unknown value: that value, so that it is still seen to be unknown.
pub(crate) fn rewrite(function: &str, args: &[Value]) -> Option<Value> {
    let subject = args.last().filter(|_| REWRITERS.contains(&function))?;
    is_in(subject.as_str()?).then(|| subject.clone())
}

/// The result of `call`. A text that it derives from an unknown argument is that argument.
pub(crate) fn derive(function: &str, args: &[Value], call: impl FnOnce() -> Lookup) -> Lookup {
    let subject = args.iter().find(|value| value.as_str().is_some_and(is_in));
    let result = rewrite(function, args).map(Ok).or_else(call)?;
    Some(match (result, subject) {
        (Ok(Value::String(_)), Some(subject)) if decides(function) => Ok(subject.clone()),
        (result, _) => result,
    })
}
