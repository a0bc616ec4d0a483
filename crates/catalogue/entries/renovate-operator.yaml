format: 1
upstream: mogenius/renovate-operator 6.0.1
charts:
  - names: [renovate-operator]
    defaults: {crd: {install: true, mode: hook}}
    fullname: $(fullnameOverride or concat(Release.Name, '-renovate-operator'))
    provides: [renovate-operator]
    crds:
      - group: renovate-operator.mogenius.com
        kinds: [RenovateJob]
        stage: runtime
        when: crd.install and crd.mode == 'hook'
      - group: renovate-operator.mogenius.com
        kinds: [RenovateJob]
        stage: templates
        when: crd.install and crd.mode != 'hook'
    objects:
      - object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)}}
      - when: route.enabled
        object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata: {name: $(Fullname)}
          spec:
            parentRefs: $(route.parentRefs)
            hostnames: $(route.hostnames)
            rules: [{backendRefs: [{name: $(Fullname)}]}]
      - when: metrics.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: metrics.dashboard.enabled
        ifServed: true
        object:
          apiVersion: grafana.integreatly.org/v1beta1
          kind: GrafanaDashboard
          metadata: {name: renovate-operator-dashboard}
      - each: extraManifests
        when: Item.kind
        object: $(Item)
    needs:
      - when: auth.oidc.enabled
        secret: $(auth.oidc.existingSecret)
      - pod: {priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
      - container: {env: $(extraEnv)}
