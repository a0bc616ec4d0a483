format: 1
upstream: kubernetes-sigs/gateway-api v1.6.1
# These kinds report Accepted and Programmed, never Ready, so a plain health check passes them at once.
resources:
  - group: gateway.networking.k8s.io
    kinds: [GatewayClass]
    needs:
      - provided: $(spec.controllerName)

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    # istiod creates its own classes at run time; istio.yaml describes their Gateways.
    when: spec.gatewayClassName != 'istio' and spec.gatewayClassName != 'istio-waypoint'
    needs:
      - ready: {group: gateway.networking.k8s.io, kind: GatewayClass, name: $(spec.gatewayClassName)}

  - group: gateway.networking.k8s.io
    kinds: [GRPCRoute, HTTPRoute, TCPRoute, TLSRoute, UDPRoute]
    needs:
      - each: spec.parentRefs
        when: not Item.kind or Item.kind == 'Gateway'
        ready: {group: gateway.networking.k8s.io, kind: Gateway, name: $(Item.name), namespace: $(Item.namespace)}
