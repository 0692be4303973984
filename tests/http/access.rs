//! Keys: what each kind may do, that they stay secret, and when a start needs one.

use std::net::TcpListener;

use crate::{client::Client, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";
const KEYS: [&str; 3] = ["--read-key=secret-r", "--write-key=secret-w", "--admin-key=secret-a"];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Kind {
    None,
    Read,
    Write,
    Admin,
}

/// The documented rule, written without a look at the code or at `x-key`. A new route that changes something counts as
/// the admin's until it is named here.
fn least_kind(method: &str, path: &str) -> Kind {
    match (method, path) {
        (_, "/healthz" | "/readyz") => Kind::None,
        (_, "/redis/bit/init" | "/v1/backup" | "/v1/activities/{activity}/audit" | "/v1/users/{user}") => Kind::Admin,
        _ if path.starts_with("/v1/keys") || path.starts_with("/v1/terminals") => Kind::Admin,
        _ if ["/v1/token-issuers", "/v1/workspaces"].contains(&path) || path.ends_with("/webhooks") => Kind::Admin,
        (_, "/redis/bit/sign/{userId}") => Kind::Write,
        ("GET", _) | ("POST", "/v1/query" | "/v1/activities/{activity}/summaries") => Kind::Read,
        ("POST", "/v1/activities/{activity}/users/{user}/freezes") => Kind::Write,
        ("POST", "/v1/activities/{activity}/users/{user}/leave") => Kind::Write,
        ("POST", "/v1/activities/{activity}/profiles" | "/v1/activities/{activity}/sign-ins/live") => Kind::Write,
        _ if path.ends_with("/sign-in") || path.ends_with("/make-up") || path.starts_with("/v1/bitmaps/") => {
            Kind::Write
        }
        _ => Kind::Admin,
    }
}

/// Every operation in `openapi.yaml`: its method, a path that reaches it, and the key that it needs.
pub fn operations() -> Vec<(String, String, Kind)> {
    let description = include_str!("../../openapi.yaml");
    let (mut operations, mut template) = (Vec::new(), "");
    for line in description.lines() {
        if line.starts_with("  /") || line.starts_with("  \"/") {
            template = line.trim_matches([' ', '"', ':']);
        } else if let Some(method @ ("get:" | "put:" | "post:" | "patch:" | "delete:")) = line.strip_prefix("    ") {
            let method = method.trim_end_matches(':').to_uppercase();
            let parts = template.split('/').map(|part| match part {
                "{activity}" => "sign",
                "{day}" => "today",
                _ if part.starts_with('{') => "7",
                _ => part,
            });
            let kind = least_kind(&method, template);
            operations.push((method, Vec::from_iter(parts).join("/"), kind));
        }
    }
    assert_eq!(operations.len(), description.matches(" operationId: ").count());
    assert!(operations.len() > 50);
    operations
}

pub fn with_key(client: &Client, key: &str) -> Client {
    client.without_header("authorization").with_header("authorization", &format!("Bearer {key}"))
}

fn clients(app: &TestApp) -> [(Kind, Client); 5] {
    [
        (Kind::None, Client::clone(app)),
        (Kind::None, with_key(app, "secret-wrong")),
        (Kind::Read, with_key(app, "secret-r")),
        (Kind::Write, with_key(app, "secret-w")),
        (Kind::Admin, with_key(app, "secret-a")),
    ]
}

/// Tries every operation with every kind of key. `is_open` names the paths that must need none.
fn walk(app: &TestApp, is_open: impl Fn(&str) -> bool) {
    for (method, path, needed) in operations() {
        for (kind, client) in clients(app) {
            let reply = client.send(&method, &path, "");
            if kind >= needed || is_open(&path) {
                // With no body, many are refused, but by their handlers.
                assert!([200, 400, 404, 409, 422].contains(&reply.status), "{kind:?}: {method} {path}");
                assert!(!String::from_utf8_lossy(&reply.body).contains("there is no route"), "{method} {path}");
                continue;
            }
            let (status, code) = if kind == Kind::None { (401, "unauthorized") } else { (403, "forbidden") };
            assert!(!reply.problem(status, code).contains("secret"));
            assert_eq!(reply.header("www-authenticate"), if status == 401 { "Bearer" } else { "" });
            if method == "GET" {
                assert_eq!(client.send("HEAD", &path, "").status, status, "{kind:?}: HEAD {path}");
            }
        }
    }
}

#[test]
fn every_operation_needs_the_kind_of_key_that_the_rule_gives_it() {
    walk(&TestApp::start(Database::fresh(), Some(NOW), &KEYS), |_| false);
}

#[test]
fn keyless_classic_opens_the_classic_routes_but_for_init_and_nothing_else() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &[&KEYS[..], &["--keyless-classic"]].concat());
    walk(&app, |path| path.starts_with("/redis/bit/") && path != "/redis/bit/init");
}

