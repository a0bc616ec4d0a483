//! Lists of patterns in the syntax of `.gitignore`.

use globset::{GlobBuilder, GlobSetBuilder};

/// How many lines the patterns of one source may have. They are compiled into one automaton.
const MAX_LINES: usize = 5_000;

/// Whether `lists`, each a folder and the patterns written there, ignore `file`.
pub fn is_ignored(lists: &[(&str, &str)], file: &str) -> bool {
    Patterns::new(lists).is_ok_and(|patterns| patterns.verdict(file) == Some(true))
}

/// Each file is judged by the last pattern that matches it or a folder above it. So, unlike Git,
/// a list can take back a file from an ignored folder.
pub struct Patterns {
    globs: globset::GlobSet,
    /// For each glob, whether it ignores or takes back.
    ignores: Vec<bool>,
}

impl Patterns {
    /// Compiles `lists`, each a folder and the patterns written there.
    pub fn new(lists: &[(&str, &str)]) -> Result<Self, String> {
        if lists.iter().flat_map(|(_, text)| text.lines()).nth(MAX_LINES).is_some() {
            return Err(format!("its ignore patterns have more than {MAX_LINES} lines"));
        }
        let (mut globs, mut ignores) = (GlobSetBuilder::new(), Vec::new());
        for (folder, line) in
            lists.iter().flat_map(|(folder, text)| text.lines().map(move |line| (folder, line)))
        {
            let line = line.trim_end();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let pattern = line.strip_prefix('!').unwrap_or(line);
            let name = pattern.trim_end_matches('/');
            let depth = if name.contains('/') { "" } else { "**/" };
            let base =
                format!("{}/{depth}{}", globset::escape(folder), name.trim_start_matches('/'));
            let base = base.trim_start_matches('/');
            let spellings =
                [Some(format!("{base}/**")), (name == pattern).then(|| base.to_owned())];
            let valid = spellings
                .iter()
                .flatten()
                .flat_map(|spelling| GlobBuilder::new(spelling).literal_separator(true).build());
            for glob in valid {
                globs.add(glob);
                ignores.push(pattern == line);
            }
        }
        let globs = globs.build().map_err(|_| "its ignore patterns are too large to compile")?;
        Ok(Self { globs, ignores })
    }

    /// Whether there is no pattern at all.
    pub fn is_empty(&self) -> bool {
        self.ignores.is_empty()
    }

    /// Whether `file` is ignored or taken back, if any pattern matches it.
    pub fn verdict(&self, file: &str) -> Option<bool> {
        self.globs.matches(file).last().map(|&glob| self.ignores[glob])
    }
}
