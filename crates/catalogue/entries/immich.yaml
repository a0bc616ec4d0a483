format: 1
upstream: immich-app/immich-charts 0.12.0
charts:
  - names: [immich]
    from: [immich-app, immich-charts, charts-mirror]
    objects:
      - when: server.enabled != false
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Release.Name)-server}
          spec: {type: $(server.service.main.type), loadBalancerClass: $(server.service.main.loadBalancerClass)}
      - when: server.enabled != false and immich.metrics.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Release.Name)-server}}
      - when: server.ingress.main.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Release.Name)-server, annotations: $(server.ingress.main.annotations)}
          spec:
            ingressClassName: $(server.ingress.main.className)
            tls: $(server.ingress.main.tls)
            rules:
              - host: $(server.ingress.main.hosts[0].host)
                http: {paths: [{backend: {service: {name: $(Release.Name)-server}}}]}
      - each: server.route.*
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Release.Name)-server}
          spec:
            parentRefs: $(Item.parentRefs)
            hostnames: $(Item.hostnames)
            rules: [{backendRefs: [{name: $(Release.Name)-server}]}]
    needs:
      - when: server.enabled != false
        claim: $(immich.persistence.library.existingClaim)
      - each: "*.persistence.*"
        claim: $(Item.existingClaim)
      - each: "*.persistence.*"
        when: (Item.type == 'persistentVolumeClaim' or Item.type == 'pvc') and not Item.existingClaim
        storageClass: $(Item.storageClass)
      - when: immich.configurationKind == 'Secret'
        secret: $(immich.existingConfiguration)
      - when: immich.configurationKind != 'Secret'
        configMap: $(immich.existingConfiguration)
      - container: {env: $(controllers.main.containers.main.env.*), envFrom: $(controllers.main.containers.main.envFrom)}
      - container:
          env: $(server.controllers.main.containers.main.env.*)
          envFrom: $(server.controllers.main.containers.main.envFrom)
      - when: not since('0.10.0')
        container: {env: $(env.*), envFrom: $(envFrom)}
      - address: $(server.controllers.main.containers.main.env.DB_HOSTNAME or controllers.main.containers.main.env.DB_HOSTNAME)
