format: 1
upstream: the Subscription of OLM v0; the CRDs of group-sync-operator f39330d and cert-manager 1.21.1
resources:
  - group: operators.coreos.com
    kinds: [Subscription]
    installs: $(spec.name)

  - group: operators.coreos.com
    kinds: [Subscription]
    when: spec.name == 'group-sync-operator'
    objects:
      - object:
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: groupsyncs.redhatcop.redhat.io}
          spec: {group: redhatcop.redhat.io, scope: Namespaced, names: {kind: GroupSync, plural: groupsyncs}}

  - group: operators.coreos.com
    kinds: [Subscription]
    when: spec.name == 'cert-manager' or spec.name == 'openshift-cert-manager-operator'
    provides: [cert-manager]
    objects:
      - object:
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: certificates.cert-manager.io}
          spec: {group: cert-manager.io, scope: Namespaced, names: {kind: Certificate, plural: certificates}}
      - object:
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: issuers.cert-manager.io}
          spec: {group: cert-manager.io, scope: Namespaced, names: {kind: Issuer, plural: issuers}}
      - object:
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: clusterissuers.cert-manager.io}
          spec: {group: cert-manager.io, scope: Cluster, names: {kind: ClusterIssuer, plural: clusterissuers}}
