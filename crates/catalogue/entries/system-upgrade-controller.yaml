format: 1
upstream: rancher/system-upgrade-controller 0.8.1 and 0.20.1
charts:
  # The files of a release, which kustomizations name as remote bases.
  - names: [system-upgrade-controller.yaml]
    from: [rancher/system-upgrade-controller]
    crds:
      - {group: upgrade.cattle.io, kinds: [Plan], stage: runtime}
    objects:
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: system-upgrade}}
      - object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: system-upgrade, namespace: system-upgrade}}
  - names: [crd.yaml]
    from: [rancher/system-upgrade-controller]
    crds:
      - {group: upgrade.cattle.io, kinds: [Plan]}
