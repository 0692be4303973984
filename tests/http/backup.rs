//! A backup holds everything as of one moment, and is saved and restored whole or not at all.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    app::file_names,
    office::{NOW, Office},
    prelude::*,
};

const OFFICE: Office = Office("sign");

fn office() -> TestApp {
    let app = TestApp::at(NOW);
    OFFICE.fill(&app);
    app
}

fn serve(backup: &[u8]) -> TestApp {
    TestApp::start(Database::restored(backup), Some(NOW), &[])
}

#[test]
fn a_backup_holds_everything_and_its_copy_goes_on_from_there() {
    let (app, folder) = (office(), tempfile::tempdir().unwrap());
    let file = folder.path().join("monday.backup");
    fs::write(&file, "daybit backup\nof last week").unwrap();
    app.run(&["backup", file.to_str().unwrap()]);
    assert_eq!(file_names(folder.path()), ["monday.backup"]);

    let mut copy = serve(&fs::read(file).unwrap());
    copy.across_restarts(|copy| {
        OFFICE.check(copy);
        assert_eq!(OFFICE.grants(copy), OFFICE.grants(&app));
        // Each check adds an upload to the copy's trail.
        let [copied, own] = [copy, &app].map(|app| app.get("audit").json()["entries"].as_array().unwrap().clone());
        assert!(!own.is_empty() && copied.ends_with(&own), "{copied:?}");
    });
    copy.make_up("ana", "2025-03-10").has(json!({"first": true, "streak": 3}));
    copy.make_up("ana", "2025-03-08").problem(409, "make_up_quota_used");
    copy.sign_in("cy").has(json!({"rank": 3}));
    copy.set_clock("2025-03-12T11:00:01Z");
    copy.across_restarts(|copy| {
        copy.get("audit?limit=1").json()["entries"][0].has(json!({"action": "make_up", "day": "2025-03-10"}));
        copy.get("users?from=today").has(json!({"users": ["7", "ana", "cy"]}));
        copy.get("/v1/bitmaps/sign:trial").has(json!({"exists": false}));
    });
}

#[test]
fn a_backup_under_load_is_of_one_moment_and_has_all_that_was_acknowledged() {
    let (app, acknowledged) = (TestApp::at(NOW), AtomicUsize::new(0));
    let write = || {
        for user in 0..150 {
            app.excuse(&format!("user-{user}"), "2025-03-11");
            app.sign_in(&format!("user-{user}"));
            acknowledged.fetch_add(1, Relaxed);
        }
    };
    let backups = std::thread::scope(|scope| {
        let (writer, mut backups) = (scope.spawn(write), Vec::new());
        while backups.is_empty() || !writer.is_finished() {
            backups.push((acknowledged.load(Relaxed), app.get("/v1/backup").bytes()));
        }
        backups
    });
    for (acknowledged, backup) in backups.iter().step_by(backups.len().div_ceil(6)) {
        let copy = serve(backup);
        let listed = |path: &str, list: &str| copy.get(path).json()[list].as_array().unwrap().clone();
        let (signed, excused) = (listed("users", "users"), listed("users?mark=excused", "users"));
        assert_eq!(excused, Vec::from_iter((0..excused.len()).map(|user| json!(format!("user-{user}")))));
        assert!(excused.starts_with(&signed) && excused.len() <= signed.len() + 1 && signed.len() >= *acknowledged);
        assert!(listed("audit", "entries").iter().rev().map(|entry| &entry["user"]).eq(&excused));
    }
}

/// Where each frame starts.
fn frame_starts(backup: &[u8]) -> Vec<usize> {
    let next = |&start: &usize| {
        let length = u32::from_le_bytes(*backup[start..].first_chunk().unwrap());
        Some(start + 4 + length as usize).filter(|next| *next < backup.len())
    };
    std::iter::successors(Some("daybit backup\n".len()), next).collect()
}

