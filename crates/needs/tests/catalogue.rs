//! The catalogue's entries load, and its language means what the docs say.
#![cfg(test)]

use groundup_needs::Catalogue;

#[test]
fn every_built_in_entry_loads() {
    let mut catalogue = Catalogue::built_in().map_err(|error| error.to_string());
    assert_eq!(catalogue.as_mut().err(), None);
}
