//! The example plans, short ways to write a plan, and assertions on its tasks.

use std::fs;

use serde_json::Value;

use crate::checkout::workspace;
use crate::repository::Repository;

const HEAD: &str = "#- manifest_plan.ncl\nlet mp = import \"schemas/lib/manifest_plan.ncl\" in { manifest_plan | mp.ManifestPlan = {";

/// A copy of one of the plans in `crates/groundup/tests/plans`.
pub fn example(name: &str) -> Repository {
    let folder = workspace().join("crates/groundup/tests/plans").join(name);
    let fixture = |entry: walkdir::DirEntry| {
        let text = fs::read_to_string(entry.path()).ok()?;
        Some(format!(
            "#- {}\n{text}",
            entry.path().strip_prefix(&folder).expect("a path in the plan").display()
        ))
    };
    let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
    Repository::of(&[&files.filter_map(fixture).collect::<String>()])
}

/// A Nickel plan of these operations.
pub fn plan_of(operations: &str) -> String {
    format!("{HEAD}\n{operations}\n}} }}")
}

/// A list of Nickel steps, each written as `action` or `action file`.
pub fn steps(steps: &[&str]) -> String {
    let step = |words: &&str| match words.split_once(' ') {
        Some((action, file)) => format!("{{ action = '{action}, file = \"{file}\" }}"),
        None => format!("{{ action = '{words} }}"),
    };
    format!("[{}]", steps.iter().map(step).collect::<Vec<_>>().join(",\n"))
}

/// A folder with one file of these objects.
pub fn manifests(objects: &[&str]) -> Repository {
    Repository::of(&["#- all.yaml", &objects.concat()])
}

/// The tasks of a plan, each known by some of its words.
pub struct Plan(pub Value);

impl Plan {
    /// What each task does.
    pub fn texts(&self) -> Vec<&str> {
        self.0["tasks"]
            .as_array()
            .expect("a field of the plan")
            .iter()
            .map(|it| it["text"].as_str().expect("a field of the plan"))
            .collect()
    }

    /// The index of the first task that holds `words`.
    #[track_caller]
    pub fn position(&self, words: &str) -> usize {
        let texts = self.texts();
        texts
            .iter()
            .position(|it| it.contains(words))
            .unwrap_or_else(|| panic!("no {words} in {texts:#?}"))
    }

    fn leads_to(&self, earlier: usize, later: usize) -> bool {
        let after = self.0["tasks"][later]["after"].as_array().expect("a field of the plan").iter();
        let mut after =
            after.map(|it| it["task"].as_u64().expect("a field of the plan") as usize - 1);
        after.any(|it| it == earlier || self.leads_to(earlier, it))
    }

    /// Asserts that each task is sure to be done before the next starts.
    #[track_caller]
    pub fn orders(&self, chain: &[&str]) -> &Self {
        for pair in chain.windows(2) {
            assert!(
                self.leads_to(self.position(pair[0]), self.position(pair[1])),
                "{pair:?} in {:#?}",
                self.texts()
            );
        }
        self
    }

    /// Asserts that neither task waits for the other.
    #[track_caller]
    pub fn leaves_free(&self, a: &str, b: &str) -> &Self {
        let (a, b) = (self.position(a), self.position(b));
        assert!(!self.leads_to(a, b) && !self.leads_to(b, a), "{:#?}", self.texts());
        self
    }
}
