format: 1
upstream: dragonflydb/dragonfly-operator v1.6.1, and for holdsData datreeio/CRDs-catalog 7b1e26ef
charts:
  - names: [dragonfly-operator]
    defaults: {crds: {install: true}}
    provides: [dragonfly-operator]
    crds:
      - group: dragonflydb.io
        kinds: [Dragonfly]
        stage: templates
        when: crds.install
    objects:
      - when: serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: $(Fullname)-controller-manager-metrics}
      - when: grafanaDashboard.enabled and grafanaDashboard.grafanaOperator.enabled
        object:
          apiVersion: grafana.integreatly.org/v1beta1
          kind: GrafanaDashboard
          metadata: {name: dragonfly-operator-grafana-dashboard}
    needs:
      - pod:
          imagePullSecrets: $(imagePullSecrets)
          priorityClassName: $(manager.priorityClassName)
          volumes: $(manager.volumes)
resources:
  - group: dragonflydb.io
    kinds: [Dragonfly]
    operator: dragonfly-operator
    objects:
      - object: {apiVersion: v1, kind: Service, metadata: {name: $(spec.serviceSpec.name or metadata.name)}}
    needs:
      - when: not spec.authentication.passwordFromSecret.optional
        secret: $(spec.authentication.passwordFromSecret.name)
      - secret: $(spec.tlsSecretRef.name)
      - when: spec.snapshot.persistentVolumeClaimSpec
        storageClass: $(spec.snapshot.persistentVolumeClaimSpec.storageClassName)
      - claim: $(spec.snapshot.existingPersistentVolumeClaimName)
      - container: {env: $(spec.env)}
      - pod:
          imagePullSecrets: $(spec.imagePullSecrets)
          priorityClassName: $(spec.priorityClassName)
          serviceAccountName: $(spec.serviceAccountName)
holdsData:
  - {group: dragonflydb.io, kinds: [Dragonfly]}
