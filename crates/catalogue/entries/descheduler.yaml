format: 1
upstream: kubernetes-sigs/descheduler chart 0.36.0
charts:
  - names: [descheduler]
    objects:
      - when: kind == 'Deployment' and serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-servicemonitor}}
    needs:
      - when: kind == 'Deployment'
        pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
