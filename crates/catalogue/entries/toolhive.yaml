format: 1
upstream: stacklok/toolhive charts 0.44.0
charts:
  - names: [toolhive-operator-crds]
    crds:
      - group: toolhive.stacklok.dev
        kinds:
          [EmbeddingServer, MCPAuthzConfig, MCPExternalAuthConfig, MCPGroup, MCPOIDCConfig, MCPRegistry,
           MCPRemoteProxy, MCPServer, MCPServerEntry, MCPTelemetryConfig, MCPToolConfig, MCPWebhookConfig,
           VirtualMCPCompositeToolDefinition, VirtualMCPServer]
        stage: templates
        when: crds.install != false

  - names: [toolhive-operator]
    provides: [toolhive-operator]
    needs:
      - pod: {imagePullSecrets: $(operator.imagePullSecrets), volumes: $(operator.volumes)}
      - container: {env: $(operator.env)}
