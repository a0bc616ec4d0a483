format: 1
upstream: home-operations/drm-exporter 0.3.3
charts:
  - names: [drm-exporter]
    defaults: {hostAccess: {sys: /sys}}
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: monitoring.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: monitoring.dashboards.enabled and monitoring.dashboards.grafanaOperator.enabled
        object:
          apiVersion: grafana.integreatly.org/v1beta1
          kind: GrafanaDashboard
          metadata: {name: $(Fullname)-dashboard}
    needs:
      - when: hostAccess.sys or hostAccess.devDri or hostAccess.devCpu or hostAccess.hostNetwork
        podSecurity: privileged
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {env: $(extraEnv), envFrom: $(envFrom)}
