format: 1
upstream: openebs/openebs v4.2.0, with dynamic-localpv-provisioner v3.5.0 and v4.0.0, zfs-localpv v2.6.2, lvm-localpv v1.5.0 and mayastor-extensions 5c0033a, and for the ZFS kinds and DiskPool in holdsData datreeio/CRDs-catalog 7b1e26ef
charts:
  - names: [openebs]
    defaults:
      engines:
        local: {lvm: {enabled: true}, zfs: {enabled: true}}
        replicated: {mayastor: {enabled: true}}
      localpv-provisioner: {hostpathClass: {enabled: true, name: openebs-hostpath}}
      openebs-crds: {csi: {volumeSnapshots: {enabled: true}}}
    provides:
      - openebs.io/local
      - $(if(engines.local.lvm.enabled, 'local.csi.openebs.io', ''))
      - $(if(engines.local.zfs.enabled, 'zfs.csi.openebs.io', ''))
      - $(if(engines.replicated.mayastor.enabled, 'io.openebs.csi-mayastor', ''))
    crds:
      - group: snapshot.storage.k8s.io
        kinds: [VolumeSnapshot]
        clusterKinds: [VolumeSnapshotClass, VolumeSnapshotContent]
        stage: templates
        when: since('4.0.0') and openebs-crds.csi.volumeSnapshots.enabled
      - group: zfs.openebs.io
        kinds: [ZFSBackup, ZFSNode, ZFSRestore, ZFSSnapshot, ZFSVolume]
        stage: templates
        when: engines.local.zfs.enabled
      - {group: local.openebs.io, kinds: [LVMNode, LVMSnapshot, LVMVolume], stage: templates, when: engines.local.lvm.enabled}
      - {group: openebs.io, kinds: [DiskPool], stage: runtime, when: engines.replicated.mayastor.enabled}
    objects:
      - when: localpv-provisioner.hostpathClass.enabled
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(localpv-provisioner.hostpathClass.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(localpv-provisioner.hostpathClass.isDefaultClass, 'true', 'false'))
          provisioner: openebs.io/local
          volumeBindingMode: WaitForFirstConsumer
    needs:
      - when: engines.local.lvm.enabled or engines.local.zfs.enabled or engines.replicated.mayastor.enabled
        podSecurity: privileged

  - names: [localpv-provisioner]
    defaults:
      localpv: {enabled: true}
      hostpathClass: {enabled: true, name: openebs-hostpath}
      deviceClass: {enabled: true, name: openebs-device}
    provides: ["$(localpv.enabled and 'openebs.io/local')"]
    objects:
      - when: hostpathClass.enabled
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(hostpathClass.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(hostpathClass.isDefaultClass, 'true', 'false'))
          provisioner: openebs.io/local
          volumeBindingMode: WaitForFirstConsumer
      - when: deviceClass.enabled and not since('4.0.0')
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(deviceClass.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(deviceClass.isDefaultClass, 'true', 'false'))
          provisioner: openebs.io/local
          volumeBindingMode: WaitForFirstConsumer
    needs:
      - when: localpv.enabled
        pod: {imagePullSecrets: $(imagePullSecrets)}
holdsData:
  - {group: zfs.openebs.io, kinds: [ZFSBackup, ZFSSnapshot, ZFSVolume]}
  - {group: local.openebs.io, kinds: [LVMSnapshot, LVMVolume]}
  - {group: openebs.io, kinds: [DiskPool]}
