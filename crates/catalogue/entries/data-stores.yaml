# Object stores, disks, backups, and stores of logs and traces.
format: 1
upstream: datreeio/CRDs-catalog 7b1e26ef, metio/kube-custom-resources-rs cd2d4bc29, and for kinds in neither, public manifests at no particular version
holdsData:
  - {group: minio.min.io, kinds: [Tenant]}
  - {group: seaweed.seaweedfs.com, kinds: [Seaweed]}
  - {group: noobaa.io, kinds: [NooBaa, BackingStore]}
  - {group: ocs.openshift.io, kinds: [StorageCluster]}
  - {group: core.libopenstorage.org, kinds: [StorageCluster]}
  - {group: piraeus.io, kinds: [LinstorCluster]}
  - {group: trident.netapp.io, kinds: [TridentSnapshot, TridentVolume]}
  - {group: objectstorage.k8s.io, kinds: [Bucket, BucketClaim]}
  - {group: cdi.kubevirt.io, kinds: [DataVolume]}
  - group: kubevirt.io
    kinds: [VirtualMachine]
    when: spec.dataVolumeTemplates
  - group: pool.kubevirt.io
    kinds: [VirtualMachinePool]
    when: spec.virtualMachineTemplate.spec.dataVolumeTemplates
  - {group: snapshot.kubevirt.io, kinds: [VirtualMachineSnapshot, VirtualMachineSnapshotContent]}
  - {group: k8up.io, kinds: [Snapshot]}
  - {group: apps.kio.kasten.io, kinds: [RestorePointContent]}
  - {group: stash.appscode.com, kinds: [Repository]}
  - {group: storage.kubestash.com, kinds: [BackupStorage, Repository, Snapshot]}
  - {group: dataprotection.kubeblocks.io, kinds: [Backup, BackupRepo]}
  - {group: loki.grafana.com, kinds: [LokiStack]}
  - {group: tempo.grafana.com, kinds: [TempoMonolithic, TempoStack]}
