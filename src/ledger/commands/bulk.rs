//! Many sign-ins in one step: bulk requests, imports, raw days and demo data.

use super::{Action, AuditChange, AuditDetails, AuditNote, Decision, LargeCommand, Prepared};
use crate::ledger::{
    Activity, Background, Cost, Day, Dictionary, Effect, Event, Ledger, MergeCounts, Name, NumericIds, Punch,
    PunchCollector, Punches, Refusal, Timestamp, UserId,
};

pub struct MergePunches {
    pub activity: Name,
    pub punches: Punches,
    /// Refuse if anybody is signed before today.
    pub only_without_history: bool,
}

impl MergePunches {
    fn check(&self, activity: &Activity, now: Timestamp) -> Result<(), Refusal> {
        let past = Day::FIRST.through(activity.settings.today(now, None) - 1);
        if self.only_without_history && activity.signed_in(past).next().is_some() {
            return Err(Refusal::NotEmpty(self.activity.clone()));
        }
        Ok(())
    }
}

/// What a merge would do to a snapshot.
pub struct MergePreview {
    pub counts: MergeCounts,
    changes_anything: bool,
    locked_through: Option<Day>,
}

impl LargeCommand for MergePunches {
    type Reply = MergeCounts;
    type Basis = MergePreview;

    fn cost(&self, ledger: &Ledger) -> Cost {
        match ledger.dictionary.numeric_ids() {
            NumericIds::Dense => self.punches.cost(),
            NumericIds::Scattered => self.punches.cost() + self.punches.cost_of_scattering(),
        }
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<MergePreview>, Refusal> {
        let activity = background.ledger.activities.get(&self.activity)?;
        self.check(activity, background.now)?;
        let punches = match background.ledger.numeric_ids {
            NumericIds::Dense => self.punches.clone(),
            NumericIds::Scattered => self.punches.with_scattered_ids(background.stop),
        };
        // New ids stand in as numbers that nobody has, which is all that counting needs.
        let mut unused = background.ledger.text_ids.next_number()..;
        let known = background.numbers(punches.text_ids.ids());
        let numbers: Vec<u64> = known.into_iter().filter_map(|number| number.or_else(|| unused.next())).collect();
        let (counts, changes_anything) = punches.preview(activity, &numbers);
        let event = changes_anything.then(|| Event::Merged { activity: self.activity.clone(), punches });
        Ok(Prepared::new(
            event,
            MergePreview { counts, changes_anything, locked_through: activity.settings.locked_through },
        ))
    }

    fn confirm(
        &self,
        preview: &MergePreview,
        ledger: &Ledger,
        now: Timestamp,
    ) -> Result<Decision<MergeCounts>, Refusal> {
        let activity = ledger.activities.get(&self.activity)?;
        self.check(activity, now)?;
        activity.check_closed(now)?;
        if activity.settings.locked_through != preview.locked_through {
            return Err(Refusal::Outdated);
        }
        let audit = preview.changes_anything.then(|| {
            let counts = AuditDetails::of_change(None, Some(&preview.counts));
            AuditChange::on_activity(&self.activity, AuditNote::new(Action::Import, now), counts)
        });
        Ok(Decision { audit: Vec::from_iter(audit), ..Decision::new([], preview.counts) })
    }

    fn finish(&self, counts: &mut MergeCounts, effect: Effect, _: &Ledger) {
        *counts = effect.merged;
    }
}

/// From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
pub fn demo_history(today: Day) -> Punches {
    let (mut ids, mut collector, mut coin) =
        (Dictionary::default(), PunchCollector::default(), fastrand::Rng::with_seed(1));
    for day in today.year().first.through(today - 1).days() {
        for user in (1..=5).filter(|&user| user == 1 || coin.bool()) {
            collector.add(&mut ids, &UserId::Numeric(user), day, Punch::Untimed);
        }
    }
    collector.finish(&ids)
}
