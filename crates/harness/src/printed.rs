//! Assertions on a report in text.

/// A report in text.
pub struct Printed {
    /// All of it, without colours.
    pub text: String,
    has_errors: bool,
}

impl Printed {
    pub(crate) fn new(styled: &str, has_errors: bool) -> Self {
        Self { text: anstream::adapter::strip_str(styled).to_string(), has_errors }
    }

    /// Asserts that no error is left, and that the text holds all of `words`.
    #[track_caller]
    pub fn passes(self, words: &[&str]) -> Self {
        assert!(!self.has_errors, "{}", self.text);
        self.says(words)
    }

    /// Asserts that an error is left, and that the text holds all of `words`.
    #[track_caller]
    pub fn fails(self, words: &[&str]) -> Self {
        assert!(self.has_errors, "{}", self.text);
        self.says(words)
    }

    /// Asserts that the text holds none of `words`.
    #[track_caller]
    pub fn never_says(&self, words: &[&str]) {
        assert!(!words.iter().any(|word| self.text.contains(word)), "{}", self.text);
    }

    #[track_caller]
    fn says(self, words: &[&str]) -> Self {
        assert!(words.iter().all(|word| self.text.contains(word)), "{}", self.text);
        self
    }
}
