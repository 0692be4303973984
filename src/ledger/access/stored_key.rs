//! A key that is kept in the database: its role, and what it is restricted to.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::addresses::AddressRange;
use crate::{
    ledger::{Label, Name, Refusal, Timestamp, UserId},
    limits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Read,
    Write,
    Admin,
    Punch,
    Manage,
    Backup,
    Metrics,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Later keys have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyId(pub u64);

impl FromStr for KeyId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<KeyId, Refusal> {
        u64::from_str_radix(text, 16)
            .map(KeyId)
            .map_err(|_| refusal!(NotFound::bad_key_id at "id" => "there is no key with this id"))
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

serde_as_text!(KeyId);

/// The SHA-256 of a secret.
pub type KeyDigest = [u8; 32];

/// Each is null if the key is not restricted in that way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Restrictions {
    /// The key reaches these activities, and no bitmap unless it has a prefix too.
    pub activities: Option<Vec<Name>>,
    /// It reaches the bitmaps and plain Redis keys whose names start with this, and no activity unless it lists some.
    pub bitmap_prefix: Option<String>,
    /// It reaches only the members of this group.
    pub group: Option<Label>,
    /// It reaches only this user.
    pub user: Option<UserId>,
    /// It reaches nothing from any other address.
    pub allow_from: Option<Vec<AddressRange>>,
}

impl Restrictions {
    /// True if some data is outside its reach, whatever the address.
    pub fn narrows_data(&self) -> bool {
        // A key with a group or a user also has its one activity.
        self.activities.is_some() || self.bitmap_prefix.is_some()
    }

    pub fn reaches_activity(&self, name: &str) -> bool {
        !self.narrows_data() || self.activities.iter().flatten().any(|reached| reached.as_str() == name)
    }

    pub fn reaches_bitmap(&self, name: &[u8]) -> bool {
        !self.narrows_data() || self.bitmap_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix.as_bytes()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredKey {
    pub name: String,
    pub role: Role,
    pub restrictions: Restrictions,
    pub expires_at: Option<Timestamp>,
    pub digest: KeyDigest,
}

/// For the name of a key or a terminal.
pub(in crate::ledger) fn check_display_name(name: &str) -> Result<(), Refusal> {
    refuse_if!(name.trim().is_empty() || name.chars().count() > limits::DISPLAY_NAME_CHARS,
        bad_display_name at "name" => "`name` has 1 to {limit} characters", limit = limits::DISPLAY_NAME_CHARS;
        value = name);
    Ok(())
}

impl StoredKey {
    /// Refuses restrictions that do not go with the role, or with each other.
    pub fn check(&self) -> Result<(), Refusal> {
        check_display_name(&self.name)?;
        let Restrictions { activities, bitmap_prefix, group, user, allow_from } = &self.restrictions;
        let (role, activity_count) = (self.role, activities.as_ref().map(Vec::len));
        let why = match () {
            () if bitmap_prefix
                .as_ref()
                .is_some_and(|prefix| prefix.is_empty() || prefix.len() > limits::KEY_PATTERN_BYTES) =>
            {
                refusal!(bad_bitmap_prefix at "bitmap_prefix" => "`bitmap_prefix` has 1 to {limit} bytes",
                    limit = limits::KEY_PATTERN_BYTES; value = bitmap_prefix)
            }
            () if activity_count == Some(0) && bitmap_prefix.is_none() => {
                refusal!(key_reaches_nothing at "activities" =>
                    "`activities` is empty, so the key would reach nothing: leave it out for all of them")
            }
            () if allow_from.as_ref().is_some_and(Vec::is_empty) => refusal!(key_without_address at "allow_from" =>
                "`allow_from` is empty, so the key could not be used: leave it out for any address"),
            () if group.is_some() && !matches!(role, Role::Read | Role::Manage) => {
                refusal!(group_needs_other_role at "group" => "`group` is for the roles `read` and `manage`"; role,
                    group)
            }
            () if user.is_some() && role != Role::Punch => {
                refusal!(user_needs_punch_role at "user" => "`user` is for the role `punch`"; role, user)
            }
            () if role == Role::Punch && activity_count != Some(1) => {
                refusal!(punch_key_needs_one_activity at "activities" =>
                    "a `punch` key needs exactly one of `activities`")
            }
            () if group.is_some() && activity_count != Some(1) => {
                refusal!(group_key_needs_one_activity at "activities" =>
                    "a key with a `group` needs exactly one of `activities`")
            }
            () if role == Role::Punch && bitmap_prefix.is_some() => {
                refusal!(punch_key_with_prefix at "bitmap_prefix" =>
                    "a `punch` key reaches no bitmap, so it takes no `bitmap_prefix`")
            }
            () if role == Role::Backup && self.restrictions.narrows_data() => {
                refusal!(restricted_backup_key at "role" =>
                    "a backup holds everything, so a `backup` key takes no `activities` or `bitmap_prefix`")
            }
            () if role == Role::Metrics && self.restrictions.narrows_data() => {
                refusal!(restricted_metrics_key at "role" =>
                    "the metrics are of everything, so a `metrics` key takes no `activities` or `bitmap_prefix`")
            }
            () => return Ok(()),
        };
        Err(why)
    }

    /// The key once an activity is gone. `None` if that leaves it with nothing.
    pub(in crate::ledger) fn without_activity(&self, gone: &Name) -> Option<StoredKey> {
        let mut key = self.clone();
        key.restrictions.activities.iter_mut().for_each(|names| names.retain(|name| name != gone));
        key.check().is_ok().then_some(key)
    }
}
