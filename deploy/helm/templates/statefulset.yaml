{{- include "daybit.validate" .Values -}}
{{- $name := include "daybit.name" . -}}
{{- $sqlite := eq .Values.database "sqlite" -}}
{{- $volume := ternary "/data" "/cache" $sqlite -}}
# A StatefulSet replaces a pod only once it is gone. A Deployment overlaps the two after an eviction, even with Recreate.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "daybit.labels" . | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ int .Values.replicas }}
  # Replicas need no order to start. Upgrades still take one pod at a time.
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  selector:
    matchLabels: {{- include "daybit.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "daybit.selector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # Otherwise a Service named daybit sets variables with the prefix of daybit's own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds .Values.shutdownSeconds }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise each mount opens daybit's private files to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "daybit.selector" . | nindent 14 }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $key }}: {{- toYaml $value | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: daybit
          image: {{ .Values.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          env:
            - name: DAYBIT_LISTEN
              value: 0.0.0.0:8080
            {{- if .Values.service.redisPort }}
            - name: DAYBIT_REDIS_LISTEN
              value: 0.0.0.0:6379
            {{- end }}
            {{- if $sqlite }}
            - name: DAYBIT_DATABASE
              value: /data/daybit.db
            {{- end }}
            - name: DAYBIT_CACHE_DIR
              value: {{ $volume }}/daybit-cache
            - name: TMPDIR
              value: /tmp
            - name: DAYBIT_DRAIN_SECONDS
              value: {{ int .Values.drainSeconds | quote }}
            {{- if .Values.backups.enabled }}
            - name: DAYBIT_BACKUP_DIR
              value: /backups
            - name: DAYBIT_BACKUP_EVERY
              value: {{ .Values.backups.every | quote }}
            - name: DAYBIT_BACKUP_KEEP
              value: {{ int .Values.backups.keep | quote }}
            {{- end }}
            {{- range $variable, $entry := dict
              "DAYBIT_ADMIN_KEY_FILE" .Values.secret.adminKey
              "DAYBIT_WRITE_KEY_FILE" .Values.secret.writeKey
              "DAYBIT_READ_KEY_FILE" .Values.secret.readKey
              "DAYBIT_DATABASE_FILE" .Values.secret.database
              "DAYBIT_EXTRA_DATABASE_FILE" .Values.secret.extraDatabase }}
            {{- if $entry }}
            - name: {{ $variable }}
              value: /etc/daybit/{{ $entry }}
            {{- end }}
            {{- end }}
            {{- range $variable, $value := .Values.settings }}
            - name: {{ $variable }}
              value: {{ quote $value }}
            {{- end }}
          ports:
            - name: http
              containerPort: 8080
            {{- if .Values.service.redisPort }}
            - name: redis
              containerPort: 6379
            {{- end }}
          # /healthz answers while the data loads, so no load is too long. /readyz here would restart a slow one for ever.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: {{ div (add .Values.startupSeconds 4) 5 }}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 3
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - {name: data, mountPath: {{ $volume }}}
            - {name: tmp, mountPath: /tmp}
            - {name: secret, mountPath: /etc/daybit, readOnly: true}
            {{- if .Values.backups.enabled }}
            - {name: backups, mountPath: /backups}
            {{- end }}
            {{- if not $sqlite }}
            # Covers the image's own volume, where a mistyped URL could become a SQLite file that ends with the pod.
            - {name: empty, mountPath: /data, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: secret
          secret:
            secretName: {{ .Values.secret.name | quote }}
            # 0440, in decimal since versions of YAML disagree on octal.
            defaultMode: 288
        {{- if .Values.backups.enabled }}
        - name: backups
          persistentVolumeClaim:
            claimName: {{ .Values.backups.existingClaim | default (printf "%s-backups" $name) | quote }}
        {{- end }}
        {{- if not $sqlite }}
        - name: empty
          emptyDir: {}
        {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.storage.size }}
