format: 1
upstream: bitnami/charts kubernetes-event-exporter 3.6.4
charts:
  - names: [kubernetes-event-exporter]
    from: [bitnami]
    objects:
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
      - when: metrics.enabled and metrics.prometheusRule.enabled and metrics.prometheusRule.groups
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
    needs:
      - secret: $(extraEnvVarsSecret)
      - configMap: $(extraEnvVarsCM)
      - container: {env: $(extraEnvVars)}
      - pod: {volumes: $(extraVolumes), priorityClassName: $(priorityClassName)}
