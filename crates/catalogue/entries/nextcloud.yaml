format: 1
upstream: nextcloud/helm 9.2.4
charts:
  - names: [nextcloud]
    defaults: {internalDatabase: {enabled: true}}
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
            rules: [{host: $(nextcloud.host), http: {paths: [{backend: {service: {name: $(Fullname)}}}]}}]
      - when: httpRoute.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)}
          spec:
            parentRefs: $(httpRoute.parentRefs)
            hostnames: $(httpRoute.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)}]}]
      - when: prometheus.serviceMonitor.enabled or (metrics.enabled and metrics.serviceMonitor.enabled and not since('9.0.0'))
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: prometheus.rules.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
      - each: extraManifests
        when: Item.kind
        object: $(Item)
    needs:
      - when: nextcloud.existingSecret.enabled
        secret: $(nextcloud.existingSecret.secretName)
      - when: not internalDatabase.enabled
        secret: $(externalDatabase.existingSecret.secretName)
      - when: not internalDatabase.enabled and not mariadb.enabled and not postgresql.enabled and not externalDatabase.existingSecret.hostKey
        address: $(externalDatabase.host)
      - when: persistence.enabled and not persistence.hostPath
        claim: $(persistence.existingClaim)
      - when: persistence.enabled and not persistence.hostPath and not persistence.existingClaim
        storageClass: $(persistence.storageClass)
      - when: persistence.enabled and persistence.nextcloudData.enabled and not persistence.nextcloudData.hostPath
        claim: $(persistence.nextcloudData.existingClaim)
      - when: persistence.enabled and persistence.nextcloudData.enabled and not persistence.nextcloudData.hostPath and not persistence.nextcloudData.existingClaim
        storageClass: $(persistence.nextcloudData.storageClass)
      - pod: {volumes: $(nextcloud.extraVolumes), initContainers: $(nextcloud.extraInitContainers)}
      - container: {env: $(nextcloud.extraEnv)}
