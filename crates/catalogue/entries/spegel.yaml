format: 1
upstream: spegel-org/spegel v0.7.4
charts:
  - names: [spegel]
    objects:
      - when: serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: grafanaDashboard.enabled and grafanaDashboard.mode == 'GrafanaOperator'
        object: {apiVersion: grafana.integreatly.org/v1beta1, kind: GrafanaDashboard, metadata: {name: $(Fullname)}}
    needs:
      - podSecurity: privileged
      - secret: $(basicAuthSecretName)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
