//! All the items that a process has in files.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;

use super::{
    folder::Folder,
    item::{Contents, Fingerprint, Item, RecentlyDecoded},
    segment::{Segment, Shared},
};

/// Two faults within this time suggest that more files are damaged.
const RELATED_FAULTS: Duration = Duration::from_secs(600);

pub struct Cache {
    root: PathBuf,
    shared: Arc<Shared>,
    state: Mutex<State>,
    bytes: AtomicU64,
}

#[derive(Default)]
struct State {
    /// `None` until there is something to keep, so that a small service makes no folder.
    folder: Option<Folder>,
    items: HashMap<Fingerprint, Arc<Item>>,
    last_damage_at: Option<Instant>,
}

impl Cache {
    /// It keeps up to `decoded_bytes` of decoded items in memory.
    pub fn new(root: PathBuf, decoded_bytes: u64) -> Cache {
        let shared = Shared { has_damage: false.into(), recently_decoded: RecentlyDecoded::new(decoded_bytes) };
        Cache { root, shared: Arc::new(shared), state: Mutex::default(), bytes: 0.into() }
    }

    /// Takes up the files that an earlier process has left, and deletes those that are of no use.
    pub fn open(&self) -> io::Result<()> {
        let mut state = self.state.lock();
        if self.root.exists() { self.claim_folder(&mut state) } else { Ok(()) }
    }

    fn claim_folder(&self, state: &mut State) -> io::Result<()> {
        // Somebody may have deleted it meanwhile.
        if !state.folder.as_ref().is_some_and(Folder::is_still_there) {
            for path in state.folder.insert(Folder::claim(&self.root)?).segments()? {
                match Segment::open(&path, &self.shared).unwrap_or_default() {
                    items if items.is_empty() => std::fs::remove_file(path)?,
                    items => items.into_iter().try_for_each(|item| self.add(state, item))?,
                }
            }
        }
        Ok(())
    }

    fn add(&self, state: &mut State, item: Item) -> io::Result<()> {
        if state.items.contains_key(&item.fingerprint()) {
            return Segment::erase(item);
        }
        self.bytes.fetch_add(item.bytes(), SeqCst);
        state.items.insert(item.fingerprint(), Arc::new(item));
        Ok(())
    }

    /// Lets go of the folder, and leaves its files for the next process.
    pub fn close(&self) {
        *self.state.lock() = State::default();
        self.bytes.store(0, SeqCst);
    }

    /// The size of all items.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(SeqCst)
    }

    pub fn find(&self, fingerprint: &[u8]) -> Option<Arc<Item>> {
        self.state.lock().items.get(<&Fingerprint>::try_from(fingerprint).ok()?).cloned()
    }

    /// Gives an item for each of the contents, which have about that many `bytes`. Those that are new become one file.
    pub fn keep(&self, contents: impl Iterator<Item = Contents>, bytes: u64) -> io::Result<Vec<Arc<Item>>> {
        let state = &mut *self.state.lock();
        self.claim_folder(state)?;
        let folder = state.folder.as_ref().expect("it was just claimed");
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let fingerprinted = contents.map(|contents| (contents.fingerprint(), contents));
        let mut new = fingerprinted
            .inspect(|(fingerprint, _)| all.push(*fingerprint))
            .filter(|(fingerprint, _)| !state.items.contains_key(fingerprint) && seen.insert(*fingerprint))
            .peekable();
        if new.peek().is_some() {
            folder.check_room_for(bytes)?;
            Segment::write(&folder.path, &self.shared, new)?.into_iter().try_for_each(|item| self.add(state, item))?;
        }
        Ok(all.iter().map(|fingerprint| state.items[fingerprint].clone()).collect())
    }

    /// Erases the items that nobody holds.
    pub fn sweep(&self) -> io::Result<()> {
        self.shared.recently_decoded.clear();
        let mut state = self.state.lock();
        let unused = Vec::from_iter(state.items.extract_if(|_, item| Arc::strong_count(item) == 1));
        let erase = |item: Item| {
            self.bytes.fetch_sub(item.bytes(), SeqCst);
            let segment = Arc::downgrade(&item.segment);
            // The next reload deletes a file that could not be written to.
            Segment::erase(item).inspect_err(|why| segment.upgrade().iter().for_each(|one| one.mark_damaged(why)))
        };
        let erased = Vec::from_iter(unused.into_iter().filter_map(|(_, item)| Arc::into_inner(item)).map(erase));
        erased.into_iter().collect()
    }

    /// Deletes the files of the processes that have ended, which would otherwise keep what is erased after them.
    pub fn delete_unclaimed(&self) -> io::Result<()> {
        Folder::unclaimed(&self.root)
            .try_for_each(|folder| folder.segments()?.iter().try_for_each(std::fs::remove_file))
    }

    /// Deletes a whole cache, or as much of it as no process uses.
    pub fn delete_unused(root: &Path) -> io::Result<()> {
        let unclaimed = Vec::from_iter(Folder::unclaimed(root));
        unclaimed.iter().try_for_each(|folder| folder.segments()?.iter().try_for_each(std::fs::remove_file))?;
        let is_all = root.is_dir() && root.read_dir()?.count() == unclaimed.len();
        if is_all { std::fs::remove_dir_all(root) } else { Ok(()) }
    }

    /// True from the moment that a read fails, until `forget_damaged`.
    pub fn has_damage(&self) -> bool {
        self.shared.has_damage.load(SeqCst)
    }

    /// Deletes the damaged files. Soon after the last time, it reads all the others to find those that are damaged too.
    pub fn forget_damaged(&self) {
        let mut state = self.state.lock();
        if !self.has_damage() {
            return;
        }
        if state.last_damage_at.replace(Instant::now()).is_some_and(|then| then.elapsed() < RELATED_FAULTS) {
            let damaged = state.items.values().filter(|item| !item.is_intact());
            damaged.for_each(|item| item.segment.mark_damaged(&io::ErrorKind::InvalidData.into()));
        }
        self.shared.has_damage.store(false, SeqCst);
        for (_, item) in state.items.extract_if(|_, item| item.segment.is_damaged.load(SeqCst)) {
            self.bytes.fetch_sub(item.bytes(), SeqCst);
            // A file that stays is checked again by the next process.
            let _ = item.segment.remove();
        }
    }
}
