//! Which users were merged into which account. Their ids stay in feeds and audit trails, until the account is erased.

use imbl::ordset::DiffItem;

use crate::{
    bits::Bits,
    ledger::{RecordKey, core::changes::Changes},
};

const ACCOUNTS_PER_PAGE: u64 = 1_024;

type Pairs = imbl::OrdSet<(u64, u64)>;

/// It names users by number. An id that is used again can be merged into a second account.
#[derive(Clone, Debug, Default)]
pub struct FormerIds {
    by_account: Pairs,
    by_former: Pairs,
}

fn paired_with(pairs: &Pairs, user: u64) -> impl Iterator<Item = u64> {
    pairs.range((user, 0)..=(user, u64::MAX)).map(|(_, other)| *other)
}

impl FormerIds {
    pub(in crate::ledger) fn len(&self) -> usize {
        self.by_account.len()
    }

    pub fn of(&self, account: u64) -> impl Iterator<Item = u64> {
        paired_with(&self.by_account, account)
    }

    /// Those that the id was merged into.
    pub fn accounts_of(&self, former: u64) -> impl Iterator<Item = u64> {
        paired_with(&self.by_former, former)
    }

    pub fn was_merged(&self, user: u64) -> bool {
        self.accounts_of(user).next().is_some()
    }

    pub(in crate::ledger) fn insert(&mut self, account: u64, former: u64) {
        self.by_account.insert((account, former));
        self.by_former.insert((former, account));
    }

    fn remove(&mut self, account: u64, former: u64, changes: &mut Changes) {
        self.by_account.remove(&(account, former));
        self.by_former.remove(&(former, account));
        changes.note(RecordKey::FormerIds(account / ACCOUNTS_PER_PAGE));
    }

    /// The account also takes over the ids that were merged into `from`.
    pub(in crate::ledger) fn merge(&mut self, account: u64, from: u64, changes: &mut Changes) {
        let earlier = Vec::from_iter(self.of(from));
        earlier.iter().for_each(|former| self.remove(from, *former, changes));
        earlier.into_iter().chain([from]).filter(|id| *id != account).for_each(|id| self.insert(account, id));
        changes.note(RecordKey::FormerIds(account / ACCOUNTS_PER_PAGE));
    }

    pub(in crate::ledger) fn forget(&mut self, user: u64, changes: &mut Changes) {
        let as_former = self.accounts_of(user).map(|account| (account, user));
        for (account, former) in Vec::from_iter(self.of(user).map(|former| (user, former)).chain(as_former)) {
            self.remove(account, former, changes);
        }
    }

    /// Each account and former id that were joined or parted since `earlier` was cloned from these.
    pub(super) fn changed_since<'a>(&'a self, earlier: &'a FormerIds) -> impl Iterator<Item = [u64; 2]> {
        let pairs = earlier.by_account.diff(&self.by_account);
        pairs.map(|(DiffItem::Add(pair) | DiffItem::Remove(pair))| [pair.0, pair.1])
    }

    /// These are `then` without the users, and become `now` without them.
    pub(super) fn catch_up(&mut self, then: &FormerIds, now: &FormerIds, users: &Bits, changes: &mut Changes) {
        for [account, former] in now.changed_since(then) {
            if now.by_account.contains(&(account, former)) && !users.contains(account) && !users.contains(former) {
                self.insert(account, former);
            } else {
                self.remove(account, former, changes);
            }
        }
    }

    pub(in crate::ledger) fn page(&self, page: u64) -> Vec<(u64, u64)> {
        let rest = self.by_account.range((page * ACCOUNTS_PER_PAGE, 0)..);
        rest.take_while(|(account, _)| account / ACCOUNTS_PER_PAGE == page).copied().collect()
    }

    pub(in crate::ledger) fn record_keys(&self) -> impl Iterator<Item = RecordKey> {
        let first_from = move |page: u64| {
            self.by_account
                .range((page * ACCOUNTS_PER_PAGE, 0)..)
                .next()
                .map(|(account, _)| account / ACCOUNTS_PER_PAGE)
        };
        std::iter::successors(first_from(0), move |page| first_from(page + 1)).map(RecordKey::FormerIds)
    }
}
