//! The annotation `config.kubernetes.io/depends-on`.

use groundup_manifest::{Error, Object, ObjectId, Origin};

pub(crate) const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";

/// The objects that must be ready before `object` is written, and the line that says so.
pub(super) fn of(object: &Object) -> impl Iterator<Item = Result<(ObjectId, &Origin), Error>> {
    let list = &object.at("metadata.annotations")[DEPENDS_ON];
    let references =
        list.text().split(',').map(str::trim).filter(|reference| !reference.is_empty());
    references.map(move |reference| match *reference.split('/').collect::<Vec<_>>() {
        [group, "namespaces", namespace, kind, name] if ![namespace, kind, name].contains(&"") => {
            Ok((ObjectId::new(group, kind, namespace, name), &list.origin))
        }
        [group, kind, name] if ![kind, name].contains(&"") => {
            Ok((ObjectId::new(group, kind, "", name), &list.origin))
        }
        _ => Err(Error::new(
            &list.origin,
            format!(
                "{} depends on `{reference}`, which is neither GROUP/KIND/NAME nor \
                GROUP/namespaces/NAMESPACE/KIND/NAME",
                object.id()
            ),
        )),
    })
}
