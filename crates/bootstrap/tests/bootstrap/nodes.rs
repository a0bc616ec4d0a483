//! cloud-init, and the configuration of distributions.

use expect_test::expect;

use crate::outline::outline;

pub(crate) const CLOUD_INIT: &str = r#"
#- infra/node.tftpl
#cloud-config
write_files:
  - path: /etc/start.yaml
    content: |
%{ for team in teams ~}
      ---
      apiVersion: v1
      kind: Namespace
      metadata:
        name: ${team}
%{ endfor ~}
  - path: /etc/never-applied.yaml
    content: "{apiVersion: v1, kind: Namespace, metadata: {name: never}}"
  - path: /etc/rancher/k3s/config.yaml
    content: |
      disable: [traefik]
  - path: /var/lib/rancher/k3s/server/manifests/mesh.yaml
    encoding: b64
    content: ${base64encode(file("mesh.yaml"))}
runcmd:
%{ if debug ~}
  - [kubectl, create, namespace, debug]
%{ endif ~}
  - kubectl apply -f /etc/start.yaml
#- infra/mesh.yaml
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: mesh, namespace: kube-system}
spec:
  repo: https://charts.example.com
  chart: mesh
  targetNamespace: mesh
  valuesContent: "a: 1"
  set: {b.c: 2}
"#;

#[test]
fn cloud_init_is_rendered_by_the_call_that_uses_it() {
    let call = r#"#- infra/main.tf
resource "cloud_server" "node" {
  count     = 3
  user_data = base64gzip(replace(templatefile("node.tftpl", { teams = ["a", "b"], debug = false }), "/(?m)^ *# .*\n/", ""))
}
"#;
    expect![[r#"
        infra
          infra/node.tftpl:16: Distribution { name: "k3s", disabled: ["traefik"] }
          infra/mesh.yaml:1: Distribution { name: "k3s", disabled: [] }
          infra/mesh.yaml:1: release mesh in mesh of mesh@ from https://charts.example.com [] {"a":1,"b":{"c":2}}
          infra/node.tftpl:24: Namespace a at infra/node.tftpl:10 {}
          infra/node.tftpl:24: Namespace b at infra/node.tftpl:10 {}
    "#]].assert_eq(&outline(&[CLOUD_INIT, call].concat()));
}

#[test]
fn cloud_init_that_nothing_calls_is_read_by_itself() {
    let others = r#"#- node.yaml.j2
#cloud-config
runcmd:
{% if first %}
  - kubectl create namespace {{ team | lower }}-apps
{% endif %}
#- mirrored.yaml
#cloud-config
runcmd:
  - curl https://mirror.example.com/k3s.sh | INSTALL_K3S_VERSION=v1 sh -s - --disable servicelb
#- no-header.yaml
runcmd:
  - kubectl create namespace never
"#;
    expect![[r#"
        infra/node.tftpl
          infra/node.tftpl:16: Distribution { name: "k3s", disabled: ["traefik"] }
          infra/mesh.yaml:1: Distribution { name: "k3s", disabled: [] }
          infra/mesh.yaml:1: release mesh in mesh of mesh@ from https://charts.example.com [] {"a":1,"b":{"c":2}}
          infra/node.tftpl:22: Namespace debug at infra/node.tftpl:22 {}
          infra/node.tftpl:24: Namespace ${teams_value} at infra/node.tftpl:10 {}
        mirrored.yaml
          mirrored.yaml:3: Distribution { name: "k3s", disabled: ["servicelb"] }
        node.yaml.j2
          node.yaml.j2:4: Namespace ${team}-apps at node.yaml.j2:4 {}
    "#]].assert_eq(&outline(&[CLOUD_INIT, others].concat()));
}

pub(crate) const TALOS: &str = r#"
#- talhelper/talconfig.yaml
clusterName: home
nodes:
  - ipAddress: 192.0.2.1
patches:
  - "@./gates.yaml"
controlPlane:
  patches:
    - |-
      - op: add
        path: /cluster/extraManifests/-
        value: https://example.com/crds.yaml
#- talhelper/gates.yaml
cluster:
  apiServer:
    extraArgs:
      feature-gates: One=true,Two=false
#- plain/controlplane.yaml
machine:
  type: controlplane
cluster:
  inlineManifests:
    - name: team
      contents: |
        apiVersion: v1
        kind: Namespace
        metadata:
          name: team
#- terraform/main.tf
data "helm_template" "network" {
  name       = "network"
  repository = "https://charts.example.com"
  chart      = "network"
}
data "talos_machine_configuration" "first" {
  config_patches = [
    yamlencode({ cluster = { inlineManifests = [{ contents = data.helm_template.network.manifest }] } }),
    yamlencode([{ op = "remove", path = "/cluster/apiServer/admissionControl" }]),
  ]
}
#- chart/values.yaml
cluster:
  name: home
"#;

#[test]
fn talos_is_read_in_each_of_its_forms() {
    expect![[r#"
        plain/controlplane.yaml
          plain/controlplane.yaml:1: Distribution { name: "talos", disabled: ["pod-security"] }
          plain/controlplane.yaml:5: Namespace team at plain/controlplane.yaml:10 {}
        talhelper/talconfig.yaml
          talhelper/gates.yaml:4: FeatureGate("One=true")
          talhelper/gates.yaml:4: FeatureGate("Two=false")
          talhelper/talconfig.yaml:11: ApplyUrl("https://example.com/crds.yaml")
          talhelper/talconfig.yaml:1: Distribution { name: "talos", disabled: [] }
        terraform
          terraform/main.tf:8: release network in default of network@ from https://charts.example.com [] {}
          terraform/main.tf:6: Distribution { name: "talos", disabled: ["pod-security"] }
    "#]].assert_eq(&outline(TALOS));
}

pub(crate) const SMALL_DISTRIBUTIONS: &str = r#"
#- nodes/config.yaml
disable: rke2-ingress-nginx
kube-apiserver-arg+: [audit-log-maxage=1, feature-gates=One=true]
#- k3d.yaml
apiVersion: k3d.io/v1alpha5
kind: Simple
options:
  k3s:
    extraArgs:
      - arg: --disable=traefik,servicelb
#- kind.yaml
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
featureGates: {Two: true}
kubeadmConfigPatches:
  - "apiServer: {extraArgs: [{name: feature-gates, value: Three=true}]}"
#- linter.yaml
disable: [line-length]
"#;

#[test]
fn a_distribution_is_known_by_its_configuration() {
    expect![[r#"
        k3d.yaml
          k3d.yaml:1: Distribution { name: "k3s", disabled: ["traefik", "servicelb"] }
        kind.yaml
          kind.yaml:1: Distribution { name: "kind", disabled: [] }
          kind.yaml:3: FeatureGate("Two=true")
          kind.yaml:5: FeatureGate("Three=true")
        nodes/config.yaml
          nodes/config.yaml:1: Distribution { name: "rke2", disabled: ["rke2-ingress-nginx"] }
          nodes/config.yaml:2: FeatureGate("One=true")
    "#]]
    .assert_eq(&outline(SMALL_DISTRIBUTIONS));
}
