//! Making and listing keys, and the admin key that they need beside them.

use super::{ADMIN_KEY, NOW, guarded};
use crate::{access::with_key, prelude::*};

#[test]
fn a_key_is_answered_as_it_was_given_and_its_secret_is_shown_once() {
    let app = guarded(&[]);
    let fields = json!({
        "name": "Head of office", "role": "manage", "activities": ["sign"], "group": "Office", "bitmap_prefix": "shop:",
        "allow_from": ["127.0.0.0/8"], "expires_at": "2026-01-01T00:00:00Z",
    });
    let mut made = app.post("/v1/keys", fields.clone()).json();
    made.has(fields);
    let secret = made.as_object_mut().unwrap().remove("secret").unwrap();
    assert_eq!(app.keys(), json!([made]));
    let service = with_key(&app, secret.as_str().unwrap()).get("/v1/service").json();
    assert_eq!(service["scope"], "manage");
    service["restrictions"]
        .has(json!({"activities": ["sign"], "group": "Office", "bitmap_prefix": "shop:", "user": null}));
}

#[test]
fn restrictions_that_do_not_fit_are_refused_by_name() {
    let app = guarded(&[]);
    for (mut fields, cause) in [
        (json!({"role": "owner"}), "role"),
        (json!({"role": "read", "bitmap_prefix": ""}), "bitmap_prefix"),
        (json!({"role": "read", "activities": []}), "activities"),
        (json!({"role": "read", "group": "Office"}), "activities"),
        (json!({"role": "write", "activities": ["sign"], "group": "Office"}), "group"),
        (json!({"role": "read", "activities": ["sign"], "user": "ana"}), "user"),
        (json!({"role": "punch"}), "activities"),
        (json!({"role": "backup", "activities": ["sign"]}), "activities"),
        (json!({"role": "read", "allow_from": []}), "allow_from"),
        (json!({"role": "read", "allow_from": ["office"]}), "allow_from"),
        (json!({"role": "read", "expires_at": NOW}), "expires_at"),
    ] {
        fields["name"] = "door".into();
        app.post("/v1/keys", fields).invalid(cause);
    }
    assert_eq!(app.keys(), json!([]));
}

#[test]
fn pages_give_each_key_once_although_the_next_one_is_deleted_in_between() {
    let app = guarded(&[]);
    let keys = ["a", "b", "c", "d", "e"].map(|name| app.make_key(json!({"name": name, "role": "read"})));
    let first = app.get("/v1/keys?limit=2").json();
    assert_eq!(first["keys"].column("name"), json!(["a", "b"]));
    app.delete(&keys[2].path).json();
    let second = app.get(&format!("/v1/keys?limit=2&after={}", first["next"].as_str().unwrap())).json();
    assert_eq!((second["keys"].column("name"), &second["next"]), (json!(["d", "e"]), &Value::Null));
    app.get("/v1/keys?after=junk").invalid("after");
}

#[test]
fn no_key_is_made_without_an_admin_key_among_the_flags() {
    TestApp::at(NOW).post("/v1/keys", json!({"name": "door", "role": "read"})).problem(409, "no_admin_key");
}

#[test]
fn a_database_with_keys_starts_only_with_an_admin_key_or_no_auth() {
    let mut app = guarded(&[]);
    let key = app.make_key(json!({"role": "read", "activities": ["sign"]}));
    app.across_restarts(|app| {
        with_key(app, &key.secret).get("stats").json();
        with_key(app, &key.secret).get("/metrics").problem(403, "forbidden");
    });
    // The journal is left with a batch, of which a refused start must not take and log a checkpoint.
    with_key(&app, ADMIN_KEY).post("users/ana/sign-in", json!({})).json();
    app.kill();
    for flags in [&[][..], &["--write-key", ADMIN_KEY]] {
        let line = failure_line(daybit(&["--listen=127.0.0.1:0", "--database", &app.database.target()]).args(flags));
        assert!(line.contains("--admin-key") && line.contains("--no-auth"), "{line}");
    }
    app.flags = vec!["--no-auth".into()];
    app.restart();
    app.post("/v1/keys", json!({"name": "door", "role": "read"})).problem(409, "no_admin_key");
    app.delete(&key.path).json();
    app.flags.clear();
    app.restart();
    assert_eq!(app.keys(), json!([]));
}

#[test]
fn a_key_is_found_by_its_name_its_group_or_its_users_id_or_name() {
    let app = super::company();
    app.make_key(json!({"name": "Phone", "role": "punch", "activities": ["sign"], "user": "nia"}));
    app.make_key(json!({"name": "Büro", "role": "read", "activities": ["sign"], "group": "Office"}));
    for (q, names) in
        [("buro", json!(["Büro"])), ("office", json!(["Büro"])), ("obi+phone", json!(["Phone"])), ("ana", json!([]))]
    {
        assert_eq!(app.get(&format!("/v1/keys?q={q}")).json()["keys"].column("name"), names);
    }
}
