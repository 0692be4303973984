//! The orders that an activity remembers, by user and by when they expire.

use imbl::ordmap::DiffItem;

use super::order::{Order, OrderId, OrderKind};
use crate::ledger::Timestamp;

type Key = (u64, OrderKind, OrderId);

#[derive(Clone, Debug, Default)]
pub struct Orders {
    by_user: imbl::OrdMap<Key, Order>,
    by_expiry: imbl::OrdSet<(i64, Key)>,
}

impl Orders {
    pub(in crate::ledger) fn len(&self) -> usize {
        self.by_user.len()
    }

    /// An order counts as forgotten from the instant that it expires, whenever it is swept away.
    pub fn get(&self, user: u64, kind: OrderKind, id: OrderId, now: Timestamp) -> Option<&Order> {
        self.by_user.get(&(user, kind, id)).filter(|order| now.timestamp_millis() < order.expires_at_millis)
    }

    pub fn starting_at(&self, user: u64) -> impl Iterator<Item = (u64, &Order)> {
        self.by_user.range((user, OrderKind::Freezes, OrderId([0; 16]))..).map(|((user, ..), order)| (*user, order))
    }

    pub fn of_user(&self, user: u64) -> impl Iterator<Item = &Order> {
        self.starting_at(user).take_while(move |(owner, _)| *owner == user).map(|(_, order)| order)
    }

    /// The owner of each order that was added, changed or removed since `earlier` was cloned from these.
    pub(in crate::ledger) fn changed_since<'a>(&'a self, earlier: &'a Orders) -> impl Iterator<Item = u64> {
        earlier.by_user.diff(&self.by_user).map(|difference| match difference {
            DiffItem::Add(key, _) | DiffItem::Update { new: (key, _), .. } | DiffItem::Remove(key, _) => key.0,
        })
    }

    /// The oldest first.
    pub fn expired(&self, at_millis: i64) -> impl Iterator<Item = (u64, &Order)> {
        let keys = self.by_expiry.iter().take_while(move |(expiry, _)| *expiry <= at_millis);
        keys.map(|(_, key)| (key.0, &self.by_user[key]))
    }

    pub(in crate::ledger) fn insert(&mut self, user: u64, order: Order) {
        self.remove(user, &order);
        self.by_user.insert((user, order.kind, order.id), order);
        self.by_expiry.insert((order.expires_at_millis, (user, order.kind, order.id)));
    }

    pub(in crate::ledger) fn remove(&mut self, user: u64, order: &Order) {
        let key = (user, order.kind, order.id);
        self.by_user.remove(&key).into_iter().for_each(|old| _ = self.by_expiry.remove(&(old.expires_at_millis, key)));
    }
}
