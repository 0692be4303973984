//! The first user-days of a file, as they will be stored.

use super::{Importing, findings::PreviewDay};
use crate::{
    ledger::{
        Activity, Day, Dictionary, History, UserId,
        punches::{facts::Verdict, placing::REACH_DAYS},
        signing::upload::Punches,
    },
    limits,
};

/// The first distinct user-days, in the order of the file.
#[derive(Clone, Default)]
pub(super) struct Preview(Vec<(UserId, Day)>);

impl Preview {
    #[inline]
    pub fn add(&mut self, user: &UserId, day: Day) {
        if self.0.len() < limits::PREVIEW_ROWS && !self.0.iter().any(|shown| shown.1 == day && shown.0 == *user) {
            self.0.push((user.clone(), day));
        }
    }

    pub fn finish(
        self,
        punches: &Punches,
        ids: &Dictionary,
        activity: &Activity,
        importing: Importing,
    ) -> Vec<PreviewDay> {
        let show = |(user, day): (UserId, Day)| {
            let local = ids.number(&user)?;
            let verdict = punches.outcome(local, day)?;
            let late = if activity.places_each_punch() {
                let number = activity.roster.badge_owner(&user, day).or_else(|| (importing.number_of)(&user));
                let rows = punches.of_user(local, day.through(day).widened(REACH_DAYS), &activity.settings);
                History::new(activity, &user, number).would_be_late(day, rows)?
            } else {
                verdict == Verdict::Late && activity.settings.is_workday(day)
            };
            Some(PreviewDay { user, day, status: if verdict == Verdict::Excused { "excused" } else { "signed" }, late })
        };
        self.0.into_iter().filter_map(show).collect()
    }
}
