//! Making, limiting, moving and deleting workspaces.

use tempfile::TempDir;

use super::{deployment, deployment_on, holder_of, secret_of, sign_in, within};
use crate::{app::file_names, client::Client, prelude::*};

#[test]
fn a_bad_request_is_refused_by_its_cause_and_makes_nothing() {
    let app = deployment(&[]);
    for name in ["Chess", "a_b", &"a".repeat(41), "a%22b"] {
        app.put(&format!("/v1/workspaces/{name}"), json!({})).invalid("is not a name");
    }
    app.put("/v1/workspaces/new", json!({"database": "west"})).invalid("no database `west`");
    app.put("/v1/workspaces/new", json!({"max_memory": "plenty"})).invalid("not a size");
    ["8", "900 PiB"]
        .iter()
        .for_each(|size| app.put("/v1/workspaces/new", json!({"max_memory": size})).invalid("give from"));
    app.put("/v1/workspaces/default", json!({"max_memory": "8MiB"})).invalid("--max-memory");
    app.delete("/v1/workspaces/default").invalid("cannot be deleted");
    app.post("/v1/workspaces/default/move", json!({"database": "main"})).invalid("cannot be deleted or moved");
    app.delete("/v1/workspaces/new").problem(404, "unknown_workspace");
    app.post("/v1/workspaces/new/move", json!({"database": "main"})).problem(404, "unknown_workspace");
    let listed = app.get("/v1/workspaces").json()["workspaces"].take();
    assert_eq!(listed.column("name"), json!(["default", "chess", "farm"]));
    assert!(
        listed.as_array().unwrap().iter().all(|one| one["size_bytes"].as_u64() > Some(0) && one["database"] == "main")
    );
}

#[test]
fn callers_who_make_one_at_once_all_get_the_same() {
    let app = deployment(&[]);
    let places = in_parallel(6, |_| app.put("/v1/workspaces/shop", json!({})).json()["place"].take());
    assert_eq!(places, vec![places[0].clone(); 6]);
}

#[test]
fn one_that_is_made_again_has_none_of_the_old_data_or_keys() {
    let app = deployment_on(Database::sqlite(), &[]);
    let (own, folder) =
        (holder_of(&app, &secret_of(&app, "chess", "write")), app.database.file().with_extension("db-workspaces"));
    sign_in(&own, "ana");
    app.delete("/v1/workspaces/chess").json();
    assert!(file_names(&folder).iter().all(|name| name.starts_with("daybit_farm_")));
    app.put("/v1/workspaces/chess", json!({})).json();
    own.get("stats").problem(401, "unauthorized");
    within(&app, "chess").get("stats").has(json!({"today": 0}));
}

#[test]
fn a_full_one_still_signs_in_stops_no_other_and_gets_its_room_back() {
    let app = deployment(&[]);
    app.put("/v1/workspaces/chess", json!({"max_memory": "4MiB"})).has(json!({"max_memory_bytes": 4 * MIB}));
    let (chess, noise) = (within(&app, "chess"), Vec::from_iter((0..MIB).map(|_| fastrand::u8(..))));
    let store =
        |client: &crate::client::Client, name: usize| client.send("PUT", &format!("/v1/bitmaps/b{name}/raw"), &noise);
    assert_eq!(Vec::from_iter((0..5).map(|name| store(&chess, name).status)), [200, 200, 200, 507, 507]);
    sign_in(&chess, "ana");
    (0..5).for_each(|name| drop(store(&within(&app, "farm"), name).json()));
    chess.delete("/v1/bitmaps/b0").json();
    store(&chess, 3).json();
    app.put("/v1/workspaces/chess", json!({})).has(json!({"max_memory_bytes": 4 * MIB}));
    store(&chess, 4).problem(507, "memory_full");
    app.put("/v1/workspaces/chess", json!({"max_memory": null})).json();
    store(&chess, 4).json();
}

