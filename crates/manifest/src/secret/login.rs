//! The passwords and tokens that people put in URLs.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::HIDDEN;

/// A password may hold `@` and `/`, unescaped. After a host's colon comes a port, which is digits.
const LOGIN: &str = r#"(?x)
    (?<scheme>[[:alpha:]][[:alnum:]+.-]*)://
    (?:
        (?<user>(?:\$\{[^\s{}]*\}|[^\s/:"'\[$]|\$[^\s{/:"'])*):
        (?<password>[^\s/"']*|[0-9]*[^\s0-9/?\#"',$][^\s"'@]*)
      | (?<token>[^\s/:"'?\#,]+)
    )@"#;
const PARAMETER: &str = r#"(?xi)
    (?<key>[?&](?:[a-z_-]*(?:token|password|passwd|secret|signature|credential|api[_-]?key)|sshkey|sig)=)
    (?<value>[^\s&\#"'`]*[^\s&\#"'`:,;)])"#;

/// `text` without the login and the query of any URL in it, for where a URL serves as a name.
pub fn bare_urls(text: &str) -> String {
    static EXTRAS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"://(?:[^\s/]*@)?(?<place>[^\s?"']*)(?:\?[^\s"']*)?"#)
            .expect("a valid pattern")
    });
    EXTRAS.replace_all(&hide(text), "://$place").into_owned()
}

pub(super) fn hide(text: &str) -> Cow<'_, str> {
    static PATTERNS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [LOGIN, PARAMETER].map(|it| Regex::new(it).expect("a valid pattern")));
    if !text.contains("://") && !text.contains('?') || !text.contains(['@', '=']) {
        return text.into();
    }
    let [login, parameter] = &*PATTERNS;
    let without_logins = login.replace_all(text, hide_login);
    let hidden = parameter.replace_all(&without_logins, |found: &Captures| {
        format!("{}{}", &found["key"], unless_a_placeholder(&found["value"]))
    });
    if hidden == text { text.into() } else { hidden.into_owned().into() }
}

fn hide_login(found: &Captures) -> String {
    let scheme = &found["scheme"];
    match (found.name("user"), found.name("token")) {
        // Code hosts take a token in place of the user too.
        (Some(_), _) if is_http(scheme) && !is_a_placeholder(&found["password"]) => {
            format!("{scheme}://{HIDDEN}@")
        }
        (Some(user), _) => {
            format!("{scheme}://{}:{}@", user.as_str(), unless_a_placeholder(&found["password"]))
        }
        (_, Some(token)) if is_http(scheme) => {
            format!("{scheme}://{}@", unless_a_placeholder(token.as_str()))
        }
        _ => found[0].into(),
    }
}

fn is_http(scheme: &str) -> bool {
    ["http", "https", "oci"].iter().any(|it| scheme.eq_ignore_ascii_case(it))
}

fn unless_a_placeholder(value: &str) -> &str {
    if is_a_placeholder(value) { value } else { HIDDEN }
}

/// A variable of Flux, of Kubernetes or of a template, which is filled in later.
fn is_a_placeholder(value: &str) -> bool {
    ["${", "$(", "{{", "(hidden"].iter().any(|start| value.starts_with(start))
}
