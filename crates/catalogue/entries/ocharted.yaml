format: 1
upstream: home-operations/ocharted 0.1.4
charts:
  - names: [ocharted]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: monitoring.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: httpRoute.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)}
          spec:
            parentRefs: $(httpRoute.parentRefs)
            hostnames: $(httpRoute.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)}]}]
    needs:
      - secret: $(auth.existingSecret)
      - secret: $(signing.existingSecret)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {env: $(extraEnv), envFrom: $(envFrom)}
