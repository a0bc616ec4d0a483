# Databases, buckets and disks of cloud providers, which go with their resources.
format: 1
upstream: the names of each project's kinds, at no particular version
holdsData:
  - group: s3.aws.upbound.io
    kinds: [Bucket]
    when: spec.deletionPolicy != 'Orphan'
  - group: rds.aws.upbound.io
    kinds: [Cluster, Instance]
    when: spec.deletionPolicy != 'Orphan'
  - group: dynamodb.aws.upbound.io
    kinds: [Table]
    when: spec.deletionPolicy != 'Orphan'
  - group: efs.aws.upbound.io
    kinds: [FileSystem]
    when: spec.deletionPolicy != 'Orphan'
  - group: storage.gcp.upbound.io
    kinds: [Bucket]
    when: spec.deletionPolicy != 'Orphan'
  - group: sql.gcp.upbound.io
    kinds: [Database, DatabaseInstance]
    when: spec.deletionPolicy != 'Orphan'
  - group: storage.azure.upbound.io
    kinds: [Account, Container]
    when: spec.deletionPolicy != 'Orphan'
  - group: dbforpostgresql.azure.upbound.io
    kinds: [FlexibleServer]
    when: spec.deletionPolicy != 'Orphan'
  - group: postgresql.sql.crossplane.io
    kinds: [Database]
    when: spec.deletionPolicy != 'Orphan'
  - group: mysql.sql.crossplane.io
    kinds: [Database]
    when: spec.deletionPolicy != 'Orphan'
  - {group: s3.services.k8s.aws, kinds: [Bucket]}
  - {group: rds.services.k8s.aws, kinds: [DBCluster, DBInstance]}
  - {group: dynamodb.services.k8s.aws, kinds: [Table]}
  - {group: storage.cnrm.cloud.google.com, kinds: [StorageBucket]}
  - {group: sql.cnrm.cloud.google.com, kinds: [SQLDatabase, SQLInstance]}
  - {group: bigquery.cnrm.cloud.google.com, kinds: [BigQueryDataset]}
  - {group: storage.azure.com, kinds: [StorageAccount]}
  - {group: dbforpostgresql.azure.com, kinds: [FlexibleServer]}
