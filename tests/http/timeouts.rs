//! A caller that is slow to send cannot hold a connection for ever.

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
