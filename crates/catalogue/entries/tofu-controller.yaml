format: 1
upstream: flux-iac/tofu-controller v0.16.5, and for holdsData datreeio/CRDs-catalog 7b1e26ef
charts:
  - names: [tofu-controller]
    provides: [tofu-controller]
    crds:
      - group: infra.contrib.fluxcd.io
        kinds: [Terraform]
    objects:
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
holdsData:
  - group: infra.contrib.fluxcd.io
    kinds: [Terraform]
    when: spec.destroyResourcesOnDeletion
