//! Binds a set expression to a snapshot's bitmaps.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use super::{
    expression::{Attendance, Quorum, SetExpr},
    inputs::{Input, Inputs},
    plan::{DailySets, MarkedDay, Node, Plan},
};
use crate::{
    bits::Bits,
    ledger::{
        Activity, Day, DayRange, Label, LedgerSnapshot, Mark, Name, Refusal, Timestamp,
        freezes::{zone_groups::ZoneGroup, zones::ZoneEntry},
        streaks::{
            days_backwards::{DaysBackwards, TotalOfEveryone},
            total::Total,
        },
        workplace::{dated_sets::SetByDay, days_off::DaysOff, groups::GroupDays},
    },
};

impl SetExpr {
    /// `place` is the expression's path in the request, for errors. It is empty where there is no such path.
    pub fn plan(&self, state: &LedgerSnapshot, now: Timestamp, place: &str) -> Result<Plan, Refusal> {
        let mut planner = Planner::default();
        let root = planner.node(self, state, now, place)?;
        Ok(Plan { root, inputs: planner.inputs, bitmaps: planner.bitmaps })
    }
}

#[derive(Default)]
struct Planner {
    inputs: Inputs,
    bitmaps: Vec<(Name, Input)>,
    /// Set while the operands of an `InGroup` are planned.
    narrowing: Option<Narrowing>,
}

struct Narrowing {
    activity: Name,
    group: Label,
    /// The group's present members, and whoever is in it on a day that an operand has asked about.
    reached: Bits,
}

