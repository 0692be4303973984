//! Some small bitmaps as bytes, in the order of their keys. It is stored as it stands here.
//!
//! An entry is its key and its value, each after its length. A value is the expiry, the least length, and the steps from
//! each user to the next, all as postcard writes numbers.

use chrono::DateTime;
use xxhash_rust::xxh3::xxh3_64;

use super::named_bitmaps::NamedBitmap;
use crate::{ledger::users::dictionary::LAST_NUMBER, limits};

/// One key in this many starts a page.
const KEYS_PER_PAGE: u64 = 32;
/// A longer page is cut in two. Only keys that were picked by their hash make one.
pub(super) const MOST_KEYS_IN_A_PAGE: usize = 1_024;

/// It goes by the key alone, so the same keys make the same pages whatever their history. The first page starts at the
/// empty key.
pub(super) fn starts_a_page(key: &[u8]) -> bool {
    !key.is_empty() && xxh3_64(key).is_multiple_of(KEYS_PER_PAGE)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry<'a> {
    pub key: &'a [u8],
    value: &'a [u8],
}

impl<'a> Entry<'a> {
    pub fn value_of(bitmap: &NamedBitmap) -> Vec<u8> {
        let steps = Vec::from_iter(bitmap.bits.iter().scan(0, |last, user| Some(user - std::mem::replace(last, user))));
        let value = (bitmap.expires_at_millis(), bitmap.least_length_bytes, steps);
        postcard::to_stdvec(&value).expect("writing to memory cannot fail")
    }

    /// `value` is from `value_of`.
    pub fn new(key: &'a [u8], value: &'a [u8]) -> Entry<'a> {
        Entry { key, value }
    }

    pub fn expires_at_millis(self) -> Option<i64> {
        postcard::take_from_bytes(self.value).ok().and_then(|(end, _)| end)
    }

    fn decode(self) -> Option<(Option<i64>, u64, Vec<u64>)> {
        let (end, length, mut users): (_, _, Vec<u64>) = postcard::from_bytes(self.value).ok()?;
        for index in 1..users.len() {
            users[index] = users[index].checked_add(users[index - 1])?;
        }
        Some((end, length, users))
    }

    pub fn users(self) -> Vec<u64> {
        self.decode().unwrap_or_default().2
    }

    pub fn bitmap(self) -> NamedBitmap {
        let (end, least_length_bytes, users) = self.decode().unwrap_or_default();
        let expires_at = end.and_then(DateTime::from_timestamp_millis);
        NamedBitmap { bits: users.into_iter().collect(), expires_at, least_length_bytes }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct SmallPage {
    bytes: Box<[u8]>,
    pub(super) len: u32,
    /// How many have an expiry, and the first of those.
    pub(super) expiring: u32,
    pub(super) first_expiry_millis: Option<i64>,
}

fn entries_in(mut bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let ((key, value), rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(Entry { key, value })
    })
}

impl SmallPage {
    /// The keys ascend.
    pub(super) fn of<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> SmallPage {
        let (mut page, mut bytes) = (SmallPage::default(), Vec::with_capacity(2_048));
        for entry in entries {
            for part in [entry.key, entry.value] {
                postcard::to_io(&part.len(), &mut bytes).expect("writing to memory cannot fail");
                bytes.extend_from_slice(part);
            }
            page.len += 1;
            if let Some(end) = entry.expires_at_millis() {
                page.expiring += 1;
                page.first_expiry_millis = Some(page.first_expiry_millis.map_or(end, |first| first.min(end)));
            }
        }
        SmallPage { bytes: bytes[..].into(), ..page }
    }

    /// `None` unless the bytes are what a page could have.
    pub fn from_stored(bytes: &[u8]) -> Option<SmallPage> {
        let page = SmallPage::of(entries_in(bytes));
        let is_in_range = |entry: Entry| {
            entry
                .decode()
                .is_some_and(|(_, length, users)| length <= limits::STRING_BYTES && users.last() <= Some(&LAST_NUMBER))
        };
        let is_sorted = page.entries().is_sorted_by(|one, next| one.key < next.key);
        (*page.bytes == *bytes && page.len > 0 && is_sorted && page.entries().all(is_in_range)).then_some(page)
    }

    pub fn is_the_page_of(&self, first: &[u8]) -> bool {
        let mut keys = self.entries().map(|entry| entry.key);
        keys.next().is_some_and(|key| key == first || first.is_empty() && !starts_a_page(key))
            && !keys.any(starts_a_page)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        entries_in(&self.bytes)
    }

    pub(in crate::ledger) fn users(&self) -> impl Iterator<Item = u64> {
        self.entries().flat_map(Entry::users)
    }

    /// With each user under another number.
    pub(in crate::ledger) fn renumbered(&self, new_number: impl Fn(u64) -> u64) -> SmallPage {
        let value = |entry: Entry| {
            Entry::value_of(&NamedBitmap {
                bits: entry.users().into_iter().map(&new_number).collect(),
                ..entry.bitmap()
            })
        };
        let values = Vec::from_iter(self.entries().map(value));
        SmallPage::of(self.entries().zip(&values).map(|(entry, value)| Entry::new(entry.key, value)))
    }
}
