format: 1
upstream: dexidp/helm-charts dex 0.24.0
charts:
  - names: [dex]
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
            rules: [{host: "$(ingress.hosts[0].host)", http: {paths: [{backend: {service: {name: $(Fullname)}}}]}}]
      - when: serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
    needs:
      - when: configSecret.create == false
        secret: $(configSecret.name)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {env: $(envVars), envFrom: $(envFrom)}
