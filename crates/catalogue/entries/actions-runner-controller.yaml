format: 1
upstream: actions/actions-runner-controller gha-runner-scale-set 0.14.2
charts:
  - names: [gha-runner-scale-set-controller]
    provides: [gha-runner-scale-set-controller]
    crds:
      - group: actions.github.com
        kinds: [AutoscalingListener, AutoscalingRunnerSet, EphemeralRunner, EphemeralRunnerSet]
    needs:
      - pod: {imagePullSecrets: $(imagePullSecrets), priorityClassName: $(priorityClassName), volumes: $(volumes)}
      - container: {env: $(env)}

  # githubConfigSecret is either the name of a Secret or a map of its contents.
  - names: [gha-runner-scale-set]
    objects:
      - object:
          apiVersion: actions.github.com/v1alpha1
          kind: AutoscalingRunnerSet
          metadata: {name: $(runnerScaleSetName or Release.Name)}
          spec: {githubConfigSecret: "$(if(githubConfigSecret.*, '', githubConfigSecret))"}
resources:
  - group: actions.github.com
    kinds: [AutoscalingRunnerSet]
    operator: gha-runner-scale-set-controller
    needs:
      - when: not spec.vaultConfig
        secret: $(spec.githubConfigSecret)
