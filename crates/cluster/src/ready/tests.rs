use groundup_manifest::{Dialect, ObjectId, Origin, parse};
use groundup_plan::{Expressions, Until};

use super::{Health, Test};

/// What `until` makes of an object in flow style, as "ready", "failed: ..." or its reason to wait.
fn judged(until: &Until, kind: &str, fields: &str) -> String {
    let text = format!("{{metadata: {{generation: 2}}, {fields}}}");
    let object = parse(&text, &Origin::default(), Dialect::Kubectl).unwrap()[0].to_json();
    let (group, kind) = kind.split_once('/').unwrap();
    match Test::new(until).unwrap().judge(&ObjectId::new(group, kind, "", "x"), Some(&object)) {
        Health::Ready => "ready".into(),
        Health::InProgress(reason) => reason,
        Health::Failed(reason) => format!("failed: {reason}"),
    }
}

#[test]
fn each_kind_is_judged_by_its_own_rule() {
    let seen = "observedGeneration: 2";
    let up = "replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1";
    let holds = |kind: &str| format!("conditions: [{{type: {kind}, status: 'True'}}]");
    let cases = [
        ("apps/Deployment", "status: {}".to_owned(), "its controller has not seen it yet"),
        (
            "apps/Deployment",
            format!("status: {{observedGeneration: 1, {up}}}"),
            "its controller has not seen it yet",
        ),
        ("apps/Deployment", format!("status: {{{seen}, {up}}}"), "ready"),
        ("apps/Deployment", format!("spec: {{replicas: 0}}, status: {{{seen}}}"), "ready"),
        (
            "apps/Deployment",
            format!("spec: {{replicas: 2}}, status: {{{seen}, {up}}}"),
            "1 of 2 pods are created",
        ),
        (
            "apps/Deployment",
            format!("status: {{{seen}, replicas: 2, updatedReplicas: 1, availableReplicas: 1}}"),
            "1 old pods are still there",
        ),
        (
            "apps/StatefulSet",
            format!("status: {{{seen}, replicas: 1, readyReplicas: 1}}"),
            "0 of 1 pods are updated",
        ),
        (
            "apps/StatefulSet",
            format!(
                "spec: {{updateStrategy: {{rollingUpdate: {{partition: 1}}}}}}, status: {{{seen}, replicas: 1, readyReplicas: 1}}"
            ),
            "ready",
        ),
        (
            "apps/StatefulSet",
            format!("spec: {{updateStrategy: {{type: OnDelete}}}}, status: {{{seen}}}"),
            "ready",
        ),
        ("apps/DaemonSet", format!("status: {{{seen}, desiredNumberScheduled: 0}}"), "ready"),
        (
            "apps/DaemonSet",
            format!("status: {{{seen}, desiredNumberScheduled: 1}}"),
            "0 of 1 pods are scheduled",
        ),
        (
            "batch/Job",
            "status: {active: 1}".into(),
            "it has not completed; pods active: 1, failed: 0",
        ),
        ("batch/Job", format!("status: {{{}}}", holds("Complete")), "ready"),
        ("batch/Job", format!("status: {{{}}}", holds("Failed")), "failed: Failed is True"),
        ("/Pod", "status: {phase: Running}".into(), "it is Running"),
        ("/Pod", "status: {phase: Succeeded}".into(), "ready"),
        ("/PersistentVolumeClaim", "status: {phase: Pending}".into(), "it is Pending"),
        ("example.com/Widget", "status: {phase: Pending}".into(), "ready"),
        (
            "example.com/Widget",
            "status: {conditions: [{type: Ready, status: 'False', reason: Cold}]}".into(),
            "Ready is False: Cold",
        ),
        (
            "example.com/Widget",
            format!("status: {{{}}}", holds("Stalled")),
            "failed: Stalled is True",
        ),
        (
            "example.com/Widget",
            format!("status: {{{}}}", holds("Reconciling")),
            "Reconciling is True",
        ),
    ];
    for (kind, fields, expected) in cases {
        assert_eq!(judged(&Until::Current, kind, &fields), expected, "{kind} {fields}");
    }
}

#[test]
fn a_condition_must_be_true_of_the_current_generation() {
    let synced = |fields: &str| judged(&Until::Condition("Synced".into()), "x/Y", fields);
    assert_eq!(synced("status: {}"), "it has no condition Synced");
    assert_eq!(synced("status: {conditions: [{type: Synced, status: 'True'}]}"), "ready");
    assert_ne!(
        synced("status: {conditions: [{type: Synced, status: 'True', observedGeneration: 1}]}"),
        "ready"
    );
}

#[test]
fn expressions_are_tried_in_order_and_count_in_signed_numbers() {
    let until = Until::Expressions(Expressions {
        in_progress: Some("status.?busy.orValue(false)".into()),
        failed: Some("status.phase.lowerAscii() == 'broken'".into()),
        current: "status.count + 1 == metadata.generation".into(),
        origin: Origin::default(),
    });
    let judged = |fields| judged(&until, "x/Y", fields);
    assert_eq!(judged("spec: {}"), "it has no `status`");
    assert!(judged("status: {busy: true, phase: Broken}").starts_with("`status.?busy"));
    assert!(judged("status: {phase: Broken}").starts_with("failed"));
    assert!(judged("status: {phase: Up, count: 0}").ends_with("is false"));
    assert_eq!(judged("status: {phase: Up, count: 1}"), "ready");
}
