//! Keys that are deleted or expire, also in the middle of their work, and keys that go with their user or activity.

use std::io::{Read, Write};

use super::{ADMIN_KEY, Key, company};
use crate::{prelude::*, redis_port::connect_with_key};

const END: &str = "2025-03-12T11:00:00Z";

/// Tells a story twice: the key is deleted where the story ends it, or it expires there.
fn with_each_ending(story: impl Fn(&TestApp, &Key, &dyn Fn())) {
    for is_deleted in [true, false] {
        let app = company();
        let key = app.make_key(json!({"role": "write", "expires_at": END}));
        story(&app, &key, &|| if is_deleted { _ = app.delete(&key.path).json() } else { app.set_clock(END) });
    }
}

#[test]
fn an_ended_key_is_refused_over_http_and_on_an_open_connection() {
    with_each_ending(|app, key, end| {
        let mut connection = connect_with_key(app, &key.secret);
        connection.expect("SETBIT a 1 1 => 0");
        end();
        key.get("/v1/service").problem(401, "unauthorized");
        connection.expect(&format!("GETBIT a 1 => NOAUTH…\nAUTH {} => WRONGPASS…", key.secret));
    });
}

#[test]
fn a_transaction_whose_key_has_ended_runs_nothing_and_the_connection_can_take_another_key() {
    with_each_ending(|app, key, end| {
        let mut connections = ["EXEC", "DISCARD"].map(|last| (last, connect_with_key(app, &key.secret)));
        connections.iter_mut().for_each(|(_, connection)| connection.expect("MULTI => OK\nSETBIT a 1 1 => QUEUED"));
        end();
        for (last, mut connection) in connections {
            connection.expect(&format!("{last} => NOAUTH…\nAUTH {ADMIN_KEY} => OK\nEXISTS a => 0"));
        }
    });
}

#[test]
fn a_feed_that_waits_tells_an_ended_key_nothing() {
    with_each_ending(|app, key, end| {
        let latest = key.get("feed?after=latest").json()["next"].take();
        let mut stream = std::net::TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
        let path = format!("/v1/activities/sign/feed?wait=30&after={}", latest.as_str().unwrap());
        let headers = format!("Host: localhost\r\nConnection: close\r\nAuthorization: Bearer {}", key.secret);
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        key.get("stats").json();
        end();
        app.sign_in("ana");
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.1 401"), "{reply}");
    });
}

#[test]
fn erasing_a_user_deletes_their_keys_and_no_others() {
    let app = company();
    let key_of = |user| app.make_key(json!({"name": user, "role": "punch", "activities": ["sign"], "user": user}));
    let [ana, never_seen, nia] = ["ana", "new", "nia"].map(key_of);
    for (user, key) in [("ana", ana), ("new", never_seen)] {
        app.delete(&format!("/v1/users/{user}")).json();
        key.get("/v1/service").problem(401, "unauthorized");
    }
    nia.get("users/nia").json();
    assert_eq!(app.keys().column("name"), json!(["nia"]));
}

#[test]
fn deleting_an_activity_takes_it_out_of_600_keys_and_deletes_those_left_with_nothing() {
    let mut app = company();
    app.put("/v1/activities/gym", json!({})).json();
    let phone = |user: usize| app.make_key(json!({"role": "punch", "activities": ["sign"], "user": user.to_string()}));
    let phones = in_parallel(6, |thread| Vec::from_iter((0..100).map(|index| phone(thread * 100 + index))));
    let both = app.make_key(json!({"role": "read", "activities": ["sign", "gym"]}));
    let shop = app.make_key(json!({"role": "read", "activities": ["sign"], "bitmap_prefix": "shop:"}));
    app.make_key(json!({"role": "read", "activities": ["sign"], "group": "Office", "bitmap_prefix": "shop:"}));
    app.delete("").json();
    phones.iter().flatten().for_each(|key| _ = key.get("/v1/service").problem(401, "unauthorized"));
    for key in [both, shop] {
        key.get("stats").problem(403, "forbidden");
    }
    app.across_restarts(|app| {
        let keys = crate::access::with_key(app, ADMIN_KEY).get("/v1/keys").json();
        assert_eq!(keys["keys"].column("activities"), json!([["gym"], []]));
    });
}
