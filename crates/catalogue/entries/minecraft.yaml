format: 1
upstream: itzg/minecraft-server-charts minecraft 5.1.2, -bedrock 2.9.0, -proxy 3.9.0, mc-router 1.4.1, rcon-web-admin 1.1.0
charts:
  # Neither server is deployed until its licence is accepted.
  - names: [minecraft]
    objects:
      - when: minecraftServer.serviceType != 'LoadBalancer'
        object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)}}
      - when: minecraftServer.serviceType == 'LoadBalancer'
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: LoadBalancer, loadBalancerClass: $(minecraftServer.loadBalancerClass)}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
    needs:
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0 and persistence.dataDir.enabled
        claim: $(persistence.dataDir.existingClaim)
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0 and persistence.dataDir.enabled and not persistence.dataDir.existingClaim
        storageClass: $(persistence.storageClass)
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0 and minecraftServer.rcon.enabled and not minecraftServer.rcon.withGeneratedPassword
        secret: $(minecraftServer.rcon.existingSecret)
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0
        container: {env: $(extraEnv.*), envFrom: $(envFrom)}
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0
        pod: {volumes: $(extraVolumes.*.volumes.*)}

  - names: [minecraft-bedrock]
    fullname: $(Release.Name)-$(nameOverride or 'minecraft-bedrock')
    objects:
      - when: minecraftServer.serviceType != 'LoadBalancer'
        object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)}}
      - when: minecraftServer.serviceType == 'LoadBalancer'
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: LoadBalancer, loadBalancerClass: $(minecraftServer.loadBalancerClass)}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
    needs:
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0 and persistence.dataDir.enabled
        claim: $(persistence.dataDir.existingClaim)
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0 and persistence.dataDir.enabled and not persistence.dataDir.existingClaim
        storageClass: $(persistence.storageClass)
      - when: minecraftServer.eula and minecraftServer.eula != 'FALSE' and replicaCount != 0
        container: {env: $(extraEnv.*), envFrom: $(envFrom)}

  - names: [minecraft-proxy]
    fullname: $(Release.Name)-$(nameOverride or 'minecraft-proxy')
    objects:
      - when: minecraftProxy.serviceType != 'LoadBalancer'
        object: {apiVersion: v1, kind: Service, metadata: {name: $(Fullname)}}
      - when: minecraftProxy.serviceType == 'LoadBalancer'
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: LoadBalancer, loadBalancerClass: $(minecraftProxy.loadBalancerClass)}
    needs:
      - when: persistence.dataDir.enabled
        claim: $(persistence.dataDir.existingClaim)
      - when: persistence.dataDir.enabled and not persistence.dataDir.existingClaim
        storageClass: $(persistence.storageClass)
      - when: minecraftProxy.rcon.enabled
        secret: $(minecraftProxy.rcon.existingSecret)

  - names: [mc-router]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(services.minecraft.type), loadBalancerClass: $(services.minecraft.loadBalancerClass)}
      - each: extraDeploy
        when: Item.kind
        object: $(Item)
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets)}

  - names: [rcon-web-admin]
    objects:
      - object:
          apiVersion: v1
          kind: Service
          metadata: {name: $(Fullname)}
          spec: {type: $(service.type), loadBalancerClass: $(service.loadBalancerClass)}
    needs:
      - secret: $(rconWeb.passwordExistingSecret)
      - secret: $(rconWeb.rconPasswordExistingSecret)
