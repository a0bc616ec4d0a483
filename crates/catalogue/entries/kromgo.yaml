format: 1
upstream: home-operations/kromgo 0.16.0
charts:
  - names: [kromgo]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: monitoring.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname), annotations: $(ingress.annotations)}
          spec:
            ingressClassName: $(ingress.className)
            tls: $(ingress.tls)
            rules: [{host: "$(ingress.hosts[0].host)", http: {paths: [{backend: {service: {name: $(Fullname)}}}]}}]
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
      - secret: $(secret.existingSecret)
      - pod: {imagePullSecrets: $(imagePullSecrets), volumes: $(volumes)}
      - container: {env: $(server.extraEnv)}
