# Databases, buckets and disks of cloud providers, which go with their resources.
format: 1
upstream: datreeio/CRDs-catalog 7b1e26ef, crossplane/crossplane-runtime 0c7b1eb, and the names of the Crossplane providers' CRDs at no particular version
holdsData:
  # Crossplane lets `Delete` among the management policies win over `Orphan`.
  - group: s3.aws.upbound.io
    kinds: [Bucket, DirectoryBucket]
    when: &unless-orphaned spec.deletionPolicy != 'Orphan' or contains(spec.managementPolicies, 'Delete')
  - group: rds.aws.upbound.io
    kinds: [Cluster, ClusterSnapshot, Instance, Snapshot]
    when: *unless-orphaned
  - group: dynamodb.aws.upbound.io
    kinds: [Table]
    when: *unless-orphaned
  - group: efs.aws.upbound.io
    kinds: [FileSystem]
    when: *unless-orphaned
  - group: ec2.aws.upbound.io
    kinds: [EBSSnapshot, EBSVolume]
    when: *unless-orphaned
  - group: elasticache.aws.upbound.io
    kinds: [Cluster, ReplicationGroup, ServerlessCache]
    when: *unless-orphaned
  - group: storage.gcp.upbound.io
    kinds: [Bucket]
    when: *unless-orphaned
  - group: sql.gcp.upbound.io
    kinds: [Database, DatabaseInstance]
    when: *unless-orphaned
  - group: storage.azure.upbound.io
    kinds: [Account, Container]
    when: *unless-orphaned
  - group: dbforpostgresql.azure.upbound.io
    kinds: [FlexibleServer, FlexibleServerDatabase]
    when: *unless-orphaned
  - group: postgresql.sql.crossplane.io
    kinds: [Database, Schema]
    when: *unless-orphaned
  - group: mysql.sql.crossplane.io
    kinds: [Database]
    when: *unless-orphaned
  - group: mssql.sql.crossplane.io
    kinds: [Database]
    when: *unless-orphaned
  # Its namespaced kinds go by the management policies alone, which default to `*`.
  - group: s3.aws.m.upbound.io
    kinds: [Bucket, DirectoryBucket]
    when: &if-managed not spec.managementPolicies or contains(spec.managementPolicies, '*') or contains(spec.managementPolicies, 'Delete')
  - group: rds.aws.m.upbound.io
    kinds: [Cluster, ClusterSnapshot, Instance, Snapshot]
    when: *if-managed
  - group: dynamodb.aws.m.upbound.io
    kinds: [Table]
    when: *if-managed
  - group: efs.aws.m.upbound.io
    kinds: [FileSystem]
    when: *if-managed
  - group: ec2.aws.m.upbound.io
    kinds: [EBSSnapshot, EBSVolume]
    when: *if-managed
  - group: elasticache.aws.m.upbound.io
    kinds: [Cluster, ReplicationGroup, ServerlessCache]
    when: *if-managed
  - group: storage.gcp.m.upbound.io
    kinds: [Bucket]
    when: *if-managed
  - group: sql.gcp.m.upbound.io
    kinds: [Database, DatabaseInstance]
    when: *if-managed
  - group: storage.azure.m.upbound.io
    kinds: [Account, Container]
    when: *if-managed
  - group: dbforpostgresql.azure.m.upbound.io
    kinds: [FlexibleServer, FlexibleServerDatabase]
    when: *if-managed
  - group: postgresql.sql.m.crossplane.io
    kinds: [Database, Schema]
    when: *if-managed
  - group: mysql.sql.m.crossplane.io
    kinds: [Database]
    when: *if-managed
  - group: mssql.sql.m.crossplane.io
    kinds: [Database]
    when: *if-managed
  - {group: s3.services.k8s.aws, kinds: [Bucket]}
  - {group: rds.services.k8s.aws, kinds: [DBCluster, DBClusterSnapshot, DBInstance, DBSnapshot]}
  - {group: dynamodb.services.k8s.aws, kinds: [Table]}
  - {group: ecr.services.k8s.aws, kinds: [Repository]}
  - {group: elasticache.services.k8s.aws, kinds: [CacheCluster, ReplicationGroup, Snapshot]}
  - {group: opensearchservice.services.k8s.aws, kinds: [Domain]}
  - {group: kafka.services.k8s.aws, kinds: [Cluster]}
  - {group: kms.services.k8s.aws, kinds: [Key]}
  - {group: storage.cnrm.cloud.google.com, kinds: [StorageBucket]}
  - {group: sql.cnrm.cloud.google.com, kinds: [SQLDatabase, SQLInstance]}
  - {group: bigquery.cnrm.cloud.google.com, kinds: [BigQueryDataset, BigQueryTable]}
  - {group: bigtable.cnrm.cloud.google.com, kinds: [BigtableInstance, BigtableTable]}
  - {group: spanner.cnrm.cloud.google.com, kinds: [SpannerDatabase, SpannerInstance]}
  - {group: alloydb.cnrm.cloud.google.com, kinds: [AlloyDBBackup, AlloyDBCluster]}
  - {group: filestore.cnrm.cloud.google.com, kinds: [FilestoreBackup, FilestoreInstance]}
  - {group: storage.azure.com, kinds: [StorageAccount, StorageAccountsBlobServicesContainer, StorageAccountsFileServicesShare]}
  - {group: dbforpostgresql.azure.com, kinds: [FlexibleServer, FlexibleServersDatabase]}
  - {group: dbformysql.azure.com, kinds: [FlexibleServer, FlexibleServersDatabase]}
  - {group: sql.azure.com, kinds: [Server, ServersDatabase]}
  - {group: documentdb.azure.com, kinds: [DatabaseAccount]}
  - {group: resources.azure.com, kinds: [ResourceGroup]}
  - {group: aiven.io, kinds: [Clickhouse, Database, Kafka, KafkaTopic, MySQL, OpenSearch, PostgreSQL]}
