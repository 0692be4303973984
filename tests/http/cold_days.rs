//! History that does not fit in memory, and what can happen to the files that hold it.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use crate::{app::eventually, client::Reply, prelude::*};

const NOW: &str = "2025-03-12T10:00:00Z";
const FIRST: &str = "2024-01-01";
const LAST: &str = "2024-03-20";

/// User 0 signs every day.
fn signed_on(day: &str, bytes: usize) -> Vec<u8> {
    let mut bits = vec![0; bytes];
    fastrand::Rng::with_seed(day.replace('-', "").parse().unwrap()).fill(&mut bits);
    bits[0] |= 0x80;
    bits[bytes - 1] |= 1;
    bits
}

struct History {
    app: TestApp,
    bytes_a_day: usize,
}

impl History {
    fn new(bytes_a_day: usize, flags: &[&str]) -> History {
        let app = TestApp::start(Database::sqlite(), Some(NOW), flags);
        for day in days(FIRST, LAST) {
            app.send("PUT", &format!("days/{day}/raw"), signed_on(&day, bytes_a_day)).json();
        }
        History { app, bytes_a_day }
    }

    /// A file for each day.
    fn small() -> History {
        History::new(9_000, &["--test-cold-days"])
    }

    fn folder(&self) -> PathBuf {
        self.app.database.file().with_file_name("daybit.db-cache")
    }

    fn files(&self) -> Vec<PathBuf> {
        let all = fs::read_dir(self.folder().join("0")).unwrap().map(|file| file.unwrap().path());
        all.filter(|path| !path.ends_with("lock")).collect()
    }

    /// Whether any of the files, the database's too, has these bytes.
    fn is_on_disk(&self, bytes: &[u8]) -> bool {
        memchr::memmem::find(&crate::erasure::bytes_on_disk(&self.app), bytes).is_some()
    }

    /// Each reply is right or a 503, and in the end right.
    #[track_caller]
    fn assert_whole(&self) {
        let answered = |path: &str| {
            eventually(path, || self.app.try_send("GET", path, "").ok().filter(|reply: &Reply| reply.status != 503))
        };
        for day in days(FIRST, LAST) {
            assert!(answered(&format!("days/{day}/raw")).bytes() == signed_on(&day, self.bytes_a_day), "{day}");
        }
        answered("users/0").has(json!({"total_days": 80, "longest_streak": 80, "first_day": FIRST, "last_day": LAST}));
    }
}

#[test]
fn more_history_than_memory_is_served_restarted_and_restored() {
    let mut history = History::new(MIB / 2, &["--max-memory=32MiB"]);
    assert!(history.app.metric("daybit_cache_bytes") > (32 * MIB) as f64);
    history.assert_whole();
    let restored = Database::sqlite().filled_from(&history.app.get("/v1/backup").bytes());

    history.app.terminate();
    let files = history.files();
    assert!(
        files.iter().chain([&history.folder()]).all(|file| file.metadata().unwrap().permissions().mode() & 0o077 == 0)
    );
    history.app.restart();
    history.assert_whole();
    assert_eq!(history.files(), files, "the start has used the files that were there");

    history.app = TestApp::start(restored, Some(NOW), &["--max-memory=32MiB"]);
    assert!(history.app.metric("daybit_memory_bytes") < (32 * MIB) as f64);
    history.assert_whole();
}

#[test]
fn a_service_whose_days_fit_in_memory_makes_no_folder() {
    let mut history = History::new(9_000, &[]);
    history.app.terminate();
    assert_eq!(history.folder().exists(), std::env::var_os("DAYBIT_TEST_COLD").is_some());
}

#[test]
fn files_that_are_deleted_cut_or_damaged_give_no_wrong_answer_and_heal() {
    let faults: [fn(&PathBuf); 3] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::File::options().write(true).open(file).unwrap().set_len(5_000).unwrap(),
        |file| {
            std::os::unix::fs::FileExt::write_all_at(&fs::File::options().write(true).open(file).unwrap(), b"damage", 0)
                .unwrap()
        },
    ];
    let mut history = History::small();
    for fault in faults {
        history.files().iter().for_each(fault);
        history.assert_whole();
        history.app.terminate();
        history.files().iter().for_each(fault);
        history.app.restart();
        history.assert_whole();
        eventually("a sign-in", || {
            Some(history.app.post("users/ana/sign-in", json!({}))).filter(|reply| reply.status == 200)
        })
        .json();
    }
}

