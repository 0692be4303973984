//! The audit trail and restores, on the store alone. With `DAYBIT_TEST_POSTGRES` they run on that server.

use tempfile::TempDir;

use super::{sql::Lane, *};

struct Trail {
    store: Store,
    position: Position,
    target: String,
    _folder: TempDir,
}

impl Trail {
    fn new() -> Trail {
        let folder = TempDir::new().unwrap();
        let target = match std::env::var("DAYBIT_TEST_POSTGRES") {
            Ok(url) => {
                let (server, schema) = (Store::open(&url).unwrap().0, format!("trail_{:016x}", fastrand::u64(..)));
                let mut sql = server.database.begin(Lane::Bulk).unwrap();
                sql.execute(&format!("CREATE SCHEMA {schema}"), &[]).unwrap();
                sql.commit().unwrap();
                format!("{url}{}options=-csearch_path%3D{schema}", if url.contains('?') { '&' } else { '?' })
            }
            Err(_) => folder.path().join("daybit.db").display().to_string(),
        };
        Trail { store: Store::open(&target).unwrap().0, position: Position::default(), target, _folder: folder }
    }

    fn reopened(self) -> Trail {
        drop(self.store);
        Trail { store: Store::open(&self.target).unwrap().0, ..self }
    }

    fn append(&mut self, writes: impl IntoIterator<Item = AuditWrite>) {
        let (lock, writes) = (self.store.lock_for_append(&|| 0).unwrap(), Vec::from_iter(writes));
        self.position = lock.append(self.position, None, &[], &writes, &FeedWrites::default()).unwrap();
    }

    /// Reads page after page, and gives the users, oldest first.
    fn users(&self, of: Option<(&str, Option<u64>)>) -> Vec<u64> {
        let (mut through, mut users) = (AuditKey::end_of(u64::MAX), Vec::new());
        while let rows @ [.., oldest] = &self.store.audit(of, through, 97).unwrap()[..] {
            through = oldest.key.previous();
            users.extend(rows.iter().filter_map(|row| row.user));
        }
        users.reverse();
        users
    }

    fn rows(&self, table: &str) -> u64 {
        let mut sql = self.store.database.begin(Lane::SingleRead).unwrap();
        sql.numbers(&format!("SELECT count(*) FROM {table}"), &[]).unwrap()[0]
    }
}

fn entry(activity: &str, user: u64) -> AuditWrite {
    AuditWrite::Add { activity: activity.into(), user: Some(user), note: b"note".into() }
}

#[test]
fn the_entries_of_a_batch_keep_their_order_across_pages() {
    let mut trail = Trail::new();
    for users in [0..1, 1..300, 300..397, 397..400] {
        trail.append(users.map(|user| entry(["even", "odd"][user as usize % 2], user)));
    }
    assert_eq!(trail.users(None), Vec::from_iter(0..400));
    assert_eq!(trail.users(Some(("odd", None))), Vec::from_iter((1..400).step_by(2)));
    assert_eq!(trail.users(Some(("odd", Some(7)))), [7]);
}

#[test]
fn a_short_trail_is_deleted_with_its_batch() {
    let mut trail = Trail::new();
    trail.append([entry("gym", 1), entry("pool", 1), entry("pool", 2), entry("pool", 3)]);
    trail.append([AuditWrite::ForgetActivity("gym".into()), AuditWrite::ForgetUsers(vec![2])]);
    assert_eq!((trail.users(None), trail.rows("audit"), trail.rows("forgotten")), (vec![1, 3], 2, 0));
}

#[test]
fn a_long_trail_vanishes_at_once_and_is_deleted_in_steps_across_restarts() {
    let mut trail = Trail::new();
    trail.append((0..700).flat_map(|user| [entry("gym", user), entry("pool", 5)]).chain([entry("pool", 6)]));
    trail.append([AuditWrite::ForgetActivity("gym".into())]);
    trail.append([AuditWrite::ForgetUsers(vec![5])]);
    trail.append([entry("gym", 1), entry("pool", 5)]);
    let mut users_finished = 0;
    loop {
        assert_eq!(trail.users(None), [6, 1, 5]);
        assert_eq!(trail.users(Some(("gym", None))), [1]);
        assert_eq!(trail.users(Some(("pool", None))), [6, 5]);
        assert_eq!(trail.users(Some(("pool", Some(5)))), [5]);
        assert!(trail.users(Some(("gym", Some(600)))).is_empty());
        let before = trail.rows("audit");
        match trail.store.delete_some_forgotten().unwrap() {
            Deleted::Nothing => break,
            deleted => users_finished += u32::from(deleted == Deleted::LastOfUser),
        }
        assert!(before - trail.rows("audit") < 300);
        trail = trail.reopened();
    }
    assert_eq!((trail.rows("audit"), trail.rows("forgotten"), users_finished), (3, 0, 1));
}

