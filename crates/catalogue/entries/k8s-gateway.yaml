format: 1
upstream: k8s-gateway/k8s_gateway chart 3.7.2
charts:
  - names: [k8s-gateway]
    defaults:
      service: {type: LoadBalancer}
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), externalIPs: $(service.externalIPs)}
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
