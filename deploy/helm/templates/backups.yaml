{{- if and .Values.backups.enabled (not .Values.backups.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "daybit.name" . }}-backups
  labels: {{- include "daybit.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.backups.accessMode }}]
  {{- with .Values.backups.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.backups.size }}
{{- end }}
