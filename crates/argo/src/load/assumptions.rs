//! What was assumed of unknown values to generate an Application.

use groundup_manifest::Node;

/// It holds for the units below that Application too.
#[derive(Clone, Default)]
pub(crate) struct Assumptions {
    /// The selectors on unknown labels that were taken to match.
    pub selectors: Vec<Node>,
    /// Unknown values were filled into the Application.
    pub has_unknown_values: bool,
    /// A template decided something by an unknown value, so the real Application may differ.
    pub is_guessed: bool,
}
