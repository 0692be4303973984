//! Completes the generated OpenAPI description with what all routes share, in the form that client generators take best.

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::{Scope, problem::ProblemBody};

pub struct Operation {
    pub path: String,
    pub method: String,
    pub tag: &'static str,
    pub scope: Scope,
}

const ABOUT: &str = "A sign-in and attendance service: one bit for each user and day, and nothing acknowledged is ever lost. \
                     Bodies are JSON whatever their `Content-Type`, and an absent body is `{}`. An unknown field or \
                     parameter is a 400. Every error is `application/problem+json` with a stable `code`.";

fn path_parameter(name: &str) -> Value {
    let (description, example) = match name {
        "activity" => ("The activity's name. `sign` always exists.", "sign"),
        "bitmap" => ("The bitmap's name.", "vip"),
        "day" => ("`YYYY-MM-DD`, `YYYYMMDD` or `today`.", "2025-01-15"),
        _ => ("The user's id.", "42"),
    };
    json!({"name": name, "in": "path", "required": true, "description": description,
           "schema": {"type": "string"}, "example": example})
}

fn complete_operation(described: &mut Value, operation: &Operation) {
    described["tags"] = json!([operation.tag]);
    let names = operation.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> = names.map(path_parameter).collect();
    parameters.extend(described["parameters"].as_array().into_iter().flatten().filter(|p| p["in"] == "query").cloned());
    described["parameters"] = parameters.into();
    described["responses"]["200"]["description"] = json!("Success.");
    let problem = json!({"$ref": "#/components/responses/Problem"});
    described["responses"]["4XX"] = problem.clone();
    described["responses"]["5XX"] = problem;
    match operation.scope {
        Scope::Public => described["security"] = json!([]),
        scope => described["x-key"] = json!(scope.to_string()),
    }
}

/// Writes named strings out in place, since generators would make a class of each.
fn simplify(value: &mut Value, strings: &Map<String, Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| simplify(item, strings)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| simplify(field, strings));
            let named = fields.get("$ref").and_then(|name| strings.get(name.as_str()?.rsplit('/').next()?));
            let nullable = match fields.get("oneOf").and_then(Value::as_array).map(Vec::as_slice) {
                Some([a, b]) => [(a, b), (b, a)].into_iter().find(|(null, _)| null["type"] == "null"),
                _ => None,
            };
            let mut plain = match (named, nullable) {
                (Some(named), _) => named.clone(),
                (_, Some((_, inner))) if inner["type"] == "string" && inner.get("enum").is_none() => {
                    let mut inner = inner.clone();
                    inner["type"] = json!(["string", "null"]);
                    inner
                }
                _ => return,
            };
            let own = fields.iter().filter(|(key, _)| !matches!(key.as_str(), "$ref" | "oneOf"));
            own.for_each(|(key, field)| plain[key] = field.clone());
            *value = plain;
        }
        _ => {}
    }
}

/// `generated` is what the handlers declare.
pub fn complete(mut generated: Value, tags: &[(&str, &str)], operations: &[Operation]) -> Value {
    for operation in operations {
        complete_operation(&mut generated["paths"][&operation.path][&operation.method], operation);
    }
    generated["components"]["schemas"]["Problem"] = json!(ProblemBody::schema());
    let schemas = generated["components"]["schemas"].as_object().cloned().unwrap_or_default();
    let is_string = |(_, schema): &(String, Value)| schema["type"] == "string" && schema.get("enum").is_none();
    let (strings, schemas): (Map<_, _>, Map<_, _>) = schemas.into_iter().partition(is_string);
    let problem = json!({"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}});
    let mut spec = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "daybit",
            "version": env!("CARGO_PKG_VERSION"),
            "description": ABOUT,
            "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
        },
        "security": [{"key": []}, {}],
        "tags": tags.iter().map(|(name, about)| json!({"name": name, "description": about})).collect::<Value>(),
        "paths": generated["paths"],
        "components": {
            "schemas": schemas,
            "responses": {"Problem": {"description": "The request was refused, or failed.", "content": problem}},
            "securitySchemes": {"key": {
                "type": "http",
                "scheme": "bearer",
                "description": "Needed once any key is set. `x-key` names the least kind that an operation takes.",
            }},
        },
    });
    simplify(&mut spec, &strings);
    spec
}

pub fn yaml(spec: Value) -> String {
    serde_saphyr::to_string(&spec).expect("JSON is YAML")
}
