format: 1
upstream: crowdsecurity/helm-charts crowdsec 0.24.0
charts:
  - names: [crowdsec]
    defaults:
      agent: {enabled: true, hostVarLog: true}
      lapi: {enabled: true, persistentVolume: {config: {enabled: true}, data: {enabled: true}}}
    objects:
      - when: lapi.enabled
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Release.Name)-service}
          spec: {type: $(lapi.service.type), loadBalancerClass: $(lapi.service.loadBalancerClass)}
      - when: lapi.enabled and lapi.metrics.enabled != false and lapi.metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Release.Name)-service}}
      - when: agent.enabled and agent.metrics.enabled != false and agent.metrics.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: $(Release.Name)-agent-service}
    needs:
      - secret: $(secrets.externalSecret.name)
      - each: lapi.persistentVolume.*
        when: lapi.enabled
        claim: $(Item.existingClaim)
      - each: lapi.persistentVolume.*
        when: lapi.enabled and not Item.existingClaim
        storageClass: $(Item.storageClassName)
      - when: lapi.enabled
        container: {env: $(lapi.env), envFrom: $(lapi.envFrom)}
      - when: agent.enabled and agent.hostVarLog
        podSecurity: privileged
