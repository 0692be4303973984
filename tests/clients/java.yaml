generatorName: java
# `native` cannot send a file: it uploads the file's path as the body.
library: apache-httpclient
inputSpec: openapi.yaml
outputDir: target/clients/java
additionalProperties:
  invokerPackage: daybit
  apiPackage: daybit.api
  modelPackage: daybit.model
  # Otherwise an update sends an empty list for each list that it does not set, which clears it.
  containerDefaultToNull: true
  # Later releases may add values.
  enumUnknownDefaultCase: true
  # `true` lets an update send null. It needs jackson-databind-nullable, which Debian lacks.
  openApiNullable: false
  useJakartaEe: true
  hideGenerationTimestamp: true
globalProperties:
  apiDocs: false
  apiTests: false
  modelDocs: false
  modelTests: false
