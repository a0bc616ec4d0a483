format: 1
upstream: oauth2-proxy/manifests 10.7.0
charts:
  - names: [oauth2-proxy]
    from: [oauth2-proxy.github.io, oauth2-proxy/charts]
    defaults: {proxyVarsAsSecrets: true, metrics: {enabled: true}}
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
            rules: [{host: "$(ingress.hosts[0])", http: {paths: [{backend: {service: {name: $(Fullname)}}}]}}]
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: proxyVarsAsSecrets
        secret: $(config.existingSecret)
      - when: sessionStorage.type == 'redis'
        secret: $(sessionStorage.redis.existingSecret)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
      - container: {env: $(extraEnv), envFrom: $(envFrom)}
