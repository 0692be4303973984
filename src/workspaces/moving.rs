//! Takes a workspace to another database. A process that is killed at any step leaves it whole in one of the two.
//!
//! 1. The old copy stops taking writes.
//! 2. The registry gets a row for the new one, which is then made and filled.
//! 3. The old copy is marked as moved, unless its writes have begun again. Before this step the new copy is garbage, and
//!    after it the old one is.
//! 4. The registry is told, by whoever finds that mark first, and the old copy is deleted.

use std::{sync::Arc, time::Duration};

use super::{Result, Workspace, Workspaces, unknown_workspace};
use crate::{
    engine::{EngineError, real_seconds},
    ledger::WorkspaceName,
    store::{Placement, StoreError},
};

/// How often a move shows that it is alive.
const TOUCH_PERIOD: Duration = Duration::from_secs(2);
/// Until then, no other replica looks whether it is.
const UNWATCHED_SECONDS: u64 = 10;

impl Workspaces {
    /// A caller who leaves stops nothing.
    pub async fn move_to(&self, name: &WorkspaceName, database: String) -> Result<()> {
        refuse_if!(name.is_default(), default_stays => "`default` cannot be deleted or moved");
        self.check_database(&database)?;
        let (source, old) = (self.enter(name).await?, self.placement(name).await?);
        if old.id != source.id {
            return Err(StoreError::Moving.into());
        }
        if old.host == database {
            return Ok(());
        }
        // Before the writes stop.
        self.on_host(&database, |host| host.reach()).await?;
        let (all, new) = (self.clone(), Placement::new(name.clone(), database, real_seconds() + UNWATCHED_SECONDS));
        let moved = tokio::spawn(async move {
            let copied = all.copy(&source, &new).await;
            // After a failure it is not known how far the last step got, so the old copy is asked.
            let has_moved = all.settle_move(&source, &new, true).await;
            drop(source);
            if !has_moved.clone().or_else(|error| copied.clone().and(Err(error)))? {
                return copied.and(Err(unknown_workspace(new.name.as_str()).into()));
            }
            tracing::info!(workspace = %new.name, from = old.host, to = new.host, "workspace moved");
            // The upkeep tries again.
            let _ = all.discard(&old).await;
            Ok(())
        });
        moved.await?
    }

    async fn copy(&self, source: &Arc<Workspace>, new: &Placement) -> Result<()> {
        let (engine, id, place, added) = (&source.engine, new.id, new.place(), new.clone());
        engine.run_blocking(move |engine| Ok(engine.store.begin_move(id, real_seconds())?)).await?;
        let keep_touching = async {
            loop {
                tokio::time::sleep(TOUCH_PERIOD).await;
                // If this goes on failing, the writes begin again, and the last step fails.
                let _ = engine.run_blocking(move |engine| Ok(engine.store.touch_move(id, real_seconds())?)).await;
            }
        };
        let fill = async {
            self.in_registry(move |registry| registry.add_placement(&added)).await?;
            let (target, stopping) =
                (self.on_host(&new.host, move |host| host.create(&place)).await?, self.stopping.clone());
            let go_on = move || match stopping.is_cancelled() {
                true => Err(StoreError::Unavailable("the service is shutting down".into())),
                false => Ok(()),
            };
            engine
                .run_blocking(move |engine| Ok(target.close_after(|target| engine.store.copy_to(target, go_on))?))
                .await
        };
        tokio::select! {
            biased;
            filled = fill => filled?,
            () = keep_touching => {}
        }
        engine.run_blocking(move |engine| Ok(engine.store.finish_move(id, real_seconds())?)).await
    }

    /// Completes the move from `source` to `new` if it has happened, and otherwise undoes it. One that is still alive is
    /// undone only `by_force`. True if `new` is the workspace.
    pub(super) async fn settle_move(&self, source: &Workspace, new: &Placement, by_force: bool) -> Result<bool> {
        let (name, old, id) = (&new.name, source.id, new.id);
        let end = source.engine.run_blocking(move |engine| Ok(engine.store.end_move(id, by_force, real_seconds())?));
        let live = match end.await {
            Ok(()) => return self.discard(new).await.map(|()| false),
            Err(EngineError::Storage(StoreError::Moved(_))) => {
                let new = new.clone();
                self.in_registry(move |registry| registry.complete_move(old, &new)).await?
            }
            // Somebody else may have finished it, and closed or deleted the old copy.
            Err(error) => Some(self.look_up(name).await?.filter(|live| live.id == id).ok_or(error)?),
        };
        self.close_copy(&new.name, old).await;
        if live.as_ref().is_none_or(|live| live.id != id) {
            self.discard(new).await?;
        }
        Ok(live.is_some_and(|live| live.id != old))
    }
}
