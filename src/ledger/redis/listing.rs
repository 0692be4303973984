//! KEYS, SCAN and DBSIZE. They show the plain keys, the views that have no user in them, and those of a user whose id
//! the glob spells out, as far as the caller reaches them.

use std::{collections::BTreeSet, ops::Range};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    command::{Answer, KeyFilter},
    draft::{Draft, Outcome},
    glob,
    key_pattern::KeyLayout,
};
use crate::ledger::{BitmapKey, Cost, DayRange, Mark, access::stored_key::Restrictions};

/// A cursor is a place among the hashes of keys. Those are below this, so that a cursor fits any client's integers.
const HASHES: u64 = 1 << 31;
/// Every call of SCAN goes through all keys, so a whole scan takes no more calls than this, whatever its COUNT.
const MOST_SCAN_CALLS: u64 = 64;

impl Draft<'_> {
    fn view_keys(&mut self, restrictions: &Restrictions) -> Outcome<Vec<BitmapKey>> {
        let (views, mut keys) = (self.base.views.clone(), Vec::new());
        for (name, view) in views
            .iter()
            .filter(|(name, view)| view.pattern.layout == KeyLayout::Day && restrictions.reaches_views_of(name))
        {
            let activity = self.activities().get(name)?.clone();
            // Only whether a day has anybody is asked, which reads no cold one.
            self.spend(Cost::of_ids(2 * activity.recorded_days(DayRange::ALL).count()))?;
            let days = activity.marked_in(DayRange::ALL, Mark::Signed);
            keys.extend(days.map(|(day, _)| BitmapKey::from(&view.pattern.key_of(day)[..])));
        }
        Ok(keys)
    }

    /// The views that exist of the users whose ids the glob spells out. All users' would be too many to list.
    fn user_view_keys(&mut self, glob: &[u8], restrictions: &Restrictions) -> Outcome<BTreeSet<BitmapKey>> {
        let (views, mut keys) = (self.base.views.clone(), BTreeSet::new());
        let tokens = glob::Tokens::new(glob);
        for (name, view) in views
            .iter()
            .filter(|(name, view)| view.pattern.layout != KeyLayout::Day && restrictions.reaches_views_of(name))
        {
            let activity = self.activities().get(name)?.clone();
            self.spend(Cost::of_lookups(activity.estimated_sets()))?;
            let days = activity.marked_in(DayRange::ALL, Mark::Signed);
            for first_day in BTreeSet::from_iter(days.map(|(day, _)| view.days_around(day).first)) {
                let [before, after] = view.pattern.around_user(first_day);
                self.spend(Cost::of_ids(1) + Cost::of_lookups(glob.len() * (before.len() + after.len()).pow(2) / 64))?;
                for id in tokens.spelled_between(&before, &after) {
                    let key = [&before[..], &id, &after].concat();
                    if let Some(found) = views.find(&key)
                        && !self.view_bits(&found)?.is_empty()
                    {
                        keys.insert(BitmapKey::from(&key[..]));
                    }
                }
            }
        }
        Ok(keys)
    }

    pub(super) fn count_keys(&mut self, restrictions: &Restrictions) -> Outcome<u64> {
        if restrictions.narrows_data() {
            return Ok(self.keys(&KeyFilter::default(), 0..HASHES, restrictions)?.len() as u64);
        }
        self.catch_up();
        let (all, with_expiry) = self.bitmaps().counts();
        self.spend(Cost::of_lookups(with_expiry))?;
        Ok((all - self.bitmaps().expired(self.now).count() + self.view_keys(restrictions)?.len()) as u64)
    }

    /// The keys that pass the filter, and whose hashes lie in the range.
    pub(super) fn keys(
        &mut self,
        filter: &KeyFilter,
        hashes: Range<u64>,
        restrictions: &Restrictions,
    ) -> Outcome<Vec<Answer>> {
        self.catch_up();
        let (bitmaps, now, mut view_keys) = (self.bitmaps().clone(), self.now, self.view_keys(restrictions)?);
        if let Some(glob) = &filter.glob {
            view_keys.extend(self.user_view_keys(glob, restrictions)?);
        }
        self.spend(Cost::of_lookups(bitmaps.counts().0))?;
        let plain_keys = bitmaps.live_keys(b"", now).filter(|key| restrictions.reaches_bitmap(key));
        let (all, mut found) = (plain_keys.chain(view_keys.iter().map(AsRef::as_ref)), Vec::new());
        for key in all.filter(|key| hashes.contains(&(xxh3_64(key) % HASHES))) {
            let glob = filter.glob.as_deref().unwrap_or(b"*");
            self.spend(Cost::of_lookups(glob.len() * key.len() / 64))?;
            if !filter.wants_other_type && glob::matches(glob, key) {
                found.push(Answer::Key(key.into()));
            }
        }
        Ok(found)
    }

    /// A key's hash never changes, so one that exists throughout a scan is given exactly once, on whichever replica.
    pub(super) fn scan(
        &mut self,
        cursor: u64,
        count: u64,
        filter: &KeyFilter,
        restrictions: &Restrictions,
    ) -> Outcome<Answer> {
        let calls = self.count_keys(restrictions)?.div_ceil(count).clamp(1, MOST_SCAN_CALLS);
        let end = cursor.saturating_add(HASHES.div_ceil(calls));
        let next = if end < HASHES { end } else { 0 };
        let keys = self.keys(filter, cursor..end, restrictions)?;
        Ok(Answer::List(vec![Answer::Key(next.to_string().as_bytes().into()), Answer::List(keys)]))
    }
}