#[test]
fn an_import_that_outgrows_its_workspace_is_stopped_while_it_is_read() {
    let app = deployment(&["--max-memory=1GiB"]);
    app.put("/v1/workspaces/chess", json!({"max_memory": "1MiB"})).json();
    let rows = String::from_iter((0..400_000).map(|user| format!("u{user:0>120},2025-03-01\n")));
    let reply = within(&app, "chess").try_send("POST", "import?dry_run=true", format!("user,day\n{rows}"));
    // The service may hang up on a body that it has refused.
    reply.into_iter().for_each(|reply| drop(reply.problem(507, "memory_full")));
    app.log_line(&["chess", "max_memory"]);
}

#[test]
fn a_move_changes_nothing_that_a_caller_sees() {
    let east = TempDir::new().unwrap();
    let mut app = deployment_on(Database::sqlite(), &[&format!("--extra-database=east={}", east.path().display())]);
    let secret = secret_of(&app, "chess", "admin");
    let own = holder_of(&app, &secret);
    own.put("", json!({"feed_days": 7, "keep_times": true})).json();
    let cursor = own.get("feed").json()["next"].as_str().unwrap().to_string();
    for day in days("2024-11-01", "2025-03-01") {
        own.put(&format!("users/ana/days/{day}"), json!({"reason": "she rang"})).json();
    }
    (0..6).for_each(|name| drop(own.send("PUT", &format!("/v1/bitmaps/b{name}/raw"), vec![0x55; MIB]).json()));
    app.terminate();
    app.restart();
    sign_in(&holder_of(&app, &secret), "bo");
    let seen = |app: &TestApp| {
        let paths = ["/v1/backup", "/v1/keys", "audit?limit=1000", &format!("feed?after={cursor}")];
        paths.map(|path| holder_of(app, &secret).get(path).bytes())
    };
    let before = seen(&app);
    let admin = holder_of(&app, "secret-a");
    admin.put("/v1/workspaces/chess", json!({"database": "east"})).problem(409, "not_empty");
    for _ in 0..2 {
        admin.post("/v1/workspaces/chess/move", json!({"database": "east"})).has(json!({"database": "east"}));
    }
    let left = file_names(&app.database.file().with_extension("db-workspaces"));
    assert!(left.iter().all(|name| name.starts_with("daybit_farm_")), "{left:?}");
    app.across_restarts(|app| assert!(seen(app) == before));
    sign_in(&holder_of(&app, &secret), "cy").has(json!({"rank": 2}));

    app.flags.retain(|flag| !flag.starts_with("--extra"));
    app.restart();
    let callers = [within(&holder_of(&app, "secret-a"), "chess"), holder_of(&app, &secret)];
    let is_told = |caller: Client| caller.get("stats").problem(503, "storage_unavailable").contains("named `east`");
    assert_eq!(callers.map(is_told), [true, false]);
}

#[test]
fn a_move_that_fails_leaves_it_where_it_was_and_writable() {
    let app = deployment(&["--extra-database=east=postgres://daybit:hunter2@127.0.0.1:1/daybit"]);
    let refusal =
        app.post("/v1/workspaces/chess/move", json!({"database": "east"})).problem(503, "storage_unavailable");
    assert!(!refusal.contains("hunter2"));
    sign_in(&within(&app, "chess"), "ana");
    app.put("/v1/workspaces/shop", json!({"database": "east"})).problem(503, "storage_unavailable");
    assert_eq!(app.get("/v1/workspaces").json()["workspaces"].column("database"), json!(["main", "main", "main"]));
}

#[test]
fn a_bad_extra_database_stops_the_start_and_shows_no_password() {
    let url = "postgres://daybit:hunter2@127.0.0.1:1/daybit";
    for given in
        [url.into(), format!("main={url}"), format!("a={url} a={url}"), format!("a={url}?sslmode=no"), "a=".into()]
    {
        let folder = TempDir::new().unwrap();
        let line = failure_line(daybit(&["--listen=127.0.0.1:0", "--extra-database", &given]).current_dir(&folder));
        assert!(line.contains("--extra-database") && !line.contains("hunter2"), "{line}");
        assert_eq!(file_names(folder.path()), [""; 0]);
    }
}
