format: 1
upstream: goauthentik/helm authentik 2026.8.0
charts:
  - names: [authentik]
    defaults: {server: {enabled: true}, worker: {enabled: true}}
    objects:
      - when: server.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-server}
          spec: {type: $(server.service.type), loadBalancerClass: $(server.service.loadBalancerClass)}
      - when: server.enabled and server.ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname)-server, annotations: $(server.ingress.annotations)}
          spec:
            ingressClassName: $(server.ingress.ingressClassName)
            tls: $(server.ingress.tls)
            rules:
              - host: $(server.ingress.hosts[0])
                http: {paths: [{backend: {service: {name: $(Fullname)-server}}}]}
      - when: server.enabled and server.route.main.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)-server}
          spec:
            parentRefs: $(server.route.main.parentRefs)
            hostnames: $(server.route.main.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)-server}]}]
      - when: server.enabled and server.metrics.enabled and server.metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-server}}
      - when: worker.enabled and worker.metrics.enabled and worker.metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-worker}}
      - when: prometheus.rules.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
      - each: additionalObjects
        when: Item.kind
        object: $(Item)
    needs:
      - secret: $(authentik.existingSecret.secretName)
      - when: geoip.enabled
        secret: $(geoip.existingSecret.secretName)
      - each: blueprints.secrets
        when: worker.enabled
        secret: $(Item)
      - each: blueprints.configMaps
        when: worker.enabled
        configMap: $(Item)
      - container: {env: $(global.env), envFrom: $(global.envFrom)}
      - pod:
          imagePullSecrets: $(global.imagePullSecrets)
          priorityClassName: $(global.priorityClassName)
          volumes: $(global.volumes)
      - when: server.enabled
        container: {env: $(server.env), envFrom: $(server.envFrom)}
      - when: server.enabled
        pod: {volumes: $(server.volumes), initContainers: $(server.initContainers)}
      - when: worker.enabled
        container: {env: $(worker.env), envFrom: $(worker.envFrom)}
      - when: worker.enabled
        pod: {volumes: $(worker.volumes), initContainers: $(worker.initContainers)}
      - when: not postgresql.enabled
        address: $(authentik.postgresql.host)
      - when: postgresql.enabled
        secret: $(postgresql.auth.existingSecret)
      - when: postgresql.enabled and postgresql.primary.persistence.enabled != false
        claim: $(postgresql.primary.persistence.existingClaim)
      - when: postgresql.enabled and postgresql.primary.persistence.enabled != false and not postgresql.primary.persistence.existingClaim
        storageClass: $(global.storageClass or postgresql.primary.persistence.storageClass or global.defaultStorageClass)
