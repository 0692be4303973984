apiVersion: v1
kind: Service
metadata:
  name: {{ include "daybit.name" . }}
  labels: {{- include "daybit.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "daybit.selector" . | nindent 4 }}
    {{- if eq .Values.database "sqlite" }}
    # A pod that `kubectl scale` adds has an empty database of its own, and must get no requests.
    statefulset.kubernetes.io/pod-name: {{ include "daybit.name" . }}-0
    {{- end }}
  ports:
    - name: http
      port: {{ int .Values.service.port }}
      targetPort: http
    {{- with .Values.service.redisPort }}
    - name: redis
      port: {{ int . }}
      targetPort: redis
    {{- end }}