#[test]
fn the_static_pages_need_no_key() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &KEYS);
    for path in ["/", "/docs", "/openapi.yaml"] {
        assert!(app.get(path).status < 400, "{path}");
    }
    assert_eq!(app.run(&["health"]), "");
}

#[test]
fn one_key_of_any_kind_closes_the_service() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--read-key=secret-r"]);
    app.post("users/ana/sign-in", json!({})).problem(401, "unauthorized");
    with_key(&app, "secret-r").post("users/ana/sign-in", json!({})).problem(403, "forbidden");
    with_key(&app, "secret-r").get("stats").has(json!({"today": 0}));
}

#[test]
fn several_keys_of_a_kind_work_until_one_is_taken_away() {
    let flags = ["--write-key=old, new", "--write-key=third", "--read-key=both", "--admin-key=both"];
    let mut app = TestApp::start(Database::fresh(), Some(NOW), &flags);
    for (key, scope) in [("old", "write"), ("new", "write"), ("third", "write"), ("both", "admin")] {
        with_key(&app, key).get("/v1/service").has(json!({"scope": scope}));
    }
    app.flags = vec!["--write-key=new".into()];
    app.restart();
    with_key(&app, "old").get("stats").problem(401, "unauthorized");
    with_key(&app, "new").get("stats").json();
}

#[test]
fn only_the_whole_key_as_a_bearer_is_taken() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &KEYS);
    for value in ["Bearer", "Bearer secret-", "Bearer secret-aa", "Bearer SECRET-A", "secret-a", "Basic secret-a"] {
        app.with_header("authorization", value).get("stats").problem(401, "unauthorized");
    }
    app.get("stats?access_token=secret-a").problem(401, "unauthorized");
    app.with_header("authorization", "bearer secret-a").get("stats").json();
}

#[test]
fn no_key_reaches_the_log_the_greeting_or_the_metrics() {
    let mut app = TestApp::start(Database::fresh(), Some(NOW), &[&KEYS[..], &["--log-level=trace"]].concat());
    for (_, client) in clients(&app) {
        let _ = client.post("users/ana/sign-in", json!({}));
        let _ = client.get("stats?key=secret-a");
    }
    let metrics = with_key(&app, "secret-r").get("/metrics").text();
    app.terminate();
    app.log_line(&["DEBUG", "sign-in", "401"]);
    for text in [&app.log(), &app.greeting, &metrics] {
        assert!(!text.contains("secret"), "{text}");
    }
}

#[test]
fn no_help_text_shows_a_key_or_a_password_from_the_environment() {
    for command in crate::help::commands() {
        let mut help = daybit(&[&command, "--help"]);
        for name in ["ADMIN_KEY", "WRITE_KEY", "READ_KEY", "KEY", "DATABASE", "REDIS_URL"] {
            help.env(format!("DAYBIT_{name}"), "hunter2");
        }
        let help = String::from_utf8(help.output().unwrap().stdout).unwrap();
        assert!(help.contains("Usage:") && !help.contains("hunter2"), "{help}");
    }
}

#[test]
fn a_mistyped_list_of_keys_stops_the_start_and_is_not_quoted() {
    let database = Database::sqlite();
    let mistakes: [&[&str]; 5] = [
        &["--admin-key", "secret one"],
        &["--admin-key", "secret-é"],
        &["--admin-key", "secret,"],
        &["--admin-key", ""],
        &["--admin-key", "secret-1,", "secret-2"],
    ];
    for flags in mistakes {
        for command in [&[][..], &["serve"]] {
            let mut serve = daybit(command);
            let line = failure_line(serve.args(["--listen=127.0.0.1:0", "--database", &database.target()]).args(flags));
            assert!(line.contains("key") && !line.contains("secret"), "{line}");
        }
    }
}

#[test]
fn an_address_that_is_not_loopback_needs_a_key_or_no_auth() {
    // The port is taken, so a start that gets past the check fails to bind, and nothing is ever exposed.
    let (taken, database) = (TcpListener::bind("127.0.0.1:0").unwrap(), Database::sqlite());
    let address = format!("0.0.0.0:{}", taken.local_addr().unwrap().port());
    let serve = |flags: &[&str]| daybit(&[&["--listen", &address, "--database", &database.target()], flags].concat());
    for command in [&mut serve(&[]), &mut serve(&["--keyless-classic"]), serve(&[]).env("DAYBIT_NO_AUTH", "false")] {
        let line = failure_line(command);
        assert!([&address, "--admin-key", "--no-auth"].iter().all(|word| line.contains(word)), "{line}");
    }
    for command in [&mut serve(&["--no-auth"]), &mut serve(&KEYS), serve(&[]).env("DAYBIT_ADMIN_KEY", "secret")] {
        assert!(failure_line(command).contains("in use"));
    }
    assert!(!database.file().exists());
}
