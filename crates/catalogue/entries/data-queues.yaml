# Message brokers, and their topics and queues.
format: 1
upstream: datreeio/CRDs-catalog 7b1e26ef, metio/kube-custom-resources-rs cd2d4bc29, and for ActiveMQArtemis, public manifests at no particular version
holdsData:
  - {group: kafka.strimzi.io, kinds: [Kafka, KafkaNodePool, KafkaTopic]}
  - {group: kafka.banzaicloud.io, kinds: [KafkaCluster, KafkaTopic]}
  - {group: platform.confluent.io, kinds: [Kafka, KafkaTopic, KRaftController, Zookeeper]}
  - {group: cluster.redpanda.com, kinds: [Redpanda, Topic]}
  - {group: rabbitmq.com, kinds: [RabbitmqCluster, Queue, SuperStream, Vhost]}
  - {group: jetstream.nats.io, kinds: [Stream, KeyValue, ObjectStore]}
  - {group: resource.streamnative.io, kinds: [PulsarNamespace, PulsarTenant, PulsarTopic]}
  - {group: broker.amq.io, kinds: [ActiveMQArtemis]}
  - {group: apps.emqx.io, kinds: [EMQX]}
