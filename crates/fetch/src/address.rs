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

#[cfg(test)]
mod tests {
    use groundup_testkit::fuzz::{garbled, seeded};
    use proptest::prelude::*;

    use super::*;
    use crate::Wanted;

    const ADDRESSES: &[&str] = &[
        "https://me@git.test:8443/o/r.git//a?ref=v1",
        "git::ssh://git@github.com:o/r/a?version=a%2Fb",
        "git@git.test:o/p/_git/r/a",
        "GitHub.com/o/r/a/../b",
        "https://[::1]/o/r/raw/main/a.yaml",
    ];

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn no_part_of_an_accepted_address_is_an_option(text in garbled(ADDRESSES)) {
            if let Ok(url) = url(&text, &["https", "ssh"]) {
                let has_a_scheme = |it: &(&str, &str)| it.0.chars().all(char::is_alphabetic);
                let authority = url.split_once("://").filter(has_a_scheme).map_or(url, |it| it.1);
                let host = authority.split('/').next().and_then(|it| it.split('@').nth(1));
                prop_assert!(url.chars().all(|c| c.is_ascii_graphic()));
                prop_assert!(![url, authority].iter().any(|it| it.starts_with('-')));
                // After a `?`, an `@` is in the query.
                prop_assert!(url.contains('?') || host.is_none_or(|it| !it.starts_with('-')));
            }
        }

        #[test]
        fn an_accepted_name_is_no_option_refspec_or_way_up(text in garbled(&["main", "a/v1.2+b"])) {
            if let Ok(name) = name(&text, "name") {
                prop_assert!(!name.starts_with(['-', '+', '/']) && !name.contains([':', '*', ' ', '\n']));
                prop_assert!(name.split('/').all(|part| part != ".."));
            }
        }

        #[test]
        fn a_remote_base_stays_in_what_is_fetched(text in garbled(ADDRESSES)) {
            if let Some((wanted, path)) = Wanted::remote_base(&text) {
                prop_assert!(!path.starts_with('/') && path.split('/').all(|it| it != ".."), "{wanted}: {path}");
            }
        }
    }
}
