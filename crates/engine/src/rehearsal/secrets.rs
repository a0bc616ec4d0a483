//! What is sent in place of a Secret's values: nothing of them but what the server would object to.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};
use groundup_catalogue::symbol;
use groundup_manifest::{Dialect, Node, Object, Scalar, ScalarKind};
use groundup_plan::rehearsal::Form;

/// Every type of Secret takes it.
const SOUND: &str = "{}";
/// It is neither base64 nor JSON.
const MALFORMED: &str = "!";
/// As lenient as Go's decoder.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

/// `secret` with a placeholder for each value. Only an exact one keeps its faults.
pub(super) fn without_values(secret: &Object, form: Form) -> Object {
    let mut emptied = secret.clone();
    for (field, is_encoded) in [("data", true), ("stringData", false)] {
        let entries = secret[field].entries().map(|(key, value)| {
            let faulty = (form == Form::Exact).then(|| with_its_fault(key, value, is_encoded));
            (key, faulty.flatten().unwrap_or_else(|| spelled(SOUND, value, is_encoded)))
        });
        if secret.get(field).is_some() {
            emptied.set(&[field], Node::mapping(entries, &secret.origin));
        }
    }
    emptied
}

/// A placeholder that is wrong in the way that `value` is, if it is.
fn with_its_fault(key: &str, value: &Node, is_encoded: bool) -> Option<Node> {
    let plain = |text| Node::scalar(Scalar::plain(text, Dialect::Kubectl), &value.origin);
    match value.as_scalar().map(|scalar| scalar.kind) {
        _ if value.is_null() || is_unknown(value.text()) => return None,
        None => return Some(Node::empty_mapping(&value.origin)),
        Some(ScalarKind::Int | ScalarKind::Float) => return Some(plain("0")),
        Some(ScalarKind::Bool) => return Some(plain("false")),
        Some(_) => {}
    }
    let decoded = match is_encoded {
        true => BASE64.decode(value.text().replace(['\r', '\n'], "")),
        false => Ok(value.text().into()),
    };
    let Ok(bytes) = decoded else { return Some(Node::string(MALFORMED, &value.origin)) };
    let is_no_json = matches!(key, ".dockerconfigjson" | ".dockercfg")
        && !is_unknown(&String::from_utf8_lossy(&bytes))
        && !serde_json::from_slice(&bytes).is_ok_and(|value: serde_json::Value| value.is_object());
    is_no_json.then(|| spelled(MALFORMED, value, is_encoded))
}

/// A generated Secret may hold a whole file that SOPS has encrypted.
fn is_unknown(text: &str) -> bool {
    symbol::is_in(text) || text.contains("ENC[")
}

fn spelled(text: &str, like: &Node, is_encoded: bool) -> Node {
    Node::string(if is_encoded { STANDARD.encode(text) } else { text.into() }, &like.origin)
}
