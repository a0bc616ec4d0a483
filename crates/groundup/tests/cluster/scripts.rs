//! Scripts of a run that is cut short.

use groundup_testkit::eventually;

use super::*;

/// It cleans up when it is asked to end, and has a child that will not.
const STUBBORN: &str = r#"#- actions/slow.sh
echo "$KUBECONFIG" > kubeconfig
trap 'echo cleaned; exit 1' TERM
sh -c 'trap "" TERM; echo $$ > child; echo begun; exec sleep 100' &
wait"#;

fn child_runs(site: &Site) -> bool {
    let mut ps = Command::new("ps");
    ps.args(["-o", "stat=", "-p", site.repository.read("child").trim()]);
    let state = Run::of(ps).stdout;
    !state.trim().is_empty() && !state.contains('Z')
}

#[test]
fn a_script_its_children_and_its_kubeconfig_end_with_the_run() {
    let cut_short = |name: &str| {
        let site = Site::of_steps(&format!("cut-{}", name.to_lowercase()), &["slow"], &[STUBBORN]);
        let mut run = Running::start(site.command("apply --yes"));
        run.until("| begun");
        assert!(child_runs(&site));
        let signalled = std::time::Instant::now();
        signal(name, run.child.id());
        match name {
            "KILL" => _ = run.child.wait().unwrap(),
            _ => _ = run.finish().ends(130, &["| cleaned", "interrupted after"]),
        }
        eventually("the child's end", || (!child_runs(&site)).then_some(()));
        let kubeconfig = PathBuf::from(site.repository.read("kubeconfig").trim());
        eventually("the kubeconfig's removal", || (!kubeconfig.exists()).then_some(()));
        assert!(signalled.elapsed().as_secs() < 60);
    };
    std::thread::scope(|scope| {
        for name in ["TERM", "INT", "KILL"] {
            scope.spawn(move || cut_short(name));
        }
    });
}

#[test]
fn what_a_finished_script_has_left_running_stays() {
    let script = "#- actions/leave.sh\nsleep 100 & echo $! > child";
    let site = Site::of_steps("left-running", &["leave"], &[script]);
    site.run("apply --yes").ends(0, &["1 ran"]);
    assert!(child_runs(&site));
    signal("TERM", site.repository.read("child").trim().parse().unwrap());
}

#[test]
fn what_a_script_prints_of_a_secret_is_hidden() {
    let login = format!("#- login.yaml\n{}", secret("default/told", "word: hunter2"));
    let script =
        "#- actions/tell.sh\nkubectl get secret told -n default -o jsonpath={.data}; echo hunter2";
    let site = Site::of_steps("telling", &["apply login", "tell"], &[&login, script]);
    site.run("apply --yes").ends(0, &["(hidden)"]).never_says(&["hunter2", "aHVudGVyMg"]);
}
