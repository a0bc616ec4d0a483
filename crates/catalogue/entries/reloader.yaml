format: 1
upstream: stakater/Reloader chart 2.2.16
charts:
  - names: [reloader]
    objects:
      - when: reloader.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)}}
      - when: reloader.serviceMonitor.enabled
        ifServed: true
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - when: reloader.verticalPodAutoscaler.enabled
        ifServed: true
        object: {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: $(Fullname)}}
    needs:
      - each: reloader.deployment.env.existing
        secret: $(Key)
      - pod:
          imagePullSecrets: $(global.imagePullSecrets)
          priorityClassName: $(reloader.deployment.priorityClassName)
          volumes: $(reloader.deployment.volumes)
