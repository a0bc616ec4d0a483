format: 1
upstream: giantswarm/silence-operator v0.21.0
charts:
  - names: [silence-operator]
    defaults: {crds: {install: true}, podMonitor: {enabled: true}, networkPolicy: {enabled: true}}
    provides: [silence-operator]
    crds:
      - group: monitoring.giantswarm.io
        clusterKinds: [Silence]
        stage: templates
        when: crds.install
      - group: observability.giantswarm.io
        kinds: [Silence]
        stage: templates
        when: crds.install
    objects:
      - when: podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: silence-operator}}
      - when: networkPolicy.enabled and networkPolicy.flavor == 'cilium'
        object: {apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: silence-operator}}
    needs:
      - priorityClass: $(priorityClassName)
