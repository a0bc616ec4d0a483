//! Unquoted dates, which kustomize reads as times and prints in full.

use groundup_manifest::{Scalar, ScalarKind, Style};

/// The RFC 3339 string that a timestamp becomes. `None` for any other scalar.
pub(crate) fn as_string(scalar: &Scalar) -> Option<Scalar> {
    if scalar.kind != ScalarKind::Timestamp {
        return None;
    }
    let (date, time) = scalar.text.split_once(['T', 't', ' ']).unwrap_or((&scalar.text, "0:0:0"));
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_once('.').unwrap_or((time, ""));
    let padded = |text: &str, separator: &str| {
        text.split(separator).map(|part| format!("{part:0>2}")).collect::<Vec<_>>().join(separator)
    };
    let fraction = fraction.get(..9).unwrap_or(fraction).trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    let zone = if matches!(zone, "" | "+00:00" | "-00:00") { "Z" } else { zone };
    let text = format!("{}T{}{point}{fraction}{zone}", padded(date, "-"), padded(time, ":"));
    Some(Scalar { style: Style::Quoted, ..Scalar::string(text) })
}
