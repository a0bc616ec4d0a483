//! Every value points at the line that wrote it.

use groundup_kustomize::{Variables, add_common_metadata, substitute, transform};
use groundup_manifest::{Dialect, Node, Object, parse_embedded};

use crate::{build, build_for_flux, document, messages};

const POD: &str = "
#- pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: pod
spec:
  hostname: old
  containers:
    - name: app
      image: app
  volumes:
    - configMap:
        name: settings
";

fn place(node: &Node) -> String {
    node.origin.to_string()
}

#[test]
fn transformers_and_patches_sign_what_they_write() {
    let built = build(&format!(
        "{POD}#- kustomization.yaml
resources: [pod.yaml]
namespace: space
namePrefix: a-
commonLabels:
  tier: front
images:
  - name: app
    newName: mirror/app
patches:
  - path: patch.yaml
  - target: {{kind: Pod}}
    patch: |

      - op: add
        path: /spec/nodeName
        value: node
replacements:
  - source: {{kind: Pod, fieldPath: spec.nodeName}}
    targets: [{{select: {{}}, fieldPaths: [spec.copy], options: {{create: true}}}}]
#- patch.yaml
apiVersion: v1
kind: Pod
metadata: {{name: pod}}
spec:
  hostname: new
"
    ));
    assert_eq!(messages(&built.errors), [""; 0]);
    let pod = &built.objects[0];
    let container = &pod.at("spec.containers").items()[0];
    assert_eq!(pod.place().to_string(), "pod.yaml:4");
    assert_eq!(place(&container["name"]), "pod.yaml:8");
    assert_eq!(place(pod.at("metadata.namespace")), "kustomization.yaml:2");
    assert_eq!(place(pod.at("metadata.labels.tier")), "kustomization.yaml:5");
    assert_eq!(place(&container["image"]), "kustomization.yaml:8");
    assert_eq!(place(pod.at("spec.hostname")), "patch.yaml:5");
    assert_eq!(place(pod.at("spec.nodeName")), "kustomization.yaml:16");
    assert_eq!(place(pod.at("spec.copy")), "kustomization.yaml:16");
}

#[test]
fn generated_values_point_into_their_files() {
    let built = build(&format!(
        "{POD}#- kustomization.yaml
resources: [pod.yaml]
configMapGenerator:
  - name: settings
    literals: [a=1]
    envs: [vars.env]
    files: [values.yaml]
#- vars.env
# A comment.
B=2
#- values.yaml
first: 1
second: 2
"
    ));
    let [settings, pod] = &built.objects[..] else { panic!("{built:?}") };
    assert_eq!(settings.place().to_string(), "kustomization.yaml:3");
    assert_eq!(place(settings.at("data.a")), "kustomization.yaml:4");
    assert_eq!(place(settings.at("data.B")), "vars.env:2");
    let values = parse_embedded(&settings["data"]["values.yaml"], Dialect::Kubectl).unwrap();
    assert_eq!(place(&values[0]["second"]), "values.yaml:2");
    let reference = pod.at("spec.volumes").items()[0].at("configMap.name");
    assert_eq!((reference.text(), place(reference).as_str()), (settings.name(), "pod.yaml:12"));
}

#[test]
fn flux_fields_point_at_the_spec() {
    let spec = "path: ./
targetNamespace: space
patches:
  - patch: |
      apiVersion: v1
      kind: Pod
      metadata: {name: pod}
      spec:
        hostname: new
commonMetadata:
  labels:
    tier: front
";
    let mut objects = build_for_flux(POD, spec).objects;
    add_common_metadata(&mut objects, &document("spec.yaml", spec)["commonMetadata"]);
    assert_eq!(place(objects[0].at("metadata.namespace")), "spec.yaml:2");
    assert_eq!(place(objects[0].at("spec.hostname")), "spec.yaml:9");
    assert_eq!(place(objects[0].at("metadata.labels.tier")), "spec.yaml:12");
}

#[test]
fn a_post_renderer_takes_old_and_new_fields() {
    let spec = document(
        "spec.yaml",
        "patchesStrategicMerge:
  - {apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {hostname: new}}
patchesJson6902:
  - target: {name: pod}
    patch: [{op: add, path: /spec/nodeName, value: node}]
patches:
  - {target: {kind: Pod}, patch: '- {op: remove, path: /spec/volumes}'}
  - patch: '{apiVersion: v1, kind: Pod, metadata: {name: absent}}'
images: [{name: app, newTag: '2'}]
",
    );
    let built = transform(build_for_flux(POD, "path: ./").objects, &spec);
    let expected = "{hostname: new, nodeName: node, containers: [{name: app, image: 'app:2'}]}";
    assert_eq!(built.objects[0]["spec"], document("", expected));
    assert_eq!(place(built.objects[0].at("spec.hostname")), "spec.yaml:2");
    assert_eq!(place(built.objects[0].at("spec.nodeName")), "spec.yaml:5");
    assert_eq!(
        messages(&built.errors),
        ["spec.yaml:8: the patch for Pod absent matches no object"]
    );
}

#[test]
fn substitution_keeps_lines_even_inside_a_block() {
    let text = "name: ${A}
patch: |
  first: ${A}
  second: ${UNDEFINED}
";
    let mut objects = [Object(document("a.yaml", text))];
    let variables = Variables { values: [("A".into(), Some("a".into()))].into(), open: false };
    let undefined = substitute(&mut objects, &variables).undefined;
    assert_eq!(place(&objects[0]["name"]), "a.yaml:1");
    let patch = parse_embedded(&objects[0]["patch"], Dialect::Kubectl).unwrap();
    assert_eq!((patch[0]["first"].text(), place(&patch[0]["first"]).as_str()), ("a", "a.yaml:3"));
    assert_eq!(undefined, [("UNDEFINED".to_owned(), objects[0].origin.at_line(4))]);
}
