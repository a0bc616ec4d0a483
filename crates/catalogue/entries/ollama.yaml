format: 1
upstream: otwld/ollama-helm 1.77.0
charts:
  - names: [ollama]
    from: [otwld]
    objects:
      - when: not knative.enabled
        object:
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
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: persistentVolume.enabled
        claim: $(persistentVolume.existingClaim)
      - when: persistentVolume.enabled and not persistentVolume.existingClaim
        storageClass: $(persistentVolume.storageClass)
      - pod:
          imagePullSecrets: $(imagePullSecrets)
          priorityClassName: $(priorityClassName)
          volumes: $(volumes)
          runtimeClassName: $(runtimeClassName)
      - container: {env: $(extraEnv), envFrom: $(extraEnvFrom)}
