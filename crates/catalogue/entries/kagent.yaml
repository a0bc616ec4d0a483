format: 1
upstream: kagent-dev/kagent v0.9.4, kagent-dev/kmcp v0.3.0
charts:
  - names: [kagent-crds]
    crds:
      - group: kagent.dev
        kinds: [Agent, AgentHarness, Memory, ModelConfig, ModelProviderConfig, RemoteMCPServer, SandboxAgent, ToolServer]
        stage: templates
      - group: kagent.dev
        kinds: [MCPServer]
        stage: templates
        when: kmcp.enabled != false

  - names: [kmcp-crds]
    crds:
      - group: kagent.dev
        kinds: [MCPServer]
        stage: templates
