format: 1
upstream: codecentric/helm-charts keycloakx 7.1.11
charts:
  - names: [keycloakx]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-http}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname), annotations: $(ingress.annotations)}
          spec:
            ingressClassName: $(ingress.ingressClassName)
            tls: $(ingress.tls)
            rules: [{host: "$(ingress.rules[0].host)", http: {paths: [{backend: {service: {name: $(Fullname)-http}}}]}}]
      - when: httpRoute.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)}
          spec:
            parentRefs: $(httpRoute.parentRefs)
            hostnames: $(httpRoute.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)-http}]}]
      - when: serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-keycloakx}}
      - when: prometheusRule.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
      - each: secrets
        object: {apiVersion: v1, kind: Secret, metadata: {name: $(Fullname)-$(Key)}}
      - each: extraManifests
        when: Item.kind
        object: $(Item)
    needs:
      - secret: $(database.existingSecret)
      - address: $(database.hostname)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
