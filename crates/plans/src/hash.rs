//! Short names that are unique to what they stand for.

use sha2::{Digest, Sha256};

/// A few words of `label` for people, and `bytes` of a hash of `identity`.
pub(crate) fn hashed(label: &str, identity: &str, bytes: usize) -> String {
    let words = label.split(|c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit());
    let hash = hex::encode(&Sha256::digest(identity)[..bytes]);
    let words = words.filter(|word| (1..=20).contains(&word.len())).take(2);
    words.chain([hash.as_str()]).collect::<Vec<_>>().join("-")
}
