//! A proxy in front of the service opens nothing, and breaks nothing.

use std::{os::unix::process::CommandExt, process::Command};

use crate::{
    access::{Kind, operations, with_key},
    app::eventually,
    client::Client,
    prelude::*,
    replicas::servers::Server,
    wire::Wire,
};

const NOW: &str = "2025-03-12T10:00:00Z";

pub const PROXY_HEADERS: [(&str, &str); 12] = [
    ("forwarded", "for=192.0.2.7"),
    ("x-forwarded-for", "192.0.2.7"),
    ("x-forwarded-host", "example.com"),
    ("x-forwarded-proto", "https"),
    ("x-original-forwarded-for", "192.0.2.7"),
    ("x-real-ip", "192.0.2.7"),
    ("x-envoy-external-address", "192.0.2.7"),
    ("cf-connecting-ip", "192.0.2.7"),
    ("true-client-ip", "192.0.2.7"),
    ("cloudfront-viewer-address", "192.0.2.7:4711"),
    ("cdn-loop", "example"),
    ("via", "1.1 proxy"),
];

fn start(flags: &[&str]) -> TestApp {
    TestApp::start(Database::fresh(), Some(NOW), flags)
}

fn through_a_proxy(client: &Client) -> Client {
    client.with_header("x-forwarded-for", "192.0.2.7")
}

#[test]
fn a_proxy_opens_no_route_of_a_service_with_no_key() {
    let app = start(&["--trusted-proxy=127.0.0.1"]);
    for (method, path, needed) in operations() {
        for client in [through_a_proxy(&app), with_key(&through_a_proxy(&app), "made-up")] {
            let status = if needed == Kind::None { 200 } else { 403 };
            assert_eq!(client.send(&method, &path, "").status, status, "{method} {path}");
        }
    }
}

#[test]
fn a_proxy_is_known_by_any_of_its_headers() {
    let app = TestApp::start_with_variables(Database::fresh(), Some(NOW), &[], &[("DAYBIT_ALLOW_HOST", "")]);
    for (name, value) in PROXY_HEADERS {
        let detail = app.with_header(name, value).get("/v1/backup").problem(403, "forbidden");
        assert!(
            [name, "--admin-key", "--allow-host", "--no-auth"].iter().all(|word| detail.contains(word)),
            "{detail}"
        );
    }
    app.with_header("x-request-id", "7").get("/v1/backup").bytes();
}

/// The status of a backup that is asked for with this version of HTTP and these headers.
fn status_of_backup(app: &TestApp, version_and_headers: &str) -> u16 {
    let mut wire = Wire::open(app);
    wire.send(format!("GET /v1/backup HTTP/{version_and_headers}\r\n\r\n"));
    wire.peek_status()
}

/// As nginx and HAProxy pass a request on, when they are told only where to.
const BARE_PROXIES: [&str; 3] = [
    "1.0\r\nHost: 127.0.0.1:8080\r\nConnection: close\r\nUser-Agent: ApacheBench/2.3",
    "1.1\r\nhost: 192.0.2.1",
    "1.1\r\nhost: [2001:db8::1]:8080",
];

#[test]
fn a_proxy_that_adds_no_header_is_told_from_local_callers() {
    let app = start(&[]);
    assert_eq!(BARE_PROXIES.map(|request| status_of_backup(&app, request)), [403; 3]);
    // ApacheBench without and with `-k`, Python's `urllib`, and curl at the address that some programs print.
    let local = [
        "1.0\r\nHost: 127.0.0.1:8080",
        "1.0\r\nConnection: Keep-Alive\r\nHost: 127.0.0.1:8080",
        "1.1\r\nHost: 127.0.0.1:8080\r\nConnection: close",
        "1.1\r\nHost: 0.0.0.0:8080",
    ];
    assert_eq!(local.map(|request| status_of_backup(&app, request)), [200; 4]);
}

#[test]
fn a_key_no_auth_or_allow_host_lets_a_proxys_callers_in() {
    for flag in ["--no-auth", "--allow-host=example.com"] {
        let app = start(&[flag]);
        through_a_proxy(&app).get("/v1/backup").bytes();
        assert_eq!(BARE_PROXIES.map(|request| status_of_backup(&app, request)), [200; 3]);
    }
    let app = start(&["--admin-key=secret-a"]);
    through_a_proxy(&app).get("/v1/backup").problem(401, "unauthorized");
    with_key(&through_a_proxy(&app), "secret-a").get("/v1/backup").bytes();
}

