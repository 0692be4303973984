//! Named bitmaps: expiry, atomic writes, listing, and both raw formats.

use roaring::RoaringBitmap;

use crate::{client::Reply, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";
const IN_A_MINUTE: &str = "2025-03-12T10:01:00Z";
const B: &str = "/v1/bitmaps/b";

fn at(rest: &str) -> String {
    format!("{B}/{rest}")
}

fn expire(app: &TestApp, ttl_seconds: Value) -> Reply {
    app.send("PATCH", B, json!({"ttl_seconds": ttl_seconds}).to_string())
}

fn fields(app: &TestApp, operations: Value) -> Reply {
    app.post(&at("fields"), json!({"operations": operations}))
}

/// Holds 100 and 101 for a minute.
fn store_for_a_minute(app: &TestApp) {
    let set = json!({"range": {"from": 100, "to": 101}});
    app.put(B, json!({"set": set, "ttl_seconds": 60})).has(json!({"count": 2, "expires_at": IN_A_MINUTE}));
}

/// Each of them sets bit 0.
const BIT_WRITES: [(&str, &str, &[u8]); 4] = [
    ("PUT", "users/0", b""),
    ("POST", "users", br#"{"add": [0]}"#),
    ("POST", "fields", br#"{"operations": [{"op": "set", "type": "u1", "offset": 0, "value": 1}]}"#),
    ("PUT", "raw", &[0x80]),
];

#[test]
fn a_bit_write_keeps_the_expiry_and_a_replacement_drops_it() {
    let app = TestApp::at(NOW);
    for (method, path, body) in BIT_WRITES {
        store_for_a_minute(&app);
        app.send(method, &at(path), body).json();
        app.delete(&at("users/100")).has(json!({"previous": true}));
        app.get(B).has(json!({"count": 2, "expires_at": IN_A_MINUTE}));
    }
    app.put(B, json!({"set": {"bitmap": "b"}})).has(json!({"count": 2, "expires_at": null}));
    app.advance_days(1);
    app.get(&at("users")).has(json!({"users": ["0", "101"]}));
}

#[test]
fn a_write_to_an_expired_bitmap_starts_afresh() {
    for (method, path, body) in BIT_WRITES {
        let mut app = TestApp::at(NOW);
        store_for_a_minute(&app);
        app.set_clock(IN_A_MINUTE);
        app.send(method, &at(path), body).json();
        app.across_restarts(|app| app.get(B).has(json!({"count": 1, "expires_at": null})));
    }
}

#[test]
fn an_expiry_outlasts_restarts_and_then_the_bitmap_is_missing_everywhere() {
    let mut app = TestApp::at(NOW);
    store_for_a_minute(&app);
    app.set_clock("2025-03-12T10:00:59Z");
    app.across_restarts(|app| app.get(B).has(json!({"exists": true, "count": 2, "expires_at": IN_A_MINUTE})));
    app.set_clock(IN_A_MINUTE);
    app.across_restarts(|app| {
        app.get(B).has(json!({"exists": false, "count": 0, "expires_at": null}));
        app.get(&at("users")).has(json!({"count": 0, "users": []}));
        app.get(&at("users/100")).has(json!({"value": false}));
        app.get(&at("position?bit=1")).has(json!({"position": null}));
        fields(app, json!([{"op": "get", "type": "u8", "offset": 96}])).has(json!({"results": [0]}));
        assert!(app.get(&at("raw")).bytes().is_empty());
        app.get("/v1/bitmaps").has(json!({"bitmaps": []}));
        app.get("days?segment=b").problem(404, "unknown_bitmap");
        expire(app, Value::Null).problem(404, "unknown_bitmap");
    });
    app.delete(B).has(json!({"existed": false}));
}

#[test]
fn an_expiry_is_cleared_by_null_and_0_ends_the_bitmap() {
    let app = TestApp::at(NOW);
    store_for_a_minute(&app);
    app.send("PATCH", B, "{}").invalid("ttl_seconds");
    expire(&app, json!(-1)).invalid("ttl_seconds");
    expire(&app, json!(u64::MAX)).invalid("ttl_seconds");
    expire(&app, Value::Null).has(json!({"count": 2, "expires_at": null}));
    expire(&app, json!(0)).has(json!({"exists": false}));
    app.get(B).has(json!({"exists": false}));
}

#[test]
fn an_emptied_bitmap_exists_until_it_is_deleted() {
    let app = TestApp::at(NOW);
    app.post(&at("users"), json!({"add": [7, "7", "007"]})).has(json!({"added": 2, "removed": 0}));
    app.get(&format!("{B}?from=0")).has(json!({"count": 1}));
    app.post(&at("users"), json!({"remove": [7, "007", 8]})).has(json!({"added": 0, "removed": 2}));
    app.get(B).has(json!({"exists": true, "count": 0}));
    app.delete(B).has(json!({"existed": true}));
    app.get(B).has(json!({"exists": false}));
}

#[test]
fn a_refused_write_says_where_and_changes_nothing() {
    let app = TestApp::at(NOW);
    let good = json!({"op": "set", "type": "u8", "offset": 0, "value": 255});
    for (bad, place) in [
        (json!({"op": "get", "type": "u64", "offset": 0}), "operations[1].type"),
        (json!({"op": "get", "type": "i0", "offset": 0}), "operations[1].type"),
        (json!({"op": "get", "type": "u8", "offset": 1u64 << 32}), "operations[1].offset"),
        (json!({"op": "incrby", "type": "u8", "offset": 0}), "operations[1]"),
        (json!({"op": "set", "type": "u2", "offset": u32::MAX, "value": 1}), "operations[1]"),
    ] {
        fields(&app, json!([good, bad])).invalid(place);
    }
    app.post(&at("users"), json!({"add": [1, 2], "remove": ["2"]})).invalid("`2`");
    app.post(&at("users"), json!({"add": [1, " "]})).invalid("add[1]");
    app.post(&at("users"), json!({"add": Vec::from_iter(0..100_001)})).problem(413, "too_large");
    app.get(&at("position?bit=2")).invalid("`bit`");
    app.get(&format!("{B}?from=2&to=1")).invalid("`from`");
    app.get(B).has(json!({"exists": false}));
}

#[test]
fn concurrent_increments_each_get_their_own_value() {
    let app = TestApp::at(NOW);
    let add = json!([{"op": "incrby", "type": "u16", "offset": 1_048_570, "value": 1}]);
    let mut values = in_parallel(32, |_| fields(&app, add.clone()).json()["results"][0].as_u64().unwrap());
    values.sort_unstable();
    assert_eq!(values, Vec::from_iter(1..=32));
}

#[test]
fn bitmaps_are_listed_by_prefix_in_pages() {
    let app = TestApp::at(NOW);
    for name in ["tag:b", "tag", "tag:c", "tag:a", "vip"] {
        app.send("PUT", &format!("/v1/bitmaps/{name}/users/1"), "").json();
    }
    let first = app.get("/v1/bitmaps?prefix=tag:&limit=2").json();
    assert_eq!(first["bitmaps"].column("name"), json!(["tag:a", "tag:b"]));
    let rest = app.get(&format!("/v1/bitmaps?prefix=tag:&after={}", first["next"].as_str().unwrap()));
    rest.has(json!({"bitmaps": [{"name": "tag:c", "exists": true, "count": 1, "expires_at": null}], "next": null}));
}

fn portable(users: &RoaringBitmap) -> Vec<u8> {
    let mut file = Vec::new();
    users.serialize_into(&mut file).unwrap();
    file
}

#[test]
fn raw_uploads_add_up_and_come_back_in_both_formats() {
    let mut app = TestApp::at(NOW);
    let mut users: RoaringBitmap = (9..30_000).step_by(3).chain(65_536..131_072).chain(1_048_570..1_048_580).collect();
    users.optimize();
    app.send("PUT", &at("raw?format=roaring"), portable(&users)).has(json!({"count": users.len()}));
    users.extend([0, 7]);
    app.send("PUT", &at("raw"), [0b1000_0001, 0b0100_0000, 0]).has(json!({"count": users.len()}));
    let mut string = vec![0u8; 1_048_579 / 8 + 1];
    users.iter().for_each(|user| string[user as usize / 8] |= 0x80 >> (user % 8));
    app.across_restarts(|app| {
        assert_eq!(RoaringBitmap::deserialize_from(&app.get(&at("raw?format=roaring")).bytes()[..]).unwrap(), users);
        assert!(app.get(&at("raw")).bytes() == string);
    });
    app.send("PUT", &at("users/ana"), "").json();
    app.get(&at("raw")).problem(422, "not_numeric");
}

#[test]
fn a_damaged_roaring_upload_is_refused_whole() {
    let (app, file) = (TestApp::at(NOW), portable(&[1, 2, 3, 70_000].into()));
    let mut unsorted = file.clone();
    // The values of the first container end where the last value, of two bytes, begins.
    unsorted.swap(file.len() - 4, file.len() - 6);
    for damaged in [&file[..file.len() - 1], &file[1..], &unsorted, b"user,day"] {
        app.send("PUT", &at("raw?format=roaring"), damaged).invalid("roaring");
    }
    app.get(B).has(json!({"exists": false}));
}

#[test]
fn a_roaring_upload_of_the_right_length_is_still_validated() {
    let app = TestApp::at(NOW);
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    // The cookie, a flag that says "runs", key 0, the count less one, and each run's start and length less one.
    let runs = |count: u16, runs: &[u16]| {
        [words(&[12_347, 0]), vec![1], words(&[0, count - 1, runs.len() as u16 / 2]), words(runs)].concat()
    };
    let (past_the_container, overlapping) = (runs(10, &[65_530, 9]), runs(20, &[0, 9, 5, 9]));
    let mut miscounted = portable(&(0..10_000).step_by(2).collect());
    *miscounted.last_mut().unwrap() = 0xff;
    let mut keys_out_of_order = portable(&[1, 65_537].into());
    keys_out_of_order.swap(8, 12);
    for damaged in [past_the_container, overlapping, miscounted, keys_out_of_order] {
        app.send("PUT", &at("raw?format=roaring"), damaged).invalid("roaring");
    }
    app.send("PUT", &at("raw?format=roaring"), runs(10, &[5, 9])).has(json!({"count": 10}));
}
