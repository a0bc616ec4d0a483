//! Sprig's base64, base32, hashes and JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use data_encoding::BASE32;
use gotmpl::Value;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::{Lookup, apply};
use crate::fault::{Fault, Result};
use crate::value::{from_json, to_json};

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "b64enc" => apply(args, |text: &str| BASE64_STANDARD.encode(text)),
        "b64dec" => apply(args, |text: &str| decode(text, |it| BASE64_STANDARD.decode(it).ok())),
        "b32enc" => apply(args, |text: &str| BASE32.encode(text.as_bytes())),
        "b32dec" => apply(args, |text: &str| decode(text, |it| BASE32.decode(it).ok())),
        "adler32sum" => {
            apply(args, |text: &str| adler2::adler32_slice(text.as_bytes()).to_string())
        }
        "sha1sum" => apply(args, |text: &str| hex::encode(Sha1::digest(text))),
        "sha512sum" => apply(args, |text: &str| hex::encode(Sha512::digest(text))),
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

fn decode(text: &str, to_bytes: fn(&[u8]) -> Option<Vec<u8>>) -> Result<String> {
    let bytes = to_bytes(text.replace(['\r', '\n'], "").as_bytes());
    let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.ok_or_else(|| Fault::unsupported("what is decoded is not encoded text"))
}

fn escape_html(json: &str) -> String {
    json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")
}
