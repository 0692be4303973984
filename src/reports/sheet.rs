//! The attendance sheet of a month or a pay period: a row for each member, and for anyone else who came.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        Activity, Day, DayRange, DayRef, History, Label, LedgerSnapshot, Mark, Month, Name, Refusal, TextIds,
        Timestamp, UserId,
        punches::times::Times,
        sets::{
            expression::{Attendance, Quorum, SetExpr},
            plan::Plan,
        },
        signing::user_day::{Status, UserDay},
        workplace::leave::Leave,
    },
    limits,
};

/// required = signed - signed_off_days + excused + absent + pending.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct SheetRow {
    pub user: UserId,
    #[schema(value_type = Option<String>)]
    pub name: Option<CompactString>,
    /// One for each day of the sheet.
    pub statuses: Vec<Status>,
    /// The days with a late mark.
    pub late_days: Vec<Day>,
    /// The member's working days within their dates.
    pub required: u32,
    pub signed: u32,
    /// Signed days that are not among the required ones.
    pub signed_off_days: u32,
    pub late: u32,
    /// Excused and frozen days among the required ones. This and the next two count half a day's leave as 0.5.
    #[serde(serialize_with = "whole_or_half")]
    pub excused: f64,
    #[serde(serialize_with = "whole_or_half")]
    pub absent: f64,
    #[serde(serialize_with = "whole_or_half")]
    pub pending: f64,
    pub group: Option<Label>,
    /// The days on which the user left early.
    pub left_early: u32,
    pub late_minutes: u32,
    /// Each signed day's first to last punch, in whole minutes, summed.
    pub minutes_present: u32,
    /// The kinds that were taken on required days, in the order of their names.
    pub leave: Vec<LeaveTaken>,
    /// The signed days with one punch.
    pub single_punch: u32,
    /// That of each day that has it, summed.
    pub minutes_paired: u32,
    /// The signed required days over those and the absent ones, from 0 to 1. Null with neither.
    pub rate: Option<f64>,
    /// The required days with half a day's leave.
    pub half_days: Vec<Day>,
}

/// A whole number is written as an integer.
fn whole_or_half<S: serde::Serializer>(days: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if days.fract() == 0.0 { serializer.serialize_u32(*days as u32) } else { serializer.serialize_f64(*days) }
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct LeaveTaken {
    /// Null for days that a correction or an upload has excused.
    pub kind: Option<Label>,
    /// A half is 0.5. A whole day counts only while it is not signed.
    pub days: f64,
}

impl SheetRow {
    pub const TOTALS: [&str; 7] = ["required", "signed", "signed_off_days", "late", "excused", "absent", "pending"];

    pub fn totals(&self) -> [f64; 7] {
        let [required, signed, off, late] =
            [self.required, self.signed, self.signed_off_days, self.late].map(f64::from);
        [required, signed, off, late, self.excused, self.absent, self.pending]
    }
}

/// One day of one row, with only what counts on the sheet.
pub struct SheetCell {
    pub day: Day,
    pub status: Status,
    pub is_required: bool,
    pub late: bool,
    pub left_early: bool,
    /// Those of a signed day.
    pub times: Option<Times>,
    pub late_minutes: u32,
    /// One for a whole day of one kind, and otherwise one for each half.
    pub leave: Vec<Leave>,
}

/// What the activity uses, now or on the sheet's days. It decides the columns of the files, which are therefore the
/// same for every group.
pub struct SheetFeatures {
    pub groups: bool,
    pub times: bool,
    pub shifts: bool,
    /// The activity's kinds of leave, then any others that were taken on these days, then `None` for days that were
    /// excused without a kind. Empty if there are no kinds.
    pub leave: Vec<Option<Label>>,
}

/// Which days a sheet has, and whom.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SheetChoice {
    /// This month if left out.
    pub month: Option<Month>,
    /// With `to` and in place of `month`, the first day of a pay period of up to 366 days.
    pub from: Option<DayRef>,
    /// Its last day.
    pub to: Option<DayRef>,
    /// Only the users in this named bitmap.
    pub segment: Option<Name>,
    /// Only each member's days in this group.
    pub group: Option<Label>,
    /// Only the users with this mark on any of the days.
    #[param(inline)]
    pub mark: Option<Attendance>,
}

