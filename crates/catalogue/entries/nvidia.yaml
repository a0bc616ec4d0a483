format: 1
upstream: NVIDIA/gpu-operator v26.7.0, NVIDIA/k8s-device-plugin v0.20.0
charts:
  - names: [gpu-operator, nvidia-gpu-operator]
    from: [nvidia]
    defaults: {nfd: {enabled: true}}
    crds:
      - group: nvidia.com
        clusterKinds: [ClusterPolicy, GPUCluster, NVIDIADriver]
      - group: resource.nvidia.com
        kinds: [ComputeDomain, ComputeDomainClique]
      - group: nfd.k8s-sigs.io
        kinds: [NodeFeature, NodeFeatureGroup]
        clusterKinds: [NodeFeatureRule]
        when: nfd.enabled
    objects:
      - when: clusterPolicy.deployCR != false
        object: {apiVersion: nvidia.com/v1, kind: ClusterPolicy, metadata: {name: cluster-policy}}
      - when: nfd.nodefeaturerules
        object: {apiVersion: nfd.k8s-sigs.io/v1alpha1, kind: NodeFeatureRule, metadata: {name: nvidia-kernel-modules}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - when: nfd.enabled
        podSecurity: privileged

  - names: [nvidia-device-plugin]
    crds:
      - group: nfd.k8s-sigs.io
        kinds: [NodeFeature, NodeFeatureGroup]
        clusterKinds: [NodeFeatureRule]
        when: nfd.enabled or (gfd.enabled and nfd.enabled != false)
    needs:
      - when: devicePlugin.enabled != false
        podSecurity: privileged
