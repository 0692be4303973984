//! The rewards that a user has been granted.

use std::collections::BTreeSet;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::reward::Payload;
use crate::ledger::{Day, DayRange, History, Mark, Name, UserId, WorkspaceName, punches::decisions::Decided};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Grant {
    /// Stable, and unique over all workspaces: pay out by it.
    #[schema(example = "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a")]
    pub id: String,
    #[schema(value_type = String, example = "week")]
    pub name: CompactString,
    /// True if this call granted it.
    pub is_new: bool,
    /// The reward's payload as it was when this was earned.
    #[schema(value_type = Option<Value>)]
    pub payload: Option<Payload>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DatedGrant {
    #[schema(example = "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a")]
    pub id: String,
    #[schema(value_type = String, example = "week")]
    pub name: CompactString,
    pub day: Day,
    /// The reward's payload as it was when this was earned.
    #[schema(value_type = Option<Value>)]
    pub payload: Option<Payload>,
}

/// A grant, with all that a reply shows of it. It is stored only where a merge has moved it away from the id that it was
/// made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptGrant {
    /// The reward's key.
    pub reward: CompactString,
    pub id: u128,
    /// The place of its payload among those that the reward has had.
    pub payload: u32,
}

/// A digest of what was granted to whom, so it is the same on every replica and after a restore.
fn digest(activity: &Name, user: &UserId, day: Day, reward_key: &str, reuse: u32) -> u128 {
    let reuse = if reuse > 0 { format!("\n{reuse}") } else { String::new() };
    first_bits(&format!("{activity}\n{user}\n{day}\n{reward_key}{reuse}"))
}

fn first_bits(digested: &str) -> u128 {
    Sha256::digest(digested)[..16].iter().fold(0, |id, &byte| id << 8 | u128::from(byte))
}

/// Two workspaces can have the same activity, user and reward, and pay into one wallet.
fn shown_id(workspace: &WorkspaceName, id: u128) -> String {
    format!("{:032x}", if workspace.is_default() { id } else { first_bits(&format!("{workspace}\n{id}")) })
}

pub fn grant_id(workspace: &WorkspaceName, activity: &Name, user: &UserId, day: Day, key: &str, reuse: u32) -> String {
    shown_id(workspace, digest(activity, user, day, key, reuse))
}

impl History<'_> {
    /// The day's grants, in the order of the settings.
    pub(in crate::ledger) fn kept_grants(&self, day: Day) -> Vec<KeptGrant> {
        let granted = self.activity.rewards_on(day).filter(|(_, users)| self.is_in(users));
        let keys = Vec::from_iter(granted.map(|(key, _)| key));
        if keys.is_empty() {
            return Vec::new();
        }
        let mut grants = Vec::from_iter(self.stored_grants(day));
        for key in keys {
            if grants.iter().all(|grant| grant.reward != *key) {
                grants.push(self.grant_from_marks(day, key));
            }
        }
        grants.sort_by_key(|grant| {
            self.activity.settings.rewards.iter().position(|reward| *reward.key() == grant.reward)
        });
        grants
    }

    /// Their names.
    pub(in crate::ledger) fn rewards(&self, day: Day) -> Vec<CompactString> {
        self.kept_grants(day).iter().map(|grant| self.activity.settings.reward_name(&grant.reward)).collect()
    }

    fn stored_grants(&self, day: Day) -> impl Iterator<Item = KeptGrant> + use<> {
        let decisions = self.stored_facts(day).into_iter().flat_map(|facts| facts.decisions);
        decisions.filter_map(|decision| if let Decided::Granted(grant) = decision.what { Some(grant) } else { None })
    }

    fn grant_from_marks(&self, day: Day, key: &CompactString) -> KeptGrant {
        let (mut payload, mut reuse) = (0, 0);
        for (mark, users) in self.activity.day(day).into_iter().flat_map(|marks| marks.sets()) {
            match mark {
                Mark::Payload(reward, number) if reward == key && self.is_in(users) => payload = *number,
                Mark::Reuse(reward, number) if reward == key && self.is_in(users) => reuse = *number,
                _ => {}
            }
        }
        KeptGrant { reward: key.clone(), id: digest(&self.activity.name, self.id, day, key, reuse), payload }
    }

    /// The ids of the day's stored grants in every account that this user's id has been merged into.
    pub(super) fn grant_ids_merged_away(&self, day: Day) -> BTreeSet<u128> {
        let accounts =
            self.shared.zip(self.number).into_iter().flat_map(|(all, user)| all.former_ids.accounts_of(user));
        let held = accounts.flat_map(|account| History::new(self.activity, self.id, Some(account)).stored_grants(day));
        held.map(|grant| grant.id).collect()
    }

    /// The lowest number that gives a new grant an id which is not `taken`.
    pub(super) fn next_reuse(&self, day: Day, key: &str, taken: &BTreeSet<u128>) -> u32 {
        let is_taken = |reuse: &u32| taken.contains(&digest(&self.activity.name, self.id, day, key, *reuse));
        (0..taken.len() as u32).take_while(is_taken).count() as u32
    }

    /// `new` has the keys of those that the caller has just earned.
    pub fn grants(&self, workspace: &WorkspaceName, day: Day, new: &[CompactString]) -> Vec<Grant> {
        let settings = &self.activity.settings;
        let grant = |KeptGrant { reward: key, id, payload }| Grant {
            id: shown_id(workspace, id),
            name: settings.reward_name(&key),
            is_new: new.contains(&key),
            payload: settings.reward_with_key(&key).and_then(|reward| reward.numbered_payload(payload)),
        };
        self.kept_grants(day).into_iter().map(grant).collect()
    }

    pub fn grants_in(&self, workspace: &WorkspaceName, days: DayRange) -> impl Iterator<Item = DatedGrant> {
        let on_day = move |(day, _)| {
            self.grants(workspace, day, &[]).into_iter().map(move |Grant { id, name, payload, .. }| DatedGrant {
                id,
                name,
                day,
                payload,
            })
        };
        self.activity.recorded_days(days).flat_map(on_day)
    }
}
