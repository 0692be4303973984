//! About how much memory a ledger takes.

use crate::{
    bits::Bits,
    ledger::{Activity, DayRange, LedgerSnapshot, Member, Record, format},
};

/// What a tile, a page or a set takes besides its contents, in a file or not.
const HANDLE_BYTES: u64 = 96;
/// An order, a stored key, a terminal, a rejected line or a merged id, with its indexes.
const ENTRY_BYTES: u64 = 256;
/// An id's place in the dictionary's tables.
const ID_BYTES: u64 = 12;

pub(in crate::ledger) fn bytes_of_set(users: &Bits) -> u64 {
    users.tiles().map(|(_, tile)| HANDLE_BYTES + tile.bytes_in_memory()).sum::<u64>() + HANDLE_BYTES
}

impl Activity {
    fn estimated_bytes(&self) -> u64 {
        let sets = self.sets().map(|(_, users)| bytes_of_set(users));
        let pages = self.recorded_days(DayRange::ALL).flat_map(|(_, marks)| marks.facts.0.values());
        let members = self.roster.members.values().map(|member| {
            let name = member.name.as_ref().map_or(0, |name| name.len());
            2 * size_of::<Member>() + name + size_of::<u64>() * member.schedules.cycle_days()
        });
        let rest = members.sum::<usize>() + 4 * format::encode(&Record::Activity(self.settings.clone())).len();
        sets.chain(pages.map(|page| HANDLE_BYTES + page.bytes_in_memory())).sum::<u64>()
            + rest as u64
            + ENTRY_BYTES * self.orders.len() as u64
    }
}

impl LedgerSnapshot {
    /// The daily job's caches are left out.
    pub fn estimated_bytes(&self) -> u64 {
        let access = &self.access;
        let ids = self.text_ids.chunks().iter().map(|chunk| chunk.bytes(ID_BYTES));
        let lines = access.seen.0.values().map(|page| HANDLE_BYTES + page.bytes_in_memory());
        let rejected: usize = access.rejected.0.values().map(|page| page.len()).sum();
        let entries = access.key_count() + access.terminals.len() + rejected + self.former_ids.len();
        self.activities.iter().map(|activity| activity.estimated_bytes()).chain(ids).chain(lines).sum::<u64>()
            + self.bitmaps.estimated_bytes()
            + ENTRY_BYTES * entries as u64
    }
}
