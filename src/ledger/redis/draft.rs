//! The ledger as it will be once the commands decided so far are applied. The ledger itself is not touched.

use hashbrown::{HashMap, HashSet};

use super::command::KeyError;
use crate::{
    bits::StopFlag,
    ledger::{
        AuditChange, Background, BitmapKey, Cost, Dictionary, Event, Ledger, LedgerSnapshot, Refusal, Timestamp,
        UserId, bitmaps::named_bitmaps::NamedBitmaps, core::activity::Activities,
    },
};

/// Why a command gave no answer.
pub(super) enum Failure {
    Refused(KeyError),
    /// It does not fit the budget, or nobody waits for it any more.
    TooCostly,
    /// It has to wait until a day of this activity is closed.
    DayNotClosed(String),
}

impl From<KeyError> for Failure {
    fn from(error: KeyError) -> Failure {
        Failure::Refused(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal {
            Refusal::DayNotClosed(activity) => Failure::DayNotClosed(activity),
            _ => KeyError::Invalid(refusal.to_string()).into(),
        }
    }
}

pub(super) type Outcome<T> = Result<T, Failure>;

/// Where the draft runs, which decides how it finds the numbers of ids, and whether it may use the report threads.
#[derive(Clone, Copy)]
enum Place<'a> {
    UnderLock(&'a Dictionary),
    InBackground(&'a Background<'a>),
}

/// Applying an event to the draft's own copy of the state costs a copy of a tile, which is far more than a SETBIT
/// should. So events wait until a command could see them. Of those that wait, a SETBIT only has to know which bits
/// and users they touch.
#[derive(Default)]
struct Waiting {
    /// The first event that has not been applied.
    from: usize,
    set_bits: HashSet<(BitmapKey, u32)>,
    users: HashSet<u64>,
    /// Some event waits that is in neither set.
    has_other: bool,
}

/// How far a draft had come, to go back to.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    events: usize,
    audit: usize,
    new_ids: usize,
}

pub struct Draft<'a> {
    pub(super) base: LedgerSnapshot,
    pub(super) now: Timestamp,
    place: Place<'a>,
    /// The base with the events before `waiting.from` applied. Its dictionary stays empty.
    changed: Option<Box<Ledger>>,
    waiting: Waiting,
    events: Vec<Event>,
    audit: Vec<AuditChange>,
    /// The numbers that the events will give to ids that have none.
    new_ids: HashMap<UserId, u64>,
    /// What all commands so far have cost.
    pub spent: Cost,
    /// `spent` may not pass this.
    pub(super) budget: Cost,
}

impl<'a> Draft<'a> {
    /// For the writer, or a short read. It must be dropped before events are applied, since they would copy what it holds.
    pub fn under_lock(ledger: &'a Ledger, now: Timestamp) -> Draft<'a> {
        Draft::new(ledger.snapshot(), now, Place::UnderLock(&ledger.dictionary))
    }

    pub fn in_background(background: &'a Background<'a>) -> Draft<'a> {
        Draft::new(background.ledger.clone(), background.now, Place::InBackground(background))
    }

    fn new(base: LedgerSnapshot, now: Timestamp, place: Place<'a>) -> Draft<'a> {
        let (changed, waiting, events, audit, new_ids, spent) = Default::default();
        Draft { base, now, place, changed, waiting, events, audit, new_ids, spent, budget: Cost::UNKNOWN }
    }

    /// Set if the draft is off the writer, where it may use the report threads.
    pub(super) fn stop_flag(&self) -> Option<&'a StopFlag> {
        match self.place {
            Place::InBackground(background) if background.may_scan => Some(background.stop),
            _ => None,
        }
    }

    /// Accounts for work before it is done.
    pub(super) fn spend(&mut self, cost: Cost) -> Outcome<()> {
        if self.spent + cost > self.budget || self.stop_flag().is_some_and(StopFlag::is_set) {
            return Err(Failure::TooCostly);
        }
        self.spent = self.spent + cost;
        Ok(())
    }

    pub(super) fn bitmaps(&self) -> &NamedBitmaps {
        self.changed.as_ref().map_or(&self.base.bitmaps, |changed| &changed.bitmaps)
    }

