format: 1
upstream: zitadel/zitadel-charts 9.34.0
charts:
  - names: [zitadel]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname), annotations: $(ingress.annotations)}
          spec:
            ingressClassName: $(ingress.className)
            tls: $(ingress.tls)
            rules:
              - host: $(ingress.hosts[0].host or zitadel.configmapConfig.ExternalDomain)
                http: {paths: [{backend: {service: {name: $(Fullname)}}}]}
      - when: gateway.httpRoute.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)}
          spec:
            parentRefs: $(gateway.httpRoute.parentRefs)
            hostnames: $(gateway.httpRoute.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)}]}]
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraManifests
        when: Item.kind
        object: $(Item)
    needs:
      - secret: $(zitadel.masterkeySecretName)
      - secret: $(zitadel.configSecretName)
      - secret: $(zitadel.dbSslCaCrtSecret)
      - secret: $(envVarsSecret)
      - pod: {imagePullSecrets: $(imagePullSecrets), volumes: $(extraVolumes)}
      - container: {env: $(env)}
