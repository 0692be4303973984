//! A SQLite database with workspaces opens in every later release: the list in the main file, and a file for each.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{deployment_on, holder_of, secret_of, sign_in, within};
use crate::{app::file_names, prelude::*, stored_keys::guarded_on};

/// From the path of one main file to that of another.
fn copy_database(from: &Path, to: &Path) {
    let [from_folder, to_folder] = [from, to].map(|file| file.with_extension("db-workspaces"));
    fs::create_dir_all(&to_folder).unwrap();
    fs::copy(from, to).unwrap();
    for name in file_names(&from_folder).iter().filter(|name| name.ends_with(".db")) {
        fs::copy(from_folder.join(name), to_folder.join(name)).unwrap();
    }
}

fn check_files(folder: &Path) {
    let copy = Database::sqlite();
    copy_database(&folder.join("workspaces.db"), &copy.file());
    guarded_on(copy, &[]).across_restarts(|app| {
        let app = &holder_of(app, "secret-a");
        let listed = app.get("/v1/workspaces").json()["workspaces"].take();
        assert_eq!(listed.column("name"), json!(["default", "chess", "farm"]));
        listed[1].has(json!({"max_memory_bytes": 8 * MIB}));
        for (workspace, users, keys) in [("default", 0, 0), ("chess", 2, 1), ("farm", 1, 0)] {
            within(app, workspace).get("stats").has(json!({"today": users}));
            assert_eq!(within(app, workspace).get("/v1/keys").json()["keys"].as_array().unwrap().len(), keys);
        }
        app.get("/iclock/cdata?SN=DOOR").bytes();
    });
}

#[test]
fn the_workspaces_of_version_3_open() {
    check_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v3"));
}

/// With a folder in `DAYBIT_SAVE_FIXTURES`, the files are written there and stay.
#[test]
fn files_written_now_with_workspaces_open() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("DAYBIT_SAVE_FIXTURES").map_or(scratch.path().into(), PathBuf::from);
    let mut app = deployment_on(Database::sqlite(), &[]);
    app.put("/v1/workspaces/chess", json!({"max_memory": "8MiB"})).json();
    secret_of(&app, "chess", "write");
    for (workspace, user) in [("chess", "ana"), ("chess", "42"), ("farm", "ana")] {
        sign_in(&within(&app, workspace), user);
    }
    within(&app, "farm").put("/v1/terminals/DOOR", json!({"activity": "sign", "allow_from": ["127.0.0.1"]})).json();
    app.terminate();
    copy_database(&app.database.file(), &folder.join("workspaces.db"));
    check_files(&folder);
}
