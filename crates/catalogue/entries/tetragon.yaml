format: 1
upstream: cilium/tetragon v1.7.0
charts:
  - names: [tetragon]
    defaults: {crds: {installMethod: operator}}
    crds:
      - group: cilium.io
        kinds: [PodInfo, TracingPolicyNamespaced]
        clusterKinds: [TracingPolicy]
        stage: runtime
        when: crds.installMethod == 'operator'
      - group: cilium.io
        kinds: [PodInfo, TracingPolicyNamespaced]
        clusterKinds: [TracingPolicy]
        stage: templates
        when: crds.installMethod == 'helm'
    objects:
      - when: tetragon.prometheus.enabled != false and tetragon.prometheus.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: tetragonOperator.prometheus.enabled != false and tetragonOperator.prometheus.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-operator}}
    needs:
      - when: tetragon.enabled != false
        podSecurity: privileged
