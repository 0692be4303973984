//! Which settings are valid.

use crate::{
    ledger::{Label, Refusal, Settings},
    limits,
};

impl Settings {
    pub(in crate::ledger) fn check(&self) -> Result<(), Refusal> {
        let invalid = |why: String| Err(Refusal::Invalid(why));
        if let Some(day) = self.holidays.intersection(&self.extra_workdays).next() {
            return invalid(format!("{day} is in both `holidays` and `extra_workdays`"));
        }
        if self.keep_days == Some(0) {
            return invalid("`keep_days` is at least 1, or null to keep everything".into());
        }
        if self.max_freezes > limits::FREEZES {
            return invalid(format!("`max_freezes` is at most {}", limits::FREEZES));
        }
        if self.days_per_week.is_some_and(|days| !(1..=7).contains(&days)) {
            return invalid("`days_per_week` is 1 to 7, or null for no weekly streaks".into());
        }
        if self.feed_days > limits::FEED_DAYS {
            return invalid(format!("`feed_days` is at most {}", limits::FEED_DAYS));
        }
        Refusal::check_limit(self.rewards.len(), limits::REWARDS, "`rewards`")?;
        for (index, reward) in self.rewards.iter().enumerate() {
            reward
                .check(self.days_per_week.is_some())
                .or_else(|(field, why)| invalid(format!("rewards[{index}].{field}: {why}")))?;
            if self.rewards[..index].iter().any(|earlier| earlier.name == reward.name) {
                return invalid(format!("rewards[{index}].name: two rewards are named `{}`", reward.name));
            }
        }
        Refusal::check_limit(self.redis_views.len(), limits::REDIS_VIEWS, "`redis_views`")?;
        for (index, view) in self.redis_views.iter().enumerate() {
            view.check().or_else(|why| invalid(format!("redis_views[{index}]: {why}")))?;
            if view.pattern.spells_java_header() {
                return invalid(format!(
                    "redis_views[{index}].pattern: leave Java's header out, since keys lose it first"
                ));
            }
        }
        self.check_workplace()
    }

    fn check_workplace(&self) -> Result<(), Refusal> {
        Refusal::check_limit(self.shifts.len(), limits::SHIFTS, "`shifts`")?;
        check_distinct("shifts", self.shifts.iter().map(|shift| &shift.name).collect())?;
        if let Some(index) = self.shifts.iter().position(|shift| shift.grace_minutes > limits::GRACE_MINUTES) {
            return Err(Refusal::Invalid(format!("shifts[{index}].grace_minutes: at most {}", limits::GRACE_MINUTES)));
        }
        Refusal::check_limit(self.leave_kinds.len(), limits::LEAVE_KINDS, "`leave_kinds`")?;
        check_distinct("leave_kinds", self.leave_kinds.iter().collect())?;
        Refusal::check_limit(self.earlier_workdays.len(), limits::EARLIER_WEEKS, "`earlier_workdays`")?;
        match self.earlier_workdays.windows(2).find(|pair| pair[0].until >= pair[1].until) {
            Some(pair) => Err(Refusal::Invalid(format!("two `earlier_workdays` end on {}", pair[0].until))),
            None => Ok(()),
        }
    }
}

fn check_distinct(field: &str, names: Vec<&Label>) -> Result<(), Refusal> {
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((index, name)) => Err(Refusal::Invalid(format!("{field}[{index}]: `{name}` is listed twice"))),
        None => Ok(()),
    }
}
