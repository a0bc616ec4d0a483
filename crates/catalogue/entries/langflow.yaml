format: 1
upstream: langflow-ai/langflow-helm-charts langflow-ide 0.1.1
charts:
  - names: [langflow-ide]
    needs:
      - container: {env: $(langflow.backend.env)}
      - each: langflow.backend.externalDatabase.*.valueFrom
        when: langflow.backend.externalDatabase.enabled
        container: {env: [{valueFrom: $(Item)}]}
