//! Completes the generated OpenAPI description with what all routes share, in the form that client generators take best.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use serde_saphyr::DoubleQuoted;
use utoipa::PartialSchema;

use crate::http::{guard::Demands, problem::ProblemBody};

/// What is known of a route beyond its handler's own description.
pub struct Operation {
    pub id: String,
    pub path: String,
    pub method: String,
    pub tag: &'static str,
    pub demands: Demands,
}

const INTRODUCTION: &str = "A sign-in and attendance service: one bit for each user and day, and nothing acknowledged is ever lost. \
                     Bodies are JSON whatever their `Content-Type`, and a body that is absent or `null` is `{}`. An unknown field or \
                     parameter is a 400. Every error is `application/problem+json` with a stable `code` and `cause`. \
                     The examples are real calls, made with `--test-clock 2025-01-15T09:30:00Z --time-zone UTC`.";

/// A real call of each operation, by `operationId`. A test makes them in order, and compares the replies.
const EXAMPLES: &str = include_str!("examples.json");

fn path_parameter(name: &str, example: Option<&str>) -> Value {
    let description = match name {
        "activity" => "The activity's name. `sign` always exists.",
        "bitmap" => "The bitmap's name.",
        "id" => "The key's id.",
        "entry" => "The `id` of an audit entry.",
        "serial" => "The terminal's serial number.",
        "workspace" => "The workspace's name.",
        "issuer" => "The token issuer's name.",
        "webhook" => "The webhook's id.",
        "day" => "`YYYY-MM-DD`, `YYYYMMDD` or `today`.",
        _ => "The user's id.",
    };
    let mut parameter =
        json!({"name": name, "in": "path", "required": true, "description": description, "schema": {"type": "string"}});
    if let Some(example) = example {
        parameter["example"] = example.into();
    }
    parameter
}

/// Swagger UI sends every parameter that has an example, so only those in the example's `query` get one.
fn query_parameter(mut parameter: Value, query: &str) -> Value {
    let given = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| parameter["name"] == **name);
    if let Some((_, text)) = given {
        let is_text = !matches!(parameter["schema"]["type"].as_str(), Some("integer" | "boolean"));
        parameter["example"] = text.parse().ok().filter(|_| !is_text).unwrap_or_else(|| json!(text));
    }
    parameter
}

fn attach_example(message: &mut Value, example: Option<&Value>) {
    if let (Some(content), Some(example)) = (message["content"].as_object_mut(), example) {
        content.values_mut().for_each(|media| media["example"] = example.clone());
    }
}

fn complete_operation(described: &mut Value, operation: &Operation, example: &Value) {
    described["tags"] = json!([operation.tag]);
    let target = example["request"].as_str().and_then(|request| request.split(' ').nth(1)).unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let in_path = operation.path.split('/').enumerate().filter_map(|(index, part)| {
        Some(path_parameter(part.strip_prefix('{')?.strip_suffix('}')?, path.split('/').nth(index)))
    });
    let in_query = described["parameters"].as_array().into_iter().flatten().filter(|p| p["in"] == "query");
    let in_headers = described["parameters"].as_array().into_iter().flatten().filter(|p| p["in"] == "header").cloned();
    described["parameters"] =
        in_path.chain(in_query.map(|p| query_parameter(p.clone(), query))).chain(in_headers).collect();
    if let Some(body) = described.get_mut("requestBody") {
        // utoipa describes an optional body as nullable, of which generators would make a class of its own.
        if let Some(schema) = body.pointer_mut("/content/application~1json/schema")
            && let Some(inner) = non_null_schema(schema)
        {
            *schema = inner.clone();
        }
        attach_example(body, example.get("body"));
    }
    described["responses"]["200"]["description"] = json!("Success.");
    attach_example(&mut described["responses"]["200"], example.get("reply"));
    let problem = json!({"$ref": "#/components/responses/Problem"});
    described["responses"]["4XX"] = problem.clone();
    described["responses"]["5XX"] = problem;
    match operation.demands.scope.least_role() {
        None => described["security"] = json!([]),
        Some(role) => described["x-key"] = json!(role),
    }
}

/// For a schema that says "`T` or null", the schema of `T`.
fn non_null_schema(schema: &Value) -> Option<&Value> {
    match schema["oneOf"].as_array()?.as_slice() {
        [null, inner] | [inner, null] if null["type"] == "null" => Some(inner),
        _ => None,
    }
}

/// Replaces each reference to one of `strings` with the schema itself, since generators would make a class of each.
fn inline_string_schemas(value: &mut Value, strings: &Map<String, Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| inline_string_schemas(item, strings)),
        Value::Object(fields) => fields.values_mut().for_each(|field| inline_string_schemas(field, strings)),
        _ => {}
    }
    let named = value["$ref"].as_str().and_then(|name| strings.get(name.rsplit('/').next()?));
    let mut plain = match (named, non_null_schema(value)) {
        (Some(named), _) => named.clone(),
        (_, Some(inner)) if is_text(inner) => {
            let mut inner = inner.clone();
            inner["type"] = json!(["string", "null"]);
            inner
        }
        _ => return,
    };
    let own = value.as_object().into_iter().flatten().filter(|(key, _)| !matches!(key.as_str(), "$ref" | "oneOf"));
    own.for_each(|(key, field)| plain[key] = field.clone());
    *value = plain;
}

