generatorName: typescript-fetch
inputSpec: openapi.yaml
outputDir: target/clients/typescript
additionalProperties:
  importFileExtension: .js
