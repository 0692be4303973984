//! A connection serves the next request, unless the last reply said that it closes.

use crate::{prelude::*, wire::Wire};

const NOW: &str = "2025-03-12T10:00:00Z";

/// Requests that are answered without a look at their bodies, by each layer that can do so, with their statuses.
const ANSWERED_EARLY: [(&str, u16); 6] = [
    ("POST /nowhere", 404),
    ("PUT /healthz", 405),
    ("POST /v1/activities/sign/users/ana/sign-in?typo=1", 400),
    ("PUT /v1/activities/sign/days/2025-03-13/raw", 409),
    ("POST /v1/activities/nothing/holidays/import", 404),
    ("GET /healthz", 200),
];

fn start() -> TestApp {
    TestApp::start(Database::fresh(), Some(NOW), &[])
}

#[test]
fn a_reply_that_comes_before_the_whole_body_says_that_the_connection_closes() {
    let app = start();
    for (request, status) in ANSWERED_EARLY {
        for mut wire in [
            Wire::begin(&app, request, 2, ""),
            Wire::begin(&app, request, 2, "{"),
            Wire::head(&app, request, "transfer-encoding: chunked\r\n"),
            Wire::head(&app, request, "content-length: 2\r\nexpect: 100-continue\r\n"),
        ] {
            let reply = wire.reply();
            assert_eq!((reply.status, reply.header("connection")), (status, "close"), "{request}");
            assert_eq!(wire.rest(), "", "{request}");
        }
    }
}

#[test]
fn a_body_that_came_whole_leaves_the_connection_open_whether_it_was_read_or_not() {
    let app = start();
    let mut wire = Wire::open(&app);
    let sign_in = "POST /v1/activities/sign/users/ana/sign-in";
    let with_length =
        ANSWERED_EARLY.into_iter().chain([(sign_in, 200)]).map(|case| (case, "content-length: 2\r\n\r\n{}"));
    let in_chunks = ((sign_in, 200), "transfer-encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n");
    for ((request, status), body) in with_length.chain([in_chunks, ((sign_in, 200), "\r\n")]) {
        wire.send(format!("{request} HTTP/1.1\r\nhost: localhost\r\n{body}"));
        let reply = wire.reply();
        assert_eq!((reply.status, reply.header("connection")), (status, ""), "{request}");
    }
}
