apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "daybit.name" . }}
  labels: {{- include "daybit.labels" . | nindent 4 }}
spec:
  # A lone pod may be evicted too, since its node could otherwise never be drained.
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "daybit.selector" . | nindent 6 }}
