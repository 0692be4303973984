//! What a panic costs: one request in a report, and a reload in the writer.

use super::{Disk, is_signed, kill, prelude::*, sign_in, today};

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

#[tokio::test]
async fn a_panic_in_the_writer_reloads_the_data_and_loses_nothing() {
    let disk = Disk::new();
    let engine = disk.start().await;
    sign_in(&engine, "ana").await.unwrap();
    assert_eq!(engine.execute(Bug).await, Err(EngineError::Loading));
    while sign_in(&engine, "bo").await.is_err() {
        tokio::task::yield_now().await;
    }
    assert!(is_signed(&engine, "ana", today()).await && is_signed(&engine, "bo", today()).await);
    kill(engine).await;
}
