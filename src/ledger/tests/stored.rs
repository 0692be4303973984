//! A ledger with its journal and checkpoint as encoded bytes, so that it can be restarted.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::ledger::{
    Activity, Day, Event, Ledger, Name, RecordKey, Refusal, Timestamp, Totals,
    commands::{Command, DropOldDays},
    format,
};

#[derive(Default)]
pub struct StoredLedger {
    pub ledger: Ledger,
    pub records: BTreeMap<RecordKey, Vec<u8>>,
    /// The last batch that `records` holds.
    checkpoint: u64,
    /// The batches after it.
    journal: Vec<Vec<u8>>,
}

impl StoredLedger {
    fn last_batch(&self) -> u64 {
        self.checkpoint + self.journal.len() as u64
    }

    pub fn execute<C: Command>(&mut self, command: C, now: Timestamp) -> Result<C::Reply, Refusal> {
        let mut decision = command.decide(&self.ledger, now)?;
        let events: Vec<Event> = command.prepared_event().into_iter().chain(decision.events).collect();
        if !events.is_empty() {
            self.journal.push(events.iter().flat_map(format::encode).collect());
            let effect = self.ledger.apply(self.last_batch(), &events);
            command.finish(&mut decision.reply, effect, &self.ledger);
        }
        Ok(decision.reply)
    }

    /// True if any day was dropped.
    pub fn drop_old_days(&mut self, name: &Name, now: Timestamp) -> bool {
        let activity = self.ledger.activities.get(name).unwrap().clone();
        let today = activity.settings.today(now, None);
        DropOldDays::prepare(activity, today).map(|command| self.execute(command, now).unwrap()).is_some()
    }

    /// Totals that are ready to be installed, for however short a history, and the snapshot that they are of.
    pub fn count_totals(&mut self, name: &Name, today: Day) -> Option<(Totals, Arc<Activity>)> {
        let activity = self.ledger.start_counting_totals(name, today - 2)?;
        (!activity.is_carried(today - 2)).then(|| (Totals::to_cache(&activity, today - 2), activity))
    }

    /// Writes only the records that the ledger says have changed.
    pub fn take_checkpoint(&mut self) {
        let state = self.ledger.snapshot();
        for key in self.ledger.changed_after(self.checkpoint) {
            match state.record(&key) {
                Some(record) => self.records.insert(key, format::encode(&record)),
                None => self.records.remove(&key),
            };
        }
        assert_eq!(BTreeSet::from_iter(self.records.keys().cloned()), state.record_keys().collect());
        self.checkpoint = self.last_batch();
        self.journal.clear();
        self.ledger.forget_changes_through(self.checkpoint);
    }

    /// Loads the records backwards, since tiles may come before their activity.
    pub fn restart(&mut self) {
        self.ledger = Ledger::default();
        for (key, bytes) in self.records.iter().rev() {
            self.ledger.load(key, format::decode(bytes).unwrap()).unwrap();
        }
        for (batch, bytes) in (self.checkpoint + 1..).zip(&self.journal) {
            self.ledger.apply(batch, &format::decode_events(bytes).unwrap());
        }
    }
}
