//! Set expressions over HTTP: their form, their limits, and paging.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{client::Reply, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";

fn query(app: &TestApp, set: Value) -> Reply {
    app.post("/v1/query", json!({"set": set}))
}

fn range(from: u32, to: u32) -> Value {
    json!({"range": {"from": from, "to": to}})
}

#[test]
fn null_and_empty_lists_count_as_absent() {
    let set = json!({"range": {"from": 3, "to": 4}, "days": null, "and": [], "or": null});
    query(&TestApp::at(NOW), set).has(json!({"count": 2, "users": ["3", "4"], "next": null}));
}

#[test]
fn a_bad_expression_says_where() {
    let app = TestApp::at(NOW);
    for (bad, place) in [
        (json!({}), ""),
        (json!({"and": []}), ""),
        (json!({"bitmap": "a", "range": {"from": 1, "to": 1}}), ""),
        (json!({"not": []}), ""),
        (range(2, 1), ".range"),
        (json!({"range": {"from": 0, "to": 1u64 << 32}}), ".range.to"),
        (json!({"bitmap": "a b"}), ".bitmap"),
        (json!({"days": {"activity": "sign", "from": "2025-03-13"}}), ".days"),
        (json!({"days": {"activity": "sign", "to": "soon"}}), ".days.to"),
        (json!({"days": {"activity": "sign", "match": "all", "at_least": 2}}), ".days"),
        (json!({"streak": {"activity": "sign", "at_least": 0}}), ".streak"),
        (json!({"first_day": {"activity": "sign", "from": "2025-03-13"}}), ".first_day"),
    ] {
        query(&app, json!({"or": [range(1, 1), {"minus": [bad]}]})).invalid(&format!("set.or[1].minus[0]{place}"));
    }
}

#[test]
fn a_typo_cannot_pass_for_an_empty_set() {
    let app = TestApp::at(NOW);
    let nobody = json!({"days": {"activity": "sign"}});
    query(&app, json!({"and": [nobody, {"bitmap": "vpi"}]})).problem(404, "unknown_bitmap");
    query(&app, json!({"and": [nobody, {"roster": {"activity": "sing"}}]})).problem(404, "unknown_activity");
}

#[test]
fn an_expression_has_at_most_256_nodes_and_16_levels() {
    let app = TestApp::at(NOW);
    let wide = |nodes: u32| json!({"or": Vec::from_iter((1..nodes).map(|id| range(id, id)))});
    let deep = |levels| (1..levels).fold(range(1, 1), |inner, _| json!({"and": [inner]}));
    query(&app, wide(256)).has(json!({"count": 255}));
    query(&app, deep(16)).has(json!({"count": 1}));
    for (set, limit) in [(wide(257), "256"), (wide(20_000), "256"), (deep(17), "16"), (deep(100), "16")] {
        assert!(query(&app, set.clone()).problem(413, "too_large").contains(limit));
        app.put("/v1/bitmaps/out", json!({"set": set})).problem(413, "too_large");
    }
    let long = json!({"days": {"activity": "sign", "from": "1990-01-01"}});
    assert!(query(&app, json!({"xor": [long]})).problem(413, "too_large").contains("set.xor[0].days"));
}

#[test]
fn a_range_of_all_ids_is_counted_paged_and_stored() {
    let mut app = TestApp::start(Database::fresh(), Some(NOW), &["--max-memory", "256MiB"]);
    app.sign_in("1");
    app.sign_in("ana");
    let set = json!({"minus": [range(0, u32::MAX), {"days": {"activity": "sign"}}]});
    app.post("/v1/query", json!({"set": set, "limit": 3})).has(json!({"count": u32::MAX, "users": ["0", "2", "3"]}));
    app.put("/v1/bitmaps/others", json!({"set": set})).has(json!({"count": u32::MAX}));
    app.restart();
    // As plain bits it would take 512 MiB, and this write would be refused.
    app.send("PUT", "/v1/bitmaps/others/users/1", "").has(json!({"previous": false}));
    app.get("/v1/bitmaps/others").has(json!({"count": 1u64 << 32}));
}

#[test]
fn paging_under_writes_neither_drops_nor_repeats_those_who_stay() {
    let (app, done) = (TestApp::at(NOW), AtomicBool::new(false));
    let id = |n: u32| if n < 600 { (n * 9_000).to_string() } else { format!("user-{n}") };
    let staying = Vec::from_iter((0..900).step_by(2).map(id));
    app.post("/v1/bitmaps/b/users", json!({"add": staying})).json();
    let churn = |round: u32| {
        let ids = |rest| Vec::from_iter((1..900).step_by(2).filter(|n| n % 3 == rest % 3).map(id));
        app.post("/v1/bitmaps/b/users", json!({"add": ids(round), "remove": ids(round + 1)})).json();
    };
    let read = || {
        let (mut listed, mut after) = (Vec::new(), Value::Null);
        for round in 0.. {
            let page = app.post("/v1/query", json!({"set": {"bitmap": "b"}, "limit": 23, "after": after})).json();
            listed.extend(page["users"].as_array().unwrap().iter().map(|user| user.as_str().unwrap().to_owned()));
            after = page["next"].clone();
            if after.is_null() {
                break;
            }
            churn(round);
        }
        listed
    };
    let mut listed = std::thread::scope(|scope| {
        scope.spawn(|| (0..500).take_while(|_| !done.load(Relaxed)).for_each(churn));
        let listed = read();
        done.store(true, Relaxed);
        listed
    });
    assert_eq!(std::collections::BTreeSet::from_iter(&listed).len(), listed.len());
    listed.retain(|user| staying.contains(user));
    assert_eq!(listed[..300], staying[..300], "numeric ids come first, ascending");
    assert_eq!(listed.len(), staying.len());
}

#[test]
fn a_later_page_counts_the_set_as_it_is_then() {
    let app = TestApp::at(NOW);
    ["1", "2", "3"].iter().for_each(|user| _ = app.sign_in(user));
    app.get("users?limit=0").has(json!({"count": 3, "users": [], "next": null}));
    let first = app.get("users?from=today&limit=1").json();
    let rest = format!("users?from=today&after={}", first["next"].as_str().unwrap());
    app.get(&rest).has(json!({"count": 3, "users": ["2", "3"], "next": null}));
    app.clear("3", "today");
    app.get(&rest).has(json!({"count": 2, "users": ["2"]}));
    let first = app.get("users?from=today&limit=1").json();
    app.advance_days(1);
    app.get(&format!("users?from=today&after={}", first["next"].as_str().unwrap())).has(json!({"count": 0}));
}
