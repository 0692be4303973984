//! What callers do. Whatever is acknowledged to them becomes a promise.

use super::deployment::{DATABASES, Deployment, REPLICAS, pause, workspace_names};
use crate::{
    engine::{
        EngineError,
        tests::{checkpoint, import},
    },
    ledger::{Day, Name, UserId, WorkspaceName, signing::sign_in::SignIn, users::erasure::EraseUser},
};

const CALLS: usize = 20;

type Outcome<T = ()> = Result<T, EngineError>;

/// Its name tells where it belongs.
fn user(workspace: &WorkspaceName, name: impl std::fmt::Display) -> UserId {
    format!("{workspace}:{name}").parse().unwrap()
}

pub async fn call_at_random(deployment: &Deployment) {
    for _ in 0..CALLS {
        pause(if fastrand::u8(..30) == 0 { 8_000 } else { 300 }).await;
        let name = &workspace_names()[fastrand::usize(..3)];
        let outcome = match fastrand::u8(..20) {
            0..13 => sign_in(deployment, name, user(name, fastrand::u8(..12))).await.map(drop),
            13 => write_much(deployment, name).await,
            14 => erase(deployment, name).await,
            15 | 16 => async { checkpoint(&deployment.enter(name).await?.engine, false).await }.await,
            _ if name.is_default() => Ok(()),
            _ => move_while_signing_in(deployment, name).await,
        };
        assert_ne!(outcome, Err(EngineError::Panicked));
    }
}

async fn sign_in(deployment: &Deployment, name: &WorkspaceName, user: UserId) -> Outcome<Day> {
    let receipt = deployment.enter(name).await?.engine.sign_in(SignIn::new(Name::SIGN, user.clone())).await?;
    deployment.promises.borrow_mut().note_sign_in(name, &user, receipt.day, receipt.new_rewards.len());
    let read = async {
        let elsewhere = deployment.enter(name).await?;
        if elsewhere.engine.cache_bytes() > 0 {
            deployment.world.note("cold days");
        }
        elsewhere.engine.read(|ledger, _| Ok(ledger.history(&Name::SIGN, &user)?.signed(receipt.day))).await
    };
    assert_ne!(read.await, Ok(false), "broken: a read misses the sign-in of {user}");
    Ok(receipt.day)
}

/// Its users are spread over enough tiles for it to be staged, and sometimes announced.
async fn write_much(deployment: &Deployment, name: &WorkspaceName) -> Outcome {
    let (number, first): (u32, Day) =
        (deployment.promises.borrow().imports.len() as u32, "2025-03-01".parse().unwrap());
    let numeric = (0..[20, 210][fastrand::usize(..2)]).map(|tile| UserId::Numeric(tile << 20 | number));
    let users = numeric.chain([user(name, format!("imported{number}"))]);
    let rows = Vec::from_iter(users.flat_map(|user| [(user.clone(), first), (user, first + 1)]));
    deployment.promises.borrow_mut().imports.push((name.clone(), rows.clone(), false));
    deployment.enter(name).await?.engine.execute_large(import(rows)).await?;
    deployment.promises.borrow_mut().imports[number as usize].2 = true;
    deployment.world.note("large write");
    Ok(())
}

async fn erase(deployment: &Deployment, name: &WorkspaceName) -> Outcome {
    let user = user(name, format!("leaving{}", fastrand::u32(..)));
    let day = sign_in(deployment, name, user.clone()).await?;
    deployment.promises.borrow_mut().signed.remove(&(name.clone(), user.clone(), day));
    deployment.enter(name).await?.engine.execute_large(EraseUser(user.clone())).await?;
    deployment.promises.borrow_mut().erased.push((name.clone(), user, day));
    deployment.world.note("erasure");
    Ok(())
}

async fn move_while_signing_in(deployment: &Deployment, name: &WorkspaceName) -> Outcome {
    let mover = deployment.replica(fastrand::usize(..REPLICAS));
    let sign_ins = async {
        for _ in 0..4 {
            pause(60).await;
            let _ = sign_in(deployment, name, user(name, fastrand::u32(..))).await;
        }
    };
    let (moved, ()) = tokio::join!(biased; mover.move_to(name, DATABASES[fastrand::usize(..2)].into()), sign_ins);
    moved.inspect(|()| deployment.world.note("move"))
}
