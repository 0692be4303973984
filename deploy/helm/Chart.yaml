apiVersion: v2
name: daybit
description: A sign-in and attendance service, as one pod on SQLite or many on PostgreSQL
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