fn is_text(schema: &Value) -> bool {
    schema["type"] == "string" && schema.get("enum").is_none()
}

/// One object with the properties of all parts of an `allOf`.
fn flattened(schema: &Value, schemas: &Map<String, Value>) -> Value {
    let properties = schema["allOf"].as_array().into_iter().flatten().flat_map(|part| {
        let named = part["$ref"].as_str().and_then(|path| schemas.get(path.rsplit('/').next()?));
        named.unwrap_or(part)["properties"].as_object().cloned().unwrap_or_default()
    });
    json!({"type": "object", "properties": Map::from_iter(properties)})
}

fn complete_schemas(schemas: &mut Map<String, Value>) {
    // `Activity` is written out as one flat object, because generators turn an `allOf` into a family of classes.
    let settings = schemas.shift_remove("Settings").unwrap_or_default();
    let mut properties = json!({"name": {"$ref": "#/components/schemas/Name"}});
    settings["properties"].as_object().into_iter().flatten().for_each(|(key, field)| properties[key] = field.clone());
    schemas.insert("Activity".into(), json!({"type": "object", "properties": properties}));
    // So are the others that flatten a struct.
    for name in ["NewKey", "WebhookWithSecret", "BadRow", "ImportWarning", "RejectedLine"] {
        schemas[name] = flattened(&schemas[name], schemas);
    }
    // A schema that allows unknown fields is a reply, since every request refuses them. A reply always has all its
    // fields, even those that are null, so they are all marked as required.
    schemas.insert("Empty".into(), json!({"type": "object", "description": "An object with no fields."}));
    for reply in schemas.values_mut().filter(|schema| schema["additionalProperties"] != false) {
        if let Some(properties) = reply["properties"].as_object() {
            reply["required"] = properties.keys().cloned().collect();
        }
    }
    // A stint is in replies too, where a Go client would take a field of a later release for an error.
    if let Some(stint) = schemas["Stint"].as_object_mut() {
        stint.shift_remove("additionalProperties");
    }
    schemas["Activity"]["properties"]["preview"] = json!({"$ref": "#/components/schemas/SettingsPreview"});
    // Beside a dry run's `preview`, a problem is the exception: some of its fields belong to one kind of refusal.
    schemas.insert("Problem".into(), flattened(&json!(ProblemBody::schema()), schemas));
    let required = ["status", "code", "title", "cause", "field", "params", "detail"];
    schemas["Problem"]["required"] = json!(required);
}

/// Builds the whole description from `generated`, which is what the handlers declare.
pub fn complete(mut generated: Value, tags: &[(&str, &str)], operations: &[Operation]) -> Value {
    let examples: Value = serde_json::from_str(EXAMPLES).expect("examples.json is JSON");
    for operation in operations {
        let described = &mut generated["paths"][&operation.path][&operation.method];
        complete_operation(described, operation, &examples[&operation.id]);
    }
    let mut schemas = generated["components"]["schemas"].as_object().cloned().unwrap_or_default();
    complete_schemas(&mut schemas);
    let (strings, schemas): (Map<_, _>, Map<_, _>) = schemas.into_iter().partition(|(_, schema)| is_text(schema));
    let problem = json!({
        "description": "The request was refused, or failed.",
        "headers": {"Retry-After": {"description": "With a 429 or a 503: the seconds to wait.", "schema": {"type": "integer"}}},
        "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
    });
    let mut spec = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "daybit",
            "version": env!("CARGO_PKG_VERSION"),
            "description": INTRODUCTION,
            "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
        },
        "security": [{"key": []}, {}],
        "tags": tags.iter().map(|(name, about)| json!({"name": name, "description": about})).collect::<Value>(),
        "paths": generated["paths"],
        "components": {
            "schemas": schemas,
            "responses": {"Problem": problem},
            "securitySchemes": {"key": {
                "type": "http",
                "scheme": "bearer",
                "description": "Needed once any key is set. `x-key` names the least of `read`, `write` and `admin` that an operation takes. Stored keys can have other roles, and restrictions. A stored key selects its workspace. With an admin key of the flags, or with no keys set, the header `Daybit-Workspace` does.",
            }},
        },
    });
    inline_string_schemas(&mut spec, &strings);
    for operation in operations {
        let parameters = spec["paths"][&operation.path][&operation.method]["parameters"].as_array_mut();
        for schema in parameters.into_iter().flatten().filter_map(|parameter| parameter["schema"].as_object_mut()) {
            // The type's own example, such as `sign` for a segment, need not fit the call.
            schema.shift_remove("examples");
        }
    }
    spec
}

/// Quotes all text that starts with a digit. YAML 1.1 takes a bare `18:00` for a number, and some parsers `09:00` too.
struct QuotedDigits<'a>(&'a Value);

impl Serialize for QuotedDigits<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => output.collect_seq(items.iter().map(QuotedDigits)),
            Value::Object(fields) => output.collect_map(fields.iter().map(|(key, field)| (key, QuotedDigits(field)))),
            Value::String(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
                DoubleQuoted(text).serialize(output)
            }
            other => other.serialize(output),
        }
    }
}

pub fn yaml(spec: Value) -> String {
    serde_saphyr::to_string(&QuotedDigits(&spec)).expect("JSON is YAML")
}
