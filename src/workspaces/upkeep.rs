//! What a replica does for its workspaces each second: it follows the registry, closes those that are idle, opens those
//! whose own work is due, and clears up after moves and deletions that were interrupted.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Result, Workspaces};
use crate::{
    engine::{EngineError, real_seconds, threads},
    ledger::WorkspaceName,
    store::{CopyState, Placement, Store, StoreError},
};

const TICK: Duration = Duration::from_secs(1);
/// While a workspace is open, the time at which it is due is kept from once to twice this far ahead. So no other replica
/// opens it, and after a crash or a move its unfinished work is soon taken up.
const DUE_MARGIN_SECONDS: u64 = 30;
const MOST_OPENED_PER_TICK: usize = 16;
const PAUSE_AFTER_CLEARING: Duration = Duration::from_secs(5);
/// The caches that an earlier process left get this long to be used again.
const CACHE_PERIOD: Duration = Duration::from_secs(600);

impl Workspaces {
    /// Call it once `default` is loaded.
    pub async fn start_upkeep(&self) {
        let _ = self.count().await;
        self.default.webhooks.start();
        tokio::spawn(self.clone().keep_up_until_stopped());
    }

    async fn count(&self) -> Result<()> {
        let count = self.in_registry(Store::count_workspaces).await?;
        self.has_others.store(count > 0 || !self.all_open().is_empty(), Relaxed);
        Ok(())
    }

    async fn keep_up_until_stopped(self) {
        let (clearing, mut swept_at) = (Arc::default(), Instant::now());
        while self.stopping.run_until_cancelled(tokio::time::sleep(TICK)).await.is_some() {
            // While the main database is down nothing is closed, since it could not be opened again.
            if self.follow_registry(&clearing).await.is_ok() {
                self.close_idle();
            }
            if swept_at.elapsed() > CACHE_PERIOD {
                swept_at = Instant::now();
                self.delete_unused_caches().await;
            }
        }
    }

    async fn follow_registry(&self, clearing: &Arc<Mutex<BTreeSet<u64>>>) -> Result<()> {
        self.count().await?;
        let (open, now) = (self.all_open(), real_seconds());
        let ids = Vec::from_iter(open.iter().map(|workspace| workspace.id));
        let found = self.in_registry(move |registry| registry.placements_to_look_after(&ids, now)).await?;
        let (live, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|copy| copy.state == CopyState::Live);
        let (mut closed, mut due) = (BTreeMap::from_iter(live.into_iter().map(|copy| (copy.id, copy))), Vec::new());
        for workspace in open {
            let Some(placement) = closed.remove(&workspace.id) else {
                let (all, name, id) = (self.clone(), workspace.engine.workspace.clone(), workspace.id);
                tokio::spawn(async move {
                    all.close_copy(&name, id).await;
                    if all.look_up(&name).await == Ok(None) {
                        all.delete_cache_of(&name).await;
                    }
                });
                continue;
            };
            workspace.engine.memory_budget.set_limit(self.memory_limit_of(&placement));
            let latest = now + 2 * DUE_MARGIN_SECONDS;
            if !(now + DUE_MARGIN_SECONDS..=latest + DUE_MARGIN_SECONDS).contains(&placement.due_at) {
                due.push((placement, latest));
            }
        }
        for copy in others.into_iter().filter(|copy| copy.state == CopyState::Garbage || copy.due_at <= now) {
            if clearing.lock().insert(copy.id) {
                tokio::spawn(self.clone().clear_up(copy, clearing.clone()));
            }
        }
        let to_open = Vec::from_iter(closed.into_values().take(MOST_OPENED_PER_TICK));
        // Once it is open, the next tick sets the time. If opening it fails, it is tried again.
        due.extend(to_open.iter().map(|placement| (placement.clone(), now + DUE_MARGIN_SECONDS - 1)));
        if !due.is_empty() {
            // A main database that takes no writes must not keep idle workspaces open.
            let claimed = self.in_registry(move |registry| registry.set_workspaces_due(&due)).await.unwrap_or_default();
            for placement in to_open.into_iter().filter(|placement| claimed.contains(&placement.id)) {
                tokio::spawn(self.clone().open_for_own_work(placement));
            }
        }
        Ok(())
    }

    async fn open_for_own_work(self, placement: Placement) {
        if let Err(error) = self.enter(&placement.name).await {
            tracing::warn!(workspace = %placement.name, %error, "a workspace's daily work is put off");
        }
    }

    async fn clear_up(self, copy: Placement, clearing: Arc<Mutex<BTreeSet<u64>>>) {
        let cleared = async {
            if copy.state == CopyState::Garbage || self.look_up(&copy.name).await?.is_none() {
                return self.discard(&copy).await;
            }
            let source = self.enter(&copy.name).await?;
            if source.id == copy.id { Ok(()) } else { self.settle_move(&source, &copy, false).await.map(drop) }
        };
        match cleared.await {
            Ok(()) | Err(EngineError::Storage(StoreError::Moving)) => {}
            Err(error) => tracing::warn!(place = copy.place(), %error, "a copy of a workspace is not deleted yet"),
        }
        self.stopping.run_until_cancelled(tokio::time::sleep(PAUSE_AFTER_CLEARING)).await;
        clearing.lock().remove(&copy.id);
    }

    async fn delete_unused_caches(&self) {
        let folder = self.cache_dir.clone();
        let names = threads::spawn(move || {
            let folders = folder.read_dir().into_iter().flatten().flatten();
            Vec::from_iter(folders.filter_map(|folder| folder.file_name().to_str()?.parse::<WorkspaceName>().ok()))
        });
        for name in names.await.unwrap_or_default() {
            if !self.slots.lock().contains_key(&name) {
                self.delete_cache_of(&name).await;
            }
        }
    }
}
