//! Converts settings to and from version 2: those that version 1 has, and a list of the others.

use std::sync::Arc;

use super::{RedisView, Reward, Setting, Settings};
use crate::ledger::{
    self as domain,
    format::{Layout, all_into_domain, all_stored, stored, v1},
};

fn later_fields(reward: &domain::Reward) -> Option<Reward> {
    Some(Reward {
        from: stored(&reward.from)?,
        to: stored(&reward.to)?,
        within_days: reward.within_days,
        payload: stored(&reward.payload)?,
        freezes: reward.freezes,
        counts_weeks: reward.unit == Some(domain::Unit::Week),
    })
}

fn add_later_fields(reward: &mut domain::Reward, later: Reward) -> Option<()> {
    (reward.from, reward.to) = (later.from.into_domain()?, later.to.into_domain()?);
    (reward.within_days, reward.payload, reward.freezes) =
        (later.within_days, later.payload.into_domain()?, later.freezes);
    reward.unit = later.counts_weeks.then_some(domain::Unit::Week);
    Some(())
}

impl Layout<Arc<domain::Settings>> for Settings {
    fn from_domain(settings: &Arc<domain::Settings>) -> Option<Settings> {
        let defaults: Arc<domain::Settings> = v1::Settings::part_of(settings)?.into_domain()?;
        let rewards = settings.rewards.iter().map(later_fields).collect::<Option<_>>()?;
        let earlier_weeks =
            settings.earlier_workdays.iter().map(|week| Some((stored(&week.until)?, all_stored(&week.workdays)?)));
        let later = [
            (settings.redis_views != defaults.redis_views)
                .then_some(Setting::RedisViews(all_stored(&settings.redis_views)?)),
            (settings.rewards != defaults.rewards).then_some(Setting::Rewards(rewards)),
            settings.make_up.after_first_day.then_some(Setting::MakeUpAfterFirstDay),
            settings.remember_zones.then_some(Setting::RememberZones),
            (settings.max_freezes > 0).then_some(Setting::MaxFreezes(settings.max_freezes)),
            settings.days_per_week.map(Setting::DaysPerWeek),
            (settings.week_starts != defaults.week_starts)
                .then_some(Setting::WeekStarts(stored(&settings.week_starts)?)),
            (settings.feed_days > 0).then_some(Setting::FeedDays(settings.feed_days)),
            settings.keep_times.then_some(Setting::KeepTimes),
            settings.early_before.as_ref().and_then(stored).map(Setting::EarlyBefore),
            (!settings.shifts.is_empty()).then_some(Setting::Shifts(all_stored(&settings.shifts)?)),
            (!settings.leave_kinds.is_empty()).then_some(Setting::LeaveKinds(all_stored(&settings.leave_kinds)?)),
            (!settings.earlier_workdays.is_empty())
                .then_some(Setting::EarlierWorkdays(earlier_weeks.collect::<Option<_>>()?)),
            settings.locked_through.as_ref().and_then(stored).map(Setting::LockedThrough),
            settings.members_only.then_some(Setting::MembersOnly),
        ];
        Some(Settings { first: v1::Settings::part_of(settings)?, later: later.into_iter().flatten().collect() })
    }

    fn into_domain(self) -> Option<Arc<domain::Settings>> {
        let mut settings = Arc::unwrap_or_clone(self.first.into_domain()?);
        for setting in self.later {
            match setting {
                Setting::RedisViews(views) => settings.redis_views = all_into_domain(views)?,
                Setting::Rewards(later) => {
                    settings
                        .rewards
                        .iter_mut()
                        .zip(later)
                        .try_for_each(|(reward, later)| add_later_fields(reward, later))?;
                }
                Setting::MakeUpAfterFirstDay => settings.make_up.after_first_day = true,
                Setting::RememberZones => settings.remember_zones = true,
                Setting::MaxFreezes(most) => settings.max_freezes = most,
                Setting::DaysPerWeek(days) => settings.days_per_week = Some(days),
                Setting::WeekStarts(weekday) => settings.week_starts = weekday.into_domain()?,
                Setting::FeedDays(days) => settings.feed_days = days,
                Setting::KeepTimes => settings.keep_times = true,
                Setting::EarlyBefore(time) => settings.early_before = Some(time.into_domain()?),
                Setting::Shifts(shifts) => settings.shifts = all_into_domain(shifts)?,
                Setting::LeaveKinds(kinds) => settings.leave_kinds = all_into_domain(kinds)?,
                Setting::EarlierWorkdays(weeks) => {
                    for (until, workdays) in weeks {
                        let (until, workdays) = (until.into_domain()?, all_into_domain(workdays)?);
                        settings.earlier_workdays.push(domain::EarlierWorkdays { until, workdays });
                    }
                }
                Setting::LockedThrough(day) => settings.locked_through = Some(day.into_domain()?),
                Setting::MembersOnly => settings.members_only = true,
            }
        }
        Some(Arc::new(settings))
    }
}

impl Layout<domain::RedisView> for RedisView {
    fn from_domain(view: &domain::RedisView) -> Option<RedisView> {
        let domain::RedisView { pattern, first_offset, epoch, backfill } = view.clone();
        Some(RedisView { pattern: pattern.to_string(), first_offset, epoch: stored(&epoch)?, backfill })
    }

    fn into_domain(self) -> Option<domain::RedisView> {
        let RedisView { pattern, first_offset, epoch, backfill } = self;
        Some(domain::RedisView { pattern: pattern.parse().ok()?, first_offset, epoch: epoch.into_domain()?, backfill })
    }
}
