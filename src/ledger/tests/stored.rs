//! A ledger with its journal and checkpoint as encoded bytes, so that it can be restarted.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use tempfile::TempDir;

use super::prelude::*;
use crate::{cold::Cache, ledger::core::cooling::Cooling};

#[derive(Default)]
pub struct StoredLedger {
    pub ledger: Ledger,
    pub records: BTreeMap<RecordKey, Vec<u8>>,
    /// The last batch that `records` holds.
    pub checkpoint: u64,
    /// The batches after it.
    pub journal: Vec<Vec<u8>>,
    /// What the last command has added to the audit trail.
    pub audit: Vec<AuditChange>,
    pub cold: ColdFiles,
}

/// If they are there, every day goes to them after each batch. `DAYBIT_TEST_COLD` gives them to all tests.
pub struct ColdFiles(Option<(Cache, TempDir)>);

impl ColdFiles {
    pub fn in_use() -> ColdFiles {
        let folder = TempDir::new().unwrap();
        ColdFiles(Some((Cache::new(folder.path().into(), 1 << 20), folder)))
    }

    fn cool(&self, ledger: &mut Ledger) {
        let (Some((cache, _)), state) = (&self.0, ledger.snapshot()) else { return };
        // Two flipped bits stay in memory, and a third has the tile written anew.
        let due = state.records_to_cool(Cooling { before: Day::LAST, least_bytes: 1, rewrites: false });
        let is_flipped = |key: &RecordKey| matches!(state.record(key), Some(Record::Tile(tile)) if tile.is_cold());
        let keys = Vec::from_iter(due.filter(|(key, bytes)| *bytes > 6 || !is_flipped(key)).map(|(key, _)| key));
        let items = cache.keep(keys.iter().map(|key| state.record(key).unwrap().contents().unwrap()), 0).unwrap();
        keys.iter().zip(items).for_each(|(key, item)| ledger.cool(key, &state, item).unwrap());
        cache.sweep().unwrap();
    }
}

impl Default for ColdFiles {
    fn default() -> ColdFiles {
        if std::env::var_os("DAYBIT_TEST_COLD").is_some() { ColdFiles::in_use() } else { ColdFiles(None) }
    }
}

impl StoredLedger {
    pub fn last_batch(&self) -> u64 {
        self.checkpoint + self.journal.len() as u64
    }

    pub fn execute<C: Command>(&mut self, command: C, now: Timestamp) -> Result<C::Reply, Refusal> {
        self.commit(command, LargeEvents::default(), now)
    }

    /// Takes a large command through all its steps, with nothing in between.
    pub fn execute_large<L: LargeCommand>(&mut self, command: L, now: Timestamp) -> Result<L::Reply, Refusal> {
        let (confirm, mut events) = self.prepare(command, now)?;
        self.number_ids(&events, now);
        self.precompute(&mut events, now);
        self.commit(confirm, events, now)
    }

    fn in_background<T>(&self, now: Timestamp, work: impl FnOnce(&Background) -> T) -> T {
        let (ledger, stop) = (&self.ledger.snapshot(), &StopFlag::default());
        work(&Background { may_scan: true, ledger, now, stop, dictionary: &|read| read(&self.ledger.dictionary) })
    }

    pub fn number_ids_of(&mut self, command: &impl LargeCommand, now: Timestamp) {
        self.execute(NumberIds(command.ids_to_number(&self.ledger.snapshot()).collect()), now).unwrap();
    }

    pub fn prepare<L: LargeCommand>(
        &mut self,
        command: L,
        now: Timestamp,
    ) -> Result<(Confirm<L>, LargeEvents), Refusal> {
        self.number_ids_of(&command, now);
        let Prepared { events, basis } = self.in_background(now, |background| command.prepare(background))?;
        Ok((
            Confirm { command: command.into(), basis: basis.into(), prepared_after: self.last_batch() },
            LargeEvents::new(events),
        ))
    }

    pub fn number_ids(&mut self, events: &LargeEvents, now: Timestamp) {
        self.execute(NumberIds(events.events().iter().flat_map(Event::ids_to_number).collect()), now).unwrap();
    }

    pub fn precompute(&self, events: &mut LargeEvents, now: Timestamp) {
        self.in_background(now, |background| events.precompute(background));
    }

    pub fn commit<C: Command>(
        &mut self,
        command: C,
        prepared: LargeEvents,
        now: Timestamp,
    ) -> Result<C::Reply, Refusal> {
        let mut decision = command.decide(&self.ledger, now)?;
        decision.events.extend(self.ledger.consequences(prepared.events().iter().chain(&decision.events), now));
        let bytes: Vec<u8> = prepared.events().iter().chain(&decision.events).flat_map(format::encode).collect();
        if !bytes.is_empty() {
            self.journal.push(bytes);
            let has_prepared = !prepared.events().is_empty();
            let effects = [
                self.ledger.apply_large(self.last_batch(), prepared),
                self.ledger.apply(self.last_batch(), &decision.events),
            ];
            command.finish(&mut decision.reply, effects[usize::from(!has_prepared)], &self.ledger);
            self.ledger.garbage.take();
            self.cold.cool(&mut self.ledger);
        }
        self.audit = decision.audit;
        Ok(decision.reply)
    }

    /// True if any day was dropped.
    pub fn drop_old_days(&mut self, name: &Name, now: Timestamp) -> bool {
        let today = self.ledger.activities.get(name).unwrap().settings.today(now, None);
        self.execute_large(DropOldDays { activity: name.clone(), today }, now).unwrap().is_some()
    }

    /// Totals that are ready to be installed, for however short a history, and the snapshot that they are of.
    pub fn count_totals(&mut self, name: &Name, today: Day) -> Option<(Totals, Arc<Activity>)> {
        let activity = self.ledger.start_counting_totals(name, today - 2)?;
        (!activity.is_carried(today - 2)).then(|| (Totals::to_cache(&activity, today - 2), activity))
    }

    /// Writes only the records that the ledger says have changed.
    pub fn take_checkpoint(&mut self) {
        let state = self.ledger.snapshot();
        let changed = self.ledger.changed_after(self.checkpoint);
        let masked = changed.masked_users();
        // A start would take the masked users out.
        for (key, bytes) in self.records.iter_mut().filter(|(key, _)| key.is_masked_by(&masked)) {
            let (RecordKey::ActivityTile(.., number), Ok(Record::Tile(tile))) = (key, format::decode(bytes)) else {
                continue;
            };
            *bytes = tile
                .without(masked.tile(*number).unwrap())
                .map_or(Vec::new(), |left| format::encode(&Record::Tile(left)));
        }
        for key in changed.keys() {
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

    pub fn restarted(&self) -> StoredLedger {
        let (records, journal) = (self.records.clone(), self.journal.clone());
        let mut copy = StoredLedger { records, checkpoint: self.checkpoint, journal, ..StoredLedger::default() };
        copy.restart();
        copy
    }

    /// Loads the records backwards, since tiles may come before their activity.
    pub fn restart(&mut self) {
        self.ledger = Ledger::default();
        for (key, bytes) in self.records.iter().rev() {
            self.ledger.load(key, format::decode(bytes).unwrap()).unwrap();
        }
        self.ledger.finish_loading(self.checkpoint);
        for (batch, bytes) in (self.checkpoint + 1..).zip(&self.journal) {
            self.ledger.apply(batch, &format::read_events(&bytes[..]).unwrap());
        }
    }
}
