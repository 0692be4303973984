//! A primary that refuses writes, and how it differs from a standby.

use std::net::TcpListener;

use super::{
    insist, refusal_with, replicas,
    servers::{Server, url},
    signed,
};
use crate::{app::eventually, prelude::*};

/// Changes every session, including those that are open.
fn set_read_only(server: &Server, value: &str) {
    server.sql(&format!("ALTER SYSTEM SET default_transaction_read_only = {value}"));
    server.sql("SELECT pg_reload_conf()");
    server.await_row(&format!("SELECT 1 WHERE current_setting('transaction_read_only') = '{value}'"));
}

/// No read is repeated here, so a single one that fails is noticed.
fn assert_only_reads(app: &TestApp, users: Value) {
    for _ in 0..3 {
        let detail = app.send("POST", "users/9/sign-in", "").problem(503, "storage_unavailable");
        assert!(detail.contains("read-only"), "{detail}");
        app.get("users?from=today").has(json!({"users": users}));
        app.get("/readyz").json();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn on_a_primary_that_turns_read_only_reads_go_on_and_writes_resume_by_themselves() {
    let primary = Server::postgres();
    let standby = primary.standby();
    let mut apps = replicas::<2>(&url(&[standby.port, primary.port]));
    apps[0].sign_in("1");
    set_read_only(&primary, "on");
    apps.iter().for_each(|app| assert_only_reads(app, json!(["1"])));
    apps[1].restart();
    assert_only_reads(&apps[1], json!(["1"]));

    set_read_only(&primary, "off");
    apps[0].sign_in("2").has(json!({"rank": 2}));
    apps[1].get("users?from=today").has(json!({"users": ["1", "2"]}));
    apps[1].sign_in("3").has(json!({"rank": 3}));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn writes_resume_though_the_sessions_that_began_read_only_stay_so() {
    let postgres = Server::postgres();
    let [app] = replicas(&postgres.url());
    app.sign_in("1");
    postgres.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    postgres.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'replica0'");
    signed(&app);
    assert_only_reads(&app, json!(["1"]));
    postgres.sql("BEGIN READ WRITE; ALTER DATABASE postgres RESET default_transaction_read_only; COMMIT");
    app.sign_in("2").has(json!({"rank": 2}));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_read_only_primary_is_left_for_its_successor_and_never_returned_to() {
    let old = Server::postgres();
    let mut new = old.standby();
    let [writer, reader] = replicas(&url(&[old.port, new.port]));
    writer.sign_in("1");
    new.await_row(&format!("SELECT 1 FROM journal WHERE seq = {}", old.head()));
    set_read_only(&old, "on");
    assert_only_reads(&reader, json!(["1"]));
    new.promote();
    insist(&writer, "POST", "users/2/sign-in").has(json!({"rank": 2}));
    eventually("the reader to move", || (signed(&reader) == json!(["1", "2"])).then_some(()));

    new.crash();
    reader.log_line(&["the database does not answer"]);
    reader.get("users?from=today").problem(503, "storage_unavailable");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_search_that_began_before_the_promotion_does_not_lead_back_to_the_old_primary() {
    let old = Server::postgres();
    let mut new = old.standby();
    let slow_host = TcpListener::bind("127.0.0.1:0").unwrap();
    slow_host.set_nonblocking(true).unwrap();
    let [app] = replicas(&url(&[old.port, new.port, slow_host.local_addr().unwrap().port()]));
    app.sign_in("1");
    new.await_row(&format!("SELECT 1 FROM journal WHERE seq = {}", old.head()));
    set_read_only(&old, "on");
    // A search that gets this far has seen a read-only primary and a standby. It ends when the connection does.
    let search = eventually("a search to reach the last host", || slow_host.accept().ok());
    new.promote();
    insist(&app, "POST", "users/2/sign-in").has(json!({"rank": 2}));
    drop((search, slow_host));
    assert_eq!(signed(&app), json!(["1", "2"]));

    new.crash();
    app.log_line(&["the database does not answer"]);
    app.get("users?from=today").problem(503, "storage_unavailable");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_serves_no_reads_even_when_nothing_else_is_left() {
    let mut primary = Server::postgres();
    let standby = primary.standby();
    let [app] = replicas(&url(&[primary.port, standby.port]));
    app.sign_in("1");
    primary.crash();
    app.log_line(&["the database does not answer"]);
    app.get("users/1").problem(503, "storage_unavailable");
    assert!(refusal_with(&format!("{}&target_session_attrs=standby", standby.url()), &[]).contains("it is a standby"));
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_primary_that_comes_back_as_a_standby_behind_a_pooler_is_noticed() {
    let mut postgres = Server::postgres();
    let pooler = postgres.pgbouncer();
    let [app] = replicas(&pooler.url());
    app.sign_in("1");
    postgres.crash();
    postgres.write("data/standby.signal", "");
    postgres.start();
    // The pooler has errors of its own until it has connected again.
    eventually("a refusal", || {
        let reply = app.get("users/1");
        (reply.status != 200 && reply.problem(503, "storage_unavailable").contains("it is a standby")).then_some(())
    });
}
