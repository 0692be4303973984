//! Making, changing, listing and deleting workspaces.

use std::{collections::HashMap, io::Read};

use futures_util::future::join_all;

use super::{MAIN_DATABASE, Result, Workspaces, unknown_workspace};
use crate::{
    engine::{Backup, real_seconds},
    ledger::{NumericIds, WorkspaceName},
    limits,
    store::{CopyState, Host, Placement, Store, StoreError},
};

/// A new workspace that is not whole after this long belongs to a process that is gone.
const MAKING_SECONDS: u64 = 600;
const RESTORING_SECONDS: u64 = 86_400;

pub struct Listed {
    pub name: WorkspaceName,
    pub database: String,
    /// `None` for `default`.
    pub place: Option<String>,
    pub max_memory_bytes: u64,
    /// `None` if its database does not answer.
    pub size_bytes: Option<u64>,
    /// `None` unless it is open on this replica.
    pub memory_bytes: Option<u64>,
}

/// Makes a workspace of a backup, in the main database. All or nothing, and false if the name is taken.
pub fn restore(
    backup: Backup<impl Read>,
    (registry, host): (&Store, &dyn Host),
    name: &WorkspaceName,
    numeric_ids: Option<NumericIds>,
) -> std::result::Result<bool, StoreError> {
    if registry.workspace(name)?.is_some() {
        return Ok(false);
    }
    let new = Placement::new(name.clone(), MAIN_DATABASE.into(), real_seconds() + RESTORING_SECONDS);
    host.reach()?;
    registry.add_placement(&new)?;
    let restored =
        host.create(&new.place()).and_then(|store| store.close_after(|store| backup.restore(store, numeric_ids)));
    let switched = restored.and_then(|_| registry.switch_workspace(name, None, new.id));
    if registry.give_up_placement(new.id)? {
        host.remove(&new.place()).and_then(|()| registry.forget_placement(new.id))?;
    }
    Ok(switched?.is_some_and(|live| live.id == new.id))
}

impl Workspaces {
    pub(super) fn check_database(&self, name: &str) -> Result<()> {
        let known = Vec::from_iter(self.databases.keys());
        refuse_if!(!self.databases.contains_key(name), unknown_database at "database" =>
            "there is no database `{name:.80}`: it is `main`, or a name from --extra-database", name; known);
        Ok(())
    }

    /// Makes a workspace, or changes it. A `max_memory_bytes` of `Some(None)` goes back to the usual share.
    pub async fn save(
        &self,
        name: &WorkspaceName,
        database: Option<String>,
        max_memory_bytes: Option<Option<u64>>,
    ) -> Result<()> {
        database.iter().try_for_each(|database| self.check_database(database))?;
        if name.is_default() {
            refuse_if!(max_memory_bytes.flatten().is_some() || database.is_some_and(|named| named != MAIN_DATABASE),
                default_has_flags => "`default` is in the main database, and its limit is --max-memory");
            return Ok(());
        }
        if let Some(bytes) = max_memory_bytes.flatten() {
            let (least, most) = (limits::LEAST_WORKSPACE_MEMORY_BYTES, self.default.engine.memory_budget.limit());
            refuse_if!(!(least..=most).contains(&bytes), workspace_memory_out_of_range at "max_memory" =>
                "`max_memory` is {bytes} bytes: give from {least} to {most}, which is --max-memory", bytes, least, most);
        }
        let placement = match self.look_up(name).await? {
            Some(found) => found,
            None => self.create(name, database.as_deref().unwrap_or(MAIN_DATABASE), max_memory_bytes.flatten()).await?,
        };
        refuse_if!(database.is_some_and(|named| named != placement.host), NotEmpty::workspace_is_elsewhere at "database" =>
            "`{workspace}` is in the database `{database}`: POST /v1/workspaces/{workspace}/move takes it to another",
            workspace = name, database = placement.host);
        if let Some(bytes) = max_memory_bytes.filter(|bytes| *bytes != placement.max_memory_bytes) {
            let named = name.clone();
            self.in_registry(move |registry| registry.set_workspace_memory(&named, bytes)).await?;
            let limit = self.memory_limit_of(&Placement { max_memory_bytes: bytes, ..placement });
            self.open_one(name).iter().for_each(|workspace| workspace.engine.memory_budget.set_limit(limit));
        }
        Ok(())
    }

