format: 1
upstream: home-operations/helm-charts multus 0.1.0, bjw-s-labs/helm-charts multus 1.3.5, angelnu/helm-charts multus 7.0.0
charts:
  - names: [multus]
    provides: [multus]
    crds:
      - {group: k8s.cni.cncf.io, kinds: [NetworkAttachmentDefinition]}
    needs:
      - podSecurity: privileged
