format: 1
upstream: jacaudi/towonel-operator v1.6.0
charts:
  - names: [towonel-operator]
    crds:
      - group: towonel.io
        kinds: [TowonelAgent, TowonelTunnel]
        stage: templates
        when: crds.install != false
    objects:
      - when: observability.metrics.agentPodMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: towonel-operator-agents}}
    needs:
      - secret: $(credentials.existingSecret)
