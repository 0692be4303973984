//! Each limit, at its edge and just past it.
//!
//! Those of set expressions are in `sets`, of ranges and cohorts in `counting`, and of bulk rows in `bulk`.
//! A million bitmaps or members, an unpacked workbook and 2 GiB of undeclared length have unit tests.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{client::Reply, prelude::*, wire::Wire};

const NOW: &str = "2025-03-12T10:00:00Z";

#[track_caller]
fn assert_too_large(reply: Reply, limit: &str) {
    let detail = reply.problem(413, "too_large");
    assert!(detail.contains(limit), "{limit} is not named in: {detail}");
}

/// Gives the JSON of the item at an index.
type Item = fn(usize) -> String;

/// `{"field": […]}` with `count` items.
fn list(field: &str, count: usize, item: Item) -> String {
    format!(r#"{{"{field}":[{}]}}"#, Vec::from_iter((0..count).map(item)).join(","))
}

#[test]
fn a_json_body_has_at_most_8_mib_whether_or_not_it_declares_its_length() {
    let (app, request) = (TestApp::at(NOW), "POST /v1/activities/sign/users/ana/sign-in");
    let chunked = |length: usize| {
        let mut wire = Wire::head(&app, request, "transfer-encoding: chunked\r\n");
        wire.send(format!("{length:x}\r\n{}{{}}\r\n0\r\n\r\n", " ".repeat(length - 2)));
        wire.reply()
    };
    assert_too_large(Wire::begin(&app, request, 8 * MIB + 1, "").reply(), "8 MiB");
    assert_too_large(chunked(8 * MIB + 1), "8 MiB");
    chunked(8 * MIB).has(json!({"first": true}));
    app.send("POST", "users/bo/sign-in", " ".repeat(8 * MIB - 2) + "{}").has(json!({"first": true}));
}

#[test]
fn a_request_has_at_most_100_000_ids_members_or_operations() {
    let app = TestApp::at(NOW);
    let lists: [(_, _, Item); 3] = [
        ("/v1/bitmaps/tag/users", "add", |id| id.to_string()),
        ("members", "members", |id| format!(r#"{{"user":{}}}"#, id % 10)),
        ("/v1/bitmaps/tag/fields", "operations", |_| r#"{"op":"get","type":"u1","offset":0}"#.into()),
    ];
    for (path, field, item) in lists {
        assert_too_large(app.send("POST", path, list(field, 100_001, item)), "100000");
        app.send("POST", path, list(field, 100_000, item)).bytes();
    }
    let both = json!({"add": [100_000], "remove": Vec::from_iter(0..100_000)});
    assert_too_large(app.post("/v1/bitmaps/tag/users", both), "100000");
    app.get("/v1/bitmaps/tag").has(json!({"count": 100_000}));
}

#[test]
fn a_page_has_at_most_100_000_entries() {
    let app = TestApp::at(NOW);
    for path in ["members?", "audit?", "sheet?month=2025-03&", "/v1/bitmaps?", "/v1/bitmaps/tag/users?"] {
        app.get(&format!("{path}limit=100000")).json();
        assert_too_large(app.get(&format!("{path}limit=100001")), "100000");
    }
    let query = |limit| app.post("/v1/query", json!({"set": {"range": {"from": 0, "to": 100_000}}, "limit": limit}));
    assert_eq!(query(100_000).json()["users"].as_array().unwrap().len(), 100_000);
    assert_too_large(query(100_001), "100000");
}

#[test]
fn a_file_that_declares_more_than_2_gib_is_refused_before_it_is_sent() {
    let app = TestApp::at(NOW);
    let uploads = [
        "POST /v1/activities/sign/import",
        "POST /v1/activities/sign/roster/import",
        "PUT /v1/activities/sign/days/today/raw",
        "PUT /v1/bitmaps/tag/raw",
    ];
    for request in uploads {
        let offer = |length| {
            Wire::head(&app, request, &format!("content-length: {length}\r\nexpect: 100-continue\r\n")).reply()
        };
        assert_eq!(offer(2_048 * MIB).status, 100, "{request}");
        assert_too_large(offer(2_048 * MIB + 1), "2 GiB");
    }
}

/// One sign-in, and a part of `padding` bytes that nothing refers to.
fn workbook(padding: usize) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, [["user", "day"], ["ana", "2025-03-03"]]).unwrap();
    let mut zip = ZipWriter::new_append(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    zip.start_file("padding", SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
    zip.write_all(&vec![0; padding]).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_has_at_most_64_mib() {
    let app = TestApp::at(NOW);
    // A workbook holds the time of its making, which may pack to another size from one second to the next.
    let sized = |length| {
        let fitting = || Some(workbook(length - workbook(0).len())).filter(|file| file.len() == length);
        crate::app::eventually("a workbook of that size", fitting)
    };
    assert_too_large(app.send("POST", "import", sized(64 * MIB + 1)), "64.0 MiB");
    app.send("POST", "import", sized(64 * MIB)).has(json!({"added": 1}));
}

#[test]
fn a_users_calendar_has_at_most_3660_days() {
    let app = TestApp::at(NOW);
    assert_eq!(app.get("users/ana/days?from=2015-01-01&to=2025-01-07").json()["days"].as_array().unwrap().len(), 3_660);
    assert_too_large(app.get("users/ana/days?from=2015-01-01&to=2025-01-08"), "3660");
}

#[test]
fn there_are_at_most_1000_activities() {
    let app = TestApp::at(NOW);
    let create = |number: u32| app.put(&format!("/v1/activities/a{number}"), json!({}));
    (2..=1_000).for_each(|number| _ = create(number).bytes());
    assert_too_large(create(1_001), "limit is 1000");
    app.put("/v1/activities/a2", json!({"keep_days": 7})).has(json!({"keep_days": 7}));
    app.delete("/v1/activities/a2").json();
    create(1_001).json();
}

#[test]
fn an_activity_has_at_most_64_rewards() {
    let app = TestApp::at(NOW);
    let rewards = |count| list("rewards", count, |n| format!(r#"{{"name":"r{n}","when":"streak","reaches":1}}"#));
    app.send("PUT", "", rewards(64)).json();
    assert_too_large(app.send("PUT", "", rewards(65)), "64");
    assert_eq!(app.sign_in("ana")["rewards"].as_array().unwrap().len(), 64);
}

#[test]
fn an_id_has_at_most_128_bytes_and_a_name_64_characters() {
    let app = TestApp::at(NOW);
    app.sign_in(&"é".repeat(64)).has(json!({"first": true}));
    app.post(&format!("users/{}x/sign-in", "%C3%A9".repeat(64)), json!({})).invalid("128");
    for route in ["/v1/activities/NAME", "/v1/bitmaps/NAME/users/1"] {
        app.put(&route.replace("NAME", &"x".repeat(64)), json!({})).json();
        app.put(&route.replace("NAME", &"x".repeat(65)), json!({})).invalid("64");
    }
}

#[test]
fn a_members_name_has_at_most_256_characters_and_a_reason_1000() {
    let app = TestApp::at(NOW);
    for (path, field, most) in [("members/ana", "name", 256), ("users/ana/days/today", "reason", 1_000)] {
        app.put(path, json!({field: "é".repeat(most)})).json();
        app.put(path, json!({field: "é".repeat(most + 1)})).invalid(&most.to_string());
    }
}
