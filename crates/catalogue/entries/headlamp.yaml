format: 1
upstream: kubernetes-sigs/headlamp chart 0.45.0
charts:
  - names: [headlamp]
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
            ingressClassName: $(ingress.ingressClassName)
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
      - when: persistentVolumeClaim.enabled
        object:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: $(Fullname)}
          spec: {storageClassName: $(persistentVolumeClaim.storageClassName)}
      - each: extraManifests
        when: Item.kind
        object: $(Item)
    needs:
      - when: config.oidc.externalSecret.enabled
        secret: $(config.oidc.externalSecret.name)
      - pod:
          imagePullSecrets: $(imagePullSecrets)
          priorityClassName: $(priorityClassName)
          volumes: $(volumes)
          initContainers: $(initContainers)
      - container: {env: $(env)}
