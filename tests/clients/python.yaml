generatorName: python
inputSpec: openapi.yaml
outputDir: target/clients/python
additionalProperties:
  packageName: daybit_client
