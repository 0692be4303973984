//! A month's attendance sheet: a row for each member, and for anyone else who came.

use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    bits::StopFlag,
    ledger::{
        Activity, Attendance, Day, DayRef, History, LedgerSnapshot, Month, Name, Plan, Quorum, Refusal, SetExpr,
        Status, TextIds, Timestamp, UserId,
    },
};

/// required = signed - signed_off_days + excused + absent + pending.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct SheetRow {
    pub user: UserId,
    #[schema(value_type = Option<String>)]
    pub name: Option<CompactString>,
    /// One for each day of the month.
    pub statuses: Vec<Status>,
    /// The days with a late mark.
    pub late_days: Vec<Day>,
    /// The calendar's workdays within the member's dates.
    pub required: u32,
    pub signed: u32,
    /// Signed days that are not among the required ones.
    pub signed_off_days: u32,
    pub late: u32,
    /// Excused and frozen days among the required ones.
    pub excused: u32,
    pub absent: u32,
    pub pending: u32,
}

impl SheetRow {
    pub const TOTALS: [&str; 7] = ["required", "signed", "signed_off_days", "late", "excused", "absent", "pending"];

    pub fn totals(&self) -> [u32; 7] {
        [self.required, self.signed, self.signed_off_days, self.late, self.excused, self.absent, self.pending]
    }
}

/// A month's sheet. It owns the data that it reads, so its rows can be made one by one while they are sent.
pub struct Sheet {
    pub activity: std::sync::Arc<Activity>,
    pub month: Month,
    pub today: Day,
    pub users: Plan,
    text_ids: TextIds,
}

impl Sheet {
    /// The sheet of `month`, or of the current month if that is `None`.
    pub fn new(
        ledger: &LedgerSnapshot,
        name: Name,
        month: Option<Month>,
        segment: Option<Name>,
        now: Timestamp,
    ) -> Result<Sheet, Refusal> {
        let activity = ledger.activities.get(&name)?.clone();
        let today = activity.settings.today(now, None);
        let month = month.unwrap_or(Month::of(today));
        let (from, to) = (DayRef::On(month.days().first), DayRef::On(month.days().last));
        let members = SetExpr::Roster { activity: name.clone(), from, to };
        let (quorum, mark) = (Quorum::AtLeast(1), Attendance::Signed);
        let signed = SetExpr::Days { activity: name, from: Some(from), to: Some(to), quorum, mark };
        let users = SetExpr::Or(vec![members, signed]).within(segment).plan(ledger, now, "")?;
        Ok(Sheet { activity, month, today, users, text_ids: ledger.text_ids.clone() })
    }

    pub fn rows(&self) -> impl Iterator<Item = SheetRow> {
        const USERS_PER_PAGE: usize = 16_384;
        let page = |start| {
            Some(self.users.page(start, USERS_PER_PAGE, &StopFlag::default())).filter(|users| !users.is_empty())
        };
        let pages = std::iter::successors(page(0), move |users| page(users.last()? + 1));
        pages.flatten().map(|user| self.row(user))
    }

    pub fn row(&self, number: u64) -> SheetRow {
        let (user, member) = (self.text_ids.id(number), self.activity.roster.get(number));
        let history = History::new(&self.activity, &user, Some(number));
        let (mut statuses, mut late_days, mut scheduled) = (Vec::with_capacity(31), Vec::new(), Vec::with_capacity(31));
        for day in self.month.days().days() {
            // Nothing is required of someone who is not on the roster.
            let is_scheduled = member.is_some() && history.is_scheduled(day);
            let status = match history.status(day, self.today) {
                Status::Absent | Status::Pending | Status::Excused | Status::Frozen if member.is_none() => Status::Off,
                status => status,
            };
            statuses.push(status);
            scheduled.extend(is_scheduled.then_some(status));
            late_days.extend((status == Status::Signed && history.is_late(day)).then_some(day));
        }
        let count = |statuses: &[Status], wanted| statuses.iter().filter(|status| **status == wanted).count() as u32;
        let signed = count(&statuses, Status::Signed);
        SheetRow {
            name: member.and_then(|member| member.name.clone()),
            required: scheduled.len() as u32,
            signed,
            signed_off_days: signed - count(&scheduled, Status::Signed),
            late: late_days.len() as u32,
            excused: count(&scheduled, Status::Excused) + count(&scheduled, Status::Frozen),
            absent: count(&scheduled, Status::Absent),
            pending: count(&scheduled, Status::Pending),
            user,
            statuses,
            late_days,
        }
    }
}
