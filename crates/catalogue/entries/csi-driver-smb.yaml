format: 1
upstream: kubernetes-csi/csi-driver-smb v1.20.3
charts:
  - names: [csi-driver-smb]
    defaults:
      driver: {name: smb.csi.k8s.io}
    provides: [$(driver.name)]
    objects:
      - each: storageClasses
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata: {name: $(Item.name), annotations: $(Item.annotations)}
          provisioner: $(driver.name)
          parameters: $(Item.parameters)
          volumeBindingMode: $(Item.volumeBindingMode)
    needs:
      - podSecurity: privileged
      - priorityClass: $(priorityClassName)
