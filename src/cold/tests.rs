//! The files give back what they were given, or fail, whatever happens to them.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::*;

fn contents(text: &str) -> Contents {
    Contents { count: 1, parts: vec![text.repeat(3).into(), Vec::new(), text.repeat(40).into()] }
}

fn opened(root: &Path) -> Cache {
    let cache = Cache::new(root.into(), 0);
    cache.open().unwrap();
    cache
}

fn keep(cache: &Cache, texts: &[&str]) -> Vec<Arc<Item>> {
    cache.keep(texts.iter().copied().map(contents), 0).unwrap()
}

fn parts(item: &Item) -> Option<Vec<Vec<u8>>> {
    let read = |part| {
        let mut bytes = vec![0; item.part_bytes(part)];
        item.read(part, &mut bytes);
        bytes
    };
    unless_it_fails(|| (0..3).map(read).collect())
}

fn files(root: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(root).unwrap().flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap());
    folders.map(|file| file.unwrap().path()).filter(|path| !path.ends_with("lock")).collect()
}

fn holds(root: &Path, text: &str) -> bool {
    files(root).iter().any(|file| memchr::memmem::find(&fs::read(file).unwrap(), text.as_bytes()).is_some())
}

#[test]
fn a_file_that_is_cut_or_changed_anywhere_never_gives_other_bytes() {
    let root = tempfile::tempdir().unwrap();
    keep(&opened(root.path()), &["ana", "bo"]);
    let file = files(root.path()).remove(0);
    let whole = fs::read(&file).unwrap();
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
    for bytes in (0..whole.len()).flat_map(|at| [flipped(at), whole[..at].to_vec()]) {
        fs::write(&file, bytes).unwrap();
        let cache = opened(root.path());
        let read = ["ana", "bo"].map(|text| {
            let found = cache.find(&contents(text).fingerprint()).and_then(|item| parts(&item));
            found.inspect(|found| assert_eq!(*found, contents(text).parts)).is_some()
        });
        assert_ne!(read, [true; 2], "the damage went unnoticed");
    }
}

#[test]
fn damage_to_a_file_in_use_fails_the_read_and_costs_only_that_file() {
    let root = tempfile::tempdir().unwrap();
    let cache = opened(root.path());
    let cut = keep(&cache, &["ana"]).remove(0);
    fs::write(&files(root.path())[0], "").unwrap();
    let other = keep(&cache, &["bo"]).remove(0);
    assert_eq!((parts(&cut), cache.has_damage()), (None, true));

    cache.forget_damaged();
    assert!(!cache.has_damage() && cache.find(&cut.fingerprint()).is_none());
    assert_eq!(parts(&other), Some(contents("bo").parts));
    assert_eq!(parts(&keep(&cache, &["ana"])[0]), Some(contents("ana").parts));
}

#[test]
fn what_nobody_holds_leaves_the_files_and_equal_contents_are_kept_once() {
    let root = tempfile::tempdir().unwrap();
    let cache = opened(root.path());
    let mut items = keep(&cache, &["stays", "stays", "secret"]);
    assert!(Arc::ptr_eq(&items[0], &items[1]) && holds(root.path(), "secret"));
    assert_eq!(files(root.path())[0].metadata().unwrap().permissions().mode() & 0o077, 0);

    items.pop();
    cache.sweep().unwrap();
    assert!(!holds(root.path(), "secret") && parts(&items[0]).is_some());
    items.clear();
    cache.sweep().unwrap();
    assert_eq!((files(root.path()).len(), cache.bytes()), (0, 0));
}

#[test]
fn processes_that_share_a_folder_leave_each_other_alone() {
    let root = tempfile::tempdir().unwrap();
    let (one, other) = (opened(root.path()), opened(root.path()));
    let _held = (keep(&one, &["first"]), keep(&other, &["second"]));
    one.sweep().and_then(|()| one.delete_unclaimed()).unwrap();
    assert!(holds(root.path(), "second"));

    other.close();
    one.delete_unclaimed().unwrap();
    assert!(holds(root.path(), "first") && !holds(root.path(), "second"));
}

#[test]
fn a_folder_that_is_deleted_is_claimed_again_before_it_is_written_to() {
    let root = tempfile::tempdir().unwrap();
    let cache = opened(root.path());
    let before = keep(&cache, &["first"]);
    fs::remove_dir_all(root.path().join("0")).unwrap();
    let _after = keep(&cache, &["second"]);
    opened(root.path()).sweep().and_then(|()| cache.delete_unclaimed()).unwrap();
    assert!(holds(root.path(), "second") && parts(&before[0]).is_some());
}

#[test]
fn work_that_may_not_read_is_given_up_at_its_first_read() {
    let root = tempfile::tempdir().unwrap();
    let item = keep(&opened(root.path()), &["ana"]).remove(0);
    assert_eq!(unless_it_reads(|| item.count()), Some(1));
    assert_eq!(unless_it_reads(|| parts(&item)), None);
    assert!(parts(&item).is_some());
}
