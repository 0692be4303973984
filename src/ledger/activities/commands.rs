//! Creating, changing and deleting activities.

use std::sync::Arc;

use super::{
    dated_rules::Dating,
    settings::{DefaultZone, Settings, SettingsPatch},
};
use crate::{
    ledger::{
        Action, Activity, AuditChange, AuditDetails, AuditNote, Background, Command, Cost, DayRange, DayRef, Decision,
        Event, LargeCommand, Ledger, Name, Prepared, Refusal, Timestamp,
        access::{issuer, key_commands},
        core::precondition::{Precondition, Version},
        freezes::closing::start_closing,
        punches::following_rules::FollowingRules,
        workplace::{holiday_lists, lock, swaps::check_removed_shifts},
    },
    limits,
};

/// Creates the activity, or changes the settings that are given, and derives the days again whose rules that changes.
pub struct Configure {
    pub activity: Name,
    pub patch: SettingsPatch,
    /// The day from which the change holds.
    pub effective: Option<DayRef>,
    pub default_zone: DefaultZone,
    /// False when the service itself creates `sign`.
    pub audited: bool,
    pub precondition: Precondition,
}

/// `None` if no day had to be derived again.
pub type Rederived = Option<FollowingRules>;

impl Configure {
    /// A request's change, from today on.
    pub fn new(activity: Name, patch: SettingsPatch) -> Configure {
        let (default_zone, precondition) = Default::default();
        Configure { activity, patch, effective: None, default_zone, audited: true, precondition }
    }

    fn new_settings(&self, old: Option<&Activity>, now: Timestamp) -> Result<Arc<Settings>, Refusal> {
        self.precondition.check("the activity", || old.map(|old| Version::of_settings(&old.settings)))?;
        let (current, default) = (old.map(|old| &*old.settings), Settings::from(self.default_zone));
        let before = current.unwrap_or(&default);
        let mut settings = before.patched(&self.patch)?;
        // Any zone that a new activity is given is a choice, even that of a whole copy.
        settings.zone_is_unchosen &= current.is_some() || self.patch.time_zone.is_none();
        let (today, is_empty) =
            (before.today(now, None), old.is_none_or(|old| old.first_day().is_none() && old.carried.is_none()));
        let dating = Dating { today, effective: self.effective.map(|day| day.resolve(today)), is_empty };
        dating.keep_the_past(before, &mut settings, &self.patch)?;
        settings.check()?;
        old.map_or(Ok(()), |old| settings.note_reward_changes(old))?;
        if current != Some(&settings) {
            current.map_or(Ok(()), |old| lock::check_unlocking(old, &self.patch, &self.precondition))?;
            lock::check_settings(current, &settings, now)?;
            dating.check_lists(before, &settings)?;
            current.map_or(Ok(()), |old| dating.check_can_wait(old, &settings))?;
            old.map_or(Ok(()), |old| check_removed_shifts(old, &settings))?;
            old.map_or(Ok(()), |old| holiday_lists::check_removed(old, &settings))?;
        }
        Ok(Arc::new(settings))
    }
}

impl LargeCommand for Configure {
    type Reply = Arc<Settings>;
    type Basis = Rederived;

    fn cost(&self, ledger: &Ledger) -> Cost {
        let old = ledger.activities.get(&self.activity).ok();
        old.map_or(Cost::ONE_COMMAND, |old| old.cost_of_deriving(DayRange::ALL).max(Cost::ONE_COMMAND))
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    /// Setting `keep_days` frees memory, so it must be possible when memory is full.
    fn adds_data(&self) -> bool {
        false
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Rederived>, Refusal> {
        let Ok(old) = background.ledger.activities.get(&self.activity) else { return Ok(Prepared::new([], None)) };
        let following = FollowingRules::new(old, &*self.new_settings(Some(old), background.now)?, background);
        let events = following.as_ref().map(|following| following.events(background.stop));
        Ok(Prepared::new(events.unwrap_or_default(), following))
    }

    fn confirm(&self, basis: &Rederived, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let old = ledger.activities.get(&self.activity).ok().map(|old| &**old);
        if old.is_none() {
            check_limit!(too_many_activities => "activities", ledger.activities.0.len() + 1, limits::ACTIVITIES)?;
        }
        let (current, settings) = (old.map(|old| &*old.settings), self.new_settings(old, now)?);
        let mut events = match (old, basis) {
            (Some(old), Some(following)) => following.catch_up(old, &settings, ledger)?,
            (Some(old), None) if !old.days_changed_by(&settings).is_empty() => return Err(Refusal::Outdated),
            _ => Vec::new(),
        };
        if current == Some(&settings) {
            return Ok(Decision::new([], settings));
        }
        ledger.bitmaps.check_segments(&settings, now)?;
        old.map_or(Ok(()), |old| old.check_closed(now))?;
        events.push(Event::Configured { activity: self.activity.clone(), settings: settings.clone() });
        events.extend(start_closing(&self.activity, old, &settings, now));
        let shows = |old: &Settings| serde_json::to_value(old).ok() != serde_json::to_value(&*settings).ok();
        let audit = (self.audited && current.is_none_or(shows)).then(|| {
            let details = AuditDetails::of_change(current, Some(&*settings));
            let effective = self.effective.map(|day| day.resolve(current.unwrap_or(&*settings).today(now, None)));
            let note = AuditNote { effective, ..AuditNote::new(Action::Settings, now) };
            AuditChange::on_activity(&self.activity, note, details)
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
        let terminals = ledger.access.terminals().filter(|(_, terminal)| terminal.setup.activity == self.0);
        events.extend(terminals.map(|(serial, _)| Event::TerminalSet { serial: serial.clone(), terminal: None }));
        events.extend(key_commands::detaching(ledger, &self.0).chain(issuer::detaching(ledger, &self.0)));
        if self.0 == Name::SIGN {
            events.push(Event::Configured { activity: Name::SIGN, settings: settings.clone() });
            events.extend(start_closing(&Name::SIGN, None, settings, now));
        }
        Ok(Decision::new(events, ()).audited(AuditChange::ForgetActivity(self.0.clone())))
    }
}
