//! Finds a workspace by its name, opens it, and follows it when it has moved.

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared, join_all},
};

use super::{Result, Workspace, Workspaces, unknown_workspace};
use crate::{
    cold::Cache,
    engine::{EngineError, WorkspaceOptions, threads},
    ledger::{Code, Refusal, Timestamp, WorkspaceName},
    limits,
    store::{Placement, StoreError},
};

/// A request waits this long for its workspace to load. The loading goes on after that.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often a workspace is followed to another place, for one request.
const MOST_HOPS: usize = 4;

pub(super) type Change = Shared<BoxFuture<'static, Result<()>>>;

pub(super) enum Slot {
    Open(Arc<Workspace>),
    /// It is being opened or closed. A failure is that of everybody who waits.
    Changing(Change),
}

impl Workspaces {
    /// By the time that it returns, the workspace's memory has every write that was acknowledged before the call.
    pub async fn enter(&self, name: &WorkspaceName) -> Result<Arc<Workspace>> {
        for _ in 0..MOST_HOPS {
            let workspace = if name.is_default() { self.default.clone() } else { self.find_or_open(name).await? };
            match workspace.engine.wait_until_current().await {
                Ok(()) => return Ok(workspace),
                Err(_) if self.close_if_replaced(&workspace).await => {}
                Err(error) => return Err(error),
            }
        }
        Err(EngineError::Loading)
    }

    /// For a caller who has shown no key yet, and must not learn which names are in use.
    pub async fn enter_if_known(&self, name: &WorkspaceName) -> Result<Option<Arc<Workspace>>> {
        match self.enter(name).await {
            Err(EngineError::Refused(Refusal::Because(Code::UnknownWorkspace, _))) => Ok(None),
            Err(EngineError::Storage(StoreError::Unavailable(_) | StoreError::Damaged(_))) if !name.is_default() => {
                let vague = "the workspace cannot be reached, and a request with the admin key is told why";
                Err(StoreError::Unavailable(vague.into()).into())
            }
            entered => entered.map(Some),
        }
    }

    /// For one that has failed a request. True if it has been moved, deleted or closed, so that another try may do better.
    pub async fn close_if_replaced(&self, workspace: &Workspace) -> bool {
        let (name, id) = (&workspace.engine.workspace, workspace.id);
        if name.is_default() {
            return false;
        }
        let has_moved = matches!(workspace.engine.check_reachable(), Err(EngineError::Storage(StoreError::Moved(_))));
        let is_replaced = has_moved
            || self.open_one(name).is_none_or(|open| open.id != id)
            || self.look_up(name).await.is_ok_and(|found| found.is_none_or(|found| found.id != id));
        if is_replaced {
            self.close_copy(name, id).await;
        }
        is_replaced
    }

    pub(super) async fn look_up(&self, name: &WorkspaceName) -> Result<Option<Placement>> {
        let name = name.clone();
        self.in_registry(move |registry| registry.workspace(&name)).await
    }

    pub(super) async fn placement(&self, name: &WorkspaceName) -> Result<Placement> {
        Ok(self.look_up(name).await?.ok_or_else(|| unknown_workspace(name.as_str()))?)
    }

    pub(super) fn open_one(&self, name: &WorkspaceName) -> Option<Arc<Workspace>> {
        if let Slot::Open(workspace) = self.slots.lock().get(name)? { Some(workspace.clone()) } else { None }
    }

    /// But for `default`.
    pub(super) fn all_open(&self) -> Vec<Arc<Workspace>> {
        let open = |slot: &Slot| if let Slot::Open(workspace) = slot { Some(workspace.clone()) } else { None };
        self.slots.lock().values().filter_map(open).collect()
    }

    /// Whether this replica is worth a caller's try. While the main database is down, it is if it can serve any other workspace.
    pub async fn ready(&self) -> Result<()> {
        let outcome = self.default.engine.ready().await;
        let is_main_down = matches!(outcome, Err(EngineError::Storage(StoreError::Unavailable(_))));
        let is_served = |one: &Arc<Workspace>| one.is_elsewhere && one.engine.check_reachable().is_ok();
        if is_main_down && self.all_open().iter().any(is_served) { Ok(()) } else { outcome }
    }

    async fn find_or_open(&self, name: &WorkspaceName) -> Result<Arc<Workspace>> {
        loop {
            let change = {
                let mut slots = self.slots.lock();
                match slots.get(name) {
                    Some(Slot::Open(workspace)) => {
                        workspace.note_use();
                        return Ok(workspace.clone());
                    }
                    Some(Slot::Changing(change)) => change.clone(),
                    None if self.stopping.is_cancelled() => return Err(EngineError::Loading),
                    None => {
                        let change = self.change(name, self.clone().open(name.clone()).map(|opened| opened.map(Some)));
                        slots.insert(name.clone(), Slot::Changing(change.clone()));
                        change
                    }
                }
            };
            tokio::time::timeout(PATIENCE, change).await.map_err(|_| EngineError::Loading)??;
        }
    }

