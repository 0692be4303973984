generatorName: go
inputSpec: openapi.yaml
outputDir: target/clients/go/daybit
additionalProperties:
  packageName: daybit
  # Otherwise the values of all enums share one namespace, and the package does not compile.
  enumClassPrefix: true
  # Otherwise a reply with a field that a later release added is an error.
  disallowAdditionalPropertiesIfNotPresent: false
  # The package goes into a module of yours.
  withGoMod: false
globalProperties:
  apiDocs: false
  apiTests: false
  modelDocs: false
