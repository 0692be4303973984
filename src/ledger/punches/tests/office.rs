//! Takes steps on a stored ledger, which a second ledger follows through the journal.

use std::sync::Arc;

use chrono::Datelike;

use super::steps::{Step, UploadRow, everybody};
use crate::ledger::{
    AuditNote,
    punches::{
        decisions::DayDecision,
        placing::{PlacedPunch, PunchTime},
        undo::Undo,
    },
    tests::{
        prelude::*,
        scripts::{Batch, script},
    },
    workplace::roster_undo::UndoRosterImport,
};

/// How a large write is done, and the steps that overtake it.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    OnSnapshot(&'a [Step]),
    OnWriter(&'a [Step]),
}

#[derive(Default)]
pub struct Office {
    pub stored: StoredLedger,
    pub now: Timestamp,
    /// For each step so far, its audit entry if that can be undone, and whom it is about.
    pub entries: Vec<Option<(AuditNote, Option<UserId>)>>,
    follower: Ledger,
    followed: u64,
}

impl Office {
    pub fn after(steps: &[Step]) -> Office {
        let mut office = Office::default();
        steps.iter().for_each(|step| _ = office.take(step));
        office
    }

    pub fn activity(&self) -> &Activity {
        self.stored.ledger.activities.get(&Name::SIGN).unwrap()
    }

    pub fn history<'a>(&'a self, user: &'a UserId) -> History<'a> {
        self.stored.ledger.history(&Name::SIGN, user).unwrap()
    }

    /// Each of the user's days on which anybody has anything.
    pub fn facts_of(&self, user: &UserId) -> Vec<(Day, DayFacts)> {
        let history = self.history(user);
        self.activity().recorded_days(DayRange::ALL).map(|(day, _)| (day, history.facts_on(day))).collect()
    }

    pub fn decisions(&self) -> Vec<(UserId, Day, DayDecision)> {
        let mut found = Vec::new();
        for user in everybody() {
            for (day, facts) in self.facts_of(&user) {
                found.extend(facts.decisions.into_iter().map(|decision| (user.clone(), day, decision)));
            }
        }
        found
    }

    pub fn take(&mut self, step: &Step) -> Result<(), Refusal> {
        self.take_by(step, if self.entries.len().is_multiple_of(3) { Way::OnWriter(&[]) } else { Way::OnSnapshot(&[]) })
    }

    pub fn take_by(&mut self, step: &Step, way: Way) -> Result<(), Refusal> {
        self.follow();
        self.stored.audit.clear();
        let outcome = self.run(step.clone(), way);
        let user = match step {
            Step::Correct(user, ..) | Step::Leave(user, ..) | Step::Swap(user, ..) => Some(user.clone()),
            _ => None,
        };
        let note = self.stored.audit.drain(..).find_map(|change| match change {
            AuditChange::Add { note, .. } if note.undoable.is_some() => Some(note),
            _ => None,
        });
        self.entries.push(note.filter(|_| outcome.is_ok()).map(|note| (note, user)));
        // An id that has a number has a row on the sheet to compare.
        self.stored.execute(NumberIds(everybody().collect()), self.now).unwrap();
        self.follow();
        outcome
    }

    fn follow(&mut self) {
        for bytes in &self.stored.journal[(self.followed - self.stored.checkpoint) as usize..] {
            self.followed += 1;
            self.follower.apply(self.followed, &format::read_events(&bytes[..]).unwrap());
        }
    }

    pub fn follower_agrees(&self) -> bool {
        let digest = |ledger: &Ledger| Digest::default().update(&ledger.snapshot(), self.followed, None);
        digest(&self.follower) == digest(&self.stored.ledger)
    }