    /// Runs `work` to its end whoever waits, and leaves what it gives in the slot. Call it under the lock of the slots.
    pub(super) fn change(
        &self,
        name: &WorkspaceName,
        work: impl Future<Output = Result<Option<Arc<Workspace>>>> + Send + 'static,
    ) -> Change {
        let (all, name, work) = (self.clone(), name.clone(), tokio::spawn(work));
        let change = tokio::spawn(async move {
            let outcome = work.await.unwrap_or_else(|unwound| Err(unwound.into()));
            let mut slots = all.slots.lock();
            slots.remove(&name);
            outcome.map(|opened| slots.extend(opened.map(|workspace| (name, Slot::Open(workspace)))))
        });
        change.map(|ended| ended.unwrap_or(Err(EngineError::Loading))).boxed().shared()
    }

    async fn open(self, name: WorkspaceName) -> Result<Arc<Workspace>> {
        // It has the clock's guard, and the registry's tables.
        self.default.engine.read_local(|_, _| Ok(()))?;
        let mut placement = self.placement(&name).await?;
        self.make_room().await;
        for _ in 0..MOST_HOPS {
            let (old, named) = (placement.id, name.clone());
            let current = match self.open_copy(&placement).await {
                Ok(workspace) => return Ok(workspace),
                // Another replica has made the first write, and then begun a move.
                Err(EngineError::Storage(StoreError::Moving)) => continue,
                // The replica that moved it has not told the registry yet, and may never.
                Err(EngineError::Storage(StoreError::Moved(new))) => {
                    self.in_registry(move |registry| registry.switch_workspace(&named, Some(old), new)).await?
                }
                Err(error) => match self.look_up(&name).await {
                    Ok(found) if found.as_ref().is_none_or(|found| found.id != old) => found,
                    _ => return Err(error),
                },
            };
            placement = current.ok_or_else(|| unknown_workspace(name.as_str()))?;
        }
        Err(EngineError::Loading)
    }

    pub(super) fn memory_limit_of(&self, placement: &Placement) -> u64 {
        let usual = self.default.engine.memory_budget.limit() / limits::WORKSPACE_MEMORY_DIVISOR;
        placement.max_memory_bytes.unwrap_or(usual)
    }

    /// It goes by the name, so that it serves again after a move.
    fn cache_of(&self, name: &WorkspaceName) -> PathBuf {
        self.cache_dir.join(name.as_str())
    }

    /// Nothing would clear a closed workspace's files of the users who are erased meanwhile.
    pub(super) async fn delete_cache_of(&self, name: &WorkspaceName) {
        let folder = self.cache_of(name);
        if let Ok(Err(error)) = threads::spawn(move || Cache::delete_unused(&folder)).await {
            tracing::warn!(workspace = %name, %error, "the cache of a closed workspace is not deleted yet");
        }
    }

    async fn open_copy(&self, placement: &Placement) -> Result<Arc<Workspace>> {
        let place = placement.place();
        let store = self.on_host(&placement.host, move |host| host.open(&place)).await?;
        let options = WorkspaceOptions {
            name: placement.name.clone(),
            max_memory_bytes: self.memory_limit_of(placement),
            cache_dir: self.cache_of(&placement.name),
            turns: self.database(&placement.host)?.turns.clone(),
        };
        let engine = self.default.engine.for_workspace(store, options);
        if let Err(error) = engine.open().await {
            let _ = engine.stop().await;
            engine.release().await;
            return Err(error);
        }
        engine.follow_zone_flag().await;
        engine.start_background_jobs();
        self.has_others.store(true, std::sync::atomic::Ordering::Relaxed);
        let workspace = Workspace::new(engine, Some(placement), self.outgoing.clone());
        workspace.webhooks.start();
        Ok(workspace)
    }

    /// Closes a copy that is no longer the workspace, if it is the one that is open. Requests that hold it get a 503.
    pub(super) async fn close_copy(&self, name: &WorkspaceName, id: u64) {
        loop {
            let change = {
                let mut slots = self.slots.lock();
                match slots.get(name) {
                    Some(Slot::Changing(change)) => change.clone(),
                    Some(Slot::Open(workspace)) if workspace.id == id => {
                        let engine = workspace.engine.clone();
                        let change = self.change(name, async move {
                            let _ = engine.stop().await;
                            Ok(threads::spawn(move || engine.abandon()).await.map(|()| None)?)
                        });
                        slots.insert(name.clone(), Slot::Changing(change.clone()));
                        change
                    }
                    _ => return,
                }
            };
            let _ = change.await;
        }
    }

    /// Moves the clock that all share, and runs the daily job of each that is open.
    pub async fn set_clock(&self, now: Timestamp) -> Result<()> {
        self.default.engine.set_clock(now).await?;
        // One that fails says so in the log, and must not fail the others.
        join_all(self.all_open().iter().map(|workspace| workspace.engine.follow_test_clock())).await;
        Ok(())
    }

    /// For a shutdown. It finishes the writes that are queued.
    pub async fn close(&self) -> Result<()> {
        self.stopping.cancel();
        let all = Vec::from_iter(self.all_open().into_iter().chain([self.default.clone()]));
        join_all(all.iter().map(|workspace| workspace.close())).await.into_iter().collect()
    }

    /// Gives up all data and databases with no checkpoint, as the end of the process would.
    pub fn abandon(&self) {
        self.stopping.cancel();
        self.all_open().iter().chain([&self.default]).for_each(|workspace| workspace.engine.abandon());
        self.slots.lock().clear();
    }
}
