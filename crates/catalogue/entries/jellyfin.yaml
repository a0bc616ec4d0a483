format: 1
upstream: jellyfin/jellyfin-helm 3.2.0
charts:
  - names: [jellyfin]
    from: [jellyfin.github.io, jellyfin-helm]
    defaults: {persistence: {config: {enabled: true}, media: {enabled: true, type: pvc}, cache: {type: pvc}}}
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
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
    needs:
      - each: persistence.*
        when: Item.enabled and (Key == 'config' or Item.type == 'pvc')
        claim: $(Item.existingClaim)
      - each: persistence.*
        when: Item.enabled and (Key == 'config' or Item.type == 'pvc') and not Item.existingClaim
        storageClass: $(Item.storageClass)
      - each: persistence.*
        when: Item.enabled and Item.type == 'hostPath'
        podSecurity: privileged
      - pod:
          imagePullSecrets: $(imagePullSecrets)
          priorityClassName: $(priorityClassName)
          volumes: $(volumes)
          runtimeClassName: $(runtimeClassName)
          hostNetwork: $(jellyfin.enableDLNA or podPrivileges.hostNetwork)
      - container: {env: $(jellyfin.env), envFrom: $(jellyfin.envFrom)}
