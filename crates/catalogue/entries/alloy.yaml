format: 1
upstream: grafana/alloy chart 1.11.1
charts:
  - names: [alloy]
    defaults: {crds: {create: true}, service: {enabled: true}}
    crds:
      - group: monitoring.grafana.com
        kinds: [PodLogs]
        when: crds.create
    objects:
      - when: service.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: service.enabled and serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: alloy.mounts.varlog or alloy.mounts.dockercontainers
        podSecurity: privileged
      - when: alloy.configMap.create == false
        configMap: $(alloy.configMap.name)
      - container: {env: $(alloy.extraEnv), envFrom: $(alloy.envFrom)}
      - pod:
          volumes: $(controller.volumes.extra)
          priorityClassName: $(controller.priorityClassName)
          hostNetwork: $(controller.hostNetwork)
          hostPID: $(controller.hostPID)
