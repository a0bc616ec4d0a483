format: 1
upstream: kedacore/charts keda 2.20.2
charts:
  - names: [keda]
    defaults:
      crds: {install: true}
      webhooks: {enabled: true}
      certificates: {certManager: {issuer: {generate: true}, generateCA: true}}
    provides: [keda]
    crds:
      - group: keda.sh
        kinds: [ScaledJob, ScaledObject, TriggerAuthentication]
        clusterKinds: [ClusterTriggerAuthentication]
        stage: templates
        when: crds.install
      - group: eventing.keda.sh
        kinds: [CloudEventSource]
        clusterKinds: [ClusterCloudEventSource]
        stage: templates
        when: crds.install
    objects:
      - when: webhooks.enabled
        object: {apiVersion: v1, kind: Service, metadata: {name: keda-admission-webhooks}}
      - when: webhooks.enabled and webhooks.failurePolicy == 'Fail'
        object:
          apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingWebhookConfiguration
          metadata: {name: keda-admission}
          webhooks:
            - name: vscaledobject.kb.io
              failurePolicy: Fail
              clientConfig: {service: {name: keda-admission-webhooks, namespace: $(Release.Namespace)}}
              rules:
                - apiGroups: [keda.sh]
                  apiVersions: ["*"]
                  operations: [CREATE, UPDATE]
                  resources: [scaledobjects, scaledjobs, triggerauthentications, clustertriggerauthentications]
      - when: certificates.certManager.enabled and certificates.certManager.generateCA and certificates.certManager.issuer.generate
        object:
          apiVersion: cert-manager.io/v1
          kind: Issuer
          metadata: {name: keda-operator-selfsigned-issuer}
          spec: {selfSigned: {}}
      - when: prometheus.operator.enabled and prometheus.operator.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: keda-operator}}
      - when: prometheus.operator.enabled and prometheus.operator.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: keda-operator}}
      - when: prometheus.operator.enabled and prometheus.operator.prometheusRules.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: keda-operator}}
      - when: prometheus.metricServer.enabled and prometheus.metricServer.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: keda-operator-metrics-apiserver}
      - when: prometheus.metricServer.enabled and prometheus.metricServer.podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: keda-operator-metrics-apiserver}}
      - when: prometheus.webhooks.enabled and prometheus.webhooks.serviceMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: keda-admission-webhooks}}
      - when: prometheus.webhooks.enabled and prometheus.webhooks.prometheusRules.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: keda-admission-webhooks}}
      - when: networkPolicy.enabled and networkPolicy.flavor != 'kubernetes'
        object: {apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: keda-operator}}
      - each: extraObjects
        when: Item.kind
        object: $(Item)
    needs:
      - pod:
          imagePullSecrets: $(imagePullSecrets)
          priorityClassName: $(priorityClassName)
          volumes: $(volumes.keda.extraVolumes)
      - container: {env: $(env)}
