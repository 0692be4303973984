//! A disk that really fills. `DAYBIT_TEST_SMALL_DISK` names an empty folder on a file system of 16 to 32 MiB.

use std::{
    fs::File,
    io::Write,
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

use crate::{app::eventually, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";
const MIB: u64 = 1 << 20;

struct SmallDisk {
    folder: TempDir,
    /// There is one such disk, so the tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl SmallDisk {
    fn new() -> SmallDisk {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        SmallDisk { folder: TempDir::new_in(std::env::var("DAYBIT_TEST_SMALL_DISK").unwrap()).unwrap(), _turn }
    }

    fn serve(&self) -> TestApp {
        let app = TestApp::start(Database::at(self.folder.path().join("daybit.db").to_str().unwrap()), Some(NOW), &[]);
        app.sign_in("ana");
        app
    }

    fn size_of(&self, name: &str) -> u64 {
        self.folder.path().join(name).metadata().map_or(0, |file| file.len())
    }

    /// Takes the last block, as another program might.
    fn fill(&self) {
        let mut file = File::options().create(true).append(true).open(self.folder.path().join("filling")).unwrap();
        for size in [1 << 20, 1 << 10] {
            while file.write_all(&vec![1; size]).is_ok() {}
        }
    }

    fn clear(&self) {
        std::fs::remove_file(self.folder.path().join("filling")).unwrap();
    }
}

fn noise(bytes: u64) -> Vec<u8> {
    let mut noise = vec![0; bytes as usize];
    fastrand::fill(&mut noise);
    noise
}

fn signs_in(app: &TestApp, user: &str) -> bool {
    app.post(&format!("users/{user}/sign-in"), json!({})).status == 200
}

#[test]
#[ignore = "needs a small disk"]
fn an_upload_that_does_not_fit_is_given_back_and_sign_ins_go_on_beside_it() {
    let disk = SmallDisk::new();
    let mut app = disk.serve();
    std::thread::scope(|scope| {
        let upload = scope.spawn(|| app.send("PUT", "days/2025-03-03/raw", noise(40 * MIB)));
        for user in (0..1_000).take_while(|_| !upload.is_finished()) {
            assert!(signs_in(&app, &format!("u{user}")));
        }
        upload.join().unwrap().problem(503, "storage_unavailable");
    });
    eventually("the file to shrink", || (disk.size_of("daybit.db") < 2 * MIB).then_some(()));
    assert_eq!(app.send("PUT", "days/2025-03-04/raw", noise(MIB)).status, 200);
    app.across_restarts(|app| app.get("users?from=2025-03-03&to=2025-03-03").has(json!({"count": 0})));
}

#[test]
#[ignore = "needs a small disk"]
fn an_abandoned_stage_is_given_back_with_no_room_to_spare() {
    let disk = SmallDisk::new();
    let mut app = disk.serve();
    eventually("a kill in mid upload", || {
        std::thread::scope(|scope| {
            let upload = scope.spawn(|| app.try_send("PUT", "days/2025-03-03/raw", noise(40 * MIB)).is_ok());
            while !upload.is_finished() && disk.size_of("daybit.db") < 6 * MIB {
                std::thread::yield_now();
            }
            app.signal(rustix::process::Signal::KILL);
        });
        app.kill();
        let is_staged = disk.size_of("daybit.db") >= 6 * MIB;
        if !is_staged {
            app.restart();
        }
        is_staged.then_some(())
    });
    disk.fill();
    app.restart();
    eventually("the file to shrink", || (disk.size_of("daybit.db") < MIB).then_some(()));
    assert_eq!(app.send("PUT", "days/2025-03-04/raw", noise(MIB / 2)).status, 200);
}

#[test]
#[ignore = "needs a small disk"]
fn it_starts_and_reads_on_a_full_disk_and_writes_again_once_there_is_room() {
    for is_killed in [false, true] {
        let disk = SmallDisk::new();
        let mut app = disk.serve();
        if is_killed {
            app.kill();
        } else {
            app.terminate();
        }
        // Not even the reserve is left.
        std::fs::remove_file(disk.folder.path().join("daybit.db.lock")).unwrap();
        disk.fill();
        app.restart();
        app.get("users").has(json!({"users": ["ana"]}));
        app.get("audit").has(json!({"entries": []}));
        app.stats().has(json!({"today": 1}));
        assert_eq!(app.get("/v1/backup").status, 200);
        app.send("PUT", "days/2025-03-03/raw", noise(MIB)).problem(503, "storage_unavailable");
        disk.clear();
        assert!(signs_in(&app, "bo"));
        app.across_restarts(|app| app.get("users").has(json!({"users": ["ana", "bo"]})));
    }
}

#[test]
#[ignore = "needs a small disk"]
fn what_is_acknowledged_while_something_else_fills_the_disk_is_kept() {
    let disk = SmallDisk::new();
    let mut app = disk.serve();
    let mut acknowledged = 1;
    for user in 0..600 {
        disk.fill();
        acknowledged += u32::from(signs_in(&app, &format!("{user:x>120}")));
    }
    assert!(acknowledged < 600);
    disk.clear();
    assert!(signs_in(&app, "bo"));
    app.across_restarts(|app| app.stats().has(json!({"today": acknowledged + 1})));
}

#[test]
#[ignore = "needs a small disk"]
fn a_journal_is_trimmed_before_it_has_filled_the_disk_for_good() {
    let disk = SmallDisk::new();
    let app = disk.serve();
    for _ in 0..60 {
        let is_stored = || app.send("PUT", "/v1/bitmaps/latest/raw", noise(MIB / 2)).status == 200;
        eventually("room for one more upload", || is_stored().then_some(()));
    }
}

#[test]
#[ignore = "needs a small disk"]
fn a_cache_on_a_full_disk_loses_nothing_and_takes_old_days_once_there_is_room() {
    let disk = SmallDisk::new();
    disk.fill();
    let folder = format!("--cache-dir={}/cache", disk.folder.path().display());
    let (app, day) = (TestApp::start(Database::sqlite(), Some(NOW), &["--test-cold-days", &folder]), noise(9_000));
    let count = app.send("PUT", "days/2024-01-01/raw", &day).json()["count"].clone();
    app.log_line(&["WARN", "--cache-dir"]);
    assert!(signs_in(&app, "ana"));

    disk.clear();
    eventually("the day to leave memory", || (app.metric("daybit_cache_bytes") > 0.0).then_some(()));
    app.get("users?from=2024-01-01&to=2024-01-01&limit=0").has(json!({"count": count}));
}
