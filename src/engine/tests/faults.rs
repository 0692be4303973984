//! One workload, run again and again on a database that fails at each of its steps in turn.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;

use super::{
    Disk, LARGE_IMPORT_USERS, NUMBERING_BATCHES, checkpoint, count, is_signed, kill, large_import,
    prelude::*,
    sign_in, today,
    watched::{Step, fault, on_follower},
};
use crate::engine::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    SignIn(&'static str),
    /// Signs yesterday, with an audit entry.
    Correct(&'static str),
    /// Signs the day before yesterday, with an audit entry.
    Import,
    Checkpoint {
        scrub: bool,
    },
}

/// The second checkpoint replaces a record of the first, and trims a staged batch.
const WORKLOAD: [Task; 9] = [
    Task::SignIn("1"),
    Task::SignIn("1"),
    Task::Checkpoint { scrub: false },
    Task::Correct("ana"),
    Task::Import,
    Task::SignIn("2"),
    Task::Checkpoint { scrub: true },
    Task::Correct("bo"),
    Task::SignIn("2"),
];

impl Task {
    /// True if the reply says `first`.
    async fn run(self, engine: &Engine) -> Result<bool> {
        match self {
            Task::SignIn(user) => return Ok(sign_in(engine, user).await?.rank.is_some()),
            Task::Correct(user) => {
                let (day, wanted) = (
                    DayRef::On(today() - 1),
                    RequestedCorrection::Signed { is_said: true, late: None, first_at: None, last_at: None },
                );
                let (user, reason) = (user.parse().unwrap(), Some(user.into()));
                engine.execute(CorrectDay { reason, ..CorrectDay::new(Name::SIGN, user, day, wanted) }).await?;
            }
            Task::Import => _ = engine.execute_large(large_import(today() - 2)).await?,
            Task::Checkpoint { scrub } => checkpoint(engine, scrub).await?,
        }
        Ok(false)
    }

    fn is_write(&self) -> bool {
        !matches!(self, Task::Checkpoint { .. })
    }
}

/// The writes that the engine shows. Each is whole, with its audit entry, and there is nothing besides.
async fn shown(engine: &Engine, case: &str) -> BTreeSet<Task> {
    let (mut tasks, mut counts, mut trail) = (BTreeSet::new(), [0; 3], Vec::new());
    for task in WORKLOAD {
        match task {
            Task::SignIn(user) if !tasks.contains(&task) && is_signed(engine, user, today()).await => counts[0] += 1,
            Task::Correct(user) if is_signed(engine, user, today() - 1).await => {
                counts[1] += 1;
                trail.push(("sign".to_owned(), user.parse().ok(), Some(user.to_owned())));
            }
            Task::Import if count(engine, today() - 2).await > 0 => {
                counts[2] += LARGE_IMPORT_USERS;
                trail.push(("import".to_owned(), None, None));
            }
            _ => continue,
        }
        tasks.insert(task);
    }
    for (days_ago, expected) in (0..).zip(counts) {
        assert_eq!(count(engine, today() - days_ago).await, expected, "{case}");
    }
    let (entries, _) = engine.audit(Name::SIGN, Default::default(), None, 100).await.unwrap();
    let entries: Vec<_> = entries.into_iter().rev().map(|entry| (entry.action, entry.user, entry.reason)).collect();
    assert_eq!(entries, trail, "{case}");
    tasks
}

#[derive(Default)]
struct Outage {
    /// How many steps pass before one fails.
    countdown: Option<usize>,
    lasts: bool,
    began_at: Option<Step>,
    /// How many batches have begun to commit before it.
    batches: u64,
}

impl Outage {
    fn watch(outage: &Arc<Mutex<Outage>>) -> impl Fn(Step) -> std::result::Result<(), StoreError> + use<> {
        let outage = outage.clone();
        move |step| if outage.lock().fails(step) { Err(fault()) } else { Ok(()) }
    }

    fn fails(&mut self, step: Step) -> bool {
        // The follower looks when it likes, so counting its steps would make runs differ.
        if let Some(left) = self.countdown.filter(|_| !on_follower()) {
            self.countdown = left.checked_sub(1);
            self.batches += u64::from(step == Step::Commit(Lane::Journal));
            self.began_at = (left == 0).then_some(step);
            return left == 0;
        }
        // It is also kept blind after a fault, so that the writer must learn by itself whether a commit landed.
        self.began_at.is_some() && (self.lasts || on_follower())
    }
}

/// Gives the step that failed, or `None` if the workload has fewer steps.
async fn survives_a_fault(index: usize, lasts: bool) -> Option<Step> {
    let (disk, outage) = (Disk::new(), Arc::default());
    let engine = disk.start_watched(Outage::watch(&outage)).await.unwrap();
    *outage.lock() = Outage { countdown: Some(index), lasts, ..Outage::default() };
    let (mut acknowledged, mut failed, mut firsts) = (BTreeSet::new(), Vec::new(), Vec::new());
    let mut failed_while_numbering = false;
    for task in WORKLOAD {
        let earlier_batches = outage.lock().batches;
        match task.run(&engine).await {
            Ok(is_first) => {
                acknowledged.extend(Some(task).filter(Task::is_write));
                firsts.extend(is_first.then_some(task));
            }
            Err(error) => {
                assert_eq!(error, EngineError::Storage(fault()), "{task:?} at step {index}");
                let batches = outage.lock().batches - earlier_batches;
                failed_while_numbering |= failed.is_empty() && task == Task::Import && batches <= NUMBERING_BATCHES;
                failed.push(task);
            }
        }
    }
    let step = outage.lock().began_at;
    let case = &format!("step {index}, {step:?}, which failed {failed:?}");
    assert!(lasts || failed.len() <= 1, "work resumes by itself: {case}");
    let is_read_as_signed = is_signed(&engine, "1", today()).await;
    assert!(is_read_as_signed || !acknowledged.contains(&Task::SignIn("1")), "reads go on: {case}");
    kill(engine).await;

    let engine = disk.start().await;
    let mut expected = acknowledged;
    let is_replayed = lasts && step == Some(Step::Sync(Lane::Journal));
    if (is_replayed || step == Some(Step::Committed(Lane::Journal))) && !failed_while_numbering {
        expected.extend(failed.first().copied().filter(Task::is_write));
    }
    assert_eq!(shown(&engine, case).await, expected, "acknowledged writes, and one whose commit landed: {case}");
    for task in [Task::SignIn("1"), Task::SignIn("2")] {
        let is_first = task.run(&engine).await.unwrap();
        assert_eq!(is_first, expected.insert(task), "{case}");
        let earlier_firsts = firsts.iter().filter(|first| **first == task).count();
        assert!(earlier_firsts + usize::from(is_first) <= 1, "{task:?} was first twice: {case}");
    }
    checkpoint(&engine, false).await.unwrap();
    kill(engine).await;
    disk.assert_no_litter(case);

    let engine = disk.start().await;
    assert_eq!(shown(&engine, case).await, expected, "from the checkpoint: {case}");
    kill(engine).await;
    step
}

async fn survives_each_fault(lasts: bool) {
    let mut steps = Vec::new();
    while let Some(step) = survives_a_fault(steps.len(), lasts).await {
        steps.push(step);
    }
    for kind in [Step::Begin, Step::Statement, Step::Commit, Step::Sync, Step::Committed] {
        assert!(steps.contains(&kind(Lane::Journal)) && steps.contains(&kind(Lane::Bulk)));
    }
}

#[tokio::test]
async fn a_fault_at_any_one_step_loses_nothing_acknowledged() {
    survives_each_fault(false).await;
}

#[tokio::test]
async fn a_database_that_stays_down_from_any_step_on_loses_nothing_acknowledged() {
    survives_each_fault(true).await;
}

#[tokio::test]
async fn after_an_outage_that_hid_a_commit_writes_resume_and_the_retry_is_not_first() {
    let (disk, outage) = (Disk::new(), Arc::default());
    let engine = disk.start_watched(Outage::watch(&outage)).await.unwrap();
    *outage.lock() = Outage { countdown: Some(4), lasts: true, ..Outage::default() };
    for user in ["ana", "ana", "bo"] {
        assert_eq!(sign_in(&engine, user).await, Err(fault().into()));
    }
    assert_eq!(std::mem::take(&mut *outage.lock()).began_at, Some(Step::Committed(Lane::Journal)));

    assert_eq!(sign_in(&engine, "ana").await.unwrap().rank, None);
    assert_eq!(sign_in(&engine, "bo").await.unwrap().rank, Some(2));
    kill(engine).await;
}
