format: 1
upstream: hetznercloud/csi-driver v2.22.1, hetznercloud/hcloud-cloud-controller-manager v1.35.0
charts:
  - names: [hcloud-csi]
    defaults:
      controller: {hcloudToken: {existingSecret: {name: hcloud}}}
      storageClasses: [{name: hcloud-volumes, defaultStorageClass: true}]
    provides: [csi.hetzner.cloud]
    objects:
      - each: storageClasses
        object:
          apiVersion: storage.k8s.io/v1
          kind: StorageClass
          metadata:
            name: $(Item.name)
            annotations:
              storageclass.kubernetes.io/is-default-class: $(if(Item.defaultStorageClass, 'true', 'false'))
          provisioner: csi.hetzner.cloud
          volumeBindingMode: WaitForFirstConsumer
      - when: metrics.enabled and metrics.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: $(Fullname)-controller, namespace: $(metrics.serviceMonitor.namespace)}
    needs:
      - podSecurity: privileged
      - when: not controller.hcloudToken.value and not controller.hcloudToken.file
        secret: $(controller.hcloudToken.existingSecret.name)
      - pod: {priorityClassName: $(controller.priorityClassName), volumes: $(controller.extraVolumes)}
      - container: {env: $(controller.extraEnvVars)}

  - names: [hcloud-cloud-controller-manager]
    defaults:
      env: {HCLOUD_TOKEN: {valueFrom: {secretKeyRef: {name: hcloud, key: token}}}}
      monitoring: {enabled: true}
      networking: {network: {valueFrom: {secretKeyRef: {name: hcloud}}}}
    provides: ["$(if(env.HCLOUD_LOAD_BALANCERS_ENABLED.value == 'false', '', 'load-balancer'))"]
    objects:
      - when: monitoring.enabled and monitoring.podMonitor.enabled
        ifServed: true
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(nameOverride or 'hcloud-cloud-controller-manager')}}
    needs:
      # The chart marks the two Robot variables optional.
      - each: env
        when: Item.valueFrom and Key != 'ROBOT_USER' and Key != 'ROBOT_PASSWORD'
        container: {env: [{name: $(Key), valueFrom: $(Item.valueFrom)}]}
      - when: networking.enabled
        secret: $(networking.network.valueFrom.secretKeyRef.name)
      - pod: {hostNetwork: $(networking.enabled), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
