//! Freeing the ids that nothing refers to, such as those that a refused import had given numbers.
//!
//! They are searched for on a snapshot. From before that until they are freed, the ledger watches which users the
//! events name, and those are spared.

use super::{dictionary::FIRST_TEXT_NUMBER, renumbering::users_in};
use crate::{
    bits::Bits,
    ledger::{
        Background, Command, Cost, Decision, Event, Ledger, Record, RecordKey, Refusal, Timestamp,
        punches::pages::user_at,
    },
};

/// The numbers that have an id, and that no record names. It is incomplete, and of no use, once `background` is stopped.
pub fn numbers_in_no_record(background: &Background) -> Bits {
    let ledger = background.ledger;
    let mut unused = ledger.text_ids.numbers_with_ids();
    for key in ledger.record_keys() {
        if unused.is_empty() || background.stop.is_set() {
            return Bits::default();
        }
        let may_name_any = match &key {
            RecordKey::ActivityTile(.., tile) | RecordKey::BitmapTile(_, tile) => unused.tile(*tile).is_some(),
            RecordKey::Facts(.., page) => unused.count_in(user_at(*page, 0)..=user_at(*page + 1, 0)) > 0,
            _ => true,
        };
        let named = match may_name_any.then(|| ledger.record(&key)).flatten() {
            None => continue,
            // With a number, a key's user can be erased even if nothing else is known of them.
            Some(Record::StoredKey(key)) => {
                background.numbers(key.restrictions.user.clone().into_iter()).into_iter().flatten().collect()
            }
            Some(record) => users_in(&key, &record),
        };
        unused.remove_all(&named.and(&unused));
    }
    unused
}

/// Frees those of the numbers that no event has named since `Ledger::watch_users`. It is outdated if that is not known.
pub struct FreeIds(pub Bits);

impl FreeIds {
    pub const MOST: usize = 1_000;
}

impl Command for FreeIds {
    /// How many were freed.
    type Reply = u64;

    fn cost(&self) -> Cost {
        Cost::of_ids(self.0.len() as usize)
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<u64>, Refusal> {
        let numbers = self.0.minus(ledger.watched_users.as_ref().ok_or(Refusal::Outdated)?);
        let count = numbers.len();
        Ok(Decision::new((count > 0).then_some(Event::IdsFreed { numbers }), count))
    }
}

impl Ledger {
    /// Starts or ends noting the users that events name.
    pub fn watch_users(&mut self, is_on: bool) {
        self.watched_users = is_on.then(Bits::default);
    }

    /// Call it before the event is applied. One that is not known to name nobody else ends the watch.
    pub(in crate::ledger) fn note_watched_users(&mut self, event: &Event) {
        let Some(mut named) = self.watched_users.take() else { return };
        if event.cost() > Cost::ONE_BATCH {
            return;
        }
        let ids = event.subject().map(|(_, user)| user.clone()).into_iter().chain(event.ids_to_number());
        for number in ids.filter_map(|id| self.dictionary.number(&id)).filter(|number| *number >= FIRST_TEXT_NUMBER) {
            named.set(number, true);
        }
        match event {
            Event::DaysChanged { days, .. } => {
                for change in days.values() {
                    named.add_all(&change.facts.users());
                    change
                        .marks
                        .values()
                        .flat_map(|mark| [&mark.added, &mark.removed])
                        .for_each(|set| named.add_all(set));
                }
            }
            Event::BitsReplaced { bits, tiles, .. } if tiles.is_empty() => {
                bits.iter().for_each(|set| named.add_all(set))
            }
            Event::BitsEdited { added: users, .. } | Event::Earned { users, .. } | Event::RunsJoined { users, .. } => {
                named.add_all(users)
            }
            Event::BitsChanged { .. }
            | Event::BitsCombined { .. }
            | Event::BitmapDeleted { .. }
            | Event::ExpirySet { .. }
            | Event::LengthSet { .. }
            | Event::ChangeNumbered { .. }
            | Event::MembersChanged { .. }
            | Event::KeySet { .. }
            | Event::IssuerSet { .. }
            | Event::TerminalSet { .. }
            | Event::LinesReceived { .. }
            | Event::IdsNumbered { .. }
            | Event::IdsFreed { .. } => {}
            _ if event.subject().is_some() => {}
            _ => return,
        }
        self.watched_users = Some(named);
    }

    pub(in crate::ledger) fn free_ids(&mut self, numbers: &Bits) {
        // The ids have to leave the files as an erased one does, since no later erasure could find them.
        self.erase_ids(numbers, None);
        self.dictionary.shrink_some_tables();
        self.last_freeing = self.changes.batch;
    }
}