#[test]
fn a_cut_or_damaged_backup_is_refused_whole() {
    let (whole, target) = (office().get("/v1/backup").bytes(), Database::fresh());
    let refuse = |bytes: &[u8]| {
        let (mut command, _file) = target.restore(bytes);
        let line = failure_line(&mut command);
        assert!(["cut short", "damaged", "not a daybit backup"].iter().any(|why| line.contains(why)), "{line}");
    };
    let starts = frame_starts(&whole);
    let spread = (0..whole.len()).step_by(whole.len() / 40).chain([whole.len() - 1]);
    for offset in spread.chain(starts.iter().flat_map(|start| [*start, start + 4])) {
        refuse(&whole[..offset]);
        let mut flipped = whole.clone();
        flipped[offset] ^= 1 << (offset % 8);
        refuse(&flipped);
    }
    refuse(&[&whole[..starts[2]], &whole[starts[3]..]].concat());
    refuse(&[&whole[..starts[3]], &whole[starts[2]..]].concat());
    refuse(&whole.repeat(2));

    let (mut command, _file) = target.restore(&whole);
    assert!(command.output().unwrap().status.success(), "the target is still empty");
    OFFICE.check(&TestApp::start(target, Some(NOW), &[]));
}

#[test]
fn restore_never_overwrites_data() {
    let backup = office().get("/v1/backup").bytes();
    let mut app = TestApp::at(NOW);
    app.sign_in("zoe");
    let (mut restore, _file) = app.database.restore(&backup);
    failure_line(&mut restore);
    // With the data in the journal, and then in a checkpoint.
    for stop in [TestApp::kill, TestApp::terminate] {
        stop(&mut app);
        assert!(failure_line(&mut restore).contains("not empty"));
        app.restart();
        app.get("users").has(json!({"users": ["zoe"]}));
    }
    let restored = Database::restored(&backup);
    let (mut again, _file) = restored.restore(&backup);
    assert!(failure_line(&mut again).contains("not empty"));
}

#[test]
fn restore_leaves_a_file_that_is_no_database_alone() {
    let (backup, target) = (TestApp::at(NOW).get("/v1/backup").bytes(), Database::sqlite());
    fs::write(target.file(), &backup).unwrap();
    let (mut restore, _file) = target.restore(&backup);
    failure_line(&mut restore);
    assert_eq!(fs::read(target.file()).unwrap(), backup);
}

#[test]
fn a_failed_backup_leaves_no_partial_file_and_keeps_the_last_one() {
    let (whole, folder) = (office().get("/v1/backup").bytes(), tempfile::tempdir().unwrap());
    let (half, file) = (&whole[..whole.len() / 2], folder.path().join("last.backup"));
    fs::write(&file, "daybit backup\nthe last").unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    for (status, promised, body, why) in [
        (200, whole.len(), half, "broke off"),
        (200, half.len(), half, "cut short"),
        (200, 6, b"<html>", "not a daybit backup"),
        (503, 0, b"", "503"),
    ] {
        let answer = || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 {status} \r\ncontent-length: {promised}\r\n\r\n").unwrap();
            stream.write_all(body).unwrap();
        };
        let line = std::thread::scope(|scope| {
            scope.spawn(answer);
            failure_line(&mut daybit(&["backup", file.to_str().unwrap(), "--url", &url]))
        });
        assert!(line.contains(why), "{line}");
        assert_eq!(file_names(folder.path()), ["last.backup"]);
        assert_eq!(fs::read(&file).unwrap(), b"daybit backup\nthe last");
    }
}

#[test]
fn what_was_paid_after_a_backup_is_not_paid_again_once_the_wallet_has_given_those_days_back() {
    let rewards = json!([
        {"name": "third", "when": "total_days", "reaches": 3},
        {"name": "welcome", "when": "streak", "reaches": 2, "once": true},
    ]);
    let earned = |app: &TestApp, days: &[u32]| {
        let on = |day| app.sign_in_at(&format!("2025-03-{day:02}T10:00:00Z"), "7")["rewards"].column("name");
        Value::from_iter(days.iter().map(on))
    };
    let app = TestApp::at("2025-03-01T10:00:00Z").with(json!({"rewards": rewards}));
    earned(&app, &[1]);
    let backup = app.get("/v1/backup").bytes();
    assert_eq!(earned(&app, &[2, 3]), json!([["welcome"], ["third"]]));

    let restored = || TestApp::start(Database::restored(&backup), Some("2025-03-05T09:00:00Z"), &[]);
    assert_eq!(earned(&restored(), &[5, 6]), json!([[], ["third", "welcome"]]));
    let copy = restored();
    let days = json!([{"user": "7", "day": "2025-03-02"}, {"user": "7", "day": "2025-03-03"}]);
    copy.post("sign-ins", json!({"sign_ins": days})).json();
    copy.post("earned", json!({"reward": "welcome", "set": {"range": {"from": 7, "to": 7}}})).json();
    assert_eq!(earned(&copy, &[5, 6, 7]), json!([[], [], []]));
}
