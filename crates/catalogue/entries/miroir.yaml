format: 1
upstream: home-operations/miroir 0.11.22
charts:
  - names: [miroir]
    provides: [miroir.home-operations.com]
    crds:
      - group: miroir.home-operations.com
        clusterKinds: [MiroirNode, MiroirNodeGroup, MiroirSnapshot, MiroirSnapshotGroup, MiroirVolume]
    objects:
      - when: monitoring.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)}}
      - when: monitoring.prometheusRule.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
      - when: monitoring.dashboards.enabled and monitoring.dashboards.grafanaOperator.enabled
        object:
          apiVersion: grafana.integreatly.org/v1beta1
          kind: GrafanaDashboard
          metadata: {name: $(Fullname)-dashboard}
    needs:
      - podSecurity: privileged
holdsData:
  - {group: miroir.home-operations.com, kinds: [MiroirSnapshot, MiroirSnapshotGroup, MiroirVolume]}
