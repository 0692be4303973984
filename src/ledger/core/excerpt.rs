//! Shows what events will make of one user's days before they are applied, for the audit trail.

use super::{changes::Changes, editor::Editor};
use crate::ledger::{Activity, DayRange, Event, Garbage, History, SetKey, streaks::totals::Totals};

impl History<'_> {
    /// Reads the user's days in the range as they will be after `events`, all of which are about this user.
    pub(in crate::ledger) fn read_after<T>(
        &self,
        days: DayRange,
        events: &[Event],
        read: impl FnOnce(&History) -> T,
    ) -> T {
        // The copy holds nobody else, so it costs the same however many users there are.
        const USER: u64 = 0;
        let mut copy = Activity::new(self.activity.name.clone(), self.activity.settings.clone());
        copy.carried = self.activity.carried.as_ref().map(|carried| Totals::new(carried.through));
        let mut member = self.member.cloned();
        // The copy lacks the earlier days, which can decide when the member starts.
        let undated = member.as_mut().filter(|member| member.first_joined().is_none());
        if let Some((added, user)) = undated.and_then(|member| member.added.as_mut()).zip(self.number) {
            let first_recorded = self.activity.first_recorded_day(user, added.on);
            added.on = if first_recorded < days.first { first_recorded } else { added.on };
        }
        copy.roster.set(USER, member);
        for (day, marks) in self.activity.recorded_days(days) {
            for (mark, _) in marks.sets().filter(|(_, users)| self.is_in(users)) {
                copy.set_user(&SetKey::Day(day, mark.clone()), USER, true);
            }
            self.stored_facts(day).iter().for_each(|facts| copy.edit_facts(day, |all| all.set(USER, facts)));
        }
        let mut editor =
            Editor { activity: &mut copy, changes: &mut Changes::default(), garbage: &mut Garbage::default() };
        events.iter().for_each(|event| editor.apply_to_user(event, USER));
        read(&History::new(&copy, self.id, Some(USER)))
    }
}
