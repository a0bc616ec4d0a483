format: 1
upstream: mrlhansen/idrac_exporter v2.6.1
charts:
  - names: [idrac-exporter]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
      - when: prometheus.monitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: prometheus.rules.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
      - when: prometheus.scrapeConfig.enabled
        object: {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig, metadata: {name: $(Fullname)}}
    needs:
      - secret: $(existingSecret)
      - pod: {imagePullSecrets: $(imagePullSecrets), volumes: $(volumes)}
      - container: {env: $(env)}
