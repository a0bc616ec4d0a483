format: 1
upstream: VictoriaMetrics/helm-charts victoria-logs-single 0.13.9, -cluster 0.2.8, -collector 0.3.7, victoria-traces-single 0.1.11
charts:
  - names: [victoria-logs-single]
    defaults: {server: {enabled: true, persistentVolume: {enabled: true}}}
    objects:
      - when: server.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
          spec: {type: $(server.service.type), loadBalancerClass: $(server.service.loadBalancerClass)}
      - when: server.enabled and server.ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata:
            name: $(server.fullnameOverride or concat(Fullname, '-server'))
            annotations: $(server.ingress.annotations)
          spec:
            ingressClassName: $(server.ingress.ingressClassName)
            tls: $(server.ingress.tls)
            rules:
              - host: $(server.ingress.hosts[0].name)
                http: {paths: [{backend: {service: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}}}]}
      - when: server.enabled and server.route.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
          spec:
            parentRefs: $(server.route.parentRefs)
            hostnames: $(server.route.hostnames)
            rules: [{backendRefs: [{name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}]}]
      - when: server.enabled and server.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
      - when: server.enabled and server.vmServiceScrape.enabled
        object:
          apiVersion: operator.victoriametrics.com/v1beta1
          kind: VMServiceScrape
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
      - when: dashboards.enabled and dashboards.grafanaOperator.enabled
        object:
          apiVersion: grafana.integreatly.org/v1beta1
          kind: GrafanaDashboard
          metadata: {name: $(Fullname)-victorialogs-single-node}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: server.enabled and server.persistentVolume.enabled
        claim: $(server.persistentVolume.existingClaim)
      - when: server.enabled and server.persistentVolume.enabled and not server.persistentVolume.existingClaim
        storageClass: $(server.persistentVolume.storageClassName)
      - when: server.enabled
        container: {env: $(server.env), envFrom: $(server.envFrom)}
      - when: server.enabled
        pod: {volumes: $(server.extraVolumes)}

  - names: [victoria-traces-single]
    defaults: {nameOverride: vt-single, server: {enabled: true, persistentVolume: {enabled: true}}}
    objects:
      - when: server.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
          spec: {type: $(server.service.type), loadBalancerClass: $(server.service.loadBalancerClass)}
      - when: server.enabled and server.ingress.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata:
            name: $(server.fullnameOverride or concat(Fullname, '-server'))
            annotations: $(server.ingress.annotations)
          spec:
            ingressClassName: $(server.ingress.ingressClassName)
            tls: $(server.ingress.tls)
            rules:
              - host: $(server.ingress.hosts[0].name)
                http: {paths: [{backend: {service: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}}}]}
      - when: server.enabled and server.route.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
          spec:
            parentRefs: $(server.route.parentRefs)
            hostnames: $(server.route.hostnames)
            rules: [{backendRefs: [{name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}]}]
      - when: server.enabled and server.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
      - when: server.enabled and server.vmServiceScrape.enabled
        object:
          apiVersion: operator.victoriametrics.com/v1beta1
          kind: VMServiceScrape
          metadata: {name: "$(server.fullnameOverride or concat(Fullname, '-server'))"}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: server.enabled and server.persistentVolume.enabled
        claim: $(server.persistentVolume.existingClaim)
      - when: server.enabled and server.persistentVolume.enabled and not server.persistentVolume.existingClaim
        storageClass: $(server.persistentVolume.storageClassName)
      - when: server.enabled
        container: {env: $(server.env), envFrom: $(server.envFrom)}
      - when: server.enabled
        pod: {volumes: $(server.extraVolumes)}

  - names: [victoria-logs-cluster]
    defaults: {vlstorage: {enabled: true, persistentVolume: {enabled: true}}}
    objects:
      - when: vlinsert.enabled != false
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: "$(vlinsert.fullnameOverride or concat(Fullname, '-vlinsert'))"}
      - when: vlselect.enabled != false
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: "$(vlselect.fullnameOverride or concat(Fullname, '-vlselect'))"}
      - when: vlinsert.enabled != false and vlinsert.vmServiceScrape.enabled and not vlinsert.vmServiceScrape.useServiceMonitor
        object:
          apiVersion: operator.victoriametrics.com/v1beta1
          kind: VMServiceScrape
          metadata: {name: $(Fullname)-vlinsert}
      - when: vlselect.enabled != false and vlselect.vmServiceScrape.enabled and not vlselect.vmServiceScrape.useServiceMonitor
        object:
          apiVersion: operator.victoriametrics.com/v1beta1
          kind: VMServiceScrape
          metadata: {name: $(Fullname)-vlselect}
      - when: vlstorage.enabled != false and vlstorage.vmServiceScrape.enabled and not vlstorage.vmServiceScrape.useServiceMonitor
        object:
          apiVersion: operator.victoriametrics.com/v1beta1
          kind: VMServiceScrape
          metadata: {name: $(Fullname)-vlstorage}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: vlstorage.enabled and vlstorage.persistentVolume.enabled
        claim: $(vlstorage.persistentVolume.existingClaim)
      - when: vlstorage.enabled and vlstorage.persistentVolume.enabled and not vlstorage.persistentVolume.existingClaim
        storageClass: $(vlstorage.persistentVolume.storageClassName)

  - names: [victoria-logs-collector]
    objects:
      - when: podMonitor.enabled and not podMonitor.vm
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)}}
      - when: podMonitor.enabled and podMonitor.vm
        object: {apiVersion: operator.victoriametrics.com/v1beta1, kind: VMPodScrape, metadata: {name: $(Fullname)}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - podSecurity: privileged
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
      - container: {env: $(env)}
