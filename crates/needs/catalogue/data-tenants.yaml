# Resources that stand for a whole cluster, workspace or namespace, or for all objects of an API.
format: 1
upstream: the names of each project's kinds, at no particular version
holdsData:
  - {group: cluster.x-k8s.io, kinds: [Cluster]}
  - {group: tenancy.kcp.io, kinds: [Workspace]}
  - {group: apis.kcp.io, kinds: [APIBinding, APIExport]}
  - {group: project.openshift.io, kinds: [Project]}
  - {group: hnc.x-k8s.io, kinds: [SubnamespaceAnchor]}
  - {group: capsule.clastix.io, kinds: [Tenant]}
