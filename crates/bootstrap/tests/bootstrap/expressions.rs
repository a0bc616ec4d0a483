//! Terraform's expressions and templates.

use serde_json::{Value, json};

use crate::outline::objects;

/// The value of `expression`, in a module where `var.open` is unknown.
fn value(expression: &str) -> Value {
    let fixture = format!(
        r#"
#- infra/main.tf
variable "open" {{}}
variable "token" {{
  default   = "hunter2"
  sensitive = true
}}
variable "teams" {{
  type    = map(object({{ tier = optional(string, "low"), owner = optional(string) }}))
  default = {{ web = {{ tier = "high" }}, jobs = {{}} }}
}}
locals {{
  ring  = local.round
  round = local.ring
}}
resource "cloud_bucket" "logs" {{
  name = "logs"
}}
resource "kubernetes_manifest" "probe" {{
  manifest = {{
    apiVersion = "example.com/v1"
    kind       = "Probe"
    metadata   = {{ name = "probe" }}
    value      = {expression}
  }}
}}
#- infra/notes/a.txt
one ${{word}}
#- infra/notes/deep/b.txt
two
"#
    );
    objects(&fixture)[0]["value"].to_json()
}

#[track_caller]
fn assert_values(cases: &[(&str, Value)]) {
    for (expression, expected) in cases {
        assert_eq!(&value(expression), expected, "{expression}");
    }
}

#[test]
fn what_is_literal_is_worked_out() {
    assert_values(&[
        ("1 + 2 * 3 > 6 && !false ? 7 / 2 : 0", json!(3.5)),
        (
            "[for name, team in var.teams : \"${name}-${team.tier}\"]",
            json!(["jobs-low", "web-high"]),
        ),
        ("{ for n in range(4) : n % 2 => n... if n != 1 }", json!({"0": [0, 2], "1": [3]})),
        ("values(var.teams)[*].owner", json!([null, null])),
        ("[{ a = 1 }, { a = 2 }].*.a[1]", json!(2)),
        ("merge([{ a = 1, b = 1 }, { b = 2 }]...)", json!({"a": 1, "b": 2})),
        ("toset(flatten([[\"b\"], concat([\"a\"], [\"b\"])]))", json!(["a", "b"])),
        ("setproduct([1, 2], [3])", json!([[1, 3], [2, 3]])),
        ("format(\"%s-%02d %q 5%%\", upper(\"a\"), 7, \"b\")", json!("A-07 \"b\" 5%")),
        ("join(\"+\", compact(split(\",\", \"a,,b\")))", json!("a+b")),
        ("replace(replace(\"a.b\", \".\", \"-\"), \"/(\\\\w)$/\", \"<$1>\")", json!("a-<b>")),
        ("coalesce(\"\", null, lookup({ a = 1 }, \"b\", \"c\"))", json!("c")),
        ("try(var.teams.mail.tier, lower(var.teams.mail), \"none\")", json!("none")),
        ("[can(regex(\"^a\", \"b\")), can(var.teams.web)]", json!([false, true])),
        ("yamldecode(yamlencode({ a = [\"1\", 1] }))", json!({"a": ["1", 1]})),
        ("base64encode(jsonencode([1]))", json!("WzFd")),
        ("fileset(\"${path.module}/notes\", \"**/*.txt\")", json!(["a.txt", "deep/b.txt"])),
        ("fileset(path.module, \"notes/*.txt\")", json!(["notes/a.txt"])),
        ("templatefile(\"notes/a.txt\", { word = 1 })", json!("one 1\n")),
        ("cloud_bucket.logs.name", json!("logs")),
    ]);
}

#[test]
fn an_unknown_value_costs_only_itself() {
    assert_values(&[
        ("\"a-${var.open}-${cloud_bucket.logs.arn}\"", json!("a-${open}-${cloud_bucket_logs_arn}")),
        ("concat(var.open, [1])", json!(["${open}", 1])),
        ("merge(var.open, { a = 1 }).a", json!(1)),
        ("lookup(merge(var.open, {}), \"a\", 1)", json!("${a}")),
        ("length(concat(var.open, [1]))", json!("${open}")),
        ("yamldecode(\"{a: ${var.open}, b: 1}\")", json!({"a": "${open}", "b": 1})),
        ("[var.open || true, var.open && true]", json!([true, "${open}"])),
        ("[\"a${var.open}\" == \"\", var.open == \"\"]", json!([false, "${open}"])),
        ("[var.open ? 1 : 2, var.open ? [1] : []]", json!(["${open}", [1]])),
        ("try(cloud_bucket.logs.arn, 1)", json!("${cloud_bucket_logs_arn}")),
        (
            "[timestamp(), file(\"absent\"), local.ring]",
            json!(["${timestamp}", "${file}", "${ring}"]),
        ),
        ("var.token", json!("${token}")),
    ]);
}

#[test]
fn a_template_keeps_the_indentation_of_its_lines() {
    assert_values(&[
        (
            "<<-END\n    a:\n    %{~ for n in [1, 2] ~}\n      - ${n}\n    %{~ endfor ~}\n    b: $${c}\n  END",
            json!("a:\n  - 1\n  - 2\nb: ${c}\n"),
        ),
        ("<<END\n  a\n%{ if false ~}\n  b\n%{ else ~}\n  c\n%{ endif ~}\nEND", json!("  a\n  c\n")),
        ("\"a  %{~ if var.open ~}  b%{ endif }\"", json!("ab")),
    ]);
}
