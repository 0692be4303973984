//! A large write that other writes keep outdating.

use super::{Disk, kill, prelude::*};
use crate::ledger::{Background, LargeCommand, Prepared};

struct AlwaysOutdated;

impl LargeCommand for AlwaysOutdated {
    type Reply = ();
    /// Whether it was prepared on the writer, where nothing can outdate it.
    type Basis = bool;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::UNKNOWN
    }

    fn target(&self) -> Option<&[u8]> {
        None
    }

    fn prepare(&self, _: &Background) -> Result<Prepared<bool>, Refusal> {
        let basis = crate::engine::worker::STEP_OF_THIS_THREAD.get() == "writer";
        Ok(Prepared { events: vec![Event::BitmapsFlushed], basis })
    }

    fn confirm(&self, is_on_writer: &bool, _: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        is_on_writer.then(|| Decision { events: Vec::new(), audit: Vec::new(), reply: () }).ok_or(Refusal::Outdated)
    }
}

#[tokio::test]
async fn it_is_refused_as_busy_and_never_runs_on_the_writer() {
    let disk = Disk::new();
    let engine = disk.start().await;
    let before = engine.read_context().await.unwrap().position;
    assert_eq!(engine.execute_large(AlwaysOutdated).await, Err(Refusal::Outdated.into()));
    assert_eq!(engine.read_context().await.unwrap().position, before);
    kill(engine).await;
}
