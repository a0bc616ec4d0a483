//! Assertions on the JSON report of `check` or `doctor`.

use expect_test::Expect;
use serde_json::Value;

/// A JSON report.
pub struct Report(pub Value);

impl Report {
    /// Parses what `--format=json` prints.
    pub fn parse(json: &str) -> Self {
        Self(serde_json::from_str(json).expect("a JSON report"))
    }

    /// Asserts the verdict, each finding with its chain, and all that is unseen.
    /// `UPDATE_EXPECT=1` rewrites `expected` in the test's source.
    #[track_caller]
    pub fn snapshot(&self, expected: Expect) -> &Self {
        let mut lines = vec![text(&self.0["verdict"]).to_owned()];
        for finding in self.list("findings") {
            let [severity, class, need, headline] =
                ["severity", "class", "need", "message"].map(|key| text(&finding[key]));
            lines.push(format!("{severity} {class} {need}: {headline}"));
            let chain = finding["chain"].as_array().expect("a chain").iter();
            lines.extend(chain.map(|link| format!("  {}{}", text(&link["text"]), place(link))));
            lines.extend(finding["unproven"].as_str().map(|why| format!("  unproven: {why}")));
        }
        for unseen in self.list("unseen") {
            let (what, why) = (text(&unseen["what"]), text(&unseen["why"]));
            lines.push(format!("unseen {what}: {why}{}", place(unseen)));
        }
        expected.assert_eq(&(lines.join("\n") + "\n"));
        self
    }

    /// The items of a top-level list.
    pub fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().expect("a field of the report")
    }

    /// One field of each item of a list.
    pub fn column(&self, list: &str, field: &str) -> Vec<&str> {
        self.list(list)
            .iter()
            .map(|item| item[field].as_str().expect("a field of the report"))
            .collect()
    }

    /// How many findings are errors.
    pub fn errors(&self) -> usize {
        self.column("findings", "severity").into_iter().filter(|it| *it == "error").count()
    }

    /// Asserts all the findings, in order, each as `severity class need` and then `: words` that
    /// its message or chain holds. Places count as `file:line`.
    #[track_caller]
    pub fn has(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> = self.list("findings").iter().map(describe).collect();
        let matches = |(found, expected): (&String, &&str)| {
            let (kind, words) = expected.split_once(": ").unwrap_or((expected, ""));
            found.starts_with(kind) && found.contains(words)
        };
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(matches),
            "found {found:#?}"
        );
        self
    }

    /// Asserts that for each of `expected` there is a finding, written as for [`Report::has`].
    #[track_caller]
    pub fn includes(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> = self.list("findings").iter().map(describe).collect();
        for (kind, words) in expected.iter().map(|it| it.split_once(": ").unwrap_or((it, ""))) {
            assert!(
                found.iter().any(|it| it.starts_with(kind) && it.contains(words)),
                "no {kind}: {words} in {found:#?}"
            );
        }
        self
    }

    /// Asserts that nothing is found and nothing is unseen.
    #[track_caller]
    pub fn converges(&self) {
        self.has(&[]).misses(&[]);
        assert_eq!(self.0["verdict"], "converges");
    }

    /// Asserts all that is unseen, in order, each by some of its words.
    #[track_caller]
    pub fn misses(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> =
            self.list("unseen").iter().map(|it| format!("{} {}", it["what"], it["why"])).collect();
        assert!(
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(it, words)| it.contains(words)),
            "unseen {found:#?}"
        );
        self
    }
}

/// A finding on one line, as [`Report::has`] matches it.
pub fn describe(finding: &Value) -> String {
    let links = finding["chain"].as_array().expect("a field of the report").iter();
    let chain = links
        .map(|link| format!("{} {}:{}", text(&link["text"]), text(&link["file"]), link["line"]));
    let head = ["severity", "class", "need", "message", "unproven"]
        .map(|key| text(&finding[key]).to_owned());
    head.into_iter().chain(chain).collect::<Vec<_>>().join(" ")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn place(item: &Value) -> String {
    item["file"].as_str().map(|file| format!(" ({file}:{})", item["line"])).unwrap_or_default()
}
