format: 1
upstream: flannel-io/flannel chart v0.28.9
charts:
  - names: [flannel]
    network: true
    needs:
      - podSecurity: privileged
      - pod: {imagePullSecrets: $(global.imagePullSecrets)}
