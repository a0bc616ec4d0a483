format: 1
upstream: kube-vip/helm-charts kube-vip 0.9.9
charts:
  - names: [kube-vip]
    defaults:
      env: {svc_enable: "true"}
    provides: ["$(if(env.svc_enable == 'true', 'load-balancer', ''))"]
    objects:
      - when: podMonitor.enabled
        object: {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: $(nameOverride or 'kube-vip')}}
    needs:
      - podSecurity: privileged
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {envFrom: $(envFrom)}
      - each: envValueFrom
        container: {env: [{name: $(Key), valueFrom: $(Item)}]}
