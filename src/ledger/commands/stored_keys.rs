//! Making and deleting stored keys, and taking an activity out of them.

use std::sync::Arc;

use super::{Command, Decision, lock};
use crate::{
    ledger::{Cost, Event, KeyId, Ledger, Name, Refusal, StoredKey, Timestamp},
    limits,
};

pub struct CreateKey {
    pub key: Arc<StoredKey>,
    /// It goes into the id, so that a deleted key's is not given again.
    pub random: u16,
}

impl Command for CreateKey {
    type Reply = KeyId;

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<KeyId>, Refusal> {
        let (key, doors) = (&self.key, &ledger.doors);
        key.check()?;
        if key.expires_at.is_some_and(|end| end <= now) {
            return Err(Refusal::Invalid("`expires_at` has passed already".into()));
        }
        // A name that is free now would open whatever activity is later made under it.
        key.restrictions.activities.iter().flatten().try_for_each(|name| ledger.activities.get(name).map(drop))?;
        Refusal::check_limit(doors.key_count() + 1, limits::STORED_KEYS, "stored keys")?;
        let of_user = key.restrictions.user.as_ref().map_or(0, |user| doors.keys_of_user(user).count());
        Refusal::check_limit(of_user + 1, limits::KEYS_PER_USER, "keys of one user")?;
        let latest = doors.keys_from(KeyId(0)).next_back().map_or(0, |(id, _)| id.0 >> u16::BITS);
        let id = KeyId((now.timestamp_millis().max(0) as u64).max(latest + 1) << u16::BITS | u64::from(self.random));
        Ok(Decision::new([Event::KeySet { id, key: Some(key.clone()) }], id))
    }
}

pub struct DeleteKey(pub KeyId);

impl Command for DeleteKey {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        ledger.doors.key(self.0).ok_or_else(|| Refusal::NotFound(format!("there is no key {}", self.0)))?;
        Ok(Decision::new([Event::KeySet { id: self.0, key: None }], ()))
    }
}

/// For each key that lists the activity, the event that takes it out.
pub(super) fn detaching<'a>(ledger: &'a Ledger, activity: &'a Name) -> impl Iterator<Item = Event> + 'a {
    ledger.doors.keys_of_activity(activity).map(|id| Event::KeySet {
        id,
        key: ledger.doors.key(id).and_then(|key| key.without_activity(activity)).map(Arc::new),
    })
}

/// An activity can have a key for each of its users, which is too many for one command. So before it is deleted, this
/// takes it out of some of them, until few enough are left.
pub struct DetachSomeKeys(pub Name);

impl Command for DetachSomeKeys {
    /// False once it had nothing to do.
    type Reply = bool;

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<bool>, Refusal> {
        const KEYS_PER_COMMAND: usize = 256;
        lock::check_deletion(&ledger.activities.get(&self.0)?.settings)?;
        let has_many = ledger.doors.keys_of_activity(&self.0).nth(KEYS_PER_COMMAND).is_some();
        Ok(Decision::new(detaching(ledger, &self.0).take(if has_many { KEYS_PER_COMMAND } else { 0 }), has_many))
    }
}
