//! Creating, changing and deleting activities, dropping old days, and erasing a user.

use std::sync::Arc;

use super::{
    Action, AuditChange, AuditDetails, AuditNote, Command, Decision, LargeCommand, Prepared, closing::start_closing,
    lock, stored_keys::detaching, swaps::check_removed_shifts,
};
use crate::{
    ledger::{
        Activity, Background, Cost, Day, Event, Ledger, Name, Precondition, Refusal, Settings, SettingsPatch,
        Timestamp, Totals, UserId, Version, Zone,
    },
    limits,
};

/// Creates the activity, or changes the settings that are given.
pub struct Configure {
    pub activity: Name,
    pub patch: SettingsPatch,
    pub default_zone: Zone,
    /// False when the service itself creates `sign`.
    pub audited: bool,
    pub precondition: Precondition,
}

impl Command for Configure {
    type Reply = Arc<Settings>;

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    /// Setting `keep_days` frees memory, so it must be possible when memory is full.
    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let old = ledger.activities.get(&self.activity).ok().map(|old| &**old);
        self.precondition.check("the activity", || old.map(|old| Version::of_settings(&old.settings)))?;
        let current = old.map(|old| &*old.settings);
        if current.is_none() {
            Refusal::check_limit(ledger.activities.0.len() + 1, limits::ACTIVITIES, "activities")?;
        }
        let settings = Arc::new(current.unwrap_or(&Settings::new(self.default_zone)).patched(&self.patch)?);
        if current == Some(&settings) {
            return Ok(Decision::new([], settings));
        }
        lock::check_settings(current, &settings, now)?;
        if let Some(old) = old {
            check_removed_shifts(old, &settings)?;
            old.check_closed(now)?;
        }
        let event = Event::Configured { activity: self.activity.clone(), settings: settings.clone() };
        let events = [event].into_iter().chain(start_closing(&self.activity, old, &settings, now));
        let audit = self.audited.then(|| {
            let details = AuditDetails::of_change(current, Some(&*settings));
            AuditChange::on_activity(&self.activity, AuditNote::new(Action::Settings, now), details)
        });
        Ok(Decision { audit: Vec::from_iter(audit), ..Decision::new(events, settings) })
    }
}

/// Deletes an activity with its terminals, and takes it out of keys. `sign` always exists, so it keeps its settings.
pub struct DeleteActivity(pub Name);

impl Command for DeleteActivity {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<()>, Refusal> {
        let settings = &ledger.activities.get(&self.0)?.settings;
        lock::check_deletion(settings)?;
        let mut events = vec![Event::ActivityDeleted { activity: self.0.clone() }];
        let terminals = ledger.doors.terminals().filter(|(_, terminal)| terminal.setup.activity == self.0);
        events.extend(terminals.map(|(serial, _)| Event::TerminalSet { serial: serial.clone(), terminal: None }));
        events.extend(detaching(ledger, &self.0));
        if self.0 == Name::SIGN {
            events.push(Event::Configured { activity: Name::SIGN, settings: settings.clone() });
            events.extend(start_closing(&Name::SIGN, None, settings, now));
        }
        Ok(Decision::new(events, ()).audited(AuditChange::ForgetActivity(self.0.clone())))
    }
}

/// Applies `keep_days`, and carries what the dropped days add up to.
pub struct DropOldDays {
    pub activity: Name,
    /// The caller reads the clock, since it must also judge whether that can be trusted.
    pub today: Day,
}

pub struct Dropping {
    counted_from: Arc<Activity>,
    first_kept: Day,
    last_dropped: Day,
}

impl DropOldDays {
    /// A day that is still open for some user stays until it is closed, since a freeze may yet be spent on it.
    fn first_kept(activity: &Activity, today: Day) -> Day {
        let zones = activity.zones_in_use().iter().filter(|_| activity.settings.max_freezes > 0);
        let open = zones.map(|entry| entry.closed_through + 1).chain(activity.still_at_work().map(|(_, day, _)| day));
        open.fold(activity.settings.first_kept_day(today), Day::min)
    }

    pub fn is_due(activity: &Activity, today: Day) -> bool {
        let is_too_old = |day| day < DropOldDays::first_kept(activity, today);
        activity.settings.keep_days.is_some() && activity.first_day().is_some_and(is_too_old)
    }
}

impl LargeCommand for DropOldDays {
    /// The first day that is kept, if any was dropped.
    type Reply = Option<Day>;
    type Basis = Option<Dropping>;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::UNKNOWN
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Self::Basis>, Refusal> {
        let activity = background.ledger.activities.get(&self.activity)?;
        let first_kept = DropOldDays::first_kept(activity, self.today);
        let Some((last_dropped, _)) = activity.recorded_days(Day::FIRST.through(first_kept - 1)).next_back() else {
            return Ok(Prepared::new([], None));
        };
        let carried = Some(Totals::to_carry(activity, last_dropped));
        let event = Event::DaysDropped { activity: self.activity.clone(), before: first_kept, carried };
        Ok(Prepared::new([event], Some(Dropping { counted_from: activity.clone(), first_kept, last_dropped })))
    }

    fn confirm(&self, basis: &Self::Basis, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let Some(Dropping { counted_from, first_kept, last_dropped }) = basis else {
            return Ok(Decision::new([], None));
        };
        let activity = ledger.activities.get(&self.activity)?;
        activity.check_closed(now)?;
        if activity.settings != counted_from.settings
            || !activity.has_same_days(counted_from, Day::FIRST.through(*first_kept - 1))
        {
            return Err(Refusal::Outdated);
        }
        let note = AuditNote { day: Some(*last_dropped), ..AuditNote::new(Action::Drop, now) };
        Ok(Decision::new([], Some(*first_kept)).audited(AuditChange::on_activity(
            &self.activity,
            note,
            AuditDetails::default(),
        )))
    }
}

/// Removes a user from everything.
pub struct EraseUser(pub UserId);

impl LargeCommand for EraseUser {
    type Reply = ();
    /// The user's number.
    type Basis = Option<u64>;

    fn cost(&self, ledger: &Ledger) -> Cost {
        let sets_of_activities: usize = ledger.activities.iter().map(|activity| activity.estimated_sets()).sum();
        let rejected_lines = ledger.doors.rejected.len() * limits::REJECTED_LINES / 16;
        Cost::of_lookups(sets_of_activities + ledger.bitmaps.all.len() + rejected_lines)
    }

    fn target(&self) -> Option<&[u8]> {
        None
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Option<u64>>, Refusal> {
        let number = background.numbers([self.0.clone()].into_iter())[0];
        Ok(Prepared::new(number.map(|user| Event::Erased { user }), number))
    }

    fn confirm(&self, number: &Option<u64>, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        if ledger.dictionary.number(&self.0) != *number {
            return Err(Refusal::Outdated);
        }
        let keys = ledger.doors.keys_of_user(&self.0).map(|id| Event::KeySet { id, key: None });
        Ok(Decision { audit: Vec::from_iter(number.map(AuditChange::ForgetUser)), ..Decision::new(keys, ()) })
    }
}
