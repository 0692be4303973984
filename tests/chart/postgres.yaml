# Replicas, with nearly every value set.
image: daybit:test
imagePullSecrets: [{name: registry}]
database: postgres
replicas: 3
secret: {name: daybit, writeKey: write-key, readKey: read-key, database: database, extraDatabase: extra-database}
settings: {DAYBIT_TIME_ZONE: Asia/Shanghai, DAYBIT_HTTP_THREADS: 2, DAYBIT_KEYLESS_CLASSIC: true}
storage: {size: 50Gi, className: fast}
backups: {every: 6h, keep: 28, className: shared, accessMode: ReadWriteMany}
service: {type: LoadBalancer, port: 80, redisPort: 6379, annotations: {example.com/internal: "true"}}
drainSeconds: 25
shutdownSeconds: 100
podAnnotations: {example.com/team: games}
podLabels: {tier: backend}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: topology.kubernetes.io/zone
        labelSelector: {matchLabels: {tier: backend}}
