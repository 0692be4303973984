//! Named bitmaps, and when they expire.

use std::ops::Bound;

use crate::bits::Bits;
use crate::ledger::{Name, Timestamp};

#[derive(Clone, Debug, Default)]
pub struct NamedBitmap {
    pub bits: Bits,
    pub expires_at: Option<Timestamp>,
}

/// Two versions of a bitmap are equal if neither has been written since one was cloned from the other.
impl PartialEq for NamedBitmap {
    fn eq(&self, other: &NamedBitmap) -> bool {
        self.expires_at == other.expires_at && self.bits.changed_tiles(&other.bits).next().is_none()
    }
}

impl NamedBitmap {
    fn is_live(&self, now: Timestamp) -> bool {
        self.expires_at.is_none_or(|end| now < end)
    }
}

#[derive(Clone, Debug, Default)]
pub struct NamedBitmaps {
    pub(in crate::ledger) all: imbl::OrdMap<Name, NamedBitmap>,
    expiries: imbl::OrdSet<(Timestamp, Name)>,
}

impl NamedBitmaps {
    /// An expired bitmap reads as missing from the instant that it expires, whenever it is swept away.
    pub fn get(&self, name: &Name, now: Timestamp) -> Option<&NamedBitmap> {
        self.all.get(name).filter(|bitmap| bitmap.is_live(now))
    }

    /// True for a bitmap that has expired, and has not been deleted yet.
    pub fn is_expired(&self, name: &Name, now: Timestamp) -> bool {
        self.all.get(name).is_some_and(|bitmap| !bitmap.is_live(now))
    }

    /// The members of a bitmap, which are none if it is missing.
    pub fn bits(&self, name: &Name, now: Timestamp) -> &Bits {
        self.get(name, now).map_or(Bits::EMPTY, |bitmap| &bitmap.bits)
    }

    pub fn listed<'a>(
        &'a self,
        prefix: &'a str,
        after: Option<&'a str>,
        now: Timestamp,
    ) -> impl Iterator<Item = (&'a Name, &'a NamedBitmap)> {
        let start = after.filter(|after| *after >= prefix).map_or(Bound::Included(prefix), Bound::Excluded);
        let rest = self.all.range::<_, str>((start, Bound::Unbounded));
        rest.take_while(move |(name, _)| name.as_str().starts_with(prefix))
            .filter(move |(_, bitmap)| bitmap.is_live(now))
    }

    pub fn expired(&self, now: Timestamp) -> impl Iterator<Item = &Name> {
        self.expiries.iter().take_while(move |(end, _)| *end <= now).map(|(_, name)| name)
    }

    pub(in crate::ledger) fn bits_mut(&mut self, name: &Name) -> &mut Bits {
        &mut self.all.entry(name.clone()).or_default().bits
    }

    pub(in crate::ledger) fn set_expiry(&mut self, name: &Name, expires_at: Option<Timestamp>) {
        let bitmap = self.all.entry(name.clone()).or_default();
        if let Some(old) = std::mem::replace(&mut bitmap.expires_at, expires_at) {
            self.expiries.remove(&(old, name.clone()));
        }
        self.expiries.extend(expires_at.map(|end| (end, name.clone())));
    }

    pub(in crate::ledger) fn remove(&mut self, name: &Name) -> Bits {
        self.set_expiry(name, None);
        self.all.remove(name).unwrap_or_default().bits
    }
}
