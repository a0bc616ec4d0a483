# Resources that stand for a whole cluster, workspace or namespace, or for all objects of an API.
format: 1
upstream: datreeio/CRDs-catalog 7b1e26ef, metio/kube-custom-resources-rs cd2d4bc29, and for kinds in neither, public manifests at no particular version
holdsData:
  - {group: cluster.x-k8s.io, kinds: [Cluster]}
  - {group: provisioning.cattle.io, kinds: [Cluster]}
  - {group: hive.openshift.io, kinds: [ClusterDeployment]}
  - {group: kamaji.clastix.io, kinds: [TenantControlPlane]}
  - {group: k0smotron.io, kinds: [Cluster]}
  - {group: eks.services.k8s.aws, kinds: [Cluster]}
  - {group: container.cnrm.cloud.google.com, kinds: [ContainerCluster]}
  - {group: containerservice.azure.com, kinds: [ManagedCluster]}
  - {group: tenancy.kcp.io, kinds: [Workspace]}
  - {group: apis.kcp.io, kinds: [APIBinding, APIExport]}
  - {group: project.openshift.io, kinds: [Project]}
  - {group: hnc.x-k8s.io, kinds: [SubnamespaceAnchor]}
  - {group: capsule.clastix.io, kinds: [Tenant]}
  - {group: apiextensions.crossplane.io, kinds: [CompositeResourceDefinition]}
