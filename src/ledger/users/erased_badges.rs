//! Which of the terminals' lines go with erased users. A badge may be somebody else's on other days, and those lines stay.

use std::collections::{BTreeMap, BTreeSet};

use super::{erased::Erasure, holders::with_facts};
use crate::{
    bits::Bits,
    ledger::{
        Background, Day, DayRange, LedgerSnapshot, Name, UserId,
        access::{rejected_lines::RejectedLine, seen_lines::SeenKey, terminal::Serial},
    },
};

/// The lines that an activity's terminals sent under a badge's number on some days.
#[derive(Clone, Debug)]
pub struct BadgeLines {
    pub badge: u64,
    pub activity: Name,
    pub days: DayRange,
    /// The terminals that have sent the activity any line under it.
    pub serials: Vec<Serial>,
}

/// Each badge that one of the users has had, with its activity and its days.
pub(super) fn badges_of(users: &Bits, ledger: &LedgerSnapshot) -> Vec<(Name, UserId, DayRange)> {
    let mut badges = Vec::new();
    for activity in ledger.activities.iter() {
        let had = |user| activity.roster.get(user).into_iter().flat_map(|member| member.badges.iter());
        // Once a member is deleted, only their punches tell. A night's last one is made on the next date.
        let mut used = BTreeMap::new();
        for (day, marks) in activity.recorded_days(DayRange::ALL) {
            for user in with_facts(&marks.facts, users).iter() {
                let punches = marks.facts.get(user).into_iter().flat_map(|facts| facts.punches);
                for id in punches.filter_map(|punch| punch.badge).filter(|id| had(user).all(|badge| badge.id != *id)) {
                    used.entry((user, id)).or_insert(day.through(day)).last = (day + 1).min(Day::LAST);
                }
            }
        }
        let members = users.and(&activity.roster.everyone);
        let had = members.iter().flat_map(had).map(|badge| (badge.id.clone(), badge.days()));
        let all = had.chain(used.into_iter().map(|((_, id), days)| (id, days)));
        badges.extend(all.map(|(id, days)| (activity.name.clone(), id, days)));
    }
    badges
}

/// The lines of those of the badges that have a number, in the order of the numbers.
pub(super) fn lines_of(badges: &[(Name, UserId, DayRange)], background: &Background) -> Vec<BadgeLines> {
    let numbers = background.numbers(badges.iter().map(|(_, id, _)| id.clone()));
    let (numbered, mut senders) = (Bits::from_iter(numbers.iter().flatten().copied()), BTreeMap::new());
    for (key, page) in background.ledger.access.seen.0.iter().filter(|_| !numbered.is_empty()) {
        for badge in page.read().users().filter(|user| numbered.contains(*user)) {
            senders.entry((badge, &key.activity)).or_insert_with(BTreeSet::new).insert(&key.serial);
        }
    }
    let mut lines = Vec::from_iter(badges.iter().zip(numbers).filter_map(|((activity, _, days), badge)| {
        let serials = senders.get(&(badge?, activity)).into_iter().flatten().map(|serial| Serial::clone(serial));
        Some(BadgeLines { badge: badge?, activity: activity.clone(), days: *days, serials: serials.collect() })
    }));
    lines.sort_by_key(|lines| lines.badge);
    lines
}

impl RejectedLine<u64> {
    /// True if it came on one of these days, or shows one.
    fn is_of(&self, days: DayRange) -> bool {
        let shown = self.message().params.get("day").and_then(|day| serde_json::from_value::<Day>(day.clone()).ok());
        let came = self.received_at.map(|at| Day::clamped(at.date_naive()));
        came.is_none_or(|day| days.contains(day)) || shown.is_some_and(|day| days.contains(day))
    }
}

impl Erasure {
    fn lines_under(&self, badge: u64) -> impl Iterator<Item = &BadgeLines> {
        let rest = &self.badges[self.badges.partition_point(|lines| lines.badge < badge)..];
        rest.iter().take_while(move |lines| lines.badge == badge)
    }

    /// True if the lines of that page which came under this number go.
    pub fn takes_seen(&self, page: &SeenKey, user: u64) -> bool {
        let covers =
            |lines: &BadgeLines| lines.activity == page.activity && page.day.is_none_or(|day| lines.days.contains(day));
        self.users.contains(user) || self.lines_under(user).any(covers)
    }

    pub fn takes_rejected(&self, serial: &Serial, line: &RejectedLine<u64>) -> bool {
        let covers = |lines: &BadgeLines| lines.serials.contains(serial) && line.is_of(lines.days);
        line.user.is_some_and(|user| self.users.contains(user) || self.lines_under(user).any(covers))
    }

    /// Those of the badges under which a line stays.
    pub(super) fn with_lines_left(&self, badges: &Bits, ledger: &LedgerSnapshot) -> Bits {
        let mut left = Bits::default();
        for (key, page) in ledger.access.seen.0.iter().filter(|_| !badges.is_empty()) {
            let page = page.read();
            let staying = page.users().filter(|user| badges.contains(*user) && !self.takes_seen(key, *user));
            staying.for_each(|badge| _ = left.set(badge, true));
        }
        for ((serial, _), lines) in &ledger.access.rejected.0 {
            let staying = lines.iter().filter(|line| !self.takes_rejected(serial, line)).filter_map(|line| line.user);
            staying.filter(|user| badges.contains(*user)).for_each(|badge| _ = left.set(badge, true));
        }
        left
    }
}
