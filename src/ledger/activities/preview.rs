//! What new settings would do to an activity's past days, and what their rewards would grant.

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use super::settings::Settings;
use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, DayRange, Event, History, Ledger, Mark, Name, Signing, Timestamp, UserId,
        punches::{judging::Judging, rederiving::ANY_ID},
        signing::{day_change::DayChange, receipt::sign},
    },
};

/// What a save would do. Only the reply to a dry run has it.
#[derive(Serialize, ToSchema)]
pub struct SettingsPreview {
    /// The days with sign-ins that are older than the new `keep_days`.
    dropped_days: Vec<ChangedDay>,
    /// The days off, from the first sign-in through yesterday, that become workdays.
    new_workdays: Vec<ChangedDay>,
    /// The workdays of that time that become days off.
    new_days_off: Vec<ChangedDay>,
    /// The days with sign-ins, if weekly streaks are counted over them by another rule.
    recounted_days: Vec<ChangedDay>,
    /// The `reward_days` days of a new user who signs in on each.
    reward_days: Vec<RewardDay>,
    /// The days on which somebody's marks, times or minutes late change. `sign_ins` counts those users.
    rejudged_days: Vec<ChangedDay>,
}

#[derive(Serialize, ToSchema)]
struct ChangedDay {
    day: Day,
    sign_ins: u64,
}

#[derive(Serialize, ToSchema)]
struct RewardDay {
    day: Day,
    #[schema(value_type = Vec<String>)]
    rewards: Vec<CompactString>,
}

impl SettingsPreview {
    /// `events` are those that the change has prepared.
    pub fn new(
        old: &Activity,
        new: &Arc<Settings>,
        events: &[Event],
        reward_days: DayRange,
        now: Timestamp,
    ) -> SettingsPreview {
        let today = new.today(now, None);
        let counted = |day| ChangedDay { day, sign_ins: old.signed(day).len() };
        let signed = || old.marked_in(DayRange::ALL, Mark::Signed).map(|(day, _)| day);
        let past = signed().next().unwrap_or(today).through(today - 1);
        let only_in = |one: &Settings, other: &Settings| {
            past.days().filter(|day| one.is_workday(*day) && !other.is_workday(*day)).map(counted).collect()
        };
        let recounts = old.settings.week_rule().zip(new.week_rule()).is_some_and(|(old, new)| old != new);
        SettingsPreview {
            dropped_days: signed().take_while(|day| *day < new.first_kept_day(today)).map(counted).collect(),
            new_workdays: only_in(new, &old.settings),
            new_days_off: only_in(&old.settings, new),
            recounted_days: signed().take_while(|_| recounts).map(counted).collect(),
            reward_days: sign_each_day(new, reward_days),
            rejudged_days: rejudged_days(old, &old.under(new), events),
        }
    }
}

fn rejudged_days(old: &Activity, new: &Activity, events: &[Event]) -> Vec<ChangedDay> {
    let (unchanged, mut changes, mut counts) = (DayChange::default(), BTreeMap::new(), BTreeMap::<Day, u64>::new());
    // Whoever stays late gets no event, but may be late by other minutes.
    let late_days = old.marked_in(DayRange::ALL, Mark::Late).map(|(day, _)| day);
    changes.extend(late_days.filter(|day| !old.settings.agrees_on(*day, &new.settings)).map(|day| (day, &unchanged)));
    for event in events {
        match event {
            Event::DaysChanged { days, .. } => changes.extend(days.iter().map(|(day, change)| (*day, change))),
            Event::DayDerived { day, marks, .. } if !marks.is_empty() => *counts.entry(*day).or_default() += 1,
            _ => {}
        }
    }
    for (day, change) in changes {
        let mut users = Bits::default();
        change.marks.values().flat_map(|mark| [&mark.added, &mark.removed]).for_each(|more| users.add_all(more));
        let differs = |user: &u64| {
            let [was, is] = [old, new].map(|activity| History::new(activity, &ANY_ID, Some(*user)));
            let Some(facts) = change.facts.get(*user).or_else(|| was.stored_facts(day)) else { return false };
            let late_minutes = if is.is_late(day) { Judging::new(&is, day, &facts).minutes_late() } else { 0 };
            (was.on(day).times(), was.on(day).late_minutes()) != (facts.times(), late_minutes)
        };
        let mut others = change.facts.users();
        others.add_all(old.marked(day, &Mark::Late));
        *counts.entry(day).or_default() += users.len() + others.minus(&users).iter().filter(differs).count() as u64;
    }
    counts.into_iter().filter(|(_, count)| *count > 0).map(|(day, sign_ins)| ChangedDay { day, sign_ins }).collect()
}

/// Signs a user in on a ledger of their own, so that the preview follows the rules that real sign-ins do.
fn sign_each_day(settings: &Arc<Settings>, days: DayRange) -> Vec<RewardDay> {
    let (mut ledger, user) = (Ledger::default(), "0".parse::<UserId>().expect("it is an id"));
    ledger.apply(1, [&Event::Configured { activity: Name::SIGN, settings: settings.clone() }]);
    let sign_in = |day| {
        // They are in every segment.
        let history = History { shared: None, ..ledger.history(&Name::SIGN, &user).expect("it was just configured") };
        let decision = sign(&history, day, day, false, Signing::SignIn);
        ledger.apply(1, &decision.events);
        RewardDay { day, rewards: decision.reply.new_rewards.iter().map(|key| settings.reward_name(key)).collect() }
    };
    days.days().map(sign_in).collect()
}
