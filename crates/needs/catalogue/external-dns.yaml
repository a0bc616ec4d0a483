format: 1
upstream: kubernetes-sigs/external-dns chart 1.21.1
charts:
  # The kinds behind `sources` are no need: the pod answers its probes before it looks for them.
  - names: [external-dns]
    provides: [external-dns]
    crds:
      - {group: externaldns.k8s.io, kinds: [DNSEndpoint]}
    objects:
      - when: serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: $(Fullname), namespace: $(serviceMonitor.namespace)}
    needs:
      - pod:
          imagePullSecrets: $(imagePullSecrets or global.imagePullSecrets)
          priorityClassName: $(priorityClassName)
          volumes: $(extraVolumes)
      - container: {env: $(env)}
      - when: provider.name == 'webhook'
        container: {env: $(provider.webhook.env)}
