//! Every error is problem JSON that names its cause.

use crate::prelude::*;

const NOW: &str = "2025-03-12T10:00:00Z";

#[test]
fn unknown_routes_methods_and_activities_have_their_own_codes() {
    let app = TestApp::at(NOW);
    assert!(app.get("/v2/activities").problem(404, "not_found").contains("/v2/activities"));
    app.get("/docs/missing.js").problem(404, "not_found");
    app.post("/redis/bit/sign/1", json!({})).problem(405, "method_not_allowed");
    let wrong_method = app.get("users/ana/sign-in");
    wrong_method.problem(405, "method_not_allowed");
    assert_eq!(wrong_method.header("allow"), "POST");
    let typo = app.post("/v1/activities/sing/users/ana/sign-in", json!({}));
    assert!(typo.problem(404, "unknown_activity").contains("sing"));
    assert_eq!(app.get("/v1/activities").json()["activities"].column("name"), json!(["sign"]));
}

#[test]
fn unknown_fields_and_parameters_are_named() {
    let app = TestApp::at(NOW);
    app.post("users/ana/sign-in", json!({"timezone": "UTC"})).invalid("timezone");
    app.post("users/ana/sign-in?day=today", json!({})).invalid("day");
    app.get("stats?verbose=1").invalid("verbose");
    app.get("users/ana?time_zone=Nowhere").invalid("time_zone");
    app.stats().has(json!({"today": 0}));
}

#[test]
fn a_body_is_json_whatever_its_content_type() {
    let app = TestApp::at(NOW);
    let form = app.with_header("content-type", "application/x-www-form-urlencoded");
    for body in ["{", "[]", "day=today", "{} {}"] {
        form.send("POST", "users/ana/sign-in", body).problem(400, "invalid_request");
    }
    form.post("users/ana/sign-in", json!({"day": "2025-03-12"})).has(json!({"first": true}));
}

#[test]
fn bad_ids_names_and_days_are_refused() {
    let app = TestApp::at(NOW);
    for user in ["%20ana", "ana%20", "a%0Ab", "%FF", &"x".repeat(129)] {
        app.post(&format!("users/{user}/sign-in"), json!({})).problem(400, "invalid_request");
        app.get(&format!("/redis/bit/sign/{user}")).problem(400, "invalid_request");
    }
    for name in [".hidden", "two%20words", &"x".repeat(65)] {
        app.put(&format!("/v1/activities/{name}"), json!({})).problem(400, "invalid_request");
    }
    for day in ["1969-12-31", "2200-01-01", "2025-3-1", "yesterday"] {
        app.get(&format!("users/ana/days/{day}")).invalid(day);
    }
    app.stats().has(json!({"today": 0}));
}

#[test]
fn an_oversized_body_or_range_names_the_limit() {
    let app = TestApp::at(NOW);
    assert!(app.send("POST", "sign-ins", vec![b' '; (8 << 20) + 1]).problem(413, "too_large").contains("8 MiB"));
    assert!(app.get("users/ana/days?from=2000-01-01&to=2025-01-01").problem(413, "too_large").contains("3660"));
}