    /// Gives the workspace of that name, which another replica may have made first.
    async fn create(&self, name: &WorkspaceName, database: &str, max_memory_bytes: Option<u64>) -> Result<Placement> {
        let count = self.in_registry(Store::count_workspaces).await?;
        check_limit!(too_many_workspaces => "workspaces", count as usize + 2, limits::WORKSPACES)?;
        self.on_host(database, |host| host.reach()).await?;
        let new = Placement::new(name.clone(), database.into(), real_seconds() + MAKING_SECONDS);
        let new = Placement { max_memory_bytes, ..new };
        let all = self.clone();
        // A caller who leaves must not leave it half-made.
        let made = tokio::spawn(async move {
            let (added, place, name, id) = (new.clone(), new.place(), new.name.clone(), new.id);
            all.in_registry(move |registry| registry.add_placement(&added)).await?;
            all.has_others.store(true, std::sync::atomic::Ordering::Relaxed);
            let live = match all.on_host(&new.host, move |host| host.create(&place).map(|store| store.close())).await {
                Ok(()) => all.in_registry(move |registry| registry.switch_workspace(&name, None, id)).await,
                Err(error) => Err(error),
            };
            if !live.as_ref().is_ok_and(|live| live.as_ref().is_some_and(|live| live.id == id)) {
                // The upkeep tries again.
                let _ = all.discard(&new).await;
            }
            live
        });
        Ok(made.await??.ok_or_else(|| unknown_workspace(name.as_str()))?)
    }

    /// Deletes a copy, unless it has become the workspace. For the target of a move, that must be ended first.
    pub(super) async fn discard(&self, copy: &Placement) -> Result<()> {
        let (id, place) = (copy.id, copy.place());
        if copy.state == CopyState::Garbage || self.in_registry(move |registry| registry.give_up_placement(id)).await? {
            self.close_copy(&copy.name, id).await;
            self.on_host(&copy.host, move |host| host.remove(&place)).await?;
            self.in_registry(move |registry| registry.forget_placement(id)).await?;
        }
        Ok(())
    }

    /// After a failure the workspace may be gone already, and its data follows once its database answers.
    pub async fn delete(&self, name: &WorkspaceName) -> Result<()> {
        refuse_if!(name.is_default(), default_stays => "`default` cannot be deleted or moved");
        let named = name.clone();
        let copies = self.in_registry(move |registry| registry.delete_workspace(&named)).await?;
        if copies.is_empty() {
            return Err(unknown_workspace(name.as_str()).into());
        }
        tracing::info!(workspace = %name, "workspace deleted");
        let discarded = join_all(copies.iter().map(|copy| self.discard(copy))).await;
        self.delete_cache_of(name).await;
        discarded.into_iter().collect()
    }

    /// By name, with `default` first. `only` picks one, and leaves its size out, which takes long to find among many.
    pub async fn list(&self, only: Option<&WorkspaceName>) -> Result<Vec<Listed>> {
        let mut placements = match only {
            Some(name) if name.is_default() => Vec::new(),
            Some(name) => vec![self.placement(name).await?],
            None => self.in_registry(Store::workspaces).await?,
        };
        placements.sort_by(|one, other| one.name.cmp(&other.name));
        let names = Vec::from_iter(self.databases.keys().filter(|_| only.is_none()));
        let sizes = join_all(names.iter().map(|name| self.on_host(name, |host| host.sizes()))).await;
        let sizes: HashMap<_, _> =
            names.into_iter().zip(sizes).filter_map(|(name, all)| Some((&**name, all.ok()?))).collect();
        let size = |database: &str, place: &str| sizes.get(database)?.get(place).copied();
        let mut listed = Vec::new();
        if only.is_none_or(WorkspaceName::is_default) {
            listed.push(Listed {
                name: WorkspaceName::DEFAULT,
                database: MAIN_DATABASE.into(),
                place: None,
                max_memory_bytes: self.default.engine.memory_budget.limit(),
                size_bytes: size(MAIN_DATABASE, ""),
                memory_bytes: Some(self.default.engine.data_bytes().await),
            });
        }
        listed.extend(placements.into_iter().map(|one| Listed {
            place: Some(one.place()),
            max_memory_bytes: self.memory_limit_of(&one),
            size_bytes: size(&one.host, &one.place()),
            memory_bytes: self.open_one(&one.name).map(|open| open.engine.memory_budget.used_bytes()),
            name: one.name,
            database: one.host,
        }));
        Ok(listed)
    }
}
