//! Which files hold the settings that Argo CD starts with.

use crate::*;

const RACE: &[&str] = &["warning race crd"];

/// Two Applications in waves, which are in order only if the health of Applications is checked.
fn in_waves(more: &[&str]) -> Report {
    let (operator, shop) = (app("operator", "", &[&crd("Widget")]), app("shop", "", &[&widget()]));
    check(&[&[operator.as_str(), &wave(1, &shop)], more].concat())
}

fn settings_in(file: &str) -> String {
    application_health().replace("bootstrap/settings.yaml", file)
}

#[test]
fn settings_that_are_not_in_use_do_not_count() {
    in_waves(&[&settings_in("install/settings.yaml")]).converges();
    in_waves(&[&settings_in("ansible/templates/settings.yaml")]).converges();
    in_waves(&[&settings_in("docs/examples/settings.yaml")]).has(RACE);
    in_waves(&[&application_health().replace("argocd-cm", "argocd-cmd-params-cm")]).has(RACE);
    let commented = "#- install/kustomization.yaml\nresources: []\n# - settings.yaml\n";
    in_waves(&[&settings_in("install/settings.yaml"), commented]).has(RACE);
}

#[test]
fn settings_that_a_later_child_applies_come_too_late() {
    let child = |number| wave(number, &format!("#- root/argo.yaml\n{}", application("argo", "")));
    in_waves(&[&child(5), &settings_in("argo/settings.yaml")]).snapshot(expect![[r#"
        at-risk
        warning race crd: Application shop may start before kind Widget (example.com/v1) from Application operator, and may give up
          Application shop applies nothing until the kind of Widget default/w is known (shop/all.yaml:2)
          the CRD of Widget is applied by Application operator (operator/all.yaml:2)
    "#]]);
    in_waves(&[&child(-1), &settings_in("argo/settings.yaml")]).converges();
}
