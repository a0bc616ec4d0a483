format: 1
upstream: rancher/local-path-provisioner v0.0.37
charts:
  - names: [local-path-provisioner]
    defaults:
      storageClass: {create: true, name: local-path, volumeBindingMode: WaitForFirstConsumer}
    provides: ["$(storageClass.provisionerName or concat('cluster.local/', Fullname))"]
    objects:
      - when: storageClass.create and not storageClassConfigs
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(storageClass.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(storageClass.defaultClass, 'true', 'false'))
          provisioner: $(storageClass.provisionerName or concat('cluster.local/', Fullname))
          volumeBindingMode: $(storageClass.volumeBindingMode)
      - each: storageClassConfigs
        when: Item.storageClass.create
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(Key)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(Item.storageClass.defaultClass, 'true', 'false'))
          provisioner: $(storageClass.provisionerName or concat('cluster.local/', Fullname))
          volumeBindingMode: $(Item.storageClass.volumeBindingMode)
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
