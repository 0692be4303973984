//! Version 2's layouts of stored keys and terminals, with their conversions.

use std::sync::Arc;

use chrono::DateTime;
use serde::{Deserialize, Serialize};

use super::Label;
use crate::ledger::{
    self as domain,
    format::{
        Layout, all_into_domain, all_stored, stored,
        v1::{Day, Name, UserId},
    },
};

/// A value that is stored as the text that the API shows.
#[derive(Serialize, Deserialize)]
pub struct Text(String);

macro_rules! stored_as_text {
    ($($type:ty),*) => {$(
        impl Layout<$type> for Text {
            fn from_domain(value: &$type) -> Option<Text> {
                Some(Text(value.to_string()))
            }

            fn into_domain(self) -> Option<$type> {
                self.0.parse().ok()
            }
        }
    )*};
}

stored_as_text!(domain::Serial, domain::AddressRange, domain::Zone);

impl<T, L: Layout<T>> Layout<Vec<T>> for Vec<L> {
    fn from_domain(values: &Vec<T>) -> Option<Vec<L>> {
        all_stored(values)
    }

    fn into_domain(self) -> Option<Vec<T>> {
        all_into_domain(self)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Role {
    Read,
    Write,
    Admin,
    Punch,
    Manage,
    Backup,
}

#[derive(Serialize, Deserialize)]
pub struct StoredKey {
    name: String,
    role: Role,
    activities: Option<Vec<Name>>,
    bitmap_prefix: Option<String>,
    group: Option<Label>,
    user: Option<UserId>,
    allow_from: Option<Vec<Text>>,
    /// Since 1970.
    expires_at_millis: Option<i64>,
    digest: [u8; 32],
}

#[derive(Serialize, Deserialize)]
pub struct Terminal {
    activity: Name,
    allow_from: Vec<Text>,
    name: Option<String>,
    time_zone: Option<Text>,
    since: Option<Day>,
    /// Since 1970.
    last_seen_millis: Option<i64>,
    punches: u64,
    rejected: u64,
    offset_given: Option<i32>,
}

#[derive(Serialize, Deserialize)]
pub struct RejectedLine<User> {
    user: Option<User>,
    line: String,
    reason: String,
}

fn instant(millis: Option<i64>) -> Option<Option<domain::Timestamp>> {
    millis.map_or(Some(None), |millis| DateTime::from_timestamp_millis(millis).map(Some))
}

impl Layout<Arc<domain::StoredKey>> for StoredKey {
    fn from_domain(key: &Arc<domain::StoredKey>) -> Option<StoredKey> {
        let domain::StoredKey { name, role, restrictions, expires_at, digest } = &**key;
        let domain::Restrictions { activities, bitmap_prefix, group, user, allow_from } = restrictions;
        Some(StoredKey {
            name: name.clone(),
            role: stored(role)?,
            activities: stored(activities)?,
            bitmap_prefix: bitmap_prefix.clone(),
            group: stored(group)?,
            user: stored(user)?,
            allow_from: stored(allow_from)?,
            expires_at_millis: expires_at.map(|end| end.timestamp_millis()),
            digest: *digest,
        })
    }

    fn into_domain(self) -> Option<Arc<domain::StoredKey>> {
        let restrictions = domain::Restrictions {
            activities: self.activities.into_domain()?,
            bitmap_prefix: self.bitmap_prefix,
            group: self.group.into_domain()?,
            user: self.user.into_domain()?,
            allow_from: self.allow_from.into_domain()?,
        };
        let (role, expires_at) = (self.role.into_domain()?, instant(self.expires_at_millis)?);
        Some(Arc::new(domain::StoredKey { name: self.name, role, restrictions, expires_at, digest: self.digest }))
    }
}

impl Layout<Arc<domain::Terminal>> for Terminal {
    fn from_domain(terminal: &Arc<domain::Terminal>) -> Option<Terminal> {
        let domain::TerminalSetup { activity, allow_from, name, time_zone, since } = &terminal.setup;
        let domain::TerminalStatus { last_seen, punches, rejected, offset_given } = terminal.status;
        Some(Terminal {
            activity: stored(activity)?,
            allow_from: stored(allow_from)?,
            name: name.clone(),
            time_zone: stored(time_zone)?,
            since: stored(since)?,
            last_seen_millis: last_seen.map(|seen| seen.timestamp_millis()),
            punches,
            rejected,
            offset_given,
        })
    }

    fn into_domain(self) -> Option<Arc<domain::Terminal>> {
        let Terminal {
            activity,
            allow_from,
            name,
            time_zone,
            since,
            last_seen_millis,
            punches,
            rejected,
            offset_given,
        } = self;
        let setup = domain::TerminalSetup {
            activity: activity.into_domain()?,
            allow_from: allow_from.into_domain()?,
            name,
            time_zone: time_zone.into_domain()?,
            since: since.into_domain()?,
        };
        let status = domain::TerminalStatus { last_seen: instant(last_seen_millis)?, punches, rejected, offset_given };
        Some(Arc::new(domain::Terminal { setup, status }))
    }
}

impl<U, L: Layout<U>> Layout<domain::RejectedLine<U>> for RejectedLine<L> {
    fn from_domain(domain::RejectedLine { user, line, reason }: &domain::RejectedLine<U>) -> Option<Self> {
        Some(RejectedLine { user: stored(user)?, line: line.clone(), reason: reason.clone() })
    }

    fn into_domain(self) -> Option<domain::RejectedLine<U>> {
        Some(domain::RejectedLine { user: self.user.into_domain()?, line: self.line, reason: self.reason })
    }
}
