//! Large events on replicas: their author announces them before it appends them, and the others prepare meanwhile.
//!
//! Once such an event is in the journal, a replica can decide no write until it has applied it. Reading and precomputing
//! it only then would hold up that replica's sign-ins.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::{
    EngineCore, Result,
    codec::StagedEvents,
    threads,
    worker::{Loop, Worker},
};
use crate::{
    ledger::{LargeEvents, Priority, format},
    store::Staged,
};

const POLL_PERIOD: Duration = Duration::from_millis(150);
/// How long after an announcement every replica has had time to see it, and to say that it is preparing.
const NOTICE: Duration = POLL_PERIOD.saturating_mul(2);
/// A replica that has died never finishes, so the author waits at most this long, and a second more for each of these bytes.
const PATIENCE: Duration = Duration::from_secs(5);
const BYTES_PER_SECOND: usize = 4 << 20;

pub struct Announced {
    /// Tells this process's announcements and digests from the others'.
    pub(super) replica: u64,
    /// By stage. `None` once it has been applied, or if it could not be prepared.
    prepared: Mutex<HashMap<u64, Option<StagedEvents>>>,
    worker: Worker,
}

impl Default for Announced {
    fn default() -> Announced {
        Announced { replica: fastrand::u64(..), prepared: Mutex::default(), worker: Worker::default() }
    }
}

impl Announced {
    pub fn take_prepared(&self, stage: u64) -> Option<StagedEvents> {
        self.prepared.lock().get_mut(&stage)?.take()
    }
}

pub const ANNOUNCEMENTS: Loop = Loop {
    name: "announcements",
    worker: |engine| &engine.announced.worker,
    turns: |engine| &engine.turns.other,
    step: |engine| {
        // A fault here costs speed alone, and the follower reports a database that does not answer.
        if let Err(error) = engine.follower.check_reachable().and_then(|()| engine.prepare_announced()) {
            tracing::debug!(%error, "an announced event is not prepared");
        }
        POLL_PERIOD
    },
};

pub(super) struct Announcement {
    staged: Staged,
    made_at: Instant,
}

impl EngineCore {
    /// `None` if there can be no other replica.
    pub(super) fn announce(&self, staged: &Staged) -> Result<Option<Announcement>> {
        if !self.store.is_shared() {
            return Ok(None);
        }
        self.store.announce(staged, self.announced.replica)?;
        Ok(Some(Announcement { staged: *staged, made_at: Instant::now() }))
    }

    pub(super) fn wait_for_replicas(&self, Announcement { staged, made_at }: Announcement) -> Result<()> {
        threads::sleep(NOTICE.saturating_sub(made_at.elapsed()));
        let deadline =
            Instant::now() + PATIENCE + Duration::from_secs((staged.contents.bytes / BYTES_PER_SECOND) as u64);
        while Instant::now() < deadline && self.store.is_anyone_preparing(&staged)? {
            threads::sleep(POLL_PERIOD / 5);
        }
        Ok(())
    }

    /// A failure does not concern the write that has ended, and the next large write clears the same rows.
    pub(super) fn clear_ended_announcements(&self) {
        if self.store.is_shared()
            && let Err(error) = self.store.clear_ended_announcements()
        {
            tracing::debug!(%error, "an announcement is left for later clean-up");
        }
    }

    fn prepare_announced(&self) -> Result<()> {
        let (replica, prepared) = (self.announced.replica, &self.announced.prepared);
        let announced = self.store.announced_to(replica)?;
        if prepared.lock().keys().any(|stage| !announced.contains(stage)) {
            // What is no longer announced has been appended, in which case this uses it, or else abandoned.
            self.catch_up()?;
            let unused: Vec<_> = prepared.lock().extract_if(|stage, _| !announced.contains(stage)).collect();
            drop(unused);
        }
        let new: Vec<u64> = announced.into_iter().filter(|stage| !prepared.lock().contains_key(stage)).collect();
        new.iter().try_for_each(|stage| self.store.set_preparing(*stage, replica, true))?;
        for stage in new {
            let staged = self.read_and_precompute(stage);
            prepared.lock().insert(stage, staged.unwrap_or_default());
            self.store.set_preparing(stage, replica, false)?;
        }
        Ok(())
    }

    /// `None` if the events are unreadable, which is reported once they are in the journal.
    fn read_and_precompute(&self, stage: u64) -> Result<Option<StagedEvents>> {
        let (events, contents) = self.store.read_stage(stage, |bytes| format::read_events(bytes))?;
        let Ok(mut events) = events.map(LargeEvents::new) else { return Ok(None) };
        // The batches that number the events' ids came before the announcement.
        self.catch_up()?;
        self.precompute(&mut events, Priority::SignIn)?;
        Ok(Some(StagedEvents { events, contents }))
    }
}
