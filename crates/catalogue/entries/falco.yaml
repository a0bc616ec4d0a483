format: 1
upstream: falcosecurity/charts falco 9.1.0
charts:
  - names: [falco]
    objects:
      - when: serviceMonitor.create
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
    needs:
      - when: driver.enabled != false
        podSecurity: privileged
      - pod: {imagePullSecrets: $(imagePullSecrets), volumes: $(mounts.volumes)}
      - container: {env: $(extra.env)}