#[test]
fn a_write_that_meets_a_damaged_file_is_refused_and_changes_nothing() {
    let history = History::small();
    history.files().iter().for_each(|file| fs::write(file, "").unwrap());
    history.app.delete(&format!("users/0/days/{FIRST}")).problem(503, "storage_unavailable");
    history.assert_whole();
    history.app.clear("0", FIRST);
    history.app.summary("0").has(json!({"total_days": 79}));
}

#[test]
fn a_file_that_a_kill_has_left_half_written_is_deleted() {
    let mut history = History::small();
    history.app.kill();
    let half = history.folder().join("0/half.days");
    fs::write(&half, signed_on(FIRST, 5_000)).unwrap();
    history.app.restart();
    assert!(!half.exists());
    history.assert_whole();
}

#[test]
fn where_no_file_can_be_written_the_days_stay_in_memory_and_the_log_says_so() {
    let history = History::new(9_000, &["--test-cold-days", "--cache-dir=/dev/null/cache"]);
    history.app.log_line(&["WARN", "--cache-dir"]);
    history.assert_whole();
}

#[test]
fn an_erased_users_bits_are_unreadable_at_once_and_leave_all_files_within_30_days() {
    let mut history = History::small();
    // Both kinds of file hold a dense day as words, whose first bit is the lowest.
    let start_of = |bits: Vec<u8>| Vec::from_iter(bits[..16].iter().map(|byte| byte.reverse_bits()));
    let with_the_user = start_of(signed_on(LAST, 9_000));
    history.app.terminate();
    history.app.restart();
    history.app.delete("/v1/users/0").json();
    history.app.correct("0", FIRST, json!({}));
    history.app.across_restarts(|app| app.summary("0").has(json!({"total_days": 1, "first_day": FIRST})));
    assert!(history.is_on_disk(&with_the_user), "the erasure has rewritten the day");
    let restored = TestApp::start(Database::restored(&history.app.get("/v1/backup").bytes()), Some(NOW), &[]);
    restored.summary("0").has(json!({"total_days": 1}));

    history.app.advance_days(22);
    eventually("the bits to leave", || (!history.is_on_disk(&with_the_user)).then_some(()));
    history.app.across_restarts(|app| {
        app.summary("0").has(json!({"total_days": 1}));
        assert_eq!(app.get(&format!("days/{LAST}/raw")).bytes()[1..], signed_on(LAST, 9_000)[1..]);
    });
}

#[test]
fn an_erased_members_badge_leaves_the_files_of_their_punches() {
    let history = History::small();
    history.app.put("/v1/activities/sign", json!({"keep_times": true})).json();
    history.app.put("members/ana", json!({"badges": ["card-of-ana"], "joined": FIRST})).json();
    let rows =
        json!([{"user": "card-of-ana", "at": "2025-03-10T08:00:00Z"}, {"user": "bo", "at": "2025-03-10T08:05:00Z"}]);
    history.app.post("sign-ins", json!({"sign_ins": rows})).json();
    history.app.day("ana", "2025-03-10").has(json!({"status": "signed"}));
    let is_in_a_file = || {
        history
            .files()
            .iter()
            .any(|file| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).contains("card-of-ana"))
    };
    assert!(is_in_a_file());

    history.app.delete("/v1/users/ana").json();
    eventually("the badge to leave", || (!history.is_on_disk(b"card-of-ana")).then_some(()));
    history.app.day("bo", "2025-03-10").has(json!({"status": "signed"}));
}

/// It runs on either database, and so waits for the checkpoints that PostgreSQL gets only from a running service.
#[test]
fn a_mask_keeps_out_what_was_erased_and_not_what_came_later_through_each_checkpoint() {
    let mut app = TestApp::binary(Database::fresh(), Some(NOW), &["--test-cold-days"]);
    let await_checkpoint =
        |app: &TestApp| crate::wire::await_metric(app, "daybit_journal_batches", |batches| batches == 0.0);
    for day in days(FIRST, "2024-01-05") {
        app.send("PUT", &format!("days/{day}/raw"), signed_on(&day, 9_000)).json();
    }
    // An erasure brings a checkpoint, so the first has the days stored, and the second masks them.
    for user in ["1", "0"] {
        app.delete(&format!("/v1/users/{user}")).json();
        await_checkpoint(&app);
    }
    app.correct("0", FIRST, json!({}));
    app.restart();
    app.summary("0").has(json!({"total_days": 1}));

    app.advance_days(22);
    app.log_line(&["checkpoint taken"]);
    app.restart();
    app.summary("0").has(json!({"total_days": 1, "last_day": FIRST}));
    app.summary("1").has(json!({"total_days": 0}));
    app.summary("71999").has(json!({"total_days": 5}));
}
