//! Many sign-ins in one step: bulk requests, imports, raw days and demo data.

use super::{Action, AuditChange, Command, Decision};
use crate::ledger::{
    Day, Dictionary, Effect, Event, Ledger, MergeCounts, Name, Punch, PunchCollector, Punches, Refusal, Timestamp,
    UserId,
};

pub struct MergePunches {
    pub activity: Name,
    pub punches: Punches,
    /// Refuse if anybody is signed before today.
    pub only_without_history: bool,
}

impl MergePunches {
    pub fn check(&self, ledger: &Ledger, now: Timestamp) -> Result<(), Refusal> {
        let activity = ledger.activities.get(&self.activity)?;
        let past = Day::FIRST.through(activity.settings.today(now, None) - 1);
        if self.only_without_history && activity.signed_in(past).next().is_some() {
            return Err(Refusal::NotEmpty(self.activity.clone()));
        }
        Ok(())
    }
}

impl Command for MergePunches {
    type Reply = MergeCounts;

    fn prepared_event(&self) -> Option<Event> {
        Some(Event::Merged { activity: self.activity.clone(), punches: self.punches.clone() })
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<MergeCounts>, Refusal> {
        self.check(ledger, now)?;
        let audit = AuditChange::on_activity(&self.activity, Action::Import, now);
        Ok(Decision::new([], MergeCounts::default()).audited(audit))
    }

    fn finish(&self, counts: &mut MergeCounts, effect: Effect, _: &Ledger) {
        *counts = effect.merged;
    }
}

/// From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
pub fn demo_history(today: Day) -> Punches {
    let (mut ids, mut book, mut coin) = (Dictionary::default(), PunchCollector::default(), fastrand::Rng::with_seed(1));
    for day in today.year().first.through(today - 1).days() {
        for user in (1..=5).filter(|&user| user == 1 || coin.bool()) {
            book.add(&mut ids, &UserId::Numeric(user), day, Punch::Untimed);
        }
    }
    book.finish(&ids)
}
