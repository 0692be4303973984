//! Every release opens the databases and backups of every format version: `tests/fixtures/` has one of each.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{
    everything,
    office::{NOW, Office},
    prelude::*,
};

const CHECKPOINTED: Office = Office("old");
const JOURNALLED: Office = Office("new");
/// Enough for its batch to be staged.
static LARGE: [u8; 72 << 10] = [0b0011_0011; 72 << 10];

fn write_files(folder: &Path) {
    let mut app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    CHECKPOINTED.fill(&app);
    app.terminate();
    app.restart();
    app.send("PUT", "/v1/bitmaps/large/raw", LARGE).json();
    JOURNALLED.fill(&app);
    app.kill();
    // This folds the write-ahead log into the file.
    app.database.sql().execute_batch("VACUUM").unwrap();
    fs::create_dir_all(folder).unwrap();
    fs::copy(app.database.file(), folder.join("daybit.db")).unwrap();
    app.restart();
    fs::write(folder.join("daybit.backup"), app.get("/v1/backup").bytes()).unwrap();
}

fn check_files(folder: &Path) {
    let copy = Database::sqlite();
    fs::copy(folder.join("daybit.db"), copy.file()).unwrap();
    let restored = Database::restored(&fs::read(folder.join("daybit.backup")).unwrap());
    for database in [copy, restored] {
        TestApp::start(database, Some(NOW), &[]).across_restarts(|app| {
            CHECKPOINTED.check(app);
            JOURNALLED.check(app);
            assert!(app.get("/v1/bitmaps/large/raw").bytes() == LARGE);
            // Callers have paid out by it.
            assert_eq!(CHECKPOINTED.grants(app).column("id"), json!(["74e276858f7e2be31807119ac2f49a6b"]));
        });
    }
}

#[test]
fn the_database_and_the_backup_of_version_1_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let copy = Database::sqlite();
    fs::copy(folder.join("daybit.db"), copy.file()).unwrap();
    for rows in ["records", "parts", "journal WHERE seq > (SELECT seq FROM manifest)"] {
        assert_ne!(copy.count(rows), 0, "the fixture has no {rows}");
    }
    check_files(&folder);
}

#[test]
fn the_first_checkpoint_on_an_old_one_leaves_no_record_of_the_old_version() {
    let copy = Database::sqlite();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/daybit.db"), copy.file()).unwrap();
    let mut app = TestApp::start(copy, Some(NOW), &[]);
    app.terminate();
    assert_eq!(app.database.count("records WHERE key < x'83' OR substr(bytes, 1, 1) != x'03'"), 0);
    app.restart();
    CHECKPOINTED.check(&app);
}

#[test]
fn files_written_now_pass_the_checks_of_version_1() {
    let scratch = tempfile::tempdir().unwrap();
    write_files(scratch.path());
    check_files(scratch.path());
}

/// A database with everything in its journal, a backup with everything in records, and what both answer.
fn write_files_with_everything(folder: &Path, numeric_ids: &str) {
    let mut app = everything::filled(Database::sqlite(), &["--numeric-ids", numeric_ids]);
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("answers.json"), serde_json::to_vec(&everything::answers(&app)).unwrap()).unwrap();
    fs::write(folder.join(format!("{numeric_ids}.backup")), app.get("/v1/backup").bytes()).unwrap();
    app.kill();
    app.database.sql().execute_batch("VACUUM").unwrap();
    fs::copy(app.database.file(), folder.join(format!("{numeric_ids}.db"))).unwrap();
}

fn check_files_with_everything(folder: &Path, numeric_ids: &str) {
    let mut answers: BTreeMap<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("answers.json")).unwrap()).unwrap();
    // Release 0.2.0 had no status for the three days that the game's `keep_days` has dropped.
    let calendars =
        answers.iter_mut().filter(|(path, _)| path.starts_with(everything::GAME) && path.contains("/users/"));
    for days in calendars.filter_map(|(_, answer)| answer.get_mut("days")?.as_array_mut()) {
        days[..3].iter_mut().for_each(|day| day["status"] = "dropped".into());
    }
    // It showed only the kept days in a summary's total, though it carried the others.
    answers.get_mut(&everything::at(everything::GAME, "4294967295", "")).unwrap()["total_days"] = 20.into();
    // Both kinds of database share the answers, but not their places in the journal.
    let entries = answers.values_mut().filter_map(|answer| answer.get_mut("entries")?.as_array_mut()).flatten();
    entries.for_each(|entry| _ = entry.as_object_mut().unwrap().remove("id"));
    let copy = Database::sqlite();
    fs::copy(folder.join(format!("{numeric_ids}.db")), copy.file()).unwrap();
    let restored = Database::restored(&fs::read(folder.join(format!("{numeric_ids}.backup"))).unwrap());
    for (database, has_keys_and_feed) in [(copy, true), (restored, false)] {
        everything::serve(database, everything::END, &["--numeric-ids", numeric_ids]).across_restarts(|app| {
            everything::assert_answers(app, &answers);
            for path in ["/v1/keys", &format!("{}/feed", everything::GAME)] {
                assert_eq!(
                    everything::client_with(app, everything::ADMIN_KEY).get(path).text().contains("70000"),
                    has_keys_and_feed,
                    "{path}"
                );
            }
        });
    }
}

#[test]
fn the_databases_and_the_backups_of_versions_2_and_3_open() {
    for version in ["v2", "v3"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version);
        ["dense", "scattered"].into_iter().for_each(|numeric_ids| check_files_with_everything(&folder, numeric_ids));
    }
}

#[test]
fn a_database_of_version_3_has_its_token_issuer_and_its_webhook() {
    let copy = Database::sqlite();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v3/dense.db"), copy.file()).unwrap();
    everything::serve(copy, everything::END, &[]).across_restarts(|app| {
        let admin = everything::client_with(app, everything::ADMIN_KEY);
        admin.get("/v1/token-issuers").json()["issuers"][0].has(json!({"audience": "app", "activities": ["game"]}));
        let webhooks = admin.get(&format!("{}/webhooks", everything::GAME)).json();
        webhooks["webhooks"][0].has(json!({"url": "http://127.0.0.1:1/", "types": ["streak_lost"], "state": "active"}));
    });
}

#[test]
fn a_first_day_that_version_2_dropped_gives_way_to_the_first_that_is_known_for_good() {
    let backup = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v2/dense.backup")).unwrap();
    let app = everything::serve(Database::restored(&backup), everything::END, &[]);
    let veteran = everything::at(everything::GAME, "4294967295", "");
    let facts = json!({"total_days": 20, "longest_streak": 20, "first_day": "2025-03-04", "last_day": "2025-03-11"});
    app.get(&veteran).has(facts.clone());
    let trend = app.get(&format!("{}/trend?from=2025-03-04&to=2025-03-04", everything::GAME)).json();
    trend["periods"][0].has(json!({"active": 1, "first_time": 0}));
    for days in [3, 3, 30] {
        app.advance_days(days);
        app.get(&veteran).has(facts.clone());
    }
    app.get(&veteran).has(json!({"year_days": 0}));
}

/// With a folder in `DAYBIT_SAVE_FIXTURES`, the files are written there and stay.
#[test]
fn files_written_now_with_everything_give_their_answers() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("DAYBIT_SAVE_FIXTURES").map_or(scratch.path().into(), std::path::PathBuf::from);
    for numeric_ids in ["dense", "scattered"] {
        write_files_with_everything(&folder, numeric_ids);
        check_files_with_everything(&folder, numeric_ids);
    }
}
