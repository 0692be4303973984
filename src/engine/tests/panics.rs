//! What a panic costs: one request in a report, and the process in the writer.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Resource, Rlimit, Signal, setrlimit};

use super::{Disk, NOW, is_signed, kill, prelude::*, sign_in, today};

#[tokio::test]
async fn a_panic_in_a_report_costs_one_request() {
    let disk = Disk::new();
    let engine = disk.start().await;
    // More than there are slots, so that a slot that leaked would show.
    for _ in 0..=limits::REPORTS_RUNNING {
        let report = engine.report(|context| Ok(Scan::new(0..2, &context.stop).count(|_| panic!("a bug"))));
        assert_eq!(report.await, Err(EngineError::Panicked));
        assert_eq!(engine.reports.running_and_waiting(), (0, 0));
    }
    sign_in(&engine, "ana").await.unwrap();
    assert_eq!(engine.report(|context| Ok(context.ledger.activities.iter().count())).await, Ok(1));
    kill(engine).await;
}

struct Bug;

impl Command for Bug {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn decide(&self, _: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        panic!("a bug in a command")
    }
}

/// Set for the child in which the writer panics: the path of its database.
const CHILD_DATABASE: &str = "DAYBIT_TEST_PANICKING_WRITER";

async fn sign_in_and_meet_a_bug(database: &str) {
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) }).unwrap();
    let clock = Clock::frozen_at(NOW.parse().unwrap());
    let options = Options::with_clock(clock);
    let engine = Engine::new(Store::open(database).unwrap(), options);
    engine.open().await.unwrap();
    sign_in(&engine, "ana").await.unwrap();
    assert_eq!(engine.execute(Bug).await, Err(EngineError::Panicked));
    // This joins the writer, so the child ends well only if the writer's thread has ended alone.
    let _ = engine.stop().await;
}

#[tokio::test]
async fn a_panic_in_the_writer_stops_the_process_and_loses_nothing() {
    if let Ok(database) = std::env::var(CHILD_DATABASE) {
        return sign_in_and_meet_a_bug(&database).await;
    }
    let (disk, mut child) = (Disk::new(), std::process::Command::new(std::env::current_exe().unwrap()));
    child.args(["a_panic_in_the_writer_stops_the_process", "--nocapture"]).env(CHILD_DATABASE, disk.path());
    let output = child.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.signal(), Some(Signal::ABORT.as_raw()), "{log}");
    assert!(log.contains("a bug in a command"), "{log}");

    let engine = disk.start().await;
    assert!(is_signed(&engine, "ana", today()).await);
    kill(engine).await;
}
