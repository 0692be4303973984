//! Creating, changing and deleting activities, dropping old days, and erasing a user.

use std::sync::Arc;

use super::{Action, AuditChange, Command, Decision};
use crate::{
    ledger::{Day, Event, Ledger, Name, Refusal, Settings, SettingsPatch, Timestamp, UserId, Zone},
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

/// Applies `keep_days`. Replies with the first day kept, if anything was dropped.
pub struct DropOldDays(pub Name);

impl Command for DropOldDays {
    type Reply = Option<Day>;

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let activity = ledger.activities.get(&self.0)?;
        let first_kept = activity.settings.first_kept_day(activity.settings.today(now, None));
        let before = activity.first_day().filter(|first| *first < first_kept).map(|_| first_kept);
        Ok(Decision::new(before.map(|before| Event::DaysDropped { activity: self.0.clone(), before }), before))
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
