//! A caller that is slow to send or to read cannot hold a connection for ever.

use std::time::Duration;

use crate::{app::eventually, prelude::*, wire::Wire};

const NOW: &str = "2025-03-12T10:00:00Z";

/// Sends a byte now and then, until the service has had enough.
fn trickle(wire: &mut Wire, byte: &str) {
    eventually("the service to give up", || {
        std::thread::sleep(Duration::from_millis(50));
        wire.send(byte);
        wire.has_news().then_some(())
    });
}

#[test]
fn a_connection_that_is_silent_idle_or_slow_with_its_headers_is_closed() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--header-timeout=2"]);
    let (silent, mut idle) = (Wire::open(&app), Wire::head(&app, "GET /healthz", ""));
    idle.reply().json();
    let mut slow = Wire::open(&app);
    slow.send("GET /healthz HTTP/1.1\r\nx-slow: ");
    trickle(&mut slow, "x");
    for wire in [silent, idle, slow] {
        assert_eq!(wire.rest(), "");
    }
    app.sign_in("ana").has(json!({"first": true}));
}

#[test]
fn a_json_body_that_trickles_is_a_408_and_changes_nothing() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--body-timeout=1"]);
    let mut wire = Wire::begin(&app, "POST /v1/activities/sign/users/ana/sign-in", 1 << 20, "{}");
    trickle(&mut wire, " ");
    wire.reply().problem(408, "timeout");
    app.summary("ana").has(json!({"signed_today": false}));
}

#[test]
fn a_file_that_stalls_is_a_408_and_changes_nothing() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--body-timeout=1"]);
    let mut wire = Wire::begin(&app, "POST /v1/activities/sign/import", 1 << 20, "user,day\nana,2025-03-12\n");
    wire.reply().problem(408, "timeout");
    app.summary("ana").has(json!({"signed_today": false}));
}

#[test]
#[cfg(target_os = "linux")]
fn a_caller_that_reads_no_reply_is_cut_off() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &["--body-timeout=1", "--header-timeout=600"]);
    let mut wire = Wire::open(&app);
    // More than the sockets' buffers hold.
    wire.send("GET /openapi.yaml HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(200));
    eventually("the service to give up", || wire.is_cut_off().then_some(()));
}

#[test]
fn headers_cannot_grow_without_end() {
    let app = TestApp::start(Database::fresh(), Some(NOW), &[]);
    let status = |bytes| Wire::head(&app, "GET /healthz", &format!("x-long: {}\r\n", "x".repeat(bytes))).reply().status;
    assert_eq!([status(60 << 10), status(200 << 10)], [200, 431]);
}
