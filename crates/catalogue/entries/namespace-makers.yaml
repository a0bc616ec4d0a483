# Resources of a platform for which its operator makes a namespace.
format: 1
upstream: giantswarm/organization-operator 145cfc2d
resources:
  - group: security.giantswarm.io
    kinds: [Organization]
    operator: organization-operator
    objects:
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: org-$(metadata.name)}}
