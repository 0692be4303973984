//! Scheduled backups, draining, and secrets from files.

use std::fs;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::{
    access::with_key,
    app::{eventually, file_names},
    prelude::*,
    workspaces::within,
};

const NOW: Option<&str> = Some("2025-03-12T10:00:00Z");

#[test]
fn every_workspace_is_saved_on_schedule_and_only_the_last_are_kept() {
    let folder = TempDir::new().unwrap();
    let [own, chess] = ["default", "chess"].map(|name| folder.path().join(name));
    fs::create_dir(&chess).unwrap();
    fs::write(chess.join("notes.txt"), "mine").unwrap();
    let dir = format!("--backup-dir={}", folder.path().display());
    let mut app = TestApp::binary(Database::fresh(), NOW, &[&dir, "--backup-every=1s", "--backup-keep=2"]);
    app.put("/v1/workspaces/chess", json!({})).json();
    within(&app, "chess").post("users/ana/sign-in", json!({})).json();
    eventually("four backups", || (app.log().matches("backup saved workspace=chess").count() > 3).then_some(()));
    assert!(
        app.metric("daybit_backup_age_seconds") < 60.0 && app.get("/v1/service").json()["last_backup_at"].is_string()
    );
    app.terminate();
    assert!(chess.join("notes.txt").exists());
    for (folder, days) in [(own, 0), (chess, 1)] {
        let backups = Vec::from_iter(file_names(&folder).into_iter().filter(|name| name.ends_with(".backup")));
        assert_eq!(backups.len(), 2, "{backups:?}");
        let restored = Database::restored(&fs::read(folder.join(backups.iter().max().unwrap())).unwrap());
        TestApp::start(restored, NOW, &[]).get("users/ana").has(json!({"total_days": days}));
    }
}

#[test]
fn a_start_takes_a_backup_only_if_none_is_recent() {
    let folder = TempDir::new().unwrap();
    let (own, dir) = (folder.path().join("default"), format!("--backup-dir={}", folder.path().display()));
    fs::create_dir(&own).unwrap();
    ["20200101", "29990101"]
        .iter()
        .for_each(|day| fs::write(own.join(format!("daybit-{day}T000000Z.backup")), "").unwrap());
    let mut app = TestApp::binary(Database::fresh(), NOW, &[&dir]);
    app.log_line(&["backup saved"]);
    let (saved, at) = (file_names(&own), app.get("/v1/service").json()["last_backup_at"].take());
    app.restart();
    eventually("the folder to be read", || (app.get("/v1/service").json()["last_backup_at"] == at).then_some(()));
    app.terminate();
    assert!(saved.len() == 3 && file_names(&own) == saved && !app.log().contains("backup saved"), "{saved:?}");
}

#[test]
fn a_backup_folder_that_cannot_be_made_stops_the_start() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let line = failure_line(daybit(&["--listen=127.0.0.1:0", "--backup-dir=file/backups"]).current_dir(&folder));
    assert!(line.contains("file/backups"), "{line}");
}

#[test]
fn while_it_drains_it_is_not_ready_and_loses_nothing_that_it_still_serves() {
    let mut app = TestApp::binary(Database::fresh(), NOW, &["--drain-seconds=600"]);
    app.get("/readyz").bytes();
    app.signal(Signal::TERM);
    eventually("the drain", || (app.get("/readyz").status == 503).then_some(()));
    app.get("/healthz").bytes();
    app.sign_in("ana");
    app.restart();
    app.get("users/ana").has(json!({"total_days": 1}));
}

#[test]
fn secrets_come_from_files_as_editors_save_them_and_an_empty_one_stops_the_start() {
    let folder = TempDir::new().unwrap();
    let [keys, empty] = [("keys", "\u{feff}secret-one\r\nsecret-two\r\n"), ("empty", "\n")].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    });
    let app = TestApp::start_with_variables(Database::fresh(), NOW, &[], &[("DAYBIT_ADMIN_KEY_FILE", &keys)]);
    assert_eq!(
        ["secret-one", "secret-two", "secret"].map(|key| with_key(&app, key).get("/v1/keys").status),
        [200, 200, 401]
    );
    for flag in
        ["admin-key", "write-key", "read-key", "database", "extra-database"].map(|name| format!("--{name}-file"))
    {
        for (path, cause) in [(&*empty, "is empty"), ("missing", "cannot read missing")] {
            let line = failure_line(daybit(&["--listen=127.0.0.1:0", &flag, path]).current_dir(&folder));
            assert!(line.contains(cause), "{line}");
        }
    }
}
