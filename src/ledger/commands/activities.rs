//! Creating, changing and deleting activities, dropping old days, and erasing a user.

use std::sync::Arc;

use super::{Action, AuditChange, AuditNote, Command, Decision};
use crate::{
    ledger::{Activity, Day, Event, Ledger, Name, Refusal, Settings, SettingsPatch, Timestamp, Totals, UserId, Zone},
    limits,
};

/// Creates the activity, or changes the settings that are given.
pub struct Configure {
    pub activity: Name,
    pub patch: SettingsPatch,
    pub default_zone: Zone,
    /// False when the service itself creates `sign`.
    pub audited: bool,
}

impl Command for Configure {
    type Reply = Arc<Settings>;

    /// Setting `keep_days` frees memory, so it must be possible when memory is full.
    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let current = ledger.activities.get(&self.activity).ok().map(|activity| &*activity.settings);
        if current.is_none() {
            Refusal::check_limit(ledger.activities.0.len() + 1, limits::ACTIVITIES, "activities")?;
        }
        let settings = Arc::new(current.unwrap_or(&Settings::new(self.default_zone)).patched(&self.patch)?);
        if current == Some(&settings) {
            return Ok(Decision::new([], settings));
        }
        let event = Event::Configured { activity: self.activity.clone(), settings: settings.clone() };
        let audit = self.audited.then(|| AuditChange::on_activity(&self.activity, Action::Settings, now));
        Ok(Decision { audit, ..Decision::new([event], settings) })
    }
}

/// Deletes an activity. `sign` always exists, so it only loses its days, roster and audit trail, and keeps its settings.
pub struct DeleteActivity(pub Name);

impl Command for DeleteActivity {
    type Reply = ();

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        let settings = ledger.activities.get(&self.0)?.settings.clone();
        let recreated = (self.0 == Name::SIGN).then_some(Event::Configured { activity: Name::SIGN, settings });
        let events = [Event::ActivityDeleted { activity: self.0.clone() }].into_iter().chain(recreated);
        Ok(Decision::new(events, ()).audited(AuditChange::ForgetActivity(self.0.clone())))
    }
}

/// Applies `keep_days`. What the dropped days add up to is counted beforehand, on a snapshot.
pub struct DropOldDays {
    counted_from: Arc<Activity>,
    first_kept: Day,
    carried: Totals,
}

impl DropOldDays {
    pub fn is_due(activity: &Activity, today: Day) -> bool {
        activity.settings.keep_days.is_some()
            && activity.first_day().is_some_and(|first| first < activity.settings.first_kept_day(today))
    }

    /// `None` if no day is too old.
    pub fn prepare(activity: Arc<Activity>, today: Day) -> Option<DropOldDays> {
        let first_kept = activity.settings.first_kept_day(today);
        let (last_dropped, _) = activity.recorded_days(Day::FIRST.through(first_kept - 1)).next_back()?;
        Some(DropOldDays { carried: Totals::to_carry(&activity, last_dropped), counted_from: activity, first_kept })
    }
}

impl Command for DropOldDays {
    /// The first day that is kept.
    type Reply = Day;

    fn adds_data(&self) -> bool {
        false
    }

    fn prepared_event(&self) -> Option<Event> {
        let (activity, carried) = (self.counted_from.name.clone(), Some(self.carried.clone()));
        Some(Event::DaysDropped { activity, before: self.first_kept, carried })
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Day>, Refusal> {
        let activity = ledger.activities.get(&self.counted_from.name)?;
        let dropped = Day::FIRST.through(self.first_kept - 1);
        if activity.settings != self.counted_from.settings || !activity.has_same_days(&self.counted_from, dropped) {
            return Err(Refusal::Outdated);
        }
        let note = AuditNote { day: Some(self.carried.through), ..AuditNote::new(Action::Drop, now) };
        let audit = AuditChange::Add { activity: activity.name.clone(), user: None, note };
        Ok(Decision::new([], self.first_kept).audited(audit))
    }
}

/// Removes a user from everything.
pub struct EraseUser(pub UserId);

impl Command for EraseUser {
    type Reply = ();

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        Ok(match ledger.dictionary.number(&self.0) {
            Some(user) => Decision::new([Event::Erased { user }], ()).audited(AuditChange::ForgetUser(user)),
            None => Decision::new([], ()),
        })
    }
}
