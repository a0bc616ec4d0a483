format: 1
upstream: the names of values that most charts share
# Read for any chart that has no entry. What it yields is marked as inferred from convention.
charts:
  - names: ['*']
    objects:
      - each: '**.serviceMonitor'
        when: Item.enabled == true or Item.create == true
        object: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: $(Fullname)}}
      - each: '**.podMonitor'
        when: Item.enabled == true or Item.create == true
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(Fullname)}}
      - each: '**.prometheusRule'
        when: Item.enabled == true or Item.create == true
        object: {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, metadata: {name: $(Fullname)}}
    needs:
      - {each: '**.existingSecret', secret: $(Item.name or Item)}
      - {each: '**.existingSecretName', secret: $(Item)}
      - {each: '**.existingConfigMap', configMap: $(Item)}
      - {each: '**.existingClaim', claim: $(Item)}
      - {each: '**.storageClass', when: Item, storageClass: $(Item)}
      - {each: '**.storageClassName', when: Item, storageClass: $(Item)}
      - {each: '**.priorityClassName', priorityClass: $(Item)}
      - {each: '**.imagePullSecrets.*', secret: $(Item.name or Item)}
      - {each: '**.envFrom', container: {envFrom: $(Item)}}
