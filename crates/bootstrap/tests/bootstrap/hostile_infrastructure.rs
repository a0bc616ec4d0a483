//! Terraform and node configuration that is nearly right, or has no end.

use groundup_testkit::fuzz::{garbled, seeded};
use proptest::proptest;

use crate::nodes::{CLOUD_INIT, SMALL_DISTRIBUTIONS, TALOS};
use crate::outline::{outline, programs};
use crate::terraform::{ENGINES, MANIFESTS, MODULES, RELEASES};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nearly_right_input_never_panics(
        fixture in garbled(&[MODULES, MANIFESTS, RELEASES, ENGINES, CLOUD_INIT, TALOS, SMALL_DISTRIBUTIONS])
    ) {
        programs(&fixture);
    }
}

/// A module that applies the last of `count` locals, each of which is `step` of the one before it.
fn chain(count: usize, step: &str) -> String {
    let local =
        |n: usize| format!("  v{} = {}\n", n + 1, step.replace('@', &format!("local.v{n}")));
    let locals: String = (0..count).map(local).collect();
    format!(
        "#- main.tf\nlocals {{\n  v0 = \"aaaaaaaa\"\n{locals}}}\n\
         resource \"kubectl_manifest\" \"a\" {{ yaml_body = yamlencode(local.v{count}) }}\n"
    )
}

#[test]
fn what_has_no_end_is_cut_short() {
    let call = |name| format!("module \"{name}\" {{\n source = \"./\"\n count = 200\n}}\n");
    let fixtures = [
        chain(1_000, "[@]"),
        chain(30, "[@, @, @]"),
        chain(30, "\"${@}${@}${@}\""),
        chain(8, "replace(@, \"a\", @)"),
        chain(1, "indent(99999999999, \"a\\nb\")"),
        chain(1, "setproduct(range(999), range(999), range(999))"),
        chain(1, &format!("{}@{}", "[".repeat(5_000), "]".repeat(5_000))),
        chain(3, &format!("{}@{}", "lower(".repeat(60), ")".repeat(60))),
        chain(1, "templatefile(\"self\", {})") + "#- self\n${templatefile(\"self\", {})}",
        format!("#- main.tf\n{}", call("a")),
    ];
    for fixture in fixtures {
        assert_eq!(outline(&fixture), ". (partial)\n", "{fixture:.200}");
    }
}
