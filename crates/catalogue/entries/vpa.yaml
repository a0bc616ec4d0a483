format: 1
upstream: FairwindsOps/charts vpa 5.0.0
charts:
  - names: [vpa]
    crds:
      - group: autoscaling.k8s.io
        kinds: [VerticalPodAutoscaler, VerticalPodAutoscalerCheckpoint]
    objects:
      - atRunTime: true
        when: admissionController.enabled != false and admissionController.generateCertificate != false
        object: {apiVersion: v1, kind: Secret, metadata: {name: "$(admissionController.secretName or concat(Fullname, '-tls-secret'))"}}
      - when: recommender.enabled != false and recommender.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)-recommender}}
      - when: updater.enabled != false and updater.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)-updater}}
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName)}
