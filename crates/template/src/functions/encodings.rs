//! Sprig's base64, hashes and JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use gotmpl::Value;
use sha2::{Digest, Sha256};

use super::{Lookup, apply};
use crate::fault::{Fault, Result};
use crate::value::{from_json, to_json};

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "b64enc" => apply(args, |text: &str| BASE64_STANDARD.encode(text)),
        "b64dec" => apply(args, decode),
        "sha256sum" => apply(args, |text: &str| hex::encode(Sha256::digest(text))),
        "toRawJson" => apply(args, |value: &Value| to_json(value).to_string()),
        "toJson" => apply(args, |value: &Value| escape_html(&to_json(value).to_string())),
        "toPrettyJson" => {
            apply(args, |value: &Value| escape_html(&format!("{:#}", to_json(value))))
        }
        "fromJson" => {
            apply(args, |text: &str| serde_json::from_str(text).ok().as_ref().map(from_json))
        }
        _ => return None,
    })
}

fn decode(text: &str) -> Result<String> {
    let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok();
    let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.ok_or_else(|| Fault::unsupported("`b64dec` is given something other than encoded text"))
}

fn escape_html(json: &str) -> String {
    json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")
}
