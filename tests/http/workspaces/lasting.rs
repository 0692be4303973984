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
        assert!(!std::fs::read(folder.join(&name)).unwrap().windows(9).any(|bytes| bytes == b"forget-me"), "{name}");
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
    assert_eq!(app.database.count("workspaces WHERE due_at < unixepoch() + 2 * 3600 AND name = 'chess'"), 1);
    assert_eq!(app.database.count("workspaces WHERE due_at < unixepoch() + 86400"), 1);
    app.advance_days(10);
    app.database.sql().execute("UPDATE workspaces SET due_at = 1 WHERE name = 'chess'", []).unwrap();
    app.log_line(&["chess", "dropped_before=2025-03-20"]);
    assert_eq!(app.metric("daybit_open_workspaces"), 1.0);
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
