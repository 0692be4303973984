//! daybit overwrites no file but its own, and lets no other user read those.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use crate::{app::file_names, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";
const FILES: [&str; 4] = ["daybit.db", "daybit.db-shm", "daybit.db-wal", "daybit.db.lock"];

fn used() -> TestApp {
    let app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.sign_in("ana");
    app
}

fn folder_of(database: &Database) -> PathBuf {
    database.file().parent().unwrap().into()
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

fn modes(database: &Database) -> [u32; 4] {
    FILES.map(|name| mode(&folder_of(database).join(name)))
}

/// Neither a start nor a restore takes `target` as its database, and neither changes anything in its folder.
#[track_caller]
fn assert_no_database(target: &Path, cause: &str) {
    let folder = target.parent().unwrap();
    let file = |name: String| (mode(&folder.join(&name)), fs::read(folder.join(&name)).unwrap(), name);
    let contents = || Vec::from_iter(file_names(folder).into_iter().map(file));
    let before = contents();
    let backup = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/daybit.backup");
    for args in [["--listen", "127.0.0.1:0"], ["restore", backup]] {
        let line = failure_line(daybit(&args).args(["--database", text(target)]));
        assert!(line.contains(cause), "{line}");
        assert!(contents() == before, "{args:?} changed {}", folder.display());
    }
}

#[test]
fn a_backup_does_not_replace_the_live_database_by_any_of_its_names() {
    let mut app = used();
    let folder = folder_of(&app.database);
    symlink("daybit.db", folder.join("link")).unwrap();
    for name in FILES.iter().chain(&["daybit.db-journal", "link"]) {
        let line = failure_line(app.command(&["backup", name]).current_dir(&folder));
        assert!(line.contains("not a daybit backup") || line.contains("belongs to the database"), "{line}");
    }
    app.sign_in("bo");
    app.restart();
    app.get("users").has(json!({"users": ["ana", "bo"]}));
}

#[test]
fn a_backup_replaces_only_an_empty_file_or_an_earlier_backup() {
    let (app, folder) = (used(), tempfile::tempdir().unwrap());
    let file = folder.path().join("saved");
    fs::write(&file, "user,day\n").unwrap();
    assert!(failure_line(&mut app.command(&["backup", text(&file)])).contains("not a daybit backup"));
    assert_eq!(fs::read(&file).unwrap(), b"user,day\n");
    fs::write(&file, "").unwrap();
    for user in ["bo", "cy"] {
        app.sign_in(user);
        app.run(&["backup", text(&file)]);
        assert_eq!((fs::read(&file).unwrap(), mode(&file)), (app.get("/v1/backup").bytes(), 0o600));
    }
}

#[test]
fn a_backup_goes_where_a_link_leads() {
    let (app, folder) = (used(), tempfile::tempdir().unwrap());
    let (link, file) = (folder.path().join("latest"), folder.path().join("saved"));
    symlink("saved", &link).unwrap();
    failure_line(&mut app.command(&["backup", text(&link)]));
    fs::write(&file, "").unwrap();
    app.run(&["backup", text(&link)]);
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), app.get("/v1/backup").bytes());
}

#[test]
fn a_database_that_is_made_or_restored_is_private() {
    let app = used();
    assert_eq!(modes(&app.database), [0o600; 4]);
    let restored = Database::sqlite().filled_from(&app.get("/v1/backup").bytes());
    assert_eq!(mode(&restored.file()), 0o600);
}

#[test]
fn a_start_closes_an_older_database_to_others_also_through_a_link() {
    let (mut app, elsewhere) = (used(), Database::sqlite());
    app.kill();
    for name in FILES {
        fs::set_permissions(folder_of(&app.database).join(name), Permissions::from_mode(0o664)).unwrap();
    }
    symlink(app.database.file(), elsewhere.file()).unwrap();
    let linked = TestApp::start(elsewhere, Some(NOW), &[]);
    linked.get("users").has(json!({"users": ["ana"]}));
    assert_eq!(modes(&app.database), [0o600; 4]);
}

#[test]
fn a_database_that_is_made_through_a_link_is_private() {
    let (real, link) = (Database::sqlite(), Database::sqlite());
    symlink(real.file(), link.file()).unwrap();
    let _app = TestApp::start(link, Some(NOW), &[]);
    assert_eq!(modes(&real), [0o600; 4]);
}

#[test]
fn another_programs_file_keeps_its_bytes_its_mode_and_its_lock_file() {
    for (contents, cause) in [("7", "not a database"), ("user,day\n", "not a database")] {
        let other = Database::sqlite();
        fs::write(other.file(), contents).unwrap();
        assert_no_database(&other.file(), cause);
    }
    for sql in ["CREATE TABLE orders (id)", "PRAGMA user_version = 3", "PRAGMA application_id = 7"] {
        let other = Database::sqlite();
        other.sql().execute_batch(sql).unwrap();
        assert_no_database(&other.file(), "another program's");
        fs::write(folder_of(&other).join("daybit.db.lock"), "4242\n").unwrap();
        assert_no_database(&other.file(), "another program's");
    }
}

#[test]
fn a_new_database_overwrites_no_file_beside_it() {
    for name in ["Cargo.lock", "Cargo-wal", "Cargo-fastlog", "Cargo-shm", "Cargo-journal"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "version = 4\n").unwrap();
        assert_no_database(&folder.path().join("Cargo"), name);
    }
}

#[test]
fn the_log_of_a_database_that_was_moved_away_is_kept() {
    let mut app = used();
    app.kill();
    let (file, moved) = (app.database.file(), folder_of(&app.database).join("old.db"));
    assert_no_database(&file.with_extension("db-journal"), "belongs to the database");
    fs::rename(&file, &moved).unwrap();
    assert_no_database(&file, "daybit.db-wal");
    fs::rename(&moved, &file).unwrap();
    app.restart();
    app.get("users").has(json!({"users": ["ana"]}));
}

#[test]
fn a_database_that_was_stopped_and_deleted_starts_anew() {
    let mut app = used();
    app.terminate();
    fs::remove_file(app.database.file()).unwrap();
    app.restart();
    app.get("users").has(json!({"users": []}));
}
