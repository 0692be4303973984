//! What creating, deleting and expiring a bitmap journals, whichever port asks for it.

use std::sync::Arc;

use super::{bitmap_key::BitmapKey, named_bitmaps::NamedBitmaps};
use crate::ledger::{Event, Refusal, Settings, Timestamp, core::activity::Activities};

impl NamedBitmaps {
    /// Call it whenever the rewards of an activity may have changed.
    pub(in crate::ledger) fn update_segments(&mut self, activities: &Activities) {
        let rewards = activities.iter().flat_map(|activity| &activity.settings.rewards);
        self.segments = Arc::new(rewards.flat_map(|reward| &reward.segment).map(BitmapKey::from).collect());
    }

    /// A bitmap stays while it is a reward's `segment`. The refusal names no activity, which the caller may not reach.
    pub(in crate::ledger) fn check_may_go(&self, key: &BitmapKey) -> Result<(), Refusal> {
        refuse_if!(self.segments.contains(key), BitmapInUse::bitmap_is_segment at "bitmap" =>
            "`{name}` is the `segment` of a reward, so it cannot be deleted or expire: take it out of the reward first",
            name = key.to_string());
        Ok(())
    }

    /// Refuses rewards whose `segment` is missing, or is about to go.
    pub(in crate::ledger) fn check_segments(&self, settings: &Settings, now: Timestamp) -> Result<(), Refusal> {
        for (index, reward) in settings.rewards.iter().enumerate() {
            let Some(name) = &reward.segment else { continue };
            let field = format!("rewards[{index}].segment");
            let bitmap = self.get(name, now).ok_or_else(|| Refusal::unknown_bitmap(name).in_field(&field))?;
            refuse_if!(bitmap.expires_at.is_some(), segment_expires at field =>
                "the bitmap `{name}` has an expiry, so it cannot be a reward's `segment`: remove that first", name);
        }
        Ok(())
    }

    /// As in Redis, an expiry that is already over deletes the bitmap. `None` makes it stay.
    pub fn expiry_event(
        &self,
        key: &BitmapKey,
        expires_at_millis: Option<i64>,
        now: Timestamp,
    ) -> Result<Event, Refusal> {
        expires_at_millis.map_or(Ok(()), |_| self.check_may_go(key))?;
        Ok(match expires_at_millis {
            Some(end) if end <= now.timestamp_millis() => Event::BitmapDeleted { bitmap: key.clone() },
            _ => Event::ExpirySet { bitmap: key.clone(), expires_at_millis },
        })
    }

    /// Deletes all bitmaps. `None` if there are none.
    pub fn flush(&self) -> Result<Option<Event>, Refusal> {
        self.segments.iter().try_for_each(|key| self.check_may_go(key))?;
        Ok((self.counts().0 > 0).then_some(Event::BitmapsFlushed))
    }

    /// What has to come before a write that creates the bitmap if it is missing. One that has expired is deleted
    /// first, so that its contents don't come back, and replay needs no clock.
    pub fn before_write(&self, key: &BitmapKey, now: Timestamp) -> Option<Event> {
        self.is_expired(key, now).then(|| Event::BitmapDeleted { bitmap: key.clone() })
    }

    /// Also gives whether the bitmap existed. One that has expired did not, and is deleted all the same.
    pub fn deletion(&self, key: &BitmapKey, now: Timestamp) -> Result<(Option<Event>, bool), Refusal> {
        self.check_may_go(key)?;
        Ok((self.stored(key).map(|_| Event::BitmapDeleted { bitmap: key.clone() }), self.get(key, now).is_some()))
    }

    /// `None` if the bitmap has that expiry already. A missing one has none.
    pub fn expiry_change(
        &self,
        key: &BitmapKey,
        expires_at_millis: Option<i64>,
        now: Timestamp,
    ) -> Result<Option<Event>, Refusal> {
        let current = self.get(key, now).and_then(|bitmap| bitmap.expires_at_millis());
        (current != expires_at_millis).then(|| self.expiry_event(key, expires_at_millis, now)).transpose()
    }
}
