//! The lines that rendered values are placed at.

use groundup_manifest::Node;

use crate::Case;

const TEMPLATE: &str = r#"{{- range list "web" "api" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ . }}
{{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    name: decoy
  name: {{ .Release.Name }}
spec:
  volumes:
  {{- if .Values.never }}
  - name: scratch
    secret:
      secretName: {{ .Release.Name }}-scratch
  {{- end }}
  - name: login
    secret:
      secretName: {{ .Release.Name }}-login
  - name: tls
    secret:
      secretName: {{ .Values.tlsSecret }}
  {{- toYaml .Values.volumes | nindent 2 }}
  restartPolicy: Never
"#;

const VALUES: &str = "unrelated: shop-tls
tlsSecret: shop-tls
policy: Never
volumes: [{name: tmp, emptyDir: {}}]
";

#[test]
fn each_value_is_placed_at_the_line_that_wrote_it() {
    let objects = Case::template(TEMPLATE).values(VALUES).render().objects;
    let [web, api, pod] = objects.as_slice() else { panic!("three objects") };
    let [login, tls, tmp] = pod.at("spec.volumes").items() else { panic!("three volumes") };
    let place = |node: &Node| node.origin.to_string();

    assert_eq!(place(web.at("metadata.name")), "templates/main.yaml:6");
    assert_eq!(place(api.at("metadata.name")), "templates/main.yaml:6");
    assert_eq!(place(pod.at("metadata.name")), "templates/main.yaml:14");
    assert_eq!(place(login.at("secret.secretName")), "templates/main.yaml:24");
    assert_eq!(place(tls.at("secret.secretName")), "release.yaml:2");
    assert_eq!(place(&tmp["name"]), "templates/main.yaml:16");
    assert_eq!(place(pod.at("spec.restartPolicy")), "templates/main.yaml:29");
}

#[test]
fn what_a_helper_writes_is_still_placed_in_the_template() {
    let case = Case::template("{{ dict `kind` `Pod` `metadata` (dict `name` `a`) | toYaml }}");
    let pod = &case.render().objects[0];
    assert_eq!(pod.find(&|node| node.origin.to_string() != "templates/main.yaml:1"), None);
}
