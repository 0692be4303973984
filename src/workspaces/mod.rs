//! Many whole services in one process. Each workspace has an engine, which is opened when it is needed.
//!
//! `opening.rs` finds and opens them, `managing.rs` makes and deletes them, `moving.rs` takes one to another database,
//! `closing.rs` closes idle ones, `upkeep.rs` finishes what was interrupted, and `backups.rs` saves them all on a schedule.

mod backups;
mod closing;
mod gauges;
mod managing;
mod moving;
mod opening;
#[cfg(test)]
mod simulation;
mod terminals;
mod upkeep;
mod workspace;

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub use backups::{BackupSchedule, measure_backup_age};
pub use managing::{Listed, restore};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
pub use workspace::Workspace;

use crate::{
    engine::{
        Engine, EngineError,
        threads::{SharedTurns, Turns},
    },
    ledger::{Refusal, WorkspaceName, access::terminal::Serial},
    limits,
    outgoing::Outgoing,
    store::{Host, Store, StoreError},
};

type Result<T> = std::result::Result<T, EngineError>;

/// The name of the database that `--database` gives.
pub const MAIN_DATABASE: &str = "main";

/// A database that holds workspaces.
struct Database {
    host: Arc<dyn Host>,
    /// Each has its own, so that one which does not answer holds up no other.
    turns: Arc<SharedTurns>,
}

#[derive(Clone)]
pub struct Workspaces(Arc<Deployment>);

pub struct Deployment {
    pub default: Arc<Workspace>,
    pub outgoing: Arc<Outgoing>,
    databases: BTreeMap<String, Database>,
    cache_dir: PathBuf,
    slots: Mutex<BTreeMap<WorkspaceName, opening::Slot>>,
    /// Anybody can make the service look a name up, so that has turns of its own.
    registry_turns: Turns,
    /// Where terminals were last found.
    terminals: Mutex<HashMap<Serial, WorkspaceName>>,
    backups: Mutex<backups::Newest>,
    has_others: AtomicBool,
    stopping: CancellationToken,
}

impl std::ops::Deref for Workspaces {
    type Target = Deployment;

    fn deref(&self) -> &Deployment {
        &self.0
    }
}

pub fn unknown_workspace(name: &str) -> Refusal {
    refusal!(UnknownWorkspace::unknown_workspace => "there is no workspace `{workspace:.80}`", workspace = name)
}

impl Workspaces {
    /// `hosts` has the databases by name, the main one included. `cache_dir` is that of `default`.
    pub fn new(
        default: Engine,
        hosts: BTreeMap<String, Arc<dyn Host>>,
        cache_dir: PathBuf,
        outgoing: Arc<Outgoing>,
    ) -> Workspaces {
        let database = |host| Database { host, turns: Arc::new(SharedTurns::new(limits::WORKSPACE_TURNS)) };
        Workspaces(Arc::new(Deployment {
            default: Workspace::new(default, None, outgoing.clone()),
            outgoing,
            backups: Mutex::default(),
            databases: hosts.into_iter().map(|(name, host)| (name, database(host))).collect(),
            cache_dir: cache_dir.join("workspaces"),
            slots: Mutex::default(),
            registry_turns: Turns::new(limits::WORKSPACE_TURNS / 2),
            terminals: Mutex::default(),
            // Until the registry has been read, it may have any.
            has_others: true.into(),
            stopping: CancellationToken::new(),
        }))
    }

    /// False while there is only `default`, whose figures are then those of the process.
    pub fn has_others(&self) -> bool {
        self.has_others.load(Relaxed)
    }

    async fn in_registry<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> std::result::Result<T, StoreError> + Send + 'static,
    ) -> Result<T> {
        let main = self.default.engine.clone();
        main.check_reachable()?;
        Ok(self.registry_turns.run(move || work(&main.store)).await??)
    }

    fn database(&self, name: &str) -> Result<&Database> {
        let missing = || StoreError::Unavailable(format!("this replica has no --extra-database named `{name}`"));
        Ok(self.databases.get(name).ok_or_else(missing)?)
    }

    async fn on_host<T: Send + 'static>(
        &self,
        name: &str,
        work: impl FnOnce(&dyn Host) -> std::result::Result<T, StoreError> + Send + 'static,
    ) -> Result<T> {
        let Database { host, turns } = self.database(name)?;
        let host = host.clone();
        Ok(turns.other.run(move || work(&*host)).await??)
    }
}
