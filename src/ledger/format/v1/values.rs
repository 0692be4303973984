//! Converts days, ids, settings and members to and from version 1.
//!
//! Each domain type is taken apart field by field, so that a new field does not compile until it is dealt with here.

use std::sync::Arc;

use super::{AuditNote, ClockTime, Day, Measure, Member, Name, Reward, Settings, UserId, Weekday};
use crate::ledger::{
    self as domain,
    format::{Layout, all_into_domain, all_stored, stored},
};

impl Layout<domain::Day> for Day {
    fn from_domain(day: &domain::Day) -> Option<Day> {
        Some(Day(day.number()))
    }

    fn into_domain(self) -> Option<domain::Day> {
        domain::Day::from_number(self.0)
    }
}

impl Layout<domain::ClockTime> for ClockTime {
    fn from_domain(time: &domain::ClockTime) -> Option<ClockTime> {
        Some(ClockTime(time.seconds_since(domain::ClockTime::default())))
    }

    fn into_domain(self) -> Option<domain::ClockTime> {
        chrono::NaiveTime::from_num_seconds_from_midnight_opt(self.0, 0).map(domain::ClockTime::from)
    }
}

impl Layout<domain::Name> for Name {
    fn from_domain(name: &domain::Name) -> Option<Name> {
        Some(Name(name.as_str().into()))
    }

    fn into_domain(self) -> Option<domain::Name> {
        self.0.parse().ok()
    }
}

impl Layout<domain::BitmapKey> for Name {
    fn from_domain(key: &domain::BitmapKey) -> Option<Name> {
        stored(&key.to_name()?)
    }

    fn into_domain(self) -> Option<domain::BitmapKey> {
        Layout::<domain::Name>::into_domain(self).map(|name| (&name).into())
    }
}

impl Layout<domain::UserId> for UserId {
    fn from_domain(user: &domain::UserId) -> Option<UserId> {
        Some(UserId(user.to_string()))
    }

    fn into_domain(self) -> Option<domain::UserId> {
        self.0.parse().ok()
    }
}

impl Layout<domain::Weekday> for Weekday {
    fn from_domain(weekday: &domain::Weekday) -> Option<Weekday> {
        Some(Weekday(*weekday as u8))
    }

    fn into_domain(self) -> Option<domain::Weekday> {
        domain::Weekday::ALL.get(usize::from(self.0)).copied()
    }
}

impl Layout<domain::Reward> for Reward {
    fn from_domain(reward: &domain::Reward) -> Option<Reward> {
        let domain::Reward {
            name,
            when,
            reaches,
            every,
            once,
            from: _,
            to: _,
            within_days: _,
            payload: _,
            freezes: _,
            unit: _,
        } = reward.clone();
        let when = match when {
            domain::Measure::Streak => Measure::Streak,
            domain::Measure::MonthDays => Measure::MonthDays,
            domain::Measure::TotalDays => Measure::TotalDays,
        };
        Some(Reward { name, when, reaches, every, once })
    }

    fn into_domain(self) -> Option<domain::Reward> {
        let Reward { name, when, reaches, every, once } = self;
        let when = match when {
            Measure::Streak => domain::Measure::Streak,
            Measure::MonthDays => domain::Measure::MonthDays,
            Measure::TotalDays => domain::Measure::TotalDays,
        };
        Some(domain::Reward { every, once, ..domain::Reward::new(&name, when, reaches) })
    }
}

impl Settings {
    /// The settings that version 1 has. Version 2 stores them too, and the others beside them.
    pub fn part_of(settings: &domain::Settings) -> Option<Settings> {
        let domain::Settings {
            time_zone,
            day_starts_at,
            late_after,
            workdays,
            holidays,
            extra_workdays,
            make_up: domain::MakeUpRule { window_days, per_month, after_first_day: _ },
            keep_days,
            rewards,
            redis_views: _,
            remember_zones: _,
            max_freezes: _,
            days_per_week: _,
            week_starts: _,
            feed_days: _,
            keep_times: _,
            early_before: _,
            shifts: _,
            leave_kinds: _,
            earlier_workdays: _,
            locked_through: _,
            members_only: _,
        } = settings;
        Some(Settings {
            time_zone: time_zone.to_string(),
            day_starts_at: stored(day_starts_at)?,
            late_after: stored(late_after)?,
            workdays: all_stored(workdays)?,
            holidays: all_stored(holidays)?,
            extra_workdays: all_stored(extra_workdays)?,
            make_up_window_days: *window_days,
            make_ups_per_month: *per_month,
            keep_days: *keep_days,
            rewards: all_stored(rewards)?,
        })
    }
}

impl Layout<Arc<domain::Settings>> for Settings {
    /// The settings fit if they come back unchanged, which they do if all later ones have their defaults.
    fn from_domain(settings: &Arc<domain::Settings>) -> Option<Settings> {
        let read_back = Settings::part_of(settings)?.into_domain()?;
        Settings::part_of(settings).filter(|_| read_back == *settings)
    }

    fn into_domain(self) -> Option<Arc<domain::Settings>> {
        Some(Arc::new(domain::Settings {
            time_zone: self.time_zone.parse().ok()?,
            day_starts_at: self.day_starts_at.into_domain()?,
            late_after: self.late_after.into_domain()?,
            workdays: all_into_domain(self.workdays)?,
            holidays: all_into_domain(self.holidays)?,
            extra_workdays: all_into_domain(self.extra_workdays)?,
            make_up: domain::MakeUpRule {
                window_days: self.make_up_window_days,
                per_month: self.make_ups_per_month,
                after_first_day: false,
            },
            keep_days: self.keep_days,
            rewards: all_into_domain(self.rewards)?,
            ..domain::Settings::new(domain::Zone::default())
        }))
    }
}

impl Member {
    /// The fields that version 1 has. Version 2 stores them too, and the others beside them.
    pub fn part_of(member: &domain::Member) -> Option<Member> {
        let domain::Member { name, joined, left, group: _, schedules: _ } = member;
        Some(Member { name: name.as_deref().map(String::from), joined: stored(joined)?, left: stored(left)? })
    }
}

impl Layout<domain::Member> for Member {
    fn from_domain(member: &domain::Member) -> Option<Member> {
        Member::part_of(member).filter(|_| member.group.is_none() && member.schedules.list().is_empty())
    }

    fn into_domain(self) -> Option<domain::Member> {
        Some(domain::Member {
            name: self.name.map(Into::into),
            joined: self.joined.into_domain()?,
            left: self.left.into_domain()?,
            ..domain::Member::default()
        })
    }
}

impl Layout<domain::commands::AuditNote> for AuditNote {
    fn from_domain(note: &domain::commands::AuditNote) -> Option<AuditNote> {
        let domain::commands::AuditNote { at_millis, action, day, reason } = note.clone();
        Some(AuditNote { at_millis, action, day: stored(&day)?, reason })
    }

    fn into_domain(self) -> Option<domain::commands::AuditNote> {
        let AuditNote { at_millis, action, day, reason } = self;
        Some(domain::commands::AuditNote { at_millis, action, day: day.into_domain()?, reason })
    }
}

/// Flags, and numbers of tiles and of users, are stored as they are.
macro_rules! stored_unchanged {
    ($($number:ty),*) => {$(
        impl Layout<$number> for $number {
            fn from_domain(number: &$number) -> Option<$number> {
                Some(*number)
            }

            fn into_domain(self) -> Option<$number> {
                Some(self)
            }
        }
    )*};
}

stored_unchanged!(bool, u32, u64);