#[test]
fn the_entries_of_many_users_vanish_at_once_and_are_deleted_in_steps_across_restarts() {
    let mut trail = Trail::new();
    let (erased, staying): (Vec<u64>, Vec<u64>) = (0..1_500).map(|n| n << 22).partition(|user| (user >> 22) % 300 != 7);
    trail.append((0..1_500).map(|n| entry("gym", n << 22)));
    trail.append([AuditWrite::ForgetUsers(erased.clone())]);
    trail.append([entry("gym", erased[3])]);
    assert_eq!((trail.rows("forgotten"), trail.rows("erasure_lists")), (0, 3));
    let (shown, mut scrubs) = ([&staying[..], &erased[3..4]].concat(), 0);
    loop {
        assert_eq!((trail.users(None), trail.users(Some(("gym", None)))), (shown.clone(), shown.clone()));
        assert_eq!(trail.users(Some(("gym", Some(erased[3])))), [erased[3]]);
        assert!(trail.users(Some(("gym", Some(erased[1_400])))).is_empty());
        let before = trail.rows("audit");
        match trail.store.delete_some_forgotten().unwrap() {
            Deleted::Nothing => break,
            deleted => scrubs += u32::from(deleted == Deleted::LastOfUser),
        }
        assert!(before - trail.rows("audit") < 300);
        trail = trail.reopened();
    }
    assert_eq!((trail.rows("audit"), trail.rows("erasure_lists"), scrubs), (6, 0, 1));
}

const RESTORED_ENTRIES: u64 = 17_000;

fn restore(trail: &Trail, is_cut_short: bool) -> Result<bool> {
    let key = |user| AuditKey { seq: 1 + user / 10, place: user % 10 };
    let row = |user| AuditRow { key: key(user), activity: "gym".into(), user: Some(user), note: b"note".into() };
    // The database refuses a second row with the same key, which stops the restore in its last step.
    let rows: Vec<_> = (0..RESTORED_ENTRIES).chain(is_cut_short.then_some(0)).map(row).collect();
    let whole = Manifest { position: Position { seq: RESTORED_ENTRIES, hash: 1 }, records: 0, taken_at: 1 };
    trail.store.restore(std::iter::empty(), |_| Ok((whole, rows)), &|| 1)
}

#[test]
fn a_restore_that_was_cut_short_can_be_repeated() {
    let trail = Trail::new();
    assert!(restore(&trail, true).is_err() && trail.rows("audit") > 0);
    assert_eq!(restore(&trail, false), Ok(true));
    assert_eq!(restore(&trail, false), Ok(false));
    trail.store.sweep(1_000, true).unwrap();
    assert_eq!(trail.users(None), Vec::from_iter(0..RESTORED_ENTRIES));
}

#[test]
fn a_restore_that_was_cut_short_leaves_nothing_to_a_service() {
    for is_swept in [false, true] {
        let mut trail = Trail::new();
        assert!(restore(&trail, true).is_err());
        if is_swept {
            trail.store.sweep(1_000, true).unwrap();
            assert_eq!(trail.rows("audit"), 0);
        }
        trail.append([entry("gym", 99)]);
        assert_eq!(trail.users(None), [99]);
    }
}

#[test]
fn a_move_copies_every_table_and_column_that_is_a_workspaces_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("daybit.db");
    drop(super::Sqlite::open(&path).unwrap());
    let select = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' \
                  AND t.name NOT IN ('daybit_migrations', 'fast_log', 'workspaces', 'terminal_workspaces', 'moves') ORDER BY 1, 2";
    let connection = rusqlite::Connection::open(path).unwrap();
    let mut statement = connection.prepare(select).unwrap();
    let stored = statement.query_map([], |row| <(String, String)>::try_from(row)).unwrap().map(|row| row.unwrap());
    let copied = super::copying::TABLES
        .iter()
        .flat_map(|table| table.columns.split(", ").map(|column| (table.name.into(), column.into())));
    assert_eq!(Vec::from_iter(stored), Vec::from_iter(std::collections::BTreeSet::from_iter(copied)));
}
