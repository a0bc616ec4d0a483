format: 1
upstream: envoyproxy/ai-gateway v1.1.0
charts:
  - names: [ai-gateway-crds-helm]
    crds:
      - group: aigateway.envoyproxy.io
        kinds: [AIGatewayRoute, AIServiceBackend, BackendSecurityPolicy, GatewayConfig, MCPRoute, QuotaPolicy]
        stage: templates
