//! The OpenAPI description, and Swagger UI.

use serde_json::Map;

use crate::{client::Reply, prelude::*};

const COMMITTED: &str = include_str!("../../openapi.yaml");

fn examples() -> Map<String, Value> {
    serde_json::from_str(include_str!("../../src/http/openapi/examples.json")).unwrap()
}

fn method_and_target(example: &Value) -> (&str, &str) {
    example["request"].as_str().unwrap().split_once(' ').unwrap()
}

/// Stored keys need an admin key beside them.
fn service_at(now: &str) -> TestApp {
    let mut app = TestApp::binary(Database::fresh(), Some(now), &["--admin-key", "admin", "--allow-private-urls"]);
    app.client = app.with_header("authorization", "Bearer admin");
    app
}

/// The id and secret of what `made_by` makes are random, so the example's stand in for them.
fn as_in_example(made_by: &str, mut key: Value) -> Value {
    let shown = &examples()[made_by]["reply"];
    ["id", "secret"]
        .into_iter()
        .for_each(|field| key.get_mut(field).into_iter().for_each(|value| *value = shown[field].clone()));
    key
}

/// Those depend on the machine, and a workspace's place is random.
fn without_sizes(reply: Value) -> Value {
    let field = |(name, value): (String, Value)| match name.ends_with("_bytes") || name == "place" {
        true => (name, Value::Null),
        false => (name, without_sizes(value)),
    };
    match reply {
        Value::Array(items) => items.into_iter().map(without_sizes).collect(),
        Value::Object(fields) => fields.into_iter().map(field).collect(),
        other => other,
    }
}

fn call(app: &TestApp, operation: &str, example: &Value) -> Reply {
    if operation == "delete_key" {
        return app.delete(&format!("/v1/keys/{}", app.get("/v1/keys").json()["keys"][0]["id"].as_str().unwrap()));
    }
    if operation == "delete_webhook" {
        let hooks = "/v1/activities/gym/webhooks";
        return app.delete(&format!("{hooks}/{}", app.get(hooks).json()["webhooks"][0]["id"].as_str().unwrap()));
    }
    if operation == "undo_change" {
        let id = app.get("audit").json()["entries"][0]["id"].take();
        return app.post(&format!("audit/{}/undo", id.as_str().unwrap()), example["body"].clone());
    }
    if operation == "classic_init" {
        // It takes only an empty history, so it comes last.
        app.delete("").json();
    }
    let (method, target) = method_and_target(example);
    match &example["body"] {
        Value::Null => app.send(method, target, ""),
        Value::String(file) => app.send(method, target, file),
        body => app.send(method, target, body.to_string()),
    }
}

#[test]
fn every_operation_has_an_example_that_calls_it() {
    let (mut examples, mut path, mut method) = (examples(), "", "");
    for line in COMMITTED.lines() {
        let key = line.trim().trim_end_matches(':').trim_matches('"');
        match (line.len() - line.trim_start().len(), key.strip_prefix("operationId: ")) {
            (2, _) => path = key,
            (4, _) => method = key,
            (_, Some(operation)) => {
                let example = examples.remove(operation).unwrap_or_else(|| panic!("examples.json lacks {operation}"));
                let (called_method, target) = method_and_target(&example);
                let parts = target.split('?').next().unwrap().split('/').zip(path.split('/').chain([""]));
                let route = Vec::from_iter(parts.map(|(given, part)| if part.starts_with('{') { part } else { given }));
                assert_eq!((called_method.to_lowercase(), route.join("/")), (method.into(), path.into()));
            }
            _ => {}
        }
    }
    assert!(examples.is_empty(), "these are examples of nothing: {examples:?}");
}

#[test]
fn the_examples_show_what_the_service_answers() {
    let app = service_at("2025-01-15T09:30:00Z");
    for (operation, example) in examples() {
        let reply = call(&app, &operation, &example);
        match &example["reply"] {
            // A workbook or a backup cannot be shown.
            Value::Null => assert!(std::str::from_utf8(&reply.bytes()).is_err(), "{operation} can show its reply"),
            Value::String(excerpt) if operation == "get_metrics" => {
                excerpt.lines().for_each(|line| assert!(reply.text().contains(line), "{line}"));
            }
            Value::String(text) => assert_eq!(&reply.text(), text, "{operation}"),
            // A cursor belongs to one database's history.
            fields if operation == "read_feed" => {
                assert_eq!(
                    reply.json(),
                    json!({"entries": fields["entries"], "next": reply.json()["next"].as_str().unwrap()})
                );
            }
            fields if operation.contains("workspace") => {
                assert_eq!(without_sizes(reply.json()), without_sizes(fields.clone()))
            }
            fields if operation == "create_key" || operation == "create_webhook" => {
                assert_eq!(&as_in_example(&operation, reply.json()), fields)
            }
            fields if operation == "list_webhooks" => {
                assert_eq!(as_in_example("create_webhook", reply.json()["webhooks"][0].clone()), fields["webhooks"][0]);
            }
            fields if operation == "list_keys" => {
                assert_eq!(as_in_example("create_key", reply.json()["keys"][0].clone()), fields["keys"][0]);
            }
            fields => assert_eq!(&reply.json(), fields, "{operation}"),
        }
    }
}

#[test]
fn the_examples_can_be_tried_years_later() {
    let app = service_at("2031-06-20T22:00:00Z");
    for (operation, example) in examples() {
        let reply = call(&app, &operation, &example);
        match operation.as_str() {
            // No fixed day stays within a window.
            "make_up" => drop(reply.problem(409, "make_up_not_allowed")),
            _ => drop(reply.bytes()),
        }
    }
}

#[test]
fn the_committed_description_is_that_of_the_routes() {
    let printed = String::from_utf8(daybit(&["openapi"]).output().unwrap().stdout).unwrap();
    let line = printed.lines().zip(COMMITTED.lines()).take_while(|(ours, theirs)| ours == theirs).count() + 1;
    assert!(printed == COMMITTED, "openapi.yaml differs from line {line}: run `cargo run -- openapi > openapi.yaml`");
}

#[test]
fn the_service_serves_the_description_that_the_command_prints() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    assert!(app.get("/openapi.yaml").bytes() == daybit(&["openapi"]).output().unwrap().stdout);
}

#[test]
fn a_time_of_day_is_quoted_so_that_no_parser_takes_it_for_a_number() {
    assert!(COMMITTED.contains("late_after: \"09:00\"\n") && !COMMITTED.contains(" 09:00\n"));
}

#[test]
fn swagger_ui_loads_nothing_from_outside() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    let reply = app.get("/docs");
    assert!(reply.header("content-security-policy").starts_with("default-src 'self';"));
    let page = reply.text();
    assert!(!page.contains("//"), "{page}");
    let links = ["src=\"", "href=\""].map(|attribute| page.split(attribute).skip(1)).into_iter().flatten();
    let files: Vec<_> = links.filter_map(|rest| rest.split('"').next()).filter(|link| *link != "docs/").collect();
    assert!(files.iter().any(|file| file.ends_with("swagger-ui-bundle.js")), "{files:?}");
    for file in files {
        assert!(!app.get(&format!("/docs/{}", file.trim_start_matches("./"))).bytes().is_empty(), "{file}");
    }
    let start = app.get("/docs/swagger-initializer.js").text();
    assert!(start.contains("openapi.yaml") && start.contains(r#"validatorUrl: "none""#), "{start}");
    assert!(!start.contains("://"), "{start}");
}
