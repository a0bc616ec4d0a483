format: 1
upstream: bitnami/charts postgresql-ha 16.3.4
charts:
  - names: [postgresql-ha]
    from: [bitnami]
    defaults: {persistence: {enabled: true}}
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-pgpool}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)-postgresql}}
      - when: not (global.postgresql.existingSecret or postgresql.existingSecret)
        object: {apiVersion: v1, kind: Secret, metadata: {name: $(Fullname)-postgresql}}
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)-postgresql}}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
    needs:
      - secret: $(global.postgresql.existingSecret or postgresql.existingSecret)
      - secret: $(global.pgpool.existingSecret or pgpool.existingSecret)
      - when: persistence.enabled
        claim: $(persistence.existingClaim)
      - when: persistence.enabled and not persistence.existingClaim
        storageClass: $(global.storageClass or persistence.storageClass or global.defaultStorageClass)
      - secret: $(postgresql.extraEnvVarsSecret)
      - configMap: $(postgresql.extraEnvVarsCM)
      - container: {env: $(postgresql.extraEnvVars)}
      - pod: {volumes: $(postgresql.extraVolumes), priorityClassName: $(postgresql.priorityClassName)}
