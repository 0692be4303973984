//! The Redis views of all activities in one list, which every key of the Redis port is held against.

use std::sync::Arc;

use super::redis_view::{BadOffset, KeyContents, RedisView};
use crate::ledger::{Day, Name, UserId, core::activity::Activities};

/// It is derived from the settings, and made anew when those change.
#[derive(Clone, Debug, Default)]
pub struct Views(Arc<[(Name, RedisView)]>);

/// A key that one of the views matches.
pub struct ViewKey<'a> {
    pub activity: &'a Name,
    pub view: &'a RedisView,
    pub contents: KeyContents,
}

/// A `ViewKey` that borrows nothing: the place of its view in `Views`, and what the key holds.
pub(super) type MatchedKey = (usize, KeyContents);

impl ViewKey<'_> {
    /// Whose day an offset of the key stands for.
    pub fn user_and_day(&self, offset: u32) -> Result<(UserId, Day), BadOffset> {
        match &self.contents {
            KeyContents::Day(day) => Ok((UserId::Numeric(offset), *day)),
            KeyContents::User(user, days) => Ok((user.clone(), self.view.day_at(offset.into(), *days)?)),
        }
    }
}

impl Views {
    pub(in crate::ledger) fn update(&mut self, activities: &Activities) {
        let views = activities.iter().flat_map(|activity| {
            activity.settings.redis_views.iter().map(|view| (activity.name.clone(), view.clone()))
        });
        let views: Arc<[_]> = views.collect();
        if views != self.0 {
            self.0 = views;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Name, RedisView)> {
        self.0.iter()
    }

    /// No two views overlap, so at most one matches.
    pub fn find(&self, key: impl AsRef<[u8]>) -> Option<ViewKey<'_>> {
        self.match_key(key.as_ref()).map(|matched| self.key_of(matched))
    }

    pub(super) fn match_key(&self, key: &[u8]) -> Option<MatchedKey> {
        self.iter().enumerate().find_map(|(place, (_, view))| Some((place, view.contents_of(key).ok()?)))
    }

    pub(super) fn key_of(&self, (place, contents): MatchedKey) -> ViewKey<'_> {
        let (activity, view) = &self.0[place];
        ViewKey { activity, view, contents }
    }

    /// True if no view has changed since one of the two was cloned from the other.
    pub fn is_same_as(&self, other: &Views) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
