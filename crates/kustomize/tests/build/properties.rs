//! Random inputs, from a fixed seed, on which we must agree with the real tools.

use groundup_kustomize::Kustomize;
use groundup_testkit::{folder, tree};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::oracle::{self, Verdict};
use crate::{document, flux_kustomization};

const SPEC: &str = r#"
path: ./
postBuild:
  substitute:
    {A: a.b/a.b, B: Camel-é-Case, E: "", N: "2", T: "on", P: "a: b", L: "[1,a]", S: " s ", Q: "'", H: "a #b"}
"#;

fn samples<T>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).expect("a value").current()).collect()
}

/// Text with expressions in it, most of them well formed.
fn template() -> impl Strategy<Value = String> {
    let word = select(
        &[
            "a",
            "b",
            ".",
            "*",
            "a?",
            "/",
            "1",
            "-2",
            "[a-c]",
            "$",
            "$$",
            r"\/",
            " ",
            ": ",
            " #",
            "'",
            "\"",
            "\n",
            "\t",
            "🚀",
            "-",
            "{",
            "}",
            "a long run of words that soon passes the margin ",
        ][..],
    );
    let name = || select(&["A", "A", "A", "B", "E", "N", "T", "P", "L", "S", "Q", "H", "U"][..]);
    let piece = word.prop_map(str::to_owned).prop_recursive(2, 6, 2, move |inner| {
        let bare = select(&["", "", "", "^", "^^", ",", ",,", "^,"][..]);
        let unary = select(&["=", ":=", ":-", ":+", ":?", "#", "##", "%", "%%"][..]);
        let replace = select(&["/", "//", "/#", "/%"][..]);
        let start = select(&["A", "E", "N"][..]);
        prop_oneof![
            4 => (name(), bare).prop_map(|(name, op)| format!("${{{name}{op}}}")),
            1 => name().prop_map(|name| format!("${{#{name}}}")),
            1 => (start.clone(), -9..9).prop_map(|(name, at)| format!("${{{name}:{at}}}")),
            1 => (start, 0..9, 0..9).prop_map(|(name, at, n)| format!("${{{name}:{at}:{n}}}")),
            4 => (name(), unary, inner.clone()).prop_map(|(name, op, a)| format!("${{{name}{op}{a}}}")),
            2 => (name(), replace, inner.clone(), inner)
                .prop_map(|(name, op, a, b)| format!("${{{name}{op}{a}/{b}}}")),
        ]
    });
    vec(piece, 1..5).prop_map(|pieces| pieces.concat())
}

/// The template as a value, an item or a key, with nothing printed after it.
fn placed() -> impl Strategy<Value = Json> {
    (template(), 0..5).prop_map(|(text, place)| match place {
        0 => json!([text]),
        1 => json!({"outer": [{"inner": text}]}),
        // A comment in a key turns the map around it into something else.
        2 if !text.contains(['\n', 'H']) && text.len() < 100 => json!({format!("k{text}"): 1}),
        _ => json!(text),
    })
}

#[test]
fn substitution_agrees_with_flux() {
    let owner = flux_kustomization(&document("spec.yaml", SPEC));
    let ours =
        |fixture: &str| oracle::build_as_flux(&Kustomize::new(&tree(fixture), &|_| None), &owner);
    let file = |(value, index): (Json, usize)| {
        let name = format!("n{index}");
        let object =
            json!({"apiVersion": "v1", "kind": "Thing", "metadata": {"name": name}, "z": value});
        format!("#- {name}.yaml\n{object}\n")
    };
    let files = samples(placed(), 2000).into_iter().zip(0..).map(file);
    let (sound, broken): (Vec<_>, Vec<_>) = files.partition(|file| ours(file).errors.is_empty());
    assert!(sound.len() > 1000 && broken.len() > 60, "{} and {}", sound.len(), broken.len());

    // One error fails a whole build, so each of those takes a run of its own.
    let verdict = |fixture: &str| oracle::flux(folder(fixture).path(), &owner, &ours(fixture));
    let batches = sound.chunks(100).chain(broken[..60].chunks(1)).collect::<Vec<_>>();
    let failing = batches.into_par_iter().filter(|batch| differs(&verdict(&batch.concat())));
    let culprit = |batch: &[String]| {
        let mut verdicts = batch.iter().map(|file| (file.clone(), verdict(file)));
        verdicts.find(|(_, verdict)| differs(verdict))
    };
    let culprits: Vec<_> = failing.map(culprit).collect();
    assert!(culprits.is_empty(), "{culprits:#?}");
}

fn differs(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Differs(_))
}

/// A Pod's containers, each with some of its lists. Those of a patch may have directives.
fn containers(
    side: &'static str,
    directives: &'static [&'static str],
) -> impl Strategy<Value = Json> {
    let list = move |keys: Vec<Json>| {
        let chosen = subsequence(keys.clone(), 0..=keys.len()).prop_shuffle();
        (chosen, vec(select(directives), keys.len())).prop_map(move |(mut items, directives)| {
            for (item, directive) in items.iter_mut().zip(directives) {
                item[side] = json!(1);
                if !directive.is_empty() {
                    item["$patch"] = json!(directive);
                }
            }
            items
        })
    };
    let named = move || list(["a", "b", "c"].map(|name| json!({"name": name})).into());
    let port = |port, protocol| json!({"containerPort": port, "protocol": protocol});
    let ports = prop_oneof![
        list(vec![port(53, "TCP"), port(53, "UDP"), port(80, "TCP"), json!({"containerPort": 90})]),
        list([80, 90, 91].map(|port| json!({"containerPort": port})).into()),
    ];
    (named(), named(), ports).prop_map(|(mut containers, env, ports)| {
        for container in &mut containers {
            container["env"] = json!(env);
            container["ports"] = json!(ports);
        }
        json!(containers)
    })
}

#[test]
fn merged_lists_agree_with_kustomize() {
    let pairs = (containers("old", &[""]), containers("new", &["", "", "", "", "delete", "merge"]));
    let (mut pods, mut patches) = (String::new(), String::new());
    for (index, (old, new)) in samples(pairs, 150).into_iter().enumerate() {
        for (file, containers) in [(&mut pods, old), (&mut patches, new)] {
            let (name, spec) = (format!("n{index}"), json!({"containers": containers}));
            let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec});
            file.push_str(&format!("---\n{pod}\n"));
        }
    }
    let top = "resources: [pods.yaml]\npatches: [{path: patches.yaml}]";
    let fixture =
        format!("#- pods.yaml\n{pods}#- patches.yaml\n{patches}#- kustomization.yaml\n{top}");
    let verdict = oracle::kustomize(folder(&fixture).path(), &crate::build(&fixture));
    assert_eq!(verdict, Verdict::Same(150));
}
