//! The replicas and the servers of one run, and what breaks them.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use chrono::TimeDelta;
use serde_json::json;
use tempfile::TempDir;

use super::{
    database::{Link, Planted, Server, World},
    verdict::Promises,
};
use crate::{
    engine::{Clock, Engine, EngineError, Options},
    ledger::{Name, WorkspaceName, activities::commands::Configure},
    store::{Host, Store},
    workspaces::{Workspace, Workspaces},
};

pub const DATABASES: [&str; 2] = ["main", "east"];
pub const REPLICAS: usize = 3;
const FAULTS: usize = 7;

pub fn workspace_names() -> [WorkspaceName; 3] {
    ["default", "chess", "farm"].map(|name| name.parse().unwrap())
}

pub async fn pause(most_millis: u64) {
    tokio::time::sleep(Duration::from_millis(fastrand::u64(..=most_millis))).await;
}

#[derive(Clone)]
struct Replica {
    workspaces: Workspaces,
    is_cut: Arc<AtomicBool>,
}

pub struct Deployment {
    pub world: Arc<World>,
    pub servers: [Arc<Server>; 2],
    pub promises: RefCell<Promises>,
    clock: Clock,
    replicas: RefCell<Vec<Replica>>,
    caches: TempDir,
}

impl Deployment {
    pub async fn start(planted: Planted) -> Deployment {
        let deployment = Deployment {
            world: Arc::new(World { planted, ..World::default() }),
            servers: [Server::main().into(), Arc::default()],
            promises: RefCell::default(),
            clock: Clock::frozen_at("2025-03-12T10:00:00Z".parse().unwrap()),
            replicas: RefCell::default(),
            caches: TempDir::new().unwrap(),
        };
        for index in 0..REPLICAS {
            let replica = deployment.start_replica(index).await;
            deployment.replicas.borrow_mut().push(replica);
        }
        let daily = json!({"name": "daily", "when": "total_days", "reaches": 1, "every": 1});
        for name in workspace_names() {
            let database = DATABASES[fastrand::usize(..if name.is_default() { 1 } else { 2 })];
            deployment.replica(0).save(&name, Some(database.into()), None).await.unwrap();
            let settings = serde_json::from_value(json!({"feed_days": 30, "rewards": [daily]})).unwrap();
            let workspace = deployment.replica(0).enter(&name).await.unwrap();
            workspace.engine.execute_large(Configure::new(Name::SIGN, settings)).await.unwrap();
            let cursor = super::verdict::end_of_feed(&workspace.engine).await;
            deployment.promises.borrow_mut().cursors.insert(name, cursor);
        }
        deployment.world.has_faults.store(true, Relaxed);
        deployment
    }

    /// As a supervisor would, it tries until the replica starts.
    async fn start_replica(&self, index: usize) -> Replica {
        loop {
            let (is_cut, cache_dir) = (Arc::<AtomicBool>::default(), self.caches.path().join(index.to_string()));
            let links = self.servers.each_ref().map(|server| Link {
                world: self.world.clone(),
                server: server.clone(),
                is_cut: is_cut.clone(),
                place: String::new(),
            });
            let options = Options {
                cache_dir: cache_dir.clone(),
                cools_eagerly: true,
                ..Options::with_clock(self.clock.clone())
            };
            let engine = Engine::new(Store::new(links[0].clone()), options);
            let hosts = DATABASES.map(String::from).into_iter().zip(links.map(|link| Arc::new(link) as Arc<dyn Host>));
            let replica = Replica {
                workspaces: Workspaces::new(
                    engine.clone(),
                    BTreeMap::from_iter(hosts),
                    cache_dir,
                    crate::outgoing::Outgoing::new(false).into(),
                ),
                is_cut,
            };
            if engine.open().await.is_ok() {
                engine.start_background_jobs();
                replica.workspaces.start_upkeep().await;
                return replica;
            }
            replica.crash().await;
            pause(1_000).await;
        }
    }

    pub fn replica(&self, index: usize) -> Workspaces {
        self.replicas.borrow()[index].workspaces.clone()
    }

    /// On any replica.
    pub async fn enter(&self, name: &WorkspaceName) -> Result<Arc<Workspace>, EngineError> {
        self.replica(fastrand::usize(..REPLICAS)).enter(name).await
    }

    pub async fn fail_at_random(&self) {
        for _ in 0..FAULTS {
            pause(1_200).await;
            match fastrand::u8(..5) {
                0 | 1 => {
                    let index = fastrand::usize(..REPLICAS);
                    let crashing = self.replicas.borrow()[index].clone();
                    crashing.crash().await;
                    let replica = self.start_replica(index).await;
                    self.replicas.borrow_mut()[index] = replica;
                    self.world.note("crash");
                }
                2 | 3 => {
                    self.servers[fastrand::usize(..2)].fail_over(Duration::from_millis(fastrand::u64(..600)));
                    self.world.note("failover");
                }
                _ => {
                    let Clock::Test(now) = &self.clock else { unreachable!() };
                    *now.write() += TimeDelta::days(1);
                }
            }
        }
    }

    pub async fn end(self) -> (u64, Vec<&'static str>) {
        for replica in self.replicas.take() {
            replica.crash().await;
        }
        (self.world.trace.load(Relaxed), self.world.happened.lock().iter().copied().collect())
    }
}

impl Replica {
    async fn crash(&self) {
        self.is_cut.store(true, Relaxed);
        let _ = self.workspaces.close().await;
        self.workspaces.abandon();
    }
}