/// The first line of the reply that the account `nobody` gets to this request.
fn first_line_for_nobody(address: &str, request: &str) -> String {
    let script = r#"exec 3<>"/dev/tcp/${1/://}"; printf %s "$2" >&3; head -n 1 <&3"#;
    let output = Command::new("bash").args(["-c", script, "-", address, request]).uid(65_534).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs root"]
fn another_account_reaches_neither_port_without_a_key() {
    let backup = "GET /v1/backup HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer secret-a\r\n\r\n";
    for (flag, status, pong) in [
        ("--log-level=info", "403", "-DENIED"),
        ("--no-auth", "200", "+PONG"),
        ("--admin-key=secret-a", "200", "-NOAUTH"),
    ] {
        let app = start(&[flag, "--redis-listen=127.0.0.1:0"]);
        let redis = app.greeting.split("redis:").nth(1).unwrap().split_whitespace().next().unwrap();
        let line = first_line_for_nobody(app.url.trim_start_matches("http://"), backup);
        assert_eq!(line.split(' ').nth(1), Some(status), "{flag}");
        assert!(first_line_for_nobody(redis, "PING\r\n").starts_with(pong), "{flag}");
    }
}

#[test]
fn keyless_classic_reaches_past_a_proxy_only_with_allow_host() {
    let flags = ["--admin-key=secret-a", "--keyless-classic", "--allow-host=example.com"];
    let app = start(&flags[..2]);
    assert!(through_a_proxy(&app).get("/redis/bit/sign/1").problem(403, "forbidden").contains("--allow-host"));
    with_key(&through_a_proxy(&app), "secret-a").get("/redis/bit/sign/1").text();

    let app = start(&flags);
    through_a_proxy(&app).get("/redis/bit/sign/1").text();
    through_a_proxy(&app).get("/v1/backup").problem(401, "unauthorized");
}

/// Saves twice with the tag of one read.
#[track_caller]
fn assert_only_the_first_save_counts(client: &Client, tag: &str, window_days: u32) {
    let save = || {
        client.with_header("if-match", tag).put("", json!({"make_up": {"window_days": window_days, "per_month": 1}}))
    };
    assert_eq!([save().status, save().status], [200, 412], "{tag}");
}

#[test]
fn what_follows_the_digits_of_an_etag_is_ignored() {
    let app = start(&[]);
    for (days, form) in (1..).zip(["\"#-gzip\"", "W/\"#-zstd\"", "\"#\"-gzip", "\"#deflate\""]) {
        let tag = form.replace('#', app.get("").header("etag").trim_matches('"'));
        assert_only_the_first_save_counts(&app, &tag, days);
    }
    for tag in ["\"-gzip\"", "\"0\"", "\"not the tag of daybit\""] {
        app.with_header("if-match", tag).put("", json!({})).problem(412, "precondition_failed");
    }
}

fn await_ready(caddy: &Server) -> Client {
    let proxy = Client::new(&format!("http://127.0.0.1:{}/daybit", caddy.port));
    eventually("Caddy to start", || proxy.try_send("GET", "/readyz", "").ok()?.status.eq(&200).then_some(()));
    proxy
}

#[test]
#[ignore = "needs Caddy"]
fn a_save_works_with_the_etag_that_caddy_has_changed() {
    let app = start(&["--admin-key=secret-a"]);
    let caddy = Server::caddy(&app.url);
    let proxy = with_key(&await_ready(&caddy), "secret-a");
    for (days, coding) in (1..).zip(["gzip", "zstd"]) {
        let browser = proxy.with_header("accept-encoding", coding);
        let read = browser.get("");
        assert!(read.header("etag").ends_with(&format!("-{coding}\"")), "Caddy left the tag as it was");
        assert_only_the_first_save_counts(&browser, read.header("etag"), days);
        let cached = browser.with_header("if-none-match", browser.get("/web/app.js").header("etag"));
        assert_eq!(cached.get("/web/app.js").status, 304);
    }
}

#[test]
#[ignore = "needs Caddy"]
fn caddy_opens_nothing_of_a_service_with_no_key() {
    let app = start(&[]);
    let caddy = Server::caddy(&app.url);
    await_ready(&caddy).get("/v1/backup").problem(403, "forbidden");
}
