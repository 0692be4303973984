# docs/kubernetes.md explains the chart. `image` and `secret.name` are required.

# An image that you have built from the Dockerfile, with its tag or digest.
image: ""
imagePullPolicy: IfNotPresent
# Such as [{name: my-registry}].
imagePullSecrets: []

# `sqlite`, or `postgres` with the URL in the Secret.
database: sqlite
# More than one needs `postgres`.
replicas: 1

# A Secret that you have made, which is mounted at /etc/daybit. The values after `name` are names of its entries.
secret:
  name: ""
  adminKey: admin-key
  writeKey: ""
  readKey: ""
  # A postgres:// URL with its password. Required with `database: postgres`.
  database: ""
  # NAME=URL for each further database, one on each line.
  extraDatabase: ""

# Variables of docs/operations.md, such as {DAYBIT_TIME_ZONE: Asia/Shanghai}. values.schema.json lists those allowed.
settings:
  DAYBIT_LOG_FORMAT: json

# Each pod's volume, for the cache of old days, and on SQLite for the databases too.
# Kubernetes refuses a later change here: resize the claim itself.
storage:
  size: 10Gi
  # Empty for the cluster's default.
  className: ""

# One volume for all pods.
backups:
  enabled: true
  every: 24h
  keep: 7
  # A claim of your own, in place of the one that the next three values describe.
  existingClaim: ""
  size: 20Gi
  className: ""
  # More than one replica needs ReadWriteMany.
  accessMode: ReadWriteOnce

service:
  type: ClusterIP
  port: 8080
  # Such as 6379, to turn the Redis port on.
  redisPort: 0
  annotations: {}

# How long a new process may take to answer /healthz. Loading its data after that has no limit.
startupSeconds: 600
# After SIGTERM, how long a pod is unready and still serves, while balancers take it out.
drainSeconds: 10
# How long it then has for the requests under way and its last checkpoint.
shutdownSeconds: 60

# daybit takes 80% of the memory limit, unless DAYBIT_MAX_MEMORY is set.
resources:
  requests:
    cpu: 250m
    memory: 1Gi
  limits:
    memory: 1Gi

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
