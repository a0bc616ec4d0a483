format: 1
upstream: postfinance/kubelet-csr-approver v1.2.14
charts:
  - names: [kubelet-csr-approver]
    objects:
      - when: metrics.enable != false and metrics.serviceMonitor.enabled
        ifServed: true
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
      - container: {env: $(env)}
