format: 1
upstream: ariga/atlas-operator v0.7.37
charts:
  - names: [atlas-operator]
    provides: [atlas-operator]
    crds:
      - group: db.atlasgo.io
        kinds: [AtlasMigration, AtlasSchema]
        stage: templates
        when: crds.create != false
    needs:
      - when: persistence.enabled
        storageClass: $(persistence.storageClassName)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(extraVolumes)}
      - container: {env: $(extraEnvs)}
