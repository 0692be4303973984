//! What a batch adds to the feeds of its activities. It is derived from the events, so no command can forget it.

use compact_str::CompactString;
use hashbrown::HashMap;

use super::{
    feed_sets::{FeedSet, PLACES_PER_SET},
    reward::Payload,
};
use crate::ledger::{Day, Event, Ledger, Name, Signing, Timestamp, UserId};

/// The entries that one batch adds to one activity's feed. They name users by number, as the audit trail does.
#[derive(Debug, Default)]
pub struct FeedRow {
    /// Since 1970.
    pub at_millis: i64,
    /// The rewards that the entries grant, with their payloads at that moment.
    pub rewards: Vec<(CompactString, Option<Payload>)>,
    /// The keys of the first of those, as far as any differs from the name.
    pub keys: Vec<CompactString>,
    pub entries: Vec<FeedFact>,
    /// They come after `entries`.
    pub sets: Vec<FeedSet>,
}

impl FeedRow {
    /// The place just before the set at this index.
    pub fn place_of_set(&self, index: usize) -> u64 {
        self.entries.len() as u64 + index as u64 * PLACES_PER_SET
    }

    /// The place after all that it holds.
    pub fn end(&self) -> u64 {
        self.place_of_set(self.sets.len())
    }

    /// `index` is a place in `rewards`.
    pub fn key_of(&self, index: usize) -> &CompactString {
        self.keys.get(index).unwrap_or(&self.rewards[index].0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FeedFact {
    Signed {
        user: u64,
        day: Day,
    },
    /// `reward` is a place in the row's `rewards`, and `reuse` is as in `Mark::Reuse`.
    Granted {
        user: u64,
        day: Day,
        reward: u8,
        reuse: u32,
    },
    Changed {
        user: u64,
        day: Day,
    },
    BulkChanged {
        day: Day,
        to: Day,
    },
    /// It keeps the place of an erased user's entry, so that cursors stay right.
    Erased,
}

impl FeedFact {
    pub fn user(self) -> Option<u64> {
        match self {
            FeedFact::Signed { user, .. } | FeedFact::Granted { user, .. } | FeedFact::Changed { user, .. } => {
                Some(user)
            }
            FeedFact::BulkChanged { .. } | FeedFact::Erased => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct FeedChanges {
    pub rows: Vec<(Name, FeedRow)>,
    /// The feeds that end here, with their activities or their `feed_days`.
    pub ended: Vec<Name>,
    pub erased_users: Vec<u64>,
}

/// The numbers that ids will have once a batch is applied, which gives new ones theirs in the order of its events.
struct Numbers<'a> {
    ledger: &'a Ledger,
    new: HashMap<UserId, u64>,
}

impl Numbers<'_> {
    fn of(&mut self, user: &UserId) -> u64 {
        let next = self.ledger.dictionary.text_ids().next_number() + self.new.len() as u64;
        self.ledger.dictionary.number(user).unwrap_or_else(|| *self.new.entry(user.clone()).or_insert(next))
    }
}

impl FeedChanges {
    /// `ledger` is as it was before the events.
    pub fn of<'a>(events: impl Iterator<Item = &'a Event> + Clone, ledger: &Ledger, now: Timestamp) -> FeedChanges {
        let (mut changes, mut numbers) = (FeedChanges::default(), Numbers { ledger, new: HashMap::new() });
        let has_feed = |name| ledger.activities.get(name).is_ok_and(|activity| activity.settings.feed_days > 0);
        let names_users = events.clone().filter_map(Event::subject).any(|(activity, _)| has_feed(activity));
        for event in events {
            if names_users {
                event.ids_to_number().for_each(|user| _ = numbers.of(&user));
            }
            let subject = event.subject().filter(|_| names_users).map(|(activity, user)| (activity, numbers.of(user)));
            if let Some((activity, user)) = subject.filter(|(activity, _)| has_feed(activity)) {
                changes.add_for_user(activity, user, event, ledger, now);
            }
            let (activity, days) = match event {
                Event::DaysChanged { activity, days } => {
                    let shown = days.iter().filter(|(_, change)| change.shows()).map(|(day, _)| *day);
                    (activity, shown.clone().next().zip(shown.clone().next_back()))
                }
                Event::DayUnsigned { activity, day } => (activity, Some((*day, *day))),
                Event::DayClosed { activity, day, frozen, .. }
                | Event::ShiftClosed { activity, day, frozen, .. }
                | Event::FreezesReopened { activity, day, users: frozen } => {
                    (activity, (!frozen.is_empty()).then_some((*day, *day)))
                }
                Event::FreezesTold { activity, .. } | Event::LossesTold { activity, .. } if has_feed(activity) => {
                    for set in FeedSet::of(event, &ledger.activities.0[activity]) {
                        changes.row(activity, now).sets.push(set);
                    }
                    continue;
                }
                Event::Configured { activity, settings } if settings.feed_days > 0 => (activity, None),
                Event::Configured { activity, .. } | Event::ActivityDeleted { activity } => {
                    changes.ended.extend(has_feed(activity).then(|| activity.clone()));
                    continue;
                }
                Event::Merged { user, from, activities, .. } => {
                    for merged in activities.iter().filter(|merged| has_feed(&merged.activity)) {
                        let facts = Vec::from_iter(merged.feed_facts(numbers.of(user), *from));
                        if !facts.is_empty() {
                            changes.row(&merged.activity, now).entries.extend(facts);
                        }
                    }
                    continue;
                }
                Event::Erased { erasure }
                    if ledger.activities.iter().any(|activity| activity.settings.feed_days > 0) =>
                {
                    changes.erased_users.extend(erasure.users.iter());
                    continue;
                }
                _ => continue,
            };
            if let Some((day, to)) = days.filter(|_| has_feed(activity)) {
                // An upload can take several events, of which the first has all its days.
                let entries = &mut changes.row(activity, now).entries;
                if !matches!(entries.last(), Some(&FeedFact::BulkChanged { day: first, to: last }) if first <= day && to <= last)
                {
                    entries.push(FeedFact::BulkChanged { day, to });
                }
            }
        }
        changes
    }

    fn row(&mut self, activity: &Name, now: Timestamp) -> &mut FeedRow {
        let index = self.rows.iter().position(|(name, _)| name == activity).unwrap_or_else(|| {
            self.rows.push((activity.clone(), FeedRow { at_millis: now.timestamp_millis(), ..FeedRow::default() }));
            self.rows.len() - 1
        });
        &mut self.rows[index].1
    }

    fn add_for_user(&mut self, activity: &Name, user: u64, event: &Event, ledger: &Ledger, now: Timestamp) {
        let changed_days = match event {
            Event::Signed { day, how: Signing::Backfill, .. }
            | Event::Corrected { day, .. }
            | Event::DayDerived { day, is_news: true, .. } => std::slice::from_ref(day),
            Event::ZoneRemembered { frozen, .. } => frozen,
            Event::Signed { day, rewards, terms, .. } => {
                let (row, day) = (self.row(activity, now), *day);
                row.entries.push(FeedFact::Signed { user, day });
                let settings = &ledger.activities.0[activity].settings;
                for (key, terms) in rewards.iter().zip(terms) {
                    let reward =
                        (0..row.rewards.len()).position(|index| row.key_of(index) == key).unwrap_or_else(|| {
                            let (name, index) = (settings.reward_name(key), row.rewards.len());
                            if name != *key {
                                row.keys = (0..index).map(|index| row.key_of(index)).chain([key]).cloned().collect();
                            }
                            row.rewards
                                .push((name, settings.reward_with_key(key).and_then(|reward| reward.payload.clone())));
                            index
                        });
                    row.entries.push(FeedFact::Granted { user, day, reward: reward as u8, reuse: terms.reuse });
                }
                return;
            }
            _ => return,
        };
        for &day in changed_days {
            let (entries, changed) = (&mut self.row(activity, now).entries, FeedFact::Changed { user, day });
            // One correction can take two events.
            if entries.last() != Some(&changed) {
                entries.push(changed);
            }
        }
    }
}