impl Planner {
    fn any<'a>(&mut self, sets: impl Iterator<Item = &'a Bits>) -> Node {
        Node::AtLeast(1, DailySets::Stored(self.inputs.add_all(sets)))
    }

    /// The users who signed on any day of the range, or on every one.
    fn signed(&mut self, activity: &Activity, range: DayRange, every_day: bool) -> Node {
        match &activity.signed_in_few_sets(range, every_day)[..] {
            [only] => Node::Input(self.inputs.add(only)),
            sets => Node::AtLeast(
                if every_day { sets.len() as u32 } else { 1 },
                DailySets::Stored(self.inputs.add_all(sets.iter().copied())),
            ),
        }
    }

    /// The days of the group to which this activity's sets are narrowed, if there is one.
    fn group_days(&mut self, activity: &Activity, range: DayRange) -> Option<GroupDays> {
        let narrowing = self.narrowing.as_mut().filter(|narrowing| narrowing.activity == activity.name)?;
        let group = GroupDays::new(&activity.roster, &narrowing.group, range);
        narrowing.reached.add_all(&group.members);
        Some(group)
    }

    fn within(&mut self, group: Option<GroupDays>, node: Node) -> Node {
        match group {
            Some(group) => Node::And(vec![Node::Input(self.inputs.add(&group.members)), node]),
            None => node,
        }
    }

    fn node(&mut self, expr: &SetExpr, state: &LedgerSnapshot, now: Timestamp, place: &str) -> Result<Node, Refusal> {
        let inside =
            |kind: &str, why: Refusal| if place.is_empty() { why } else { why.inside(&format!("{place}.{kind}")) };
        let activity = |name, kind| {
            let found = state.activities.get(name).map_err(|why| inside(kind, why))?;
            Ok::<_, Refusal>((&**found, found.settings.today(now, None)))
        };
        let range = |from, to, today, field| {
            let placed = |refusal: Refusal| refusal.at(&format!("{place}.{field}"));
            DayRange::requested(from, to, today).map_err(|why| if place.is_empty() { why } else { placed(why) })
        };
        let mut each = |field: &str, list: &[SetExpr]| {
            let inner = |index| if place.is_empty() { String::new() } else { format!("{place}.{field}[{index}]") };
            let nodes = list.iter().enumerate().map(|(index, expr)| self.node(expr, state, now, &inner(index)));
            nodes.collect::<Result<Vec<_>, _>>()
        };
        Ok(match expr {
            SetExpr::And(list) => Node::And(each("and", list)?),
            SetExpr::Or(list) => Node::Or(each("or", list)?),
            SetExpr::Xor(list) => Node::Xor(each("xor", list)?),
            SetExpr::Minus(list) => Node::Minus(each("minus", list)?),
            SetExpr::Range { from, to } => {
                state.numeric_ids.check_are_offsets("a `range` of ids")?;
                Node::Range(u64::from(*from)..=u64::from(*to))
            }
            SetExpr::Bitmap(name) => {
                let input = self.inputs.add(
                    &state
                        .segment(name, now)
                        .map_err(|why| if place.is_empty() { why } else { why.in_field(format!("{place}.bitmap")) })?,
                );
                self.bitmaps.push((name.clone(), input));
                Node::Input(input)
            }
            SetExpr::Days { activity: name, from, to, quorum, mark } => {
                let (activity, today) = activity(name, "days")?;
                let range = range(*from, *to, today, "days")?;
                let (group, nobody) = (self.group_days(activity, range), SetByDay::default());
                let away = group.as_ref().map_or(&nobody, |group| &group.away);
                let node = match (mark, quorum, &group) {
                    (Attendance::Signed, Quorum::AtLeast(1), None) => self.signed(activity, range, false),
                    (Attendance::Signed, Quorum::All, None) => self.signed(activity, range, true),
                    _ => self.days(activity, range, *quorum, *mark, away, now),
                };
                self.within(group, node)
            }
            SetExpr::InGroup { activity: name, group, set } => {
                let (activity, today) = activity(name, "roster")?;
                let reached = activity.roster.groups.on(group, today);
                let outer = self.narrowing.replace(Narrowing { activity: name.clone(), group: group.clone(), reached });
                let node = self.node(set, state, now, place)?;
                let reached = std::mem::replace(&mut self.narrowing, outer).map(|own| own.reached).unwrap_or_default();
                let same = self.narrowing.iter_mut().filter(|outer| outer.activity == *name && outer.group == *group);
                same.for_each(|outer| outer.reached.add_all(&reached));
                Node::And(vec![Node::Input(self.inputs.add(&reached)), node])
            }
            SetExpr::Streak { activity: name, at_least } => {
                let (activity, today) = activity(name, "streak")?;
                let group = self.group_days(activity, today.through(today));
                let streaks = TotalOfEveryone::current_streak(&mut self.inputs, activity, now);
                self.within(group, Node::Streak(*at_least, streaks))
            }
            SetExpr::AtRisk { activity: name, within_hours, at_least } => {
                let (activity, today) = activity(name, "at_risk")?;
                let group = self.group_days(activity, today.through(today));
                let node = self.at_risk(activity, *within_hours, *at_least, now);
                self.within(group, node)
            }
            SetExpr::FirstDay { activity: name, from, to } => {
                let (activity, today) = activity(name, "first_day")?;
                self.first_day(activity, range(*from, *to, today, "first_day")?)
            }
            SetExpr::Roster { activity: name, from, to } => {
                let (activity, today) = activity(name, "roster")?;
                let range = from.resolve(today).through(to.resolve(today));
                let members = match self.group_days(activity, range) {
                    Some(group) => group.expected(activity),
                    None => activity.roster.expected(range, &activity.unstarted(range)),
                };
                Node::Input(self.inputs.add(&members))
            }
        })
    }

    fn first_day(&mut self, activity: &Activity, range: DayRange) -> Node {
        let earlier = self.signed(activity, Day::FIRST.through(range.first - 1), false);
        let of_dropped_days = self.any(activity.signed_before_kept_days());
        let Some(group) = self.group_days(activity, range) else {
            let kept = self.signed(activity, range, false);
            let Some([from, after]) = self.dropped_first_days(activity, range) else {
                return Node::Minus(vec![kept, earlier, of_dropped_days]);
            };
            let so_far = Node::Or(vec![kept, Node::Minus(vec![self.any(activity.signed_before_kept_days()), after])]);
            return Node::Minus(vec![so_far, earlier, Node::Minus(vec![of_dropped_days, from])]);
        };
        let (mut unseen, mut first_in_group) = (group.members.clone(), Bits::default());
        for (day, signed) in activity.marked_in(range, Mark::Signed) {
            first_in_group.add_all(&group.among(&unseen.and(signed), day));
            unseen = unseen.minus(signed);
        }
        let mut parts = vec![Node::Minus(vec![Node::Input(self.inputs.add(&first_in_group)), of_dropped_days])];
        for days in group.stretches() {
            let Some([from, after]) = self.dropped_first_days(activity, days) else { break };
            let members = Node::Input(self.inputs.add(&group.among(&group.members, days.first)));
            parts.push(Node::Minus(vec![Node::And(vec![members, from]), after]));
        }
        Node::Minus(vec![Node::Or(parts), earlier])
    }

    /// The users whose first day has been dropped, and lies at the start of the range or later, and those for whom it
    /// lies after its end. `None` if no day of the range has been dropped.
    fn dropped_first_days(&mut self, activity: &Activity, range: DayRange) -> Option<[Node; 2]> {
        let planes = activity.is_carried(range.first).then(|| activity.carried_planes(&Total::FirstDay))?;
        let planes = Vec::from_iter(planes.into_iter().map(|users| self.inputs.add(users)));
        // As in `Counts::at_least`.
        Some([range.first, range.last + 1].map(|day| {
            let least = Total::of_day(day.clamp(Day::FIRST, Day::LAST + 1));
            let lowest = least.trailing_zeros() as usize;
            (lowest + 1..planes.len()).fold(Node::Input(planes[lowest]), |enough, bit| {
                let both = vec![enough, Node::Input(planes[bit])];
                if least >> bit & 1 == 1 { Node::And(both) } else { Node::Or(both) }
            })
        }))
    }

    /// A user's day does not count while they are `away`.
    fn days(
        &mut self,
        activity: &Activity,
        range: DayRange,
        quorum: Quorum,
        mark: Attendance,
        away: &SetByDay,
        now: Timestamp,
    ) -> Node {
        let mut series = match mark {
            Attendance::Signed => self.stored(activity, range, Mark::Signed, &[away]),
            Attendance::MadeUp => self.stored(activity, range, Mark::MadeUp, &[away]),
            Attendance::Excused => {
                self.stored(activity, range, Mark::Excused, &[away, &activity.roster.outside_by_day(range)])
            }
            Attendance::Late => self.counting(activity, range, &[Mark::Late], &Mark::FORGIVING_LATE, true),
            Attendance::LeftEarly => {
                self.counting(activity, range, &[Mark::LeftEarly, Mark::Signed], &Mark::FORGIVING_EARLY, true)
            }
            Attendance::SinglePunch => self.counting(activity, range, &[Mark::SinglePunch], &[], false),
            Attendance::Frozen => {
                self.counting(activity, range, &[Mark::Frozen], &[Mark::Signed, Mark::Excused], false)
            }
            Attendance::Absent => self.absent(activity, range, now),
            Attendance::Pending => self.pending(activity, range, now),
        };
        match &mut series {
            DailySets::Stored(_) => {}
            DailySets::Counting(days, _) => {
                days.iter_mut().for_each(|day| day.unless.extend(self.inputs.add_all([away.on(day.day)])));
            }
            DailySets::Missed { walk, .. } => {
                [away, &activity.unstarted(range)].into_iter().for_each(|users| walk.exempt(&mut self.inputs, users));
            }
        }
        match (quorum, series) {
            (Quorum::AtLeast(1), DailySets::Stored(inputs)) if inputs.len() == 1 => Node::Input(inputs[0]),
            (Quorum::AtLeast(least), series) => Node::AtLeast(least, series),
            (Quorum::All, series) => Node::AtLeast(range.len() as u32, series),
        }
    }

    /// The users who have the mark, and are in none of `unless` on its day.
    fn stored(&mut self, activity: &Activity, range: DayRange, mark: Mark, unless: &[&SetByDay]) -> DailySets {
        let of_day = |(day, marked): (Day, &Bits)| {
            let mut users = marked.clone();
            unless.iter().for_each(|left_out| users.remove_all(left_out.on(day)));
            self.inputs.add(&users)
        };
        DailySets::Stored(activity.marked_in(range, mark).map(of_day).collect())
    }

    /// The users who have all the marks of `marked`, of which the first is the rarest, and none of `unless`.
    fn counting(
        &mut self,
        activity: &Activity,
        range: DayRange,
        marked: &[Mark],
        unless: &[Mark],
        only_on_working_days: bool,
    ) -> DailySets {
        let days_off = only_on_working_days.then(|| DaysOff::new(&mut self.inputs, activity, range)).flatten();
        let can_count = |day: &Day| !only_on_working_days || days_off.is_some() || activity.settings.is_workday(*day);
        let days =
            activity.marked_in(range, marked[0].clone()).map(|(day, _)| day).filter(can_count).map(|day| MarkedDay {
                day,
                marked: marked.iter().map(|mark| self.inputs.add(activity.marked(day, mark))).collect(),
                unless: self.inputs.add_all(unless.iter().map(|mark| activity.marked(day, mark))),
            });
        DailySets::Counting(days.collect(), days_off)
    }

    fn at_risk(&mut self, activity: &Activity, within_hours: u32, at_least: u32, now: Timestamp) -> Node {
        let then = now + TimeDelta::hours(within_hours.into());
        let ending = |entry: &ZoneEntry| {
            activity.settings.today(now, entry.zone).through(activity.settings.today(then, entry.zone) - 1)
        };
        let [at_work_now, at_work_then] = [now, then].map(|instant| activity.unfinished_crews(instant));
        // However many zones there are, they share a few ranges of days.
        let ranges = BTreeSet::from_iter(activity.zones_in_use().iter().map(ending));
        let group = |days: DayRange| {
            let first = at_work_now.iter().map(|(shift, _)| shift.day).fold(days.first, Day::min);
            let mut walk = DaysBackwards::of_range(&mut self.inputs, activity, first.through(days.last));
            // A day that has ended in the zone is still open for those with an unfinished shift of it, or of an earlier one.
            for day in first.through(days.first - 1).days().rev() {
                let mut still_open = Bits::default();
                at_work_now.iter().filter(|(shift, _)| shift.day <= day).for_each(|(_, crew)| still_open.add_all(crew));
                walk.before_only_of(day + 1, &mut self.inputs, &still_open);
            }
            at_work_then.iter().for_each(|(shift, crew)| walk.exempt_from(shift.day, &mut self.inputs, crew));
            (ZoneGroup::new(&mut self.inputs, activity, |entry| ending(entry) == days), walk)
        };
        let groups = ranges.into_iter().filter(|days| days.len() > 0 || !at_work_now.is_empty()).map(group).collect();
        Node::Missing(
            Box::new(Node::Streak(at_least, TotalOfEveryone::current_streak(&mut self.inputs, activity, now))),
            groups,
        )
    }

    /// Yesterday is not missed yet by those whose shift is still running.
    fn absent(&mut self, activity: &Activity, range: DayRange, now: Timestamp) -> DailySets {
        let today = activity.settings.today(now, None);
        let past = activity.first_known_day(today).through(today - 1);
        let mut walk = DaysBackwards::of_range(&mut self.inputs, activity, range.overlap(past));
        if let Some((yesterday, members)) = activity.at_work_since_yesterday(now) {
            walk.exempt_from(yesterday, &mut self.inputs, &members);
        }
        DailySets::Missed { roster: self.inputs.add(&activity.roster.everyone), walk }
    }

    fn pending(&mut self, activity: &Activity, range: DayRange, now: Timestamp) -> DailySets {
        let today = activity.settings.today(now, None);
        let at_work = range.contains(today - 1).then(|| activity.at_work_since_yesterday(now)).flatten();
        let open = at_work.as_ref().map_or(today, |(yesterday, _)| *yesterday).through(Day::LAST);
        let mut walk = DaysBackwards::of_range(&mut self.inputs, activity, range.overlap(open));
        at_work.iter().for_each(|(_, members)| walk.before_only_of(today, &mut self.inputs, members));
        DailySets::Missed { roster: self.inputs.add(&activity.roster.everyone), walk }
    }
}
