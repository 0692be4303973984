//! The stored keys, the token issuers and the punch terminals.

use std::sync::Arc;

use imbl::{HashMap, OrdMap, OrdSet, ordmap::DiffItem};

use super::{
    issuer::Issuer,
    rejected_lines::RejectedLines,
    seen_lines::{SeenLines, SeenPage},
    stored_key::{KeyDigest, KeyId, StoredKey},
    terminal::{Serial, Terminal, in_access_mode},
};
use crate::{
    bits::Bits,
    cold::SharedPage,
    ledger::{Name, RecordKey, Refusal, UserId, users::erased::Erasure},
};

#[derive(Clone, Debug, Default)]
pub struct AccessRegistry {
    keys: OrdMap<KeyId, Arc<StoredKey>>,
    by_digest: HashMap<KeyDigest, Arc<StoredKey>>,
    by_activity: OrdSet<(Name, KeyId)>,
    by_user: OrdSet<(UserId, KeyId)>,
    pub(in crate::ledger) terminals: OrdMap<Serial, Arc<Terminal>>,
    pub issuers: OrdMap<Name, Arc<Issuer>>,
    pub rejected: RejectedLines,
    pub seen: SeenLines,
}

fn ids_under<'a, K: Ord + Clone>(index: &'a OrdSet<(K, KeyId)>, of: &K) -> impl Iterator<Item = KeyId> + use<'a, K> {
    index.range((of.clone(), KeyId(0))..=(of.clone(), KeyId(u64::MAX))).map(|(_, id)| *id)
}

impl AccessRegistry {
    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub fn key(&self, id: KeyId) -> Option<&Arc<StoredKey>> {
        self.keys.get(&id)
    }

    pub fn key_with(&self, digest: &KeyDigest) -> Option<&Arc<StoredKey>> {
        self.by_digest.get(digest)
    }

    pub fn keys_from(&self, first: KeyId) -> impl DoubleEndedIterator<Item = (KeyId, &Arc<StoredKey>)> {
        self.keys.range(first..).map(|(id, key)| (*id, key))
    }

    pub(in crate::ledger) fn keys_of_activity(&self, activity: &Name) -> impl Iterator<Item = KeyId> {
        ids_under(&self.by_activity, activity)
    }

    pub(in crate::ledger) fn keys_of_user(&self, user: &UserId) -> impl Iterator<Item = KeyId> {
        ids_under(&self.by_user, user)
    }

    pub fn terminal(&self, serial: &Serial) -> Option<&Arc<Terminal>> {
        self.terminals.get(serial)
    }

    pub fn terminals(&self) -> impl Iterator<Item = (&Serial, &Arc<Terminal>)> {
        self.terminals.iter()
    }

    /// What keeps the terminal's punches from being recorded.
    pub fn problem_of(&self, serial: &Serial, terminal: &Terminal) -> Option<Refusal> {
        terminal.status.is_in_access_mode.then(in_access_mode).or_else(|| self.rejected.check_room(serial).err())
    }

    /// Adds, replaces or with `None` deletes a key.
    pub(in crate::ledger) fn set_key(&mut self, id: KeyId, key: Option<Arc<StoredKey>>) {
        if let Some(old) = self.keys.remove(&id) {
            self.by_digest.remove(&old.digest);
            old.restrictions
                .activities
                .iter()
                .flatten()
                .for_each(|name| _ = self.by_activity.remove(&(name.clone(), id)));
            old.restrictions.user.iter().for_each(|user| _ = self.by_user.remove(&(user.clone(), id)));
        }
        if let Some(key) = key {
            self.by_activity.extend(key.restrictions.activities.iter().flatten().map(|name| (name.clone(), id)));
            self.by_user.extend(key.restrictions.user.iter().map(|user| (user.clone(), id)));
            self.by_digest.insert(key.digest, key.clone());
            self.keys.insert(id, key);
        }
    }

    fn line_pages(&self) -> impl Iterator<Item = RecordKey> {
        let rejected = self.rejected.0.keys().map(|(serial, page)| RecordKey::RejectedLines(serial.clone(), *page));
        rejected.chain(self.seen.0.keys().cloned().map(RecordKey::SeenLines))
    }

