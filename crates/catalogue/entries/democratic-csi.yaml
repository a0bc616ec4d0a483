format: 1
upstream: democratic-csi/charts democratic-csi 0.15.1
charts:
  - names: [democratic-csi]
    defaults:
      controller: {enabled: true}
      node: {enabled: true}
    provides: [$(csiDriver.name)]
    objects:
      - each: storageClasses
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(Item.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(Item.defaultClass, 'true', Item.annotations['storageclass.kubernetes.io/is-default-class']))
          provisioner: $(csiDriver.name)
          volumeBindingMode: $(Item.volumeBindingMode)
      - each: volumeSnapshotClasses
        object: {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, metadata: {name: $(Item.name)}}
    needs:
      - secret: $(driver.existingConfigSecret)
      - when: node.enabled
        podSecurity: privileged
      - when: node.enabled
        pod: {priorityClassName: $(node.priorityClassName), volumes: $(node.extraVolumes)}
      - when: node.enabled
        container: {env: $(node.driver.extraEnv)}
      - when: controller.enabled and controller.strategy != 'node'
        pod: {priorityClassName: $(controller.priorityClassName), volumes: $(controller.extraVolumes)}
      - when: controller.enabled and controller.strategy != 'node'
        container: {env: $(controller.driver.extraEnv)}
