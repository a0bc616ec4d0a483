//! Checks on the URLs and names that a repository gives, before any tool or server sees them.

use std::sync::LazyLock;

use groundup_template::{VersionRange, parse_version};
use regex::Regex;

use crate::{FetchError, Result};

/// Neither a user nor a host starts with `-`, which ssh would take for an option.
static URL: LazyLock<Regex> = LazyLock::new(|| {
    let user = r"[[:word:]][[:graph:]&&[^/@]]*@";
    let host = r"(?:[[:alnum:]][[:word:].-]*|\[[[:xdigit:]:]+\])";
    let url = format!(r"(?<scheme>[[:alpha:]]+)://(?:{user})?{host}(?::[0-9]+)?(?:[/?][!-~]*)?");
    let scp = format!(r"[[:alpha:]][[:word:]-]*@{host}:[[:word:]~/][!-~]*");
    Regex::new(&format!("^(?:{url}|{scp})$")).expect("a valid pattern")
});

/// `url`, if it is well formed and has one of `schemes`. `user@host:path` counts as `ssh`.
pub(crate) fn url<'a>(url: &'a str, schemes: &[&str]) -> Result<&'a str> {
    if url.contains("${") {
        return Err(FetchError::new("the URL holds a variable whose value is not known"));
    }
    let parts = URL.captures(url);
    let scheme = parts.map(|parts| parts.name("scheme").map_or("ssh", |scheme| scheme.as_str()));
    if !scheme.is_some_and(|scheme| schemes.contains(&&*scheme.to_lowercase())) {
        return Err(FetchError::new(format!("not a valid {} URL", schemes.join(" or "))));
    }
    Ok(url)
}

/// `name`, if it can be neither an option, nor a refspec, nor a step out of a URL's path.
pub(crate) fn name<'a>(name: &'a str, what: &str) -> Result<&'a str> {
    let is_valid = name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-+./@".contains(c))
        && !name.contains("..");
    is_valid.then_some(name).ok_or_else(|| FetchError::new(format!("not a valid {what}")))
}

pub(crate) fn range(range: &str) -> Result<VersionRange> {
    VersionRange::parse(range).ok_or_else(|| FetchError::new("not a valid version or range"))
}

/// The tag with the highest version in `range`.
pub(crate) fn highest<'a>(
    tags: impl Iterator<Item = &'a str>,
    range: &VersionRange,
) -> Result<&'a str> {
    // An OCI tag cannot hold `+`, so Helm writes `_`.
    let versions = tags.filter_map(|tag| Some((parse_version(&tag.replace('_', "+"))?, tag)));
    let highest = versions.filter(|(version, _)| range.contains(version)).max();
    highest.map(|(_, tag)| tag).ok_or_else(|| FetchError::new("no tag is in the range"))
}

/// `text` without the user, password and query of any URL in it.
pub(crate) fn redact(text: &str) -> String {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"://(?:[^\s/]*@|[^\s/:]*:[^\s0-9][^\s@]*@)?([^\s?"']*)(?:\?[^\s"']*)?"#)
            .expect("a valid pattern")
    });
    PARTS.replace_all(text, "://$1").into_owned()
}