impl SheetChoice {
    fn days(&self, today: Day) -> Result<DayRange, Refusal> {
        match (self.month, self.from, self.to) {
            (month, None, None) => Ok(month.unwrap_or(Month::of(today)).days()),
            (None, Some(from), Some(to)) => {
                let days = from.resolve(today).through(to.resolve(today)).ordered()?;
                check_limit!(sheet_too_long at "to" => "days in a sheet", days.len(), limits::SHEET_DAYS).map(|()| days)
            }
            _ => Err(refusal!(month_or_range at if self.month.is_some() { "month" } else { "from" } =>
                    "give either `month`, or both `from` and `to`")),
        }
    }
}

/// A sheet owns the data that it reads, so its rows can be made one by one while they are sent.
pub struct Sheet {
    pub activity: Arc<Activity>,
    pub days: DayRange,
    pub group: Option<Label>,
    pub today: Day,
    pub users: Plan,
    /// The members whose shift of yesterday is still running.
    still_at_work: Bits,
    text_ids: TextIds,
}

impl Sheet {
    pub fn new(ledger: &LedgerSnapshot, name: Name, choice: SheetChoice, now: Timestamp) -> Result<Sheet, Refusal> {
        let activity = ledger.activities.get(&name)?.clone();
        let today = activity.settings.today(now, None);
        let days = choice.days(today)?;
        let (from, to) = (DayRef::On(days.first), DayRef::On(days.last));
        let members = SetExpr::Roster { activity: name.clone(), from, to };
        let quorum = Quorum::AtLeast(1);
        let with = |mark| SetExpr::Days { activity: name.clone(), from: Some(from), to: Some(to), quorum, mark };
        let mut users = SetExpr::Or(vec![members, with(Attendance::Signed)]);
        if let Some(mark) = choice.mark {
            users = SetExpr::And(vec![with(mark), users]);
        }
        let users = users.within(choice.segment).in_group(&name, choice.group.clone());
        let still_at_work = activity.at_work_since_yesterday(now).map(|(_, members)| members).unwrap_or_default();
        let (users, text_ids) = (users.plan(ledger, now, "")?, ledger.text_ids.clone());
        Ok(Sheet { activity, days, group: choice.group, today, users, still_at_work, text_ids })
    }

    /// The month of its first day.
    pub fn month(&self) -> Month {
        Month::of(self.days.first)
    }

    /// Such as `2025-05`, or `2025-04-26 to 2025-05-25` with that word between the days.
    pub fn period(&self, between: &str) -> String {
        let DayRange { first, last } = self.days;
        if self.days == self.month().days() { self.month().to_string() } else { format!("{first}{between}{last}") }
    }

