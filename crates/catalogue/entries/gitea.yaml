format: 1
upstream: Gitea chart 12.6.0, as vendored in linode/apl-core
charts:
  - names: [gitea]
    defaults:
      persistence: {enabled: true, create: true, mount: true, claimName: gitea-shared-storage}
      postgresql-ha: {enabled: true}
      valkey-cluster: {enabled: true}
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-http}
          spec: {type: $(service.http.type), loadBalancerClass: $(service.http.loadBalancerClass)}
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)-ssh}
          spec: {type: $(service.ssh.type), loadBalancerClass: $(service.ssh.loadBalancerClass)}
      - when: ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata: {name: $(Fullname), annotations: $(ingress.annotations)}
          spec:
            ingressClassName: $(ingress.className)
            tls: $(ingress.tls)
            rules: [{host: "$(ingress.hosts[0].host)", http: {paths: [{backend: {service: {name: $(Fullname)-http}}}]}}]
      - when: persistence.enabled and persistence.create
        object:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: $(persistence.claimName)}
          spec: {storageClassName: $(persistence.storageClass or global.storageClass)}
      - when: gitea.metrics.enabled and gitea.metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
    needs:
      - when: persistence.enabled and persistence.mount
        claim: $(persistence.claimName)
      - secret: $(gitea.admin.existingSecret)
      - each: gitea.oauth
        secret: $(Item.existingSecret)
      - each: gitea.ldap
        secret: $(Item.existingSecret)
      - when: signing.enabled
        secret: $(signing.existingSecret)
      - pod: {volumes: $(gitea.additionalConfigSources)}
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
      - container: {env: $(gitea.additionalConfigFromEnvs)}
      - container: {env: $(deployment.env)}
      # An init container migrates the database before the server starts.
      - when: gitea.config.database.DB_TYPE != 'sqlite3'
        address: $(gitea.config.database.HOST)
      - when: postgresql.enabled and postgresql.primary.persistence.enabled != false and not postgresql.primary.persistence.existingClaim
        storageClass: $(global.storageClass or postgresql.primary.persistence.storageClass or global.defaultStorageClass)
      - when: postgresql-ha.enabled and postgresql-ha.persistence.enabled != false and not postgresql-ha.persistence.existingClaim
        storageClass: $(global.storageClass or postgresql-ha.persistence.storageClass or global.defaultStorageClass)
      - when: since('12.0.0') and valkey-cluster.enabled and valkey-cluster.persistence.enabled != false
        storageClass: $(global.storageClass or valkey-cluster.persistence.storageClass or global.defaultStorageClass)
