//! What one day's rows change in the recorded day. `commands/punching.rs` decides the same for one live punch.

use std::sync::Arc;

use super::{DayPunches, MergeCounts, Punch};
use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, Mark,
        state::day_times::{DayTimes, first_user_of},
        values::punch_times::add_punches,
    },
};

/// What a day's rows add to and take from its marks, and the pages of times that they change.
#[derive(Default)]
pub(in crate::ledger) struct DayChange {
    pub add: Vec<(Mark, Bits)>,
    pub remove: Vec<(Mark, Bits)>,
    pub times: DayTimes,
}

impl DayChange {
    pub fn is_empty(&self) -> bool {
        self.times.is_empty() && self.add.iter().chain(&self.remove).all(|(_, users)| users.is_empty())
    }
}

/// Whom rows show to have been on time, and whom late.
struct Verdicts {
    on_time: Bits,
    late: Bits,
}

impl DayPunches {
    /// The marks of a recorded day that decide what rows change in it, or that they change.
    pub(in crate::ledger) const COMPARED_MARKS: [Mark; 9] = [
        Mark::Signed,
        Mark::Late,
        Mark::MadeUp,
        Mark::Excused,
        Mark::Corrected,
        Mark::Withdrawn,
        Mark::Unjudged,
        Mark::LeftEarly,
        Mark::SinglePunch,
    ];

    /// What these rows would change in the recorded day, with their user-days added to `counts`.
    ///
    /// A signed day outweighs an excused one and a punch on time a late one, so the order of rows does not matter.
    pub(in crate::ledger) fn compare_with(&self, activity: &Activity, day: Day, counts: &mut MergeCounts) -> DayChange {
        let (only_excused, mut change) = (self.excused.minus(&self.signed), DayChange::default());
        let user_days = self.signed.len() + only_excused.len();
        if activity.settings.is_locked(day) {
            counts.locked += user_days;
            return change;
        }
        if activity.is_dropped(day) {
            counts.kept += user_days;
            return change;
        }
        let recorded = |mark| activity.marked(day, &mark);
        let still_open = |rows: &Bits| rows.minus(recorded(Mark::Corrected));
        let (signed, excused) = (still_open(&self.signed), still_open(&only_excused).minus(recorded(Mark::Withdrawn)));
        let newly_signed = signed.minus(recorded(Mark::Signed));
        let newly_excused = excused.minus(recorded(Mark::Signed)).minus(recorded(Mark::Excused));

        let (open, added) = (signed.len() + excused.len(), newly_signed.len() + newly_excused.len());
        counts.kept += user_days - open;
        counts.added += added;
        counts.already += open - added;

        let Verdicts { on_time, late } = self.compare_times(activity, day, &mut change);
        let (mut newly_late, made_up) = (late.and(&newly_signed), self.made_up.and(&newly_signed));
        if !recorded(Mark::Unjudged).is_empty() {
            let mut now_judged = late.and(recorded(Mark::Unjudged));
            newly_late.add_all(&now_judged);
            now_judged.add_all(&on_time.and(recorded(Mark::Unjudged)));
            change.remove.push((Mark::Unjudged, now_judged));
        }
        if activity.settings.judges_each_punch() {
            change.add.push((Mark::Unjudged, newly_signed.minus(&on_time).minus(&late).minus(&made_up)));
        }
        change.remove.extend([
            (Mark::Late, still_open(&on_time.and(recorded(Mark::Late)))),
            (Mark::Excused, recorded(Mark::Excused).and(&newly_signed)),
        ]);
        change.add.extend([
            (Mark::Late, newly_late),
            (Mark::MadeUp, made_up),
            (Mark::Excused, newly_excused),
            (Mark::Signed, newly_signed),
        ]);
        change
    }

    /// Puts the times that change into `change`, with the marks that follow from them. A user who has times already is
    /// judged by all their punches and by the hours that the day keeps, whatever their rows say.
    fn compare_times(&self, activity: &Activity, day: Day, change: &mut DayChange) -> Verdicts {
        let mut verdicts = Verdicts { on_time: self.on_time.clone(), late: self.late.minus(&self.on_time) };
        if self.times.is_empty() {
            return verdicts;
        }
        let [mut known, mut on_time, mut late, mut changed, mut left_early, mut single_punch] =
            [const { Vec::new() }; 6];
        for (number, rows) in self.times.pages() {
            let recorded = activity.times(day).and_then(|times| times.page(number));
            let (mut page, changed_before) = (recorded.unwrap_or(rows).clone(), changed.len());
            for (place, more) in rows.iter() {
                let user = first_user_of(number) + u64::from(place);
                let earlier = recorded.and_then(|recorded| recorded.get(place));
                let (times, verdict) =
                    add_punches(earlier, more, earlier.is_some() && activity.signed(day).contains(user));
                if earlier.is_some() {
                    known.push(user);
                    on_time.extend((verdict == Punch::OnTime).then_some(user));
                    late.extend((verdict == Punch::Late).then_some(user));
                }
                if earlier != Some(times) {
                    recorded.iter().for_each(|_| Arc::make_mut(&mut page).set(place, times));
                    changed.push(user);
                    left_early.extend(times.ends_early().then_some(user));
                    single_punch.extend(times.last().is_none().then_some(user));
                }
            }
            if changed.len() > changed_before {
                change.times.set_page(number, page);
            }
        }
        let [known, changed] = [known, changed].map(Bits::from_iter);
        for (verdict, users) in [(&mut verdicts.on_time, on_time), (&mut verdicts.late, late)] {
            verdict.remove_all(&known);
            verdict.add_all(&Bits::from_iter(users));
        }
        for (mark, users) in [(Mark::LeftEarly, left_early), (Mark::SinglePunch, single_punch)] {
            let (users, recorded) = (Bits::from_iter(users), activity.marked(day, &mark));
            change.remove.push((mark.clone(), recorded.and(&changed).minus(&users)));
            change.add.push((mark, users.minus(recorded)));
        }
        verdicts
    }
}
