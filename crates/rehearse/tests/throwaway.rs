//! The control plane leaves nothing behind, and its stand-ins give nothing for free.
#![cfg(test)]

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use groundup_rehearse::throwaway::{ControlPlane, Extent};
use groundup_testkit::checkpoint::Checkpoint;
use groundup_testkit::{eventually, tool, tools};

/// What kubectl prints, on either stream.
fn kubectl(kubeconfig: &Path, arguments: &str, input: &str) -> String {
    let mut command = tool("kubectl");
    command
        .env("HOME", kubeconfig.parent().unwrap())
        .env("KUBECONFIG", kubeconfig)
        .args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// The processes that were given a file of `folder`.
fn servers(folder: &Path) -> usize {
    let listing = String::from_utf8(
        Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout,
    )
    .unwrap();
    listing.lines().filter(|it| it.contains(folder.to_str().unwrap())).count()
}

#[test]
fn a_pod_turns_ready_only_as_its_needs_are_met_and_no_address_is_dialled() {
    let plane = ControlPlane::start(Extent::Cluster, Some(&tools())).unwrap();
    let kubeconfig = plane.kubeconfig();
    let create = |yaml: &str| kubectl(&kubeconfig, "create --filename=-", &format!("---\n{yaml}"));
    let pod_says = |words: &str| {
        eventually(words, || {
            kubectl(&kubeconfig, "get pod/p --output=jsonpath={.status}", "")
                .contains(words)
                .then_some(())
        });
    };
    create(
        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {
          volumes: [{name: a, persistentVolumeClaim: {claimName: data}}, {name: b, configMap: {name: settings}},
                    {name: c, secret: {secretName: spare, optional: true}}],
          containers: [{name: c, image: i, envFrom: [{secretRef: {name: login}}],
                        volumeMounts: [{name: b, mountPath: /b}, {name: c, mountPath: /c}]}]}}",
    );
    pod_says(r#"persistentvolumeclaim \"data\" not found"#);
    create(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
          spec: {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
    );
    pod_says("unbound immediate PersistentVolumeClaims");
    create(
        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}",
    );
    pod_says(r#"configmap \"settings\" not found"#);
    kubectl(&kubeconfig, "create configmap settings", "");
    pod_says(r#"secret \"login\" not found"#);
    kubectl(&kubeconfig, "create secret generic login", "");
    pod_says(r#""phase":"Running""#);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    create(&format!(
        "{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {{name: w}},
          webhooks: [{{name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {{url: 'https://{}'}},
                      rules: [{{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}}]}}]}}",
        listener.local_addr().unwrap()
    ));
    eventually("a refusal", || {
        kubectl(&kubeconfig, "create configmap x --dry-run=server", "")
            .contains("failed calling webhook")
            .then_some(())
    });
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());

    let folder = kubeconfig.parent().unwrap();
    assert!(servers(folder) >= 3);
    drop(plane);
    eventually("the servers' end", || (servers(folder) == 0).then_some(()));
    assert!(!folder.exists());
}

#[test]
fn nothing_outlives_a_process_that_is_killed() {
    let example =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/throwaway");
    let mut command = Command::new(example);
    command
        .args(["cluster", "sh", "-c", "echo $KUBECONFIG; cat"])
        .env("KUBEBUILDER_ASSETS", tools());
    let mut owner = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let kubeconfig = PathBuf::from(
        BufReader::new(owner.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
    );
    let server = kubectl(&kubeconfig, "config view --output=jsonpath={..server}", "");
    let (folder, address) = (kubeconfig.parent().unwrap(), server.trim_start_matches("https://"));
    assert!(
        servers(folder) >= 3
            && address.starts_with("127.0.0.1:")
            && TcpStream::connect(address).is_ok()
    );

    owner.kill().unwrap();
    owner.wait().unwrap();
    eventually("the clean-up", || (servers(folder) == 0 && !folder.exists()).then_some(()));
}

#[test]
fn a_checkpoint_takes_back_what_was_added_changed_or_deleted() {
    let mut plane = ControlPlane::start(Extent::Controllers, Some(&tools())).unwrap();
    let kubeconfig = plane.kubeconfig();
    let checkpoint = Checkpoint::take(&kubeconfig, plane.etcd_port());
    // Each is refused for as long as anything is left of the round before.
    let steps = [
        ("delete clusterrole/view", "", "deleted"),
        ("label namespace/default a=b", "", "default labeled"),
        ("create --filename=-", "---\n{apiVersion: v1, kind: Namespace, metadata: {name: held, finalizers: [example.com/never]}}", "created"),
        ("create --filename=-", "---\n{apiVersion: v1, kind: Service, metadata: {name: s},
          spec: {type: NodePort, clusterIP: 10.96.0.10, ports: [{port: 53, nodePort: 30053}]}}", "created"),
        ("create --filename=-", "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
          spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
                 versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}", "created"),
        ("create --filename=-", "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: w},
          webhooks: [{name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: held, name: absent}},
                      rules: [{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: ['*']}]}]}", "created"),
    ];
    let take_the_steps = || {
        for (arguments, yaml, words) in steps {
            let said = kubectl(&kubeconfig, arguments, yaml);
            assert!(said.contains(words) && !said.contains("rror"), "{said}");
        }
    };
    take_the_steps();
    plane.restart_controllers(|| checkpoint.restore()).unwrap();
    take_the_steps();
}
