format: 1
upstream: intel/intel-resource-drivers-for-kubernetes chart 0.11.1
charts:
  - names: [intel-gpu-resource-driver-chart, intel-gpu-resource-driver]
    crds:
      - group: nfd.k8s-sigs.io
        kinds: [NodeFeature, NodeFeatureGroup]
        clusterKinds: [NodeFeatureRule]
        when: nfd.enabled
    objects:
      - when: nodeFeatureRules.enabled
        object: {apiVersion: nfd.k8s-sigs.io/v1alpha1, kind: NodeFeatureRule, metadata: {name: intel-gpu-device-rule}}
    needs:
      - podSecurity: privileged
