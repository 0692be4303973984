//! Goes back through the days with a whole block of users at a time, to find who missed them and what they add up to.
//!
//! `user_totals.rs` counts the same for one user, and a test checks that the two agree.

use std::collections::BTreeSet;

use super::inputs::{Input, Inputs};
use crate::{
    bits::{Bits, Block, BlockNo, Counter, Counts},
    ledger::{Activity, Day, DayRange, Mark, Run, Total, Totals},
};

/// Some days from the last to the first, with what it takes to know who is outside their roster dates on each.
#[derive(Debug)]
pub(in crate::ledger) struct DaysBackwards {
    /// Who is outside their roster dates on the last day.
    outside: Vec<Input>,
    days: Vec<DayInputs>,
}

#[derive(Debug)]
struct DayInputs {
    signed: Input,
    /// Those whose run this day does not break, though they did not sign it.
    bridged: Vec<Input>,
    /// Whom the day counts for, if not for those who signed it.
    counted: Option<Vec<Input>>,
    /// The calendar requires this day.
    required: bool,
    /// The members whose last day this is. Going backwards, they are within their dates from here on.
    left: Vec<Input>,
    /// The members whose first day this is. They are outside their dates on all earlier days.
    joined: Vec<Input>,
}

/// One day of one block of users.
pub(super) struct DayBlock<'a> {
    pub signed: Block<'a>,
    /// If the calendar requires the day: the users of whom it is not required after all.
    pub exempt: Option<Block<'a>>,
    counted: Option<Block<'a>>,
}

impl DaysBackwards {
    /// Every day of the range.
    pub fn of_range(inputs: &mut Inputs, activity: &Activity, range: DayRange) -> DaysBackwards {
        DaysBackwards::new(inputs, activity, &Total::STREAK, range.last, range.days())
    }

    /// `days` ascend to `last`, and include all in between on which a member joined or left.
    fn new(
        inputs: &mut Inputs,
        activity: &Activity,
        total: &Total,
        last: Day,
        days: impl DoubleEndedIterator<Item = Day>,
    ) -> DaysBackwards {
        let outside = inputs.add_all(activity.roster.outside(last.through(last)));
        let (bridging, counted) = (total.run().map_or(&[][..], Run::bridging_marks), total.counted_marks());
        let day_inputs = |day| {
            let marked = |mark| activity.marked(day, mark);
            DayInputs {
                signed: inputs.add(activity.signed(day)),
                bridged: inputs.add_all(bridging.iter().map(marked)),
                counted: (*counted != [Mark::Signed]).then(|| inputs.add_all(counted.iter().map(marked))),
                required: total.run().is_some() && activity.settings.is_workday(day),
                left: inputs.add_all(activity.roster.left_on.get(&day)),
                joined: inputs.add_all(activity.roster.joined_on.get(&day)),
            }
        };
        DaysBackwards { outside, days: days.rev().map(day_inputs).collect() }
    }

    pub fn required_days(&self) -> usize {
        self.days.iter().filter(|day| day.required).count()
    }

    pub(super) fn blocks<'a>(&'a self, inputs: &'a Inputs, block: BlockNo) -> impl Iterator<Item = DayBlock<'a>> {
        let mut outside = inputs.union(&self.outside, block);
        self.days.iter().map(move |day| {
            let outside_today = std::mem::replace(&mut outside, Block::EMPTY).minus(&inputs.union(&day.left, block));
            let exempt = day.required.then(|| outside_today.clone().or(inputs.union(&day.bridged, block)));
            outside = outside_today.or(inputs.union(&day.joined, block));
            let counted = day.counted.as_ref().map(|counted| inputs.union(counted, block));
            DayBlock { signed: inputs.block(day.signed, block), exempt, counted }
        })
    }
}

/// How to count one total for everybody.
#[derive(Debug)]
pub(in crate::ledger) struct TotalOfEveryone {
    days: DaysBackwards,
    /// What is carried from before those days: a set for each bit, from the lowest up.
    carried: Vec<Input>,
}

impl TotalOfEveryone {
    /// The total as it stands at the end of `last`.
    pub fn through(inputs: &mut Inputs, activity: &Activity, total: &Total, last: Day) -> TotalOfEveryone {
        let (known, range) = Totals::split(activity.carried.as_ref(), total, last);
        let mut carried = Vec::new();
        for (bit, users) in known.iter().flat_map(|known| known.planes_of(total)) {
            carried.resize_with(bit.into(), || inputs.add(Bits::EMPTY));
            carried.push(inputs.add(users));
        }
        let days = days_that_matter(activity, range).into_iter();
        TotalOfEveryone { days: DaysBackwards::new(inputs, activity, total, last, days), carried }
    }

    /// Today does not break a streak while it is unsigned, since the user may still come.
    pub fn current_streak(inputs: &mut Inputs, activity: &Activity, today: Day) -> TotalOfEveryone {
        let mut streak = TotalOfEveryone::through(inputs, activity, &Total::STREAK, today);
        if let Some(today) = streak.days.days.first_mut() {
            today.required = false;
        }
        streak
    }

    /// Totals below `least` may be counted as 0.
    pub fn counts(&self, inputs: &Inputs, block: BlockNo, least: u32) -> Counts {
        // None of the last `least` days breaks a run that long, so one fused pass leaves few users to count.
        let recent = self.days.blocks(inputs, block).take(least as usize);
        let mut unbroken = Block::intersection(recent.filter_map(|day| Some(day.signed.or(day.exempt?)))).optimized();
        let mut counter = Counter::default();
        for (index, day) in self.days.blocks(inputs, block).enumerate() {
            let signed = unbroken.view().and(day.signed).into_owned();
            if let Some(exempt) = day.exempt {
                unbroken = unbroken.and(exempt).or(signed.clone());
                // Counting costs a pass of its own, so look only now and then whether few enough are left for a list.
                if index % 4 == 3 {
                    unbroken = unbroken.optimized();
                }
            }
            counter.add(day.counted.map_or(signed, |counted| unbroken.view().and(counted).into_owned()));
            if unbroken.is_known_empty() {
                return counter.finish();
            }
        }
        if self.carried.is_empty() {
            return counter.finish();
        }
        counter.finish().plus(self.carried.iter().map(|plane| unbroken.view().and(inputs.block(*plane, block))))
    }
}

/// The days that decide a total: the last, those on which something is recorded or a member joins or leaves, and one
/// workday from each gap between these. The rest of a gap breaks the same runs as that one, even if it spans decades.
fn days_that_matter(activity: &Activity, range: DayRange) -> BTreeSet<Day> {
    let roster_days = activity.roster.joined_on.keys().chain(activity.roster.left_on.keys()).copied();
    let recorded_days = activity.recorded_days(range).map(|(day, _)| day);
    let mut days: BTreeSet<Day> =
        recorded_days.chain(roster_days).chain([range.last]).filter(|day| range.contains(*day)).collect();
    let gaps = [range.first - 1].into_iter().chain(days.iter().copied()).zip(days.iter().copied());
    let workdays: Vec<Day> =
        gaps.filter_map(|(a, b)| activity.settings.first_workday_in(DayRange::between(a, b))).collect();
    days.extend(workdays);
    days
}
