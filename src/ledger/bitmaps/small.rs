//! The bitmaps that have few users. An application may have one for each of its items, so they share pages of bytes.

use std::{collections::BTreeMap, ops::Bound, sync::Arc};

use imbl::{OrdMap, OrdSet, ordmap::DiffItem};

use super::{
    named_bitmaps::NamedBitmap,
    small_page::{Entry, MOST_KEYS_IN_A_PAGE, SmallPage, starts_a_page},
};
use crate::ledger::{BitmapKey, RecordKey, core::changes::Changes};

#[derive(Clone, Debug, Default)]
pub(super) struct SmallBitmaps {
    /// By the key that each starts at. None is empty.
    pub pages: OrdMap<BitmapKey, Arc<SmallPage>>,
    /// Each page's first expiry.
    expiries: OrdSet<(i64, BitmapKey)>,
    pub len: usize,
    pub expiring: usize,
}

impl SmallBitmaps {
    pub fn get(&self, key: &[u8]) -> Option<Entry<'_>> {
        self.pages.get_prev(key)?.1.entries().find(|entry| entry.key >= key).filter(|entry| entry.key == key)
    }

    /// In the order of their keys.
    pub fn starting_at<'a>(&'a self, key: &'a [u8]) -> impl Iterator<Item = Entry<'a>> {
        let first = self.pages.get_prev(key).map_or(key, |(first, _)| first.as_ref());
        let pages = self.pages.range::<_, [u8]>((Bound::Included(first), Bound::Unbounded));
        pages.flat_map(|(_, page)| page.entries()).skip_while(move |entry| entry.key < key)
    }

    pub fn expired(&self, now_millis: i64) -> impl Iterator<Item = &[u8]> {
        let pages = self.expiries.iter().take_while(move |(end, _)| *end <= now_millis);
        let entries = pages.flat_map(|(_, first)| self.pages[first].entries());
        entries
            .filter(move |entry| entry.expires_at_millis().is_some_and(|end| end <= now_millis))
            .map(|entry| entry.key)
    }

    /// `None` deletes the bitmap. A key that starts a page splits one as it comes, and joins two as it goes.
    pub fn set(&mut self, key: &BitmapKey, bitmap: Option<&NamedBitmap>, changes: &mut Changes) {
        let (bytes, value) = (key.as_ref(), bitmap.map(Entry::value_of));
        let new = value.as_ref().map(|value| Entry::new(bytes, value));
        if self.get(bytes) == new {
            return;
        }
        let found = |page: Option<(&BitmapKey, &Arc<SmallPage>)>| {
            page.map_or_else(|| (b""[..].into(), Arc::default()), |(first, page)| (first.clone(), page.clone()))
        };
        let (first, page) = found(self.pages.get_prev(bytes));
        let before = page.entries().take_while(|entry| entry.key < bytes);
        let rest = new.into_iter().chain(page.entries().skip_while(|entry| entry.key <= bytes));
        let mut written = Vec::new();
        let is_first = first == *key && !bytes.is_empty();
        if new.is_some() && !is_first && starts_a_page(bytes) {
            written.extend([(first, SmallPage::of(before)), (key.clone(), SmallPage::of(rest))]);
        } else if new.is_some() || !is_first {
            written.push((first, SmallPage::of(before.chain(rest))));
        } else {
            self.set_page(key.clone(), Arc::default());
            changes.note(RecordKey::SmallBitmaps(key.clone()));
            changes.count_deleted(key, 0);
            let (earlier_first, earlier) = found(self.pages.get_prev(bytes));
            let joined = SmallPage::of(earlier.entries().chain(page.entries().skip(1)));
            written.push((earlier_first, joined));
        }
        while let Some((first, mut page)) = written.pop() {
            if page.len as usize > MOST_KEYS_IN_A_PAGE {
                let half = page.len as usize / 2;
                let later = || page.entries().skip(half);
                written.extend(later().next().map(|entry| (entry.key.into(), SmallPage::of(later()))));
                page = SmallPage::of(page.entries().take(half));
            }
            changes.note(RecordKey::SmallBitmaps(first.clone()));
            self.set_page(first, Arc::new(page));
        }
    }

    pub fn set_page(&mut self, first: BitmapKey, page: Arc<SmallPage>) {
        let (len, expiring, end) = (page.len as usize, page.expiring as usize, page.first_expiry_millis);
        let old = if len == 0 { self.pages.remove(&first) } else { self.pages.insert(first.clone(), page) };
        let (old_len, old_expiring, old_end) =
            old.map_or((0, 0, None), |old| (old.len, old.expiring, old.first_expiry_millis));
        self.len = self.len + len - old_len as usize;
        self.expiring = self.expiring + expiring - old_expiring as usize;
        if old_end != end {
            old_end.into_iter().for_each(|old_end| _ = self.expiries.remove(&(old_end, first.clone())));
            self.expiries.extend(end.map(|end| (end, first)));
        }
    }

    /// The keys that were made, changed or deleted since `then` was cloned from this.
    pub fn written_since<'a>(&'a self, then: &'a SmallBitmaps) -> impl Iterator<Item = &'a [u8]> {
        let mut versions = BTreeMap::<&[u8], [Option<Entry>; 2]>::new();
        for difference in then.pages.diff(&self.pages) {
            let pages = match difference {
                DiffItem::Add(_, new) => [None, Some(new)],
                DiffItem::Update { old: (_, old), new: (_, new) } => [Some(old), Some(new)],
                DiffItem::Remove(_, old) => [Some(old), None],
            };
            for (side, page) in pages.into_iter().enumerate() {
                for entry in page.into_iter().flat_map(|page| page.entries()) {
                    versions.entry(entry.key).or_default()[side] = Some(entry);
                }
            }
        }
        versions.into_iter().filter(|(_, [old, new])| old != new).map(|(key, _)| key)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn keys_that_are_picked_by_their_hash_make_no_long_page() {
        let (mut all, mut kept, mut random) = (SmallBitmaps::default(), BTreeSet::new(), fastrand::Rng::with_seed(1));
        let bitmap = NamedBitmap { bits: [7].into_iter().collect(), ..NamedBitmap::default() };
        let mut keys = Vec::from_iter((0..2_600).map(|number| format!("likes:{number}").into_bytes()));
        random.shuffle(&mut keys);
        let starts = keys.iter().filter(|key| starts_a_page(key));
        let steps = keys.iter().map(|key| (key, true)).chain(starts.chain(&keys[..2_000]).map(|key| (key, false)));
        for (key, is_made) in steps {
            all.set(&key[..].into(), is_made.then_some(&bitmap), &mut Changes::default());
            _ = if is_made { kept.insert(&key[..]) } else { kept.remove(&key[..]) };
            assert!(all.pages.values().all(|page| page.len as usize <= MOST_KEYS_IN_A_PAGE));
            if random.u8(..) == 0 {
                assert!(all.pages.iter().all(|(first, page)| page.is_the_page_of(first.as_ref())));
                assert!(all.starting_at(b"").map(|entry| entry.key).eq(kept.iter().copied()));
            }
        }
        assert!(kept.iter().all(|key| all.get(key).is_some()) && all.len == kept.len());
    }
}
