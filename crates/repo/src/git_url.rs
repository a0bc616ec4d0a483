//! The address of a repository, apart from how it is spelled.

/// `owner/name`, which says more of a repository than its host does.
pub fn without_host(url: &str) -> String {
    normalized(url).split_once('/').map_or_else(String::new, |(_, path)| path.into())
}

/// `host/owner/name`, however the URL spells it.
pub fn normalized(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.split_once('@').map_or(rest, |(_, rest)| rest);
    let (host, path) = rest.split_once([':', '/']).unwrap_or((rest, ""));
    let path = path
        .split_once('/')
        .filter(|(port, _)| port.parse::<u16>().is_ok())
        .map_or(path, |(_, path)| path);
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    format!("{host}/{path}").trim_matches('/').to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn one_repository_has_one_address() {
        for url in [
            "ssh://git@git.example.com:22/Team/fleet.git",
            "git@git.example.com:team/fleet",
            "https://git.example.com/team/fleet/",
        ] {
            assert_eq!(normalized(url), "git.example.com/team/fleet");
        }
    }
}
