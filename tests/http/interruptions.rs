//! A kill, a broken upload or a full disk leaves nothing half done and no litter.

use rustix::process::Signal;

use crate::{
    app::{eventually, file_names},
    client::Reply,
    prelude::*,
    wire::Wire,
};

const NOW: &str = "2025-03-12T10:00:00Z";
const ROWS: usize = 30_000;
const UNPUBLISHED_PARTS: &str = "parts WHERE stage NOT IN (SELECT stage FROM journal WHERE stage IS NOT NULL)";

fn service() -> TestApp {
    let app = TestApp::start(Database::sqlite(), Some(NOW), &[]);
    app.sign_in("ana");
    app
}

/// Long ids make it megabytes in the journal, which are staged in dozens of steps.
fn large_file() -> String {
    (0..ROWS).fold("user,day\n".into(), |file, user| file + &format!("{user:x>120},2025-03-03\n"))
}

fn imported(app: &TestApp) -> usize {
    app.get("users?from=2025-03-03&to=2025-03-03&limit=0").json()["count"].as_u64().unwrap() as usize
}

/// Starts the import, and calls `interrupt` once a part of it is in the database, or else when it has ended.
fn import_until_staged(app: &TestApp, interrupt: impl FnOnce()) -> Option<Reply> {
    std::thread::scope(|scope| {
        let import = scope.spawn(|| app.try_send("POST", "import", large_file()).ok());
        while !import.is_finished() && app.database.count(UNPUBLISHED_PARTS) == 0 {
            std::thread::yield_now();
        }
        interrupt();
        import.join().unwrap()
    })
}

fn assert_no_stray_files(app: &TestApp) {
    assert_eq!(file_names(app.temporary_files.path()), [""; 0]);
    let mut beside = file_names(app.database.file().parent().unwrap());
    // With cold days, an import that has ended may be in the cache already.
    beside.retain(|name| name != "daybit.db-cache");
    assert_eq!(beside, ["daybit.db", "daybit.db-shm", "daybit.db-wal", "daybit.db.lock"]);
}

fn wait_until_swept(app: &TestApp) {
    let litter = || app.database.count(UNPUBLISHED_PARTS) + app.database.count("stages");
    eventually("the staged rows to go", || (litter() == 0).then_some(()));
}

fn assert_only_a_repeat_imports(app: &mut TestApp) {
    assert_eq!(imported(app), 0);
    app.get("audit").has(json!({"entries": []}));
    app.summary("ana").has(json!({"signed_today": true}));
    app.send("POST", "import", large_file()).has(json!({"added": ROWS, "already": 0}));
    app.restart();
    assert_eq!(imported(app), ROWS);
}

#[test]
fn kill_9_in_mid_import_leaves_nothing() {
    let mut app = eventually("a kill that comes before the import's end", || {
        let mut app = service();
        import_until_staged(&app, || app.signal(Signal::KILL));
        app.kill();
        assert_no_stray_files(&app);
        app.restart();
        assert!([0, ROWS].contains(&imported(&app)));
        (imported(&app) == 0).then_some(app)
    });
    wait_until_swept(&app);
    assert_only_a_repeat_imports(&mut app);
}

#[test]
fn sign_ins_go_on_during_an_upload_and_one_that_breaks_off_leaves_nothing() {
    let mut app = service();
    let workbook = app.get("sheet.xlsx?month=2025-03").bytes();
    let all_but_a_byte = |file: &[u8]| Wire::begin(&app, "POST /v1/activities/sign/import", file.len() + 1, file);
    let uploads = [large_file().as_bytes(), &workbook].map(all_but_a_byte);
    app.sign_in("bo").has(json!({"first": true}));
    assert_no_stray_files(&app);
    for upload in uploads {
        // The service closes the connection once it has given the upload up.
        assert!(!upload.break_off().starts_with("HTTP/1.1 200"));
    }
    assert_no_stray_files(&app);
    assert_only_a_repeat_imports(&mut app);
}

#[test]
fn a_sign_in_does_not_wait_for_an_import_that_is_being_staged() {
    eventually("a sign-in that overtakes an import", || {
        let (app, mut overtook) = (service(), false);
        let reply = import_until_staged(&app, || {
            app.sign_in("bo");
            overtook = imported(&app) == 0;
        });
        reply.unwrap().has(json!({"added": ROWS}));
        app.stats().has(json!({"today": 2, "any_month": ROWS + 2}));
        overtook.then_some(())
    });
}

#[cfg(target_os = "linux")]
mod full_disk {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    use super::*;

    /// While the disk is full, every write to a file fails.
    fn set_disk_full(app: &TestApp, full: bool) {
        let usual = getrlimit(Resource::Fsize);
        prlimit(Some(app.pid()), Resource::Fsize, if full { Rlimit { current: Some(0), ..usual } } else { usual })
            .unwrap();
    }

    #[test]
    fn reads_go_on_and_writes_are_refused_until_there_is_room() {
        let mut app = service();
        set_disk_full(&app, true);
        for user in ["bo", "cy"] {
            let refused = app.post(&format!("users/{user}/sign-in"), json!({}));
            refused.problem(503, "storage_unavailable");
            assert_ne!(refused.header("retry-after"), "");
        }
        app.get("users").has(json!({"users": ["ana"]}));
        app.get("audit").has(json!({"entries": []}));
        app.stats().has(json!({"today": 1}));
        let copy = TestApp::start(Database::restored(&app.get("/v1/backup").bytes()), Some(NOW), &[]);
        copy.get("users").has(json!({"users": ["ana"]}));

        set_disk_full(&app, false);
        app.sign_in("cy").has(json!({"first": true, "rank": 2}));
        app.across_restarts(|app| app.get("users").has(json!({"users": ["ana", "cy"]})));
    }

    #[test]
    fn an_import_that_meets_it_leaves_nothing() {
        let (mut app, reply) = eventually("a disk that fills before the import's end", || {
            let app = service();
            let reply = import_until_staged(&app, || set_disk_full(&app, true)).unwrap();
            (reply.status != 200).then_some((app, reply))
        });
        reply.problem(503, "storage_unavailable");
        assert_eq!(imported(&app), 0);
        set_disk_full(&app, false);
        wait_until_swept(&app);
        assert_no_stray_files(&app);
        assert_only_a_repeat_imports(&mut app);
    }
}
