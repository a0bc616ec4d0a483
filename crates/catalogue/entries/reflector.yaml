format: 1
upstream: emberstack/kubernetes-reflector v10.0.63
charts:
  - names: [reflector]
    provides: [reflector]
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {env: $(extraEnv)}
resources:
  # The target namespaces are given as patterns and selectors, so a copy is taken to reach them all.
  - group: ""
    kinds: [Secret, ConfigMap]
    when: >-
      metadata.annotations['reflector.v1.k8s.emberstack.com/reflection-allowed'] == 'true'
      and metadata.annotations['reflector.v1.k8s.emberstack.com/reflection-auto-enabled'] == 'true'
    operator: reflector
    objects:
      - object:
          apiVersion: v1
          kind: $(kind)
          metadata: {name: $(metadata.name), namespace: "*"}
          data: $(data)
          stringData: $(stringData)
