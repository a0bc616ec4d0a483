use groundup_template::render_resources_template;
use groundup_testkit::fuzz::seeded;
use proptest::prelude::*;

use crate::{failure, text, yaml};

#[test]
fn no_template_runs_or_grows_without_end() {
    let big = r#"{{ $s := repeat 500000 "a" }}"#;
    for template in [
        r#"{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
        r#"{{ define "a" }}{{ if lt . 60 }}{{ template "a" add1 . }}{{ template "a" add1 . }}{{ end }}{{ end }}{{ template "a" 0 }}"#,
        r#"{{ tpl .again . }}"#,
        r#"{{ range 100000000000 }}{{ end }}"#,
        r#"{{ range 1000 }}{{ $s }}{{ end }}"#,
        r#"{{ range 100 }}{{ $s = print $s $s }}{{ end }}"#,
        r#"{{ $l := list }}{{ range 100 }}{{ $l = list $l $l }}{{ end }}"#,
        r#"{{ $l := list }}{{ range 100000 }}{{ $l = list $l }}{{ end }}"#,
        r#"{{ range 100000 }}{{ isFile (toString .) }}{{ end }}"#,
        r#"{{ repeat 100000000000 "a" }}"#,
        r#"{{ until 100000000000 }}"#,
        r#"{{ indent 100000000000 "a" }}"#,
        r#"{{ replace "a" $s $s }}"#,
        r#"{{ regexReplaceAll "a{1000}" $s $s }}"#,
        r#"{{ join $s (until 9999) }}"#,
        r#"{{ printf (repeat 100000 "%[1]s") $s }}"#,
        &format!("{{{{ {}1{} }}}}", "(".repeat(5000), ")".repeat(5000)),
    ] {
        assert_eq!(
            failure(text(&format!("{big}{template}"), "again: '{{ tpl .again . }}'")),
            "unsupported: helmfile.yaml:1: the template does too much work",
            "{template}"
        );
    }
}

const FUNCTIONS: &str = "trunc substr repeat indent printf len slice index call dig pick get dict \
    div mod untilStep until first without concat split slugify toYaml b64dec fromJson regexSplit \
    regexFind eq lt ternary default title base fail range if with template must abbrevboth wrap wrapWith splitn \
    chunk seq round divf camelcase snakecase urlParse urlJoin dir set merge";
const ARGUMENTS: &str = r#"inputs inputs.secret inputs.secret.a inputs.list nil . $x true 0 1 -1 2.5
    -9223372036854775808 9223372036854775807 "" "é" "(" "%d%[9]s" (list) (dict)"#;

fn word_of(words: &'static str) -> impl Strategy<Value = &'static str> {
    prop::sample::select(words.split_whitespace().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_call_panics_or_tells_a_value(
        function in word_of(FUNCTIONS),
        arguments in prop::collection::vec(word_of(ARGUMENTS), 0..4),
    ) {
        let call = format!("$_ := {function} {}", arguments.join(" "));
        let template = yaml(&format!("'<< {call} >>'"));
        let inputs = yaml("{secret: hunter2, list: [hunter2]}");
        if let Err(failure) = render_resources_template(&template, &inputs) {
            let message = failure.to_string();
            prop_assert!(!message.contains("hunter2"), "{message}");
            // The library catches a function's panic, so only the message shows one.
            prop_assert!(!message.contains("panicked"), "{message}");
        }
    }
}
