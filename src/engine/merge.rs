//! Bulk sign-ins. They are tried on a snapshot first, so that a repeat or a dry run writes nothing.

use super::{Engine, Result};
use crate::ledger::{
    MergeCounts,
    commands::{Barrier, MergePunches},
};

/// Ids that are looked up under one hold of the lock.
const LOOKUPS: usize = 4_096;

impl Engine {
    pub async fn merge(&self, mut merge: MergePunches, dry_run: bool) -> Result<MergeCounts> {
        self.read(|ledger, now| merge.check(ledger, now)).await?;
        let preview = self.run_blocking(move |engine| {
            // New ids get numbers that nobody has, which is all that counting needs.
            let (activity, mut unused) = {
                let ledger = &engine.loaded()?.ledger;
                (ledger.activities.get(&merge.activity)?.clone(), ledger.dictionary.text_ids().next_number()..)
            };
            let (first_unused, mut ids, mut numbers) =
                (unused.start, merge.punches.text_ids.ids().peekable(), Vec::new());
            while ids.peek().is_some() {
                let dictionary = &engine.loaded()?.ledger.dictionary;
                let number =
                    |id| dictionary.number(&id).filter(|known| *known < first_unused).or_else(|| unused.next());
                numbers.extend(ids.by_ref().take(LOOKUPS).filter_map(number));
            }
            drop(ids);
            Ok((merge.punches.preview(&activity, numbers), merge))
        });
        let (previewed, merge) = preview.await?;
        match previewed {
            (counts, _) if dry_run => Ok(counts),
            (counts, false) => self.execute(Barrier).await.map(|()| counts),
            (_, true) => self.execute(merge).await,
        }
    }
}
