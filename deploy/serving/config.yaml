# Flink's configuration, for the cluster and for the server's own reading of footers. The job has no state to keep.

# The keys come from the Secret `s3-credentials`.
s3.endpoint: https://s3.us-east-1.amazonaws.com
s3.endpoint.region: us-east-1

# The TaskManagers' replicas times their slots.
parallelism.default: 4
taskmanager.numberOfTaskSlots: 2
# The containers' memory limits.
jobmanager.memory.process.size: 1600m
taskmanager.memory.process.size: 3072m
taskmanager.memory.managed.size: 0m
# About 4 MB for each rank in each slot.
taskmanager.memory.task.off-heap.size: 256m
# Until Flink has noticed that a TaskManager is gone, it gives the next job that one's slots.
heartbeat.interval: 2s

jobmanager.rpc.address: jobmanager
jobmanager.rpc.port: 6123
jobmanager.bind-host: 0.0.0.0
taskmanager.bind-host: 0.0.0.0
blob.server.port: 6124
rest.bind-address: 0.0.0.0
rest.port: 8081

# What Flink's serializers and Hadoop reach into on Java 17.
env.java.opts.all: >-
  --add-exports=java.base/sun.net.util=ALL-UNNAMED
  --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED
  --add-opens=java.base/java.lang=ALL-UNNAMED
  --add-opens=java.base/java.net=ALL-UNNAMED
  --add-opens=java.base/java.nio=ALL-UNNAMED
  --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
  --add-opens=java.base/java.util=ALL-UNNAMED