    pub(super) fn activities(&self) -> &Activities {
        self.changed.as_ref().map_or(&self.base.activities, |changed| &changed.activities)
    }

    pub(super) fn number(&self, user: &UserId) -> Option<u64> {
        let stored = match self.place {
            Place::UnderLock(dictionary) => dictionary.number(user),
            Place::InBackground(background) => background.numbers([user.clone()].into_iter())[0],
        };
        stored.or_else(|| self.new_ids.get(user).copied())
    }

    /// The number that a user has once an event that names them is applied.
    pub(super) fn number_to_write(&mut self, user: &UserId) -> u64 {
        self.number(user).unwrap_or_else(|| {
            let number = self.base.text_ids.next_number() + self.new_ids.len() as u64;
            self.new_ids.insert(user.clone(), number);
            number
        })
    }

    pub(super) fn record(&mut self, event: Event) {
        match event.subject() {
            Some((_, user)) => {
                let number = self.number_to_write(user);
                self.waiting.users.insert(number);
            }
            None => self.waiting.has_other = true,
        }
        self.events.push(event);
    }

    pub(super) fn record_set_bit(&mut self, key: &BitmapKey, offset: u32) {
        let added = vec![UserId::Numeric(offset)];
        self.events.push(Event::BitsChanged { bitmap: key.clone(), added, removed: Vec::new() });
        self.waiting.set_bits.insert((key.clone(), offset));
    }

    pub(super) fn record_audit(&mut self, change: AuditChange) {
        self.audit.push(change);
    }

    /// One bit of a plain key.
    pub(super) fn bit(&mut self, key: &BitmapKey, offset: u32) -> bool {
        if self.waiting.has_other {
            self.catch_up();
        }
        self.bitmaps().bits(key, self.now).contains(offset.into())
            || self.waiting.set_bits.contains(&(key.clone(), offset))
    }

    /// Brings one user's days up to date, and gives their number.
    pub(super) fn catch_up_with(&mut self, user: &UserId) -> Option<u64> {
        let number = self.number(user);
        if self.waiting.has_other || number.is_some_and(|number| self.waiting.users.contains(&number)) {
            self.catch_up();
        }
        number
    }

    /// Brings everything up to date.
    pub(super) fn catch_up(&mut self) {
        if self.waiting.from == self.events.len() {
            self.waiting.has_other = false;
            return;
        }
        // The events were paid for as they were recorded, but for the copies. Those count towards the batch, and are no
        // fault of the command that happens to need them.
        let copies = Cost::of_reading_tiles(self.events.len() - self.waiting.from);
        (self.spent, self.budget) = (self.spent + copies, self.budget + copies);
        let mut changed = self.changed.take().unwrap_or_else(|| {
            let LedgerSnapshot { activities, bitmaps, .. } = self.base.clone();
            Box::new(Ledger { activities, bitmaps, ..Ledger::default() })
        });
        for event in &self.events[self.waiting.from..] {
            self.apply(event, &mut changed);
        }
        self.changed = Some(changed);
        self.waiting = Waiting { from: self.events.len(), ..Waiting::default() };
    }

    fn apply(&self, event: &Event, ledger: &mut Ledger) -> Option<()> {
        match event.subject() {
            Some((activity, user)) => ledger.editor(activity)?.apply_to_user(event, self.number(user)?),
            // No other event of a draft names an id that is not its own number.
            None => _ = ledger.apply(0, [event]),
        }
        Some(())
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { events: self.events.len(), audit: self.audit.len(), new_ids: self.new_ids.len() }
    }

    /// For the end of a script, since each has its own actor.
    pub fn take_audit(&mut self) -> Vec<AuditChange> {
        std::mem::take(&mut self.audit)
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    /// Forgets what was recorded after that point.
    pub(super) fn go_back_to(&mut self, progress: Progress) {
        if self.events.len() > progress.events {
            self.events.truncate(progress.events);
            self.audit.truncate(progress.audit);
            let first_forgotten = self.base.text_ids.next_number() + progress.new_ids as u64;
            self.new_ids.retain(|_, number| *number < first_forgotten);
            (self.changed, self.waiting) = (None, Waiting { has_other: true, ..Waiting::default() });
        }
    }
}
