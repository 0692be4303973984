//! Plain keys, and the named bitmaps that they are over HTTP.

use super::*;

#[test]
fn a_key_with_a_valid_name_is_the_same_bitmap_over_http() {
    let mut app = serve(&[]);
    connect(&app).expect("SETBIT vip 1 1 => 0\nSETBIT vip 23 0 => 0");
    app.post("/v1/bitmaps/vip/users", json!({"add": [7]})).json();
    app.across_restarts(|app| {
        connect(app).expect(r"GET vip => 'A\x00\x00'");
        app.get("/v1/bitmaps/vip/users").has(json!({"users": ["1", "7"]}));
        assert_eq!(app.get("/v1/bitmaps/vip/raw").bytes(), b"A");
    });
    app.delete("/v1/bitmaps/vip").has(json!({"existed": true}));
    connect(&app).expect("SETBIT vip 1 1 => 0\nGET vip => '@'");
}

#[test]
fn any_bytes_are_a_key_and_http_does_not_list_those_that_are_no_name() {
    let mut app = serve(&[]);
    let keys: [&[u8]; 4] = [b"", b"a b\r\n", b"\xff\x00", &[b'k'; 8_192]];
    for key in keys {
        assert_eq!(connect(&app).run_bytes(&[b"SET", key, key]).to_string(), "OK");
    }
    connect(&app)
        .expect(&format!("SET {} x => ERR a key has at most 8192 bytes\nSET named x => OK", "k".repeat(8_193)));
    app.across_restarts(|app| {
        keys.iter().for_each(|key| assert_eq!(connect(app).run_bytes(&[b"GET", key]).bytes(), *key));
        assert_eq!(app.get("/v1/bitmaps").json()["bitmaps"].column("name"), json!(["named"]));
    });
}

#[test]
fn members_that_are_no_offsets_are_counted_and_pass_through_bitop() {
    let app = serve(&[]);
    app.post("/v1/bitmaps/team/users", json!({"add": [1, "ana", "bo"]})).json();
    app.post("/v1/bitmaps/paid/users", json!({"add": [1, 2, "ana"]})).json();
    connect(&app).expect(
        "BITCOUNT team => 3
         BITCOUNT team 0 -1 => 1
         GET team => '@'
         BITPOS team 1 1 => -1
         BITOP AND both team paid => 1",
    );
    app.get("/v1/bitmaps/both/users").has(json!({"users": ["1", "ana"]}));
}

#[test]
fn a_key_expires_at_its_time_and_starts_anew() {
    let app = serve(&[]);
    let mut port = connect(&app);
    port.expect("SETEX trial 60 abc => OK\nPTTL trial => 60000");
    app.set_clock("2025-03-12T10:00:59Z");
    port.expect("TTL trial => 1");
    app.set_clock("2025-03-12T10:01:01Z");
    app.get("/v1/bitmaps/trial").has(json!({"exists": false}));
    port.expect(
        "DBSIZE => 0\nKEYS * => []\nPERSIST trial => 0\nSETBIT trial 1 1 => 0\nGET trial => '@'\nTTL trial => -1",
    );
}

#[test]
fn a_scan_gives_each_key_that_stays_just_once() {
    let app = serve(&[]);
    let mut keys = Vec::from_iter((0..500).map(|number| format!("stays:{number}")));
    keys.sort();
    connect(&app).pipeline(keys.iter().map(|key| format!("SETBIT {key} 0 1")));
    in_parallel(2, |index| match index {
        0 => (0..50).for_each(|number| connect(&app).expect(&format!("SET new:{number} x => OK"))),
        _ => assert_eq!(connect(&app).scan("MATCH stays:* COUNT 7"), keys),
    });
}

#[test]
fn no_reader_sees_half_of_a_transaction_and_no_increment_is_lost() {
    let app = serve(&[]);
    in_parallel(6, |_| {
        let mut port = connect(&app);
        for _ in 0..30 {
            let commands = ["MULTI", "BITFIELD a INCRBY u16 0 1", "BITFIELD b INCRBY u16 0 1", "EXEC", "MGET a b"];
            let both = port.pipeline(commands.map(String::from)).pop().unwrap().list();
            assert_eq!(both[0], both[1]);
        }
    });
    connect(&app).expect("BITFIELD a GET u16 0 => [180]");
}
