//! Closing and opening, restarts and backups.

use tempfile::TempDir;

use super::{deployment, deployment_on, holder_of, secret_of, sign_in, within};
use crate::{
    app::{eventually, file_names},
    prelude::*,
};

fn await_closing(app: &TestApp) {
    eventually("all to be closed", || (app.metric("daybit_open_workspaces") == 0.0).then_some(()));
}

#[test]
fn an_idle_one_is_closed_once_its_erasures_are_done_and_opens_as_it_was() {
    let app = deployment_on(Database::sqlite(), &["--test-cold-days"]);
    let (chess, file) = (within(&app, "chess"), app.database.file());
    chess.send("POST", "import", "user,day\nana,2025-03-01\nforget-me,2025-03-01\n").json();
    chess.delete("/v1/users/forget-me").json();
    await_closing(&app);
    let folder = file.with_extension("db-workspaces");
    for name in file_names(&folder) {
        // Its log may go meanwhile, as the closing ends.
        let bytes = std::fs::read(folder.join(&name)).unwrap_or_default();
        assert!(!bytes.windows(9).any(|bytes| bytes == b"forget-me"), "{name}");
    }
    eventually("its cache to go", || {
        (!file.with_extension("db-cache").join("workspaces/chess").exists()).then_some(())
    });
    chess.get("users/ana").has(json!({"total_days": 1}));
}

#[test]
fn only_one_with_work_of_its_own_is_due_soon_and_is_then_opened_for_it() {
    let app = deployment_on(Database::sqlite(), &[]);
    for name in ["chess", "farm"] {
        sign_in(&within(&app, name), "ana");
    }
    within(&app, "chess").put("", json!({"keep_days": 3})).json();
    await_closing(&app);
    eventually("both to rest", || {
        (app.database.count("workspaces WHERE due_at > unixepoch() + 600") == 2).then_some(())
    });
    assert_eq!(app.database.count("workspaces WHERE due_at < unixepoch() + 2 * 3600 AND name = 'chess'"), 1);
    assert_eq!(app.database.count("workspaces WHERE due_at < unixepoch() + 86400"), 1);
    app.advance_days(10);
    app.database.sql().execute("UPDATE workspaces SET due_at = 1 WHERE name = 'chess'", []).unwrap();
    app.log_line(&["chess", "dropped_before=2025-03-20"]);
    assert_eq!(app.metric("daybit_open_workspaces"), 1.0);
}

#[test]
fn one_that_is_open_at_a_crash_is_due_within_a_minute_and_one_that_is_closed_keeps_no_reserve() {
    let mut app = deployment_on(Database::sqlite(), &[]);
    sign_in(&within(&app, "chess"), "ana");
    let soon = "workspaces WHERE due_at <= unixepoch() + 60";
    eventually("a tick", || (app.database.count(soon) == 1).then_some(()));
    app.kill();
    assert_eq!(app.database.count(&format!("{soon} AND name = 'chess'")), 1);
    let folder = app.database.file().with_extension("db-workspaces");
    let of_farm = file_names(&folder).into_iter().filter(|name| name.contains("farm"));
    assert!(of_farm.map(|name| folder.join(name).metadata().unwrap().len()).sum::<u64>() < MIB as u64);
}

#[test]
fn wrong_keys_cannot_fill_the_memory_with_workspaces() {
    let mut app = deployment_on(Database::sqlite(), &["--max-memory=64MiB"]);
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let secrets = names.map(|name| {
        let admin = holder_of(&app, "secret-a");
        admin.put(&format!("/v1/workspaces/{name}"), json!({})).json();
        for part in 0..9 {
            within(&admin, name).send("PUT", &format!("/v1/bitmaps/b{part}/raw"), vec![0x55; MIB]).json();
        }
        let secret = secret_of(&admin, name, "read");
        app.terminate();
        app.restart();
        secret
    });
    for secret in secrets {
        let (start, end) = secret.split_at(secret.len() - 8);
        holder_of(&app, &format!("{start}{}", String::from_iter(end.chars().rev())))
            .get("stats")
            .problem(401, "unauthorized");
    }
    sign_in(&holder_of(&app, "secret-a"), "ana");
}

#[test]
fn with_the_admin_key_forgotten_one_that_holds_keys_can_be_neither_read_nor_deleted() {
    let mut app = deployment(&[]);
    secret_of(&app, "chess", "read");
    app.terminate();
    let keyless = TestApp::start(app.database.clone(), Some("2025-03-12T10:00:00Z"), &[]);
    within(&keyless, "chess").get("stats").problem(401, "unauthorized");
    keyless.delete("/v1/workspaces/chess").problem(401, "unauthorized");
    keyless.delete("/v1/workspaces/farm").json();
}

#[test]
fn a_deletion_waits_for_a_folder_that_is_missing() {
    let disks = TempDir::new().unwrap();
    let [east, away] = ["east", "away"].map(|name| disks.path().join(name));
    let app = deployment_on(Database::sqlite(), &[&format!("--extra-database=east={}", east.display())]);
    app.put("/v1/workspaces/shop", json!({"database": "east"})).json();
    std::fs::rename(&east, &away).unwrap();
    assert!(app.delete("/v1/workspaces/shop").problem(503, "storage_unavailable").contains("missing"));
    std::fs::rename(&away, &east).unwrap();
    eventually("its files to go", || file_names(&east).is_empty().then_some(()));
}

#[test]
fn a_missing_file_is_an_error_and_never_an_empty_workspace() {
    let mut app = deployment_on(Database::sqlite(), &[]);
    let place = app.put("/v1/workspaces/chess", json!({})).json()["place"].take();
    app.terminate();
    let file = app.database.file().with_extension("db-workspaces").join(format!("{}.db", place.as_str().unwrap()));
    std::fs::remove_file(&file).unwrap();
    app.restart();
    let admin = holder_of(&app, "secret-a");
    assert!(within(&admin, "chess").get("stats").problem(503, "storage_unavailable").contains("missing"));
    assert!(!file.exists());
    sign_in(&within(&admin, "farm"), "ana");
    admin.delete("/v1/workspaces/chess").json();
}

#[test]
fn commands_take_a_workspace_and_its_backup_becomes_a_new_one() {
    let (mut app, folder) = (deployment(&[]), TempDir::new().unwrap());
    let [rows, backup] = ["rows.csv", "chess.backup"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&rows, "user,day\nana,2025-03-01\n").unwrap();
    let own = secret_of(&app, "chess", "admin");
    let succeeds =
        |key: &str, args: &[&str]| app.command(args).env("DAYBIT_KEY", key).output().unwrap().status.success();
    assert!(succeeds("secret-a", &["import", &rows, "--workspace", "chess"]) && succeeds(&own, &["backup", &backup]));
    assert_eq!(["chess", "nowhere"].map(|name| succeeds("secret-a", &["health", "--workspace", name])), [true, false]);
    app.terminate();
    let restore = |name: &str| daybit(&["restore", &backup, "--database", &app.database.target(), "--workspace", name]);
    assert!(failure_line(&mut restore("farm")).contains("overwrites nothing"));
    assert!(restore("copy").output().unwrap().status.success());
    app.restart();
    let days = |name| within(&holder_of(&app, "secret-a"), name).get("users/ana").json()["total_days"].take();
    assert_eq!(["default", "chess", "farm", "copy"].map(days), [0, 1, 0, 1]);
}
