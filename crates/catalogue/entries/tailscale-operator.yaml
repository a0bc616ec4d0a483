format: 1
upstream: tailscale/tailscale v1.102.3
charts:
  - names: [tailscale-operator]
    defaults:
      installCRDs: true
      ingressClass: {enabled: true, name: tailscale}
    provides: [tailscale-operator, tailscale.com/ts-ingress]
    crds:
      - group: tailscale.com
        kinds: [ProxyGroupPolicy]
        clusterKinds: [Connector, DNSConfig, PeerRelay, ProxyClass, ProxyGroup, Recorder, Tailnet]
        stage: templates
        when: installCRDs
    objects:
      - when: ingressClass.enabled
        object:
          apiVersion: networking.k8s.io/v1
          kind: IngressClass
          metadata: {name: $(ingressClass.name)}
          spec: {controller: tailscale.com/ts-ingress}
      - when: oauth.clientId and not oauth.audience
        object: {apiVersion: v1, kind: Secret, metadata: {name: operator-oauth}}
    needs:
      - when: not oauthSecretVolume and not oauth.audience
        secret: operator-oauth
      - secret: $(oauthSecretVolume.secret.secretName)
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(operatorConfig.priorityClassName)}
      - container: {env: $(operatorConfig.extraEnv)}