    fn run(&mut self, step: Step, way: Way) -> Result<(), Refusal> {
        let (activity, on) = (Name::SIGN, DayRef::On);
        match step {
            Step::WaitUntil(now) => self.now = now,
            Step::SignIn(user, zone) => {
                self.small(SignIn { zone, ..SignIn::new(activity, user) })?;
            }
            Step::Upload(rows) => self.large(self.upload_of(&rows), way)?,
            Step::Correct(user, day, wanted) => {
                self.small(CorrectDay::new(activity, user, on(day), wanted))?;
            }
            Step::Leave(user, days, leave) => {
                let (from, to, leave) =
                    (on(days.first), on(days.last), leave.map(|(kind, part)| Leave { kind: Some(kind), part }));
                self.small(SetLeave { activity, user, from, to, leave, is_pause: false, reason: None })?;
            }
            Step::Swap(user, day, swap) => self.small(SwapShift { activity, user, day: on(day), swap })?,
            Step::SetBit(user, day, value) => {
                let key = format!("m:{user}:{}", &day.to_string().replace('-', "")[..6]);
                self.redis(KeyCommand::Write(key.as_bytes().into(), Write::Bit(day.date().day0(), value)))?;
            }
            Step::DeleteKey(day) => {
                self.redis(KeyCommand::Delete(vec![format!("d:{day}").replace('-', "").as_bytes().into()]))?;
            }
            Step::Configure(patch, effective) => {
                self.large(Configure { effective: effective.map(on), ..Configure::new(activity, *patch) }, way)?;
            }
            Step::Save { user, patch, effective, is_import } => {
                let (members, effective) = (vec![(user, *patch)], effective.map(on));
                self.large(SaveMembers { activity, members, of_one: None, effective, is_import }, way)?;
            }
            Step::Erase(user) => self.large(EraseUser(user), way)?,
            Step::Undo(place) => {
                let Some((entry, user)) = self.entries[place].clone() else { return Ok(()) };
                let is_of_roster = user.is_none() && entry.action == "roster";
                let undo = Undo { activity, id: Default::default(), entry, user, group: None, reason: None };
                match way {
                    _ if is_of_roster => self.large(UndoRosterImport(undo), way)?,
                    // One user's undo costs so little that the engine never prepares it on a snapshot.
                    Way::OnSnapshot(others) if undo.user.is_some() => self.large(undo, Way::OnWriter(others))?,
                    _ => self.large(undo, way)?,
                }
            }
            Step::Checkpoint => self.stored.take_checkpoint(),
            Step::Restart => self.stored.restart(),
        }
        Ok(())
    }

    fn small(&mut self, command: impl Command) -> Result<(), Refusal> {
        self.stored.execute(command, self.now).map(drop)
    }

    fn redis(&mut self, command: KeyCommand) -> Result<(), Refusal> {
        self.small(Batch(vec![script(vec![command])]))
    }

    fn large(&mut self, command: impl LargeCommand, way: Way) -> Result<(), Refusal> {
        match way {
            Way::OnWriter(others) => {
                others.iter().for_each(|step| _ = self.take(step));
                self.small(OnWriter(Arc::new(command)))
            }
            Way::OnSnapshot(others) => {
                // One that is refused on its snapshot ends there, before the others.
                let refused = |why| if others.is_empty() { why } else { Refusal::Outdated };
                let (confirm, mut events) = self.stored.prepare(command, self.now).map_err(refused)?;
                self.stored.number_ids(&events, self.now);
                self.stored.precompute(&mut events, self.now);
                others.iter().for_each(|step| _ = self.take(step));
                self.stored.commit(confirm, events, self.now).map(drop)
            }
        }
    }

    fn upload_of(&self, rows: &[(UserId, UploadRow)]) -> MergePunches {
        let (mut ids, mut collector) = (Dictionary::default(), PunchCollector::default());
        for (user, row) in rows {
            let placed = match *row {
                UploadRow::At(instant) => self.history(user).place_punch(instant, None),
                UploadRow::Written(time) => {
                    let instant = self.activity().settings.zone_on(time.date()).first_reaching(time);
                    let placed = self.history(user).place_punch(instant, None);
                    PlacedPunch { time: placed.time.map(|at| PunchTime { written: Some(time), ..at }), ..placed }
                }
                UploadRow::Day(day, verdict) => PlacedPunch { verdict, ..PlacedPunch::untimed(day) },
            };
            collector.add_placed(&mut ids, user, placed);
        }
        MergePunches { activity: Name::SIGN, punches: collector.finish(&ids), source: UploadSource::Import }
    }
}
