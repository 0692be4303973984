//! The first release beside this one, on one database. `scripts/test upgrade` builds it, and names it in `DAYBIT_TEST_FIRST_RELEASE`.

use super::{
    NOW, insist,
    load::Load,
    servers::{Server, url},
};
use crate::{app::eventually, prelude::*};

fn first_release(url: &str) -> TestApp {
    let program = std::env::var("DAYBIT_TEST_FIRST_RELEASE").expect("DAYBIT_TEST_FIRST_RELEASE names its binary");
    let app = TestApp::start_program(&program, Database::at(url), Some(NOW), &[], &[]);
    app.get("/v1/service").has(json!({"version": "0.1.0"}));
    app
}

fn this_release(url: &str) -> TestApp {
    TestApp::start(Database::at(url), Some(NOW), &[])
}

#[test]
#[ignore = "needs PostgreSQL and the first release"]
fn a_rolling_upgrade_under_load_loses_and_doubles_nothing() {
    let postgres = Server::postgres();
    let url = url(&[postgres.port]);
    let mut apps = [(); 3].map(|()| first_release(&url));
    let load = Load::on(&apps);
    load.goes_on("before the upgrade");
    for index in 0..apps.len() {
        load.route(index, None);
        apps[index].terminate();
        apps[index] = this_release(&url);
        load.route(index, Some(&apps[index]));
        // What the first release could write too, the others must be able to read.
        let (activity, last) = (format!("/v1/activities/made-by-{index}"), &apps[apps.len() - 1]);
        apps[index].put(&activity, json!({"late_after": "09:00"})).json();
        apps[index].post(&format!("{activity}/members"), json!({"members": [{"user": "ana", "name": "Ana"}]})).json();
        apps[index].put(&format!("{activity}/users/ana/days/today"), json!({"late": true, "reason": "bus"})).json();
        insist(last, "GET", &format!("{activity}/users/ana/days/today")).has(json!({"status": "signed", "late": true}));
        insist(last, "GET", &format!("{activity}/audit?user=ana"))["entries"][0].has(json!({"reason": "bus"}));
        load.goes_on(&format!("with {} of them upgraded", index + 1));
    }
    load.verify(&apps);
}

#[test]
#[ignore = "needs PostgreSQL and the first release"]
fn once_a_new_feature_is_used_the_first_release_asks_for_a_newer_one_and_answers_nothing() {
    let postgres = Server::postgres();
    let url = url(&[postgres.port]);
    let (old, new) = (first_release(&url), this_release(&url));
    old.sign_in("1");
    new.put("/v1/activities/sign", json!({"keep_times": true})).json();
    new.sign_in("2");
    for (method, path) in [("GET", "users/2"), ("GET", "stats"), ("POST", "users/3/sign-in"), ("GET", "/readyz")] {
        old.send(method, path, "").problem(503, "storage_unavailable");
    }
    eventually("the reason in its log", || old.log().contains("newer").then_some(()));
    new.get("users?from=today").has(json!({"users": ["1", "2"]}));
}
