//! Drafts of catalogue entries.

use groundup_helm::draft_entry;

use crate::{Case, crd};

const VALUES: &str = "crds: {enabled: true}
debug: false
metrics: {enabled: false, serviceMonitor: {enabled: false}}
ingress: {enabled: false}
auth: {existingSecret: ''}
persistence: {enabled: true, storageClass: fast}
";

const TEMPLATE: &str = r#"
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}-shop-api, namespace: {{ .Release.Namespace }} }
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
{{- if .Values.ingress.enabled }}{{ fail "set a host" }}{{ end }}
{{- if and .Values.metrics.enabled .Values.metrics.serviceMonitor.enabled }}
{{- if not (.Capabilities.APIVersions.Has "metrics.test/v1") }}{{ fail "no" }}{{ end }}
---
apiVersion: metrics.test/v1
kind: Monitor
metadata: {name: {{ .Release.Name }} }
{{- end }}
{{- if .Capabilities.APIVersions.Has "mesh.test/v1" }}
---
apiVersion: mesh.test/v1
kind: Route
metadata: {name: shop}
spec: {gatewayRef: {name: public}, weight: 1}
{{- end }}
"#;

const ENTRY: &str = "format: 1
upstream: shop chart 1.0.0
# The chart does not render with `ingress.enabled`.
charts:
  - names: [shop]
    defaults:
      crds: {enabled: true}
      persistence: {enabled: true, storageClass: fast}
    crds:
      - group: shop.test
        stage: crds
        kinds: [Cart, Till]
      - when: crds.enabled
        group: shop.test
        stage: templates
        kinds: [Bag]
    requires:
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        api: metrics.test/v1
    objects:
      - object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)-api}, spec: {type: LoadBalancer}}
      - object: {apiVersion: mesh.test/v1, kind: Route, metadata: {name: shop}, spec: {gatewayRef: {name: public}}}
        ifServed: true
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: metrics.test/v1, kind: Monitor, metadata: {name: $(Release.Name)}}
    needs:
      - secret: $(auth.existingSecret)
      - when: persistence.enabled
        storageClass: $(persistence.storageClass)
";

#[test]
fn a_draft_says_what_each_switch_brings() {
    let (cart, till, bag) = (crd("Cart"), crd("Till"), crd("Bag"));
    let case = Case::new(&format!(
        "#- values.yaml\n{VALUES}#- crds/a.yaml\n{cart}{till}#- templates/main.yaml\n{TEMPLATE}\
         #- templates/crds.yaml\n{{{{ if .Values.crds.enabled }}}}\n{bag}{{{{ end }}}}"
    ));
    assert_eq!(draft_entry(&case.helm(), &case.chart).unwrap(), ENTRY);
}