    pub fn features(&self) -> SheetFeatures {
        let Activity { settings, roster, .. } = &*self.activity;
        let days = self.activity.recorded_days(self.days).map(|(_, marks)| marks);
        let former_kinds = days.clone().flat_map(|marks| marks.leave_and_swaps()).filter_map(|(mark, _)| match mark {
            Mark::LeaveKind(kind) if !settings.leave_kinds.contains(kind) => Some(kind),
            _ => None,
        });
        let kinds = settings.leave_kinds.iter().chain(BTreeSet::from_iter(former_kinds));
        let mut leave = Vec::from_iter(kinds.cloned().map(Some));
        if !leave.is_empty() {
            leave.push(None);
        }
        SheetFeatures {
            groups: !roster.groups.is_empty(),
            times: settings.keep_times || days.clone().any(|marks| marks.facts.all_times().next().is_some()),
            shifts: !settings.shifts.is_empty(),
            leave,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (SheetRow, Vec<SheetCell>)> {
        self.user_numbers().map(|number| self.row(number))
    }

    /// In the order of the rows.
    pub fn user_numbers(&self) -> impl Iterator<Item = u64> {
        const USERS_PER_PAGE: usize = 16_384;
        let page = |start| {
            Some(self.users.page(start, USERS_PER_PAGE, &StopFlag::default())).filter(|users| !users.is_empty())
        };
        let pages = std::iter::successors(page(0), move |users| page(users.last()? + 1));
        pages.flatten()
    }

    /// False for a day that is on another group's sheet.
    fn has_day(&self, history: &History, day: Day) -> bool {
        self.group.is_none() || history.member.and_then(|member| member.groups().on(day)) == self.group.as_ref()
    }

    /// The sheet's own, or else the one that the member is in on its last day that has come.
    fn group_of(&self, history: &History) -> Option<Label> {
        let day = self.today.clamp(self.days.first, self.days.last);
        self.group.as_ref().or_else(|| history.member?.groups().on(day)).cloned()
    }

    /// The shift that the user is scheduled for on each day.
    pub fn shifts(&self, number: u64) -> Vec<Option<Label>> {
        let user = self.text_ids.id(number);
        let history = History::new(&self.activity, &user, Some(number));
        self.days.days().map(|day| history.on(day).shift().filter(|_| self.has_day(&history, day)).cloned()).collect()
    }

    fn cell(&self, history: &History, day: UserDay, today: Day) -> SheetCell {
        // Nothing is required of someone who is not on the roster. Nor may putting them on it change a locked day.
        let is_expected = || history.is_member_on(day.day) && history.has_started(day.day);
        let is_guest = history.member.is_none()
            || self.activity.settings.is_locked(day.day) && !is_expected()
            || !self.has_day(history, day.day);
        let status = match day.status(today) {
            Status::Signed if self.has_day(history, day.day) => Status::Signed,
            _ if is_guest => Status::Off,
            status => status,
        };
        let (is_signed, is_required) =
            (status == Status::Signed, !is_guest && status != Status::Dropped && day.is_scheduled());
        let (late, leave) = (is_signed && day.is_late(), if is_required { day.leave() } else { Vec::new() });
        let is_half = matches!(leave[..], [Leave { part: Some(_), .. }]);
        SheetCell {
            day: day.day,
            status,
            is_required,
            late,
            late_minutes: if late { day.late_minutes() } else { 0 },
            left_early: is_signed && day.left_early(),
            times: is_signed.then(|| day.times()).flatten(),
            leave: if is_half || !is_signed { leave } else { Vec::new() },
        }
    }

    pub fn row(&self, number: u64) -> (SheetRow, Vec<SheetCell>) {
        let user = self.text_ids.id(number);
        let history = History::new(&self.activity, &user, Some(number));
        let today = self.today - i32::from(self.still_at_work.contains(number));
        let cells: Vec<SheetCell> = self.days.days().map(|day| self.cell(&history, history.on(day), today)).collect();
        let count =
            |is_counted: &dyn Fn(&SheetCell) -> bool| cells.iter().filter(|cell| is_counted(cell)).count() as u32;
        let required_with = |status| count(&|cell| cell.is_required && cell.status == status);
        let (late, signed) = (cells.iter().filter(|cell| cell.late), count(&|cell| cell.status == Status::Signed));
        let mut leave = BTreeMap::<Option<Label>, f64>::new();
        for Leave { kind, part } in cells.iter().flat_map(|cell| &cell.leave) {
            *leave.entry(kind.clone()).or_default() += if part.is_some() { 0.5 } else { 1.0 };
        }
        // Half a day's leave on a day that is missed excuses that half.
        let halves = |status| f64::from(count(&|cell| cell.status == status && !cell.leave.is_empty())) / 2.0;
        let missed = |status| f64::from(required_with(status)) - halves(status);
        let (attended, absent) = (f64::from(required_with(Status::Signed)), missed(Status::Absent));
        let times = cells.iter().flat_map(|cell| cell.times);
        let half_days = cells.iter().filter(|cell| matches!(cell.leave[..], [Leave { part: Some(_), .. }]));
        let row = SheetRow {
            half_days: half_days.map(|cell| cell.day).collect(),
            name: history.member.and_then(|member| member.name.clone()),
            group: self.group_of(&history),
            statuses: cells.iter().map(|cell| cell.status).collect(),
            late_days: late.clone().map(|cell| cell.day).collect(),
            required: count(&|cell| cell.is_required),
            signed,
            signed_off_days: signed - required_with(Status::Signed),
            late: late.clone().count() as u32,
            excused: f64::from(required_with(Status::Excused) + required_with(Status::Frozen))
                + halves(Status::Absent)
                + halves(Status::Pending),
            absent,
            pending: missed(Status::Pending),
            single_punch: times.clone().filter(|times| times.last().is_none()).count() as u32,
            minutes_paired: times.clone().filter_map(|times| times.minutes_paired()).sum(),
            rate: (attended + absent > 0.0).then(|| attended / (attended + absent)),
            left_early: count(&|cell| cell.left_early),
            late_minutes: late.map(|cell| cell.late_minutes).sum(),
            minutes_present: times.map(|times| times.minutes_present()).sum(),
            leave: leave.into_iter().map(|(kind, days)| LeaveTaken { kind, days }).collect(),
            user,
        };
        (row, cells)
    }
}
