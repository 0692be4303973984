//! What `/metrics` tells Prometheus.

use std::collections::BTreeSet;

use crate::{prelude::*, wire::await_metric};

const NOW: &str = "2025-03-12T10:00:00Z";

#[test]
fn every_metric_has_help_and_the_operators_page_lists_exactly_these() {
    let backups = tempfile::tempdir().unwrap();
    let flags = ["--redis-listen=127.0.0.1:0", "--backup-dir", backups.path().to_str().unwrap()];
    let app = TestApp::binary(Database::fresh(), Some(NOW), &flags);
    app.put("/v1/workspaces/chess", json!({})).json();
    crate::workspaces::within(&app, "chess").get("stats").json();
    app.sign_in("ana");
    let reply = app.get("/metrics");
    assert!(reply.header("content-type").starts_with("text/plain; version=0.0.4"));
    let text = reply.text();
    let names =
        |prefix| BTreeSet::from_iter(text.lines().filter_map(|line| line.strip_prefix(prefix)?.split(' ').next()));
    let page = include_str!("../../docs/operations.md");
    let listed = BTreeSet::from_iter(page.split('`').filter(|word| word.starts_with("daybit_") && !word.contains(' ')));
    assert_eq!(names("# TYPE "), listed);
    assert_eq!(names("# HELP "), listed);
}

#[test]
fn requests_are_counted_by_route_template_so_no_id_becomes_a_label() {
    let app = TestApp::binary_at(NOW);
    for user in ["zelda", "zorro"] {
        app.sign_in(user);
    }
    app.post("/v1/activities/zumba/users/zelda/sign-in", json!({})).problem(404, "unknown_activity");
    app.get("/zebra").problem(404, "not_found");
    let labels = r#"method="POST",route="/v1/activities/{activity}/users/{user}/sign-in""#;
    assert_eq!(app.metric(&format!(r#"daybit_requests_total{{{labels},status="200"}}"#)), 2.0);
    assert_eq!(app.metric(&format!(r#"daybit_requests_total{{{labels},status="404"}}"#)), 1.0);
    assert_eq!(app.metric(&format!("daybit_request_seconds_count{{{labels}}}")), 3.0);
    let text = app.get("/metrics").text();
    assert!(["zelda", "zumba", "zebra"].iter().all(|id| !text.contains(id)), "{text}");
}

#[test]
fn each_commit_is_measured_and_lengthens_the_journal() {
    let app = TestApp::binary_at(NOW);
    let counts = ["daybit_commit_seconds_count", "daybit_batch_commands_sum", "daybit_journal_batches"];
    let (before, bytes) = (counts.map(|name| app.metric(name)), app.metric("daybit_journal_bytes"));
    for user in ["ana", "bo", "ana"] {
        app.sign_in(user);
    }
    assert_eq!(counts.map(|name| app.metric(name)), before.map(|count| count + 2.0));
    assert!(app.metric("daybit_journal_bytes") > bytes && app.metric("daybit_commit_seconds_sum") > 0.0);
    assert_eq!(app.metric("daybit_queued_writes"), 0.0);
}

#[test]
fn the_age_of_the_checkpoint_outlives_a_restart() {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    assert!(app.metric("daybit_checkpoint_age_seconds") < 600.0);
    app.sign_in("ana");
    app.kill();
    app.database.sql().execute("UPDATE manifest SET taken_at = taken_at - 86400", []).unwrap();
    app.restart();
    assert!((86_400.0..87_000.0).contains(&app.metric("daybit_checkpoint_age_seconds")));

    app.terminate();
    app.restart();
    assert!(app.metric("daybit_checkpoint_age_seconds") < 600.0);
    assert_eq!(app.metric("daybit_journal_batches"), 0.0);
}

#[test]
fn the_age_of_the_daily_job_grows_until_the_day_turns() {
    let app = TestApp::binary_at(NOW);
    assert!(app.metric("daybit_daily_job_age_seconds") < 600.0);
    await_metric(&app, "daybit_daily_job_age_seconds", |age| age >= 2.0);
    crate::app::eventually("a turn of the day that resets it", || {
        app.advance_days(1);
        (app.metric("daybit_daily_job_age_seconds") < 2.0).then_some(())
    });
}
