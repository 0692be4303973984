//! The OpenAPI description, and Swagger UI.

use crate::prelude::*;

const COMMITTED: &str = include_str!("../../openapi.yaml");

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
fn swagger_ui_loads_nothing_from_outside() {
    let app = TestApp::at("2025-03-12T10:00:00Z");
    let reply = app.get("/docs");
    assert!(reply.header("content-security-policy").starts_with("default-src 'self';"));
    let page = reply.text();
    assert!(!page.contains("//"), "{page}");
    let links = ["src=\"", "href=\""].map(|attribute| page.split(attribute).skip(1)).into_iter().flatten();
    let files: Vec<_> = links.filter_map(|rest| rest.split('"').next()).filter(|link| *link != "/docs/").collect();
    assert!(files.iter().any(|file| file.ends_with("swagger-ui-bundle.js")), "{files:?}");
    for file in files {
        assert!(!app.get(&format!("/docs/{}", file.trim_start_matches("./"))).bytes().is_empty(), "{file}");
    }
    let start = app.get("/docs/swagger-initializer.js").text();
    assert!(start.contains("/openapi.yaml") && start.contains(r#""validatorUrl": "none""#), "{start}");
    assert!(!start.contains("://"), "{start}");
}