    pub(in crate::ledger) fn line_page_count(&self) -> usize {
        self.rejected.0.len() + self.seen.0.len()
    }

    /// The pages of rejected and of seen lines that the erasure changes, among those that differ from `earlier`'s.
    pub(in crate::ledger) fn pages_losing_lines(&self, erasure: &Erasure, earlier: &AccessRegistry) -> Vec<RecordKey> {
        let rejected = written(&earlier.rejected.0, &self.rejected.0)
            .filter(|((serial, _), lines)| lines.iter().any(|line| erasure.takes_rejected(serial, line)))
            .map(|((serial, page), _)| RecordKey::RejectedLines(serial.clone(), *page));
        let seen = written(&earlier.seen.0, &self.seen.0)
            .filter(|(key, page)| page.read().users().any(|user| erasure.takes_seen(key, user)));
        rejected.chain(seen.map(|(key, _)| RecordKey::SeenLines(key.clone()))).collect()
    }

    /// True if a terminal has sent a line under one of these numbers since `earlier`.
    pub(in crate::ledger) fn has_more_lines_of(&self, users: &Bits, earlier: &AccessRegistry) -> bool {
        let count = |page: &SharedPage<SeenPage>| page.read().users().filter(|user| users.contains(*user)).count();
        let mut pages = written(&earlier.seen.0, &self.seen.0);
        !users.is_empty() && pages.any(|(key, page)| count(page) > earlier.seen.0.get(key).map_or(0, count))
    }

    pub(in crate::ledger) fn keys_changed_since<'a>(
        &'a self,
        earlier: &'a AccessRegistry,
    ) -> impl Iterator<Item = KeyId> {
        changed(&earlier.keys, &self.keys).map(|(id, _)| *id)
    }

    /// Takes over whatever differs between the two.
    pub(in crate::ledger) fn catch_up(&mut self, then: &AccessRegistry, now: &AccessRegistry) {
        fn copy<K: Ord + Clone, V: PartialEq + Clone>(own: &mut OrdMap<K, V>, then: &OrdMap<K, V>, now: &OrdMap<K, V>) {
            for (key, value) in changed(then, now) {
                match value {
                    Some(value) => own.insert(key.clone(), value.clone()),
                    None => own.remove(key),
                };
            }
        }
        let AccessRegistry { keys, by_digest: _, by_activity: _, by_user: _, terminals, issuers, rejected, seen } = now;
        changed(&then.keys, keys).for_each(|(id, key)| self.set_key(*id, key.cloned()));
        (self.terminals, self.issuers) = (terminals.clone(), issuers.clone());
        copy(&mut self.rejected.0, &then.rejected.0, &rejected.0);
        copy(&mut self.seen.0, &then.seen.0, &seen.0);
    }

    pub(in crate::ledger) fn record_keys(&self) -> impl Iterator<Item = RecordKey> {
        let terminals = self.terminals.keys().cloned().map(RecordKey::Terminal);
        let issuers = self.issuers.keys().cloned().map(RecordKey::Issuer);
        self.keys.keys().copied().map(RecordKey::StoredKey).chain(terminals).chain(issuers).chain(self.line_pages())
    }
}

fn written<'a, K: Ord, V: PartialEq>(
    earlier: &'a OrdMap<K, V>,
    now: &'a OrdMap<K, V>,
) -> impl Iterator<Item = (&'a K, &'a V)> {
    changed(earlier, now).filter_map(|(key, value)| Some((key, value?)))
}

/// An entry that was removed has no value.
fn changed<'a, K: Ord, V: PartialEq>(
    earlier: &'a OrdMap<K, V>,
    now: &'a OrdMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>)> {
    earlier.diff(now).map(|difference| match difference {
        DiffItem::Add(key, value) | DiffItem::Update { new: (key, value), .. } => (key, Some(value)),
        DiffItem::Remove(key, _) => (key, None),
    })
}
