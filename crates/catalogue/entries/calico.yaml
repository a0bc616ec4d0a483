format: 1
upstream: projectcalico/calico, the charts and CRD folder of v3.32
charts:
  - names: [tigera-operator]
    network: true
    defaults:
      manageCRDs: true
      installation: {enabled: true}
    crds:
      # Before 3.32 these are also in `crds/`. They count as made at run time all the same, because that
      # allows for a Calico that was installed before Flux.
      - group: operator.tigera.io
        clusterKinds: &operator-kinds
          [APIServer, GatewayAPI, Goldmane, ImageSet, Installation, Istio, ManagementClusterConnection,
           TigeraStatus, Whisker]
        stage: runtime
        when: &brought manageCRDs or not since('3.32.0')
      - group: crd.projectcalico.org
        kinds: &kinds [NetworkPolicy, NetworkSet, StagedKubernetesNetworkPolicy, StagedNetworkPolicy]
        clusterKinds: &cluster-kinds
          [BGPConfiguration, BGPFilter, BGPPeer, BlockAffinity, CalicoNodeStatus, ClusterInformation,
           FelixConfiguration, GlobalNetworkPolicy, GlobalNetworkSet, HostEndpoint, IPAMBlock, IPAMConfig, IPAMHandle,
           IPPool, IPReservation, KubeControllersConfiguration, StagedGlobalNetworkPolicy, Tier]
        stage: runtime
        when: *brought
    objects:
      # From 3.32 the Installation needs the chart of CRDs. An unknown version, which is since any, is spared.
      - when: installation.enabled and since('3.32.0') and not since('999.0.0')
        object: {apiVersion: operator.tigera.io/v1, kind: Installation, metadata: {name: default}}
      # The Installation and APIServer may also be written by hand, so these do not turn on the values.
      - atRunTime: true
        object: {apiVersion: v1, kind: Namespace, metadata: {name: calico-system}}
      - atRunTime: true
        object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          metadata: {name: v3.projectcalico.org}
          spec: {group: projectcalico.org, version: v3}
    needs:
      - podSecurity: privileged
      - priorityClass: $(priorityClassName)

  - names: [crd.projectcalico.org.v1]
    crds:
      - {group: operator.tigera.io, clusterKinds: *operator-kinds, stage: templates}
      - {group: crd.projectcalico.org, kinds: *kinds, clusterKinds: *cluster-kinds, stage: templates}
