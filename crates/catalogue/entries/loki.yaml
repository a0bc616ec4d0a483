format: 1
upstream: grafana-community/helm-charts loki 18.11.0, grafana/loki chart 6.55.0
charts:
  - names: [loki]
    defaults:
      gateway: {enabled: true}
      singleBinary: {persistence: {enabled: true}}
      write: {persistence: {volumeClaimsEnabled: true}}
      backend: {persistence: {volumeClaimsEnabled: true}}
    objects:
      - when: (deploymentMode == 'SingleBinary' or deploymentMode == 'Monolithic' or (not deploymentMode and since('12.0.0')))
        object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)}}
      - when: gateway.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-gateway}
          spec: {type: $(gateway.service.type), loadBalancerClass: $(gateway.service.loadBalancerClass)}
      - when: gateway.enabled and gateway.ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname)-gateway, annotations: $(gateway.ingress.annotations)}
          spec:
            ingressClassName: $(gateway.ingress.ingressClassName)
            tls: $(gateway.ingress.tls)
            rules:
              - host: $(gateway.ingress.hosts[0].host)
                http: {paths: [{backend: {service: {name: $(Fullname)-gateway}}}]}
      - when: monitoring.serviceMonitor.enabled and not since('18.0.0')
        ifServed: true
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: monitoring.serviceMonitor.enabled and since('18.0.0')
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: monitoring.rules.enabled and not since('18.0.0')
        ifServed: true
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)-loki-rules}}
      - when: monitoring.rules.enabled and since('18.0.0')
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)-loki-rules}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: (deploymentMode == 'SingleBinary' or deploymentMode == 'Monolithic' or (not deploymentMode and since('12.0.0'))) and singleBinary.replicas and singleBinary.persistence.enabled
        storageClass: $(singleBinary.persistence.storageClass)
      - when: (deploymentMode == 'SingleBinary' or deploymentMode == 'Monolithic' or (not deploymentMode and since('12.0.0'))) and singleBinary.replicas
        container: {env: $(singleBinary.extraEnv), envFrom: $(singleBinary.extraEnvFrom)}
      - when: (deploymentMode == 'SingleBinary' or deploymentMode == 'Monolithic' or (not deploymentMode and since('12.0.0'))) and singleBinary.replicas
        pod: {volumes: $(singleBinary.extraVolumes)}
      - when: (deploymentMode == 'SimpleScalable' or (not deploymentMode and since('6.0.0') and not since('12.0.0'))) and write.replicas != 0 and write.persistence.volumeClaimsEnabled
        storageClass: $(write.persistence.storageClass)
      - when: (deploymentMode == 'SimpleScalable' or (not deploymentMode and since('6.0.0') and not since('12.0.0'))) and write.replicas != 0
        container: {env: $(write.extraEnv), envFrom: $(write.extraEnvFrom)}
      - when: (deploymentMode == 'SimpleScalable' or (not deploymentMode and since('6.0.0') and not since('12.0.0'))) and backend.replicas != 0 and backend.persistence.volumeClaimsEnabled
        storageClass: $(backend.persistence.storageClass)
      - when: (deploymentMode == 'SimpleScalable' or (not deploymentMode and since('6.0.0') and not since('12.0.0'))) and backend.replicas != 0
        container: {env: $(backend.extraEnv), envFrom: $(backend.extraEnvFrom)}
      - when: since('18.0.0') or (deploymentMode == 'SimpleScalable' or (not deploymentMode and since('6.0.0') and not since('12.0.0')))
        container: {env: $(global.extraEnv), envFrom: $(global.extraEnvFrom)}
      - when: minio.enabled and minio.persistence.enabled != false and not minio.persistence.existingClaim
        storageClass: $(minio.persistence.storageClass)
