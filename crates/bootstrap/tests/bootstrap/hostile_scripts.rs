//! No script makes the readers panic, overflow or go on for ever.

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::actions::{actions, script};
use crate::holders::{JUSTFILE, MAKEFILE, PAGE, PIPELINES, PLAYBOOK, TASKFILE};

const SCRIPT: &str = r#"#- up.sh
top=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd); all=(a "${1:-b}" x{c,d})
seed() { local n=${1%%.*}; case $n in a|b) kubectl create ns "$n" 2>&1;; esac; }
for n in "${all[@]}"; do [[ -n $n ]] && seed $n; done
cat <<-EOF | kubectl -n "${n}" apply -f -
{apiVersion: v1, kind: Secret, metadata: {name: $(printf %s `echo a`)}}
EOF
while read -r f; do helm upgrade -i a r/b --set a.b=$((1 + 2)) -f <(cat $f); done < crds/a.yaml
"#;

/// What is put into them, with commas between.
const PIECES: &str = "$(,${,$((,),},{,(,[,],{{,}},{%,<<,<<'',<<E\n,<,>,\",',`,\\,\n,\t, ,:,=,*,|,#,$,~,é,-,99999999999";

/// A reader that panics only makes its program partial, so panics are counted.
fn panics_in(work: impl FnOnce()) -> usize {
    static PANICS: AtomicUsize = AtomicUsize::new(0);
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // The threads of tests have names.
            PANICS
                .fetch_add(usize::from(std::thread::current().name().is_none()), Ordering::SeqCst);
            usual(panic);
        }));
    });
    let before = PANICS.load(Ordering::SeqCst);
    work();
    PANICS.load(Ordering::SeqCst) - before
}

proptest! {
    #[test]
    fn nearly_right_input_never_panics(
        fixture in select(vec![SCRIPT, SCRIPT, TASKFILE, MAKEFILE, JUSTFILE, PLAYBOOK, PIPELINES, PAGE]),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(Vec::from_iter(PIECES.split(',')))), 1..5),
    ) {
        let mut letters: Vec<char> = fixture.chars().collect();
        for (place, removed, piece) in edits {
            let start = place.index(letters.len());
            letters.splice(start..letters.len().min(start + removed), piece.chars());
        }
        let fixture: String = letters.into_iter().collect();
        prop_assert_eq!(panics_in(|| _ = actions(&fixture)), 0);
    }
}

#[test]
fn what_nests_or_grows_without_end_is_given_up() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "a" + &close.repeat(depth);
    let scripts = [
        nested("$(", ")", 3_000),
        nested("$(", ")", 100_000),
        nested("\"x$(echo \")\" ", ")\"", 60),
        nested("${a:-", "}", 500),
        nested("a[", "]", 60),
        nested("(", ")", 50_000),
        nested("if a; then echo fi; ", "; fi", 5_000),
        nested("case a in a) ", " ; esac", 60),
        format!("cat <<E\n{}\nE", "$((${a:-".repeat(60)),
        format!("a=x; {}", "a=$a$a; ".repeat(60)),
        format!("a=(x); {}", "a+=(${a[@]}); ".repeat(60)),
        format!("echo a > f; {}", "cat f f > f; ".repeat(60)),
        format!("echo {}", "{a,b}".repeat(60)),
        "a='eval $a; eval $a'; eval $a".into(),
        ". scripts/up.sh; sh scripts/up.sh".into(),
        "99999999999999999999>a; a=~99999999999999999999999".into(),
        "cat <<'' ".into(),
    ];
    for text in scripts {
        let panics = panics_in(|| _ = script(&format!("kubectl create ns a\n{text}")));
        assert_eq!(panics, 0, "{}", &text[..text.len().min(40)]);
    }
    let endless = nested("for a in 1 2 3 4 5 6 7 8 9; do ", "; done", 20);
    assert_eq!(script(&format!("kubectl create ns a\n{endless}")), "1: Namespace a\npartial\n");
}

#[test]
fn tasks_and_variables_that_refer_to_themselves_end() {
    let fixtures = [
        "#- Makefile\nA = $(B)$(B)\nB = $(call A)$(A)\na: a b\n\t$(MAKE) a X=$(A)\n\tkubectl create ns a",
        "#- justfile\nmod a 'justfile'\nmod b 'justfile'\nx := x + x\nup: (up x) (up x)\n  kubectl create ns a",
        "#- Taskfile.yml\nincludes: {a: ., b: .}\ntasks: {up: [{task: up, vars: {A: b}}, kubectl create ns a]}",
        "#- a.yml\n- import_playbook: a.yml\n- hosts: a\n  vars: {x: '{{ x }}{{ y }}', y: '{{ [x] * 99999999 }}'}\n  tasks: [{shell: '{{ x }}'}]",
    ];
    for fixture in fixtures {
        assert_eq!(panics_in(|| _ = actions(fixture)), 0);
    }
}
