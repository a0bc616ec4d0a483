format: 1
upstream: kubernetes-sigs/aws-ebs-csi-driver v1.64.0
charts:
  - names: [aws-ebs-csi-driver]
    provides: [ebs.csi.aws.com]
    objects:
      - each: storageClasses
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata: {name: $(Item.name), annotations: $(Item.annotations)}
          provisioner: ebs.csi.aws.com
          volumeBindingMode: $(Item.volumeBindingMode or 'WaitForFirstConsumer')
      - when: defaultStorageClass.enabled and not nodeComponentOnly
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata: {name: ebs-csi-default-sc, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
          provisioner: ebs.csi.aws.com
          volumeBindingMode: WaitForFirstConsumer
      - each: volumeSnapshotClasses
        when: not sidecars.snapshotter.forceEnable
        ifServed: true
        object: &snapshots {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, metadata: {name: $(Item.name)}}
      - each: volumeSnapshotClasses
        when: sidecars.snapshotter.forceEnable
        object: *snapshots
      - when: controller.enableMetrics and not controller.serviceMonitor.forceEnable
        ifServed: true
        object: &monitor {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: ebs-csi-controller}}
      - when: controller.enableMetrics and controller.serviceMonitor.forceEnable
        object: *monitor
    needs:
      - podSecurity: privileged
      - pod: {priorityClassName: $(controller.priorityClassName), volumes: $(controller.volumes)}
      - container: {env: $(controller.env), envFrom: $(controller.envFrom)}
