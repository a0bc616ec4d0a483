format: 1
upstream: kubernetes-sigs/nfs-subdir-external-provisioner chart 4.0.18
charts:
  - names: [nfs-subdir-external-provisioner]
    defaults:
      storageClass: {create: true, name: nfs-client}
    provides: ["$(storageClass.provisionerName or concat('cluster.local/', Fullname))"]
    objects:
      - when: storageClass.create
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(storageClass.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(storageClass.defaultClass, 'true', storageClass.annotations['storageclass.kubernetes.io/is-default-class']))
          provisioner: $(storageClass.provisionerName or concat('cluster.local/', Fullname))
          volumeBindingMode: $(storageClass.volumeBindingMode)
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
