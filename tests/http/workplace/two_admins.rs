//! `ETag`, `If-Match` and `If-None-Match`.

use super::*;

#[test]
fn a_put_with_a_stale_tag_is_refused() {
    let mut app = company();
    for (path, first, second) in [
        ("", json!({"late_after": "08:00"}), json!({"late_after": "08:30"})),
        ("members/nia", json!({"group": "Yard"}), json!({"name": "Nia"})),
    ] {
        let read = app.get(path);
        let admin = app.with_header("if-match", read.header("etag"));
        let saved = admin.put(path, first);
        admin.put(path, second.clone()).problem(412, "precondition_failed");
        app.across_restarts(|app| {
            let read = app.get(path);
            assert_eq!((read.json(), read.header("etag")), (saved.json(), saved.header("etag")));
        });
        app.with_header("if-match", saved.header("etag")).put(path, second).json();
    }
}

#[test]
fn if_none_match_only_creates_and_if_match_never_does() {
    let app = company();
    for path in ["/v1/activities/depot", "members/bo"] {
        app.with_header("if-match", "*").put(path, json!({})).problem(412, "precondition_failed");
        let creator = app.with_header("if-none-match", "*");
        creator.put(path, json!({})).json();
        creator.put(path, json!({})).problem(412, "precondition_failed");
    }
}

#[test]
fn of_many_admins_with_the_same_tag_one_wins() {
    let app = company();
    let admin = app.with_header("if-match", app.get("members/ana").header("etag"));
    let mut statuses = in_parallel(6, |index| admin.put("members/ana", json!({"name": index.to_string()})).status);
    statuses.sort();
    assert_eq!(statuses, [200, 412, 412, 412, 412, 412]);
}

#[test]
fn a_client_that_knows_none_of_these_fields_keeps_them() {
    let app = company().with(json!({"members_only": true, "locked_through": sep(15)}));
    let (settings, member) = (app.get("").json(), app.get("members/nia").json());
    let nulls = json!({"shifts": null, "leave_kinds": null, "keep_times": null, "members_only": null});
    assert_eq!(app.put("", json!({"late_after": "09:00"})).json(), settings);
    assert_eq!(app.put("", nulls).json(), settings);
    assert_eq!(app.put("", settings.clone()).json(), settings);
    assert_eq!(app.put("members/nia", json!({"joined": sep(1), "schedules": null})).json(), member);
    assert_eq!(app.put("members/nia", member.clone()).json(), member);
}
