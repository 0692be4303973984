//! What must hold once the faults have ended. A broken promise says "broken:".

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering::Relaxed,
    time::Duration,
};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::deployment::{Deployment, REPLICAS, workspace_names};
use crate::{
    engine::{Engine, EngineError, FeedPlace, FeedQuery, FeedStart, FeedType},
    ledger::{Day, Name, UserId, WorkspaceName, core::digest::Digest, signing::sign_in::SignIn},
};

type Rows = Vec<(UserId, Day)>;

#[derive(Default)]
pub struct Promises {
    /// With how often a caller was told of a new grant.
    pub signed: BTreeMap<(WorkspaceName, UserId, Day), usize>,
    pub erased: Vec<(WorkspaceName, UserId, Day)>,
    /// Each with whether it was acknowledged.
    pub imports: Vec<(WorkspaceName, Rows, bool)>,
    pub cursors: BTreeMap<WorkspaceName, FeedPlace>,
}

impl Promises {
    pub fn note_sign_in(&mut self, name: &WorkspaceName, user: &UserId, day: Day, grants: usize) {
        let told = self.signed.entry((name.clone(), user.clone(), day)).or_default();
        *told += grants;
        assert!(*told <= 1, "broken: {user} is granted {day} twice");
    }
}

async fn grants(engine: &Engine, start: FeedStart) -> Result<(Vec<Value>, FeedPlace), EngineError> {
    let query = FeedQuery { activity: Name::SIGN, start, types: vec![FeedType::Granted], limit: 10_000 };
    let page = engine.feed(query, Duration::ZERO, &CancellationToken::new()).await?;
    Ok((page.entries.iter().map(|entry| json!(entry)).collect(), page.next))
}

pub async fn end_of_feed(engine: &Engine) -> FeedPlace {
    grants(engine, FeedStart::Latest).await.unwrap().1
}

/// The service gets two minutes to heal.
async fn insist<T>(what: &str, attempt: impl AsyncFn() -> Result<T, EngineError>) -> T {
    for _ in 0..120 {
        if let Ok(value) = attempt().await {
            return value;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    attempt().await.unwrap_or_else(|error| panic!("broken: {what} stays at \"{error}\""))
}

/// Gives the batch that the replica is at, and the digest of its state there.
async fn check_replica(deployment: &Deployment, index: usize, name: &WorkspaceName) -> Result<(u64, u64), EngineError> {
    let (workspace, cursor) =
        (deployment.replica(index).enter(name).await?, deployment.promises.borrow().cursors[name]);
    let (granted, _) = grants(&workspace.engine, FeedStart::After(cursor)).await?;
    let context = workspace.engine.read_context().await?;
    let told = BTreeSet::from_iter(granted.iter().map(|entry| format!("{} {}", entry["user"], entry["day"])));
    assert_eq!(told.len(), granted.len(), "broken: the feed of {name} has a grant twice");
    assert!(told.iter().all(|grant| grant.starts_with(&format!("\"{name}:"))), "broken: {name} has another's user");
    let promises = deployment.promises.borrow();
    workspace.engine.read_local(|ledger, _| {
        let is_signed = |user, day| ledger.history(&Name::SIGN, user).unwrap().signed(day);
        let is_told = |user, day| told.contains(&format!("\"{user}\" \"{day}\""));
        for (_, user, day) in promises.signed.keys().filter(|(of, ..)| of == name) {
            assert!(is_signed(user, *day) && is_told(user, *day), "broken: the sign-in of {user} on {day} is lost");
        }
        for (_, user, day) in promises.erased.iter().filter(|(of, ..)| of == name) {
            assert!(!is_signed(user, *day) && !is_told(user, *day), "broken: {user} is back");
        }
        for (of, rows, is_acknowledged) in &promises.imports {
            let there = rows.iter().filter(|(user, day)| is_signed(user, *day)).count();
            let is_right = if of == name { there == rows.len() || there == 0 && !is_acknowledged } else { there == 0 };
            assert!(is_right, "broken: {name} has {there} of the {} rows of an import into {of}", rows.len());
        }
        Ok(())
    })?;
    Ok((context.position.seq, Digest::default().update(&context.ledger, 0, None)))
}

pub async fn check(deployment: &Deployment) {
    deployment.world.has_faults.store(false, Relaxed);
    for name in &workspace_names() {
        let last = || SignIn::new(Name::SIGN, format!("{name}:last").parse().unwrap());
        insist("a sign-in", async || deployment.enter(name).await?.engine.sign_in(last()).await).await;
        let at_one_batch = async || {
            let mut states = Vec::new();
            for index in 0..REPLICAS {
                states.push(check_replica(deployment, index, name).await?);
            }
            states.iter().all(|state| state.0 == states[0].0).then_some(states).ok_or(EngineError::Loading)
        };
        let states = insist("a read", at_one_batch).await;
        assert_eq!(states, [states[0]; REPLICAS], "broken: the replicas of {name} differ");
    }
    let posted = deployment.world.digests.lock().clone();
    assert!(posted.values().all(|digests| digests.len() == 1), "broken: replicas differed at a checkpoint");
    let copies = || deployment.servers.iter().map(|server| server.workspace_schemas()).sum::<usize>();
    insist("deleting old copies", async || if copies() == 2 { Ok(()) } else { Err(EngineError::Loading) }).await;
}
