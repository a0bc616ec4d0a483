format: 1
upstream: kubernetes-sigs/aws-efs-csi-driver chart 4.4.1
charts:
  - names: [aws-efs-csi-driver]
    provides: [efs.csi.aws.com]
    objects:
      - each: storageClasses
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata: {name: $(Item.name), annotations: $(Item.annotations)}
          provisioner: efs.csi.aws.com
          volumeBindingMode: $(Item.volumeBindingMode)
      - when: controller.enableMetrics and controller.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: efs-csi-controller}}
    needs:
      - podSecurity: privileged
