//! Version 2's layouts of shifts, members, marks and the details of audit entries, with their conversions.

use serde::{Deserialize, Serialize};

use crate::ledger::{
    self as domain, HalfDay,
    format::{
        Layout, all_into_domain, all_stored, stored,
        v1::{self, ClockTime, Day},
    },
};

#[derive(Serialize, Deserialize)]
pub struct Label(String);

#[derive(Serialize, Deserialize)]
pub struct Shift {
    name: Label,
    starts: ClockTime,
    ends: ClockTime,
    grace_minutes: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    first: v1::Member,
    group: Option<Label>,
    schedules: Vec<Schedule>,
}

#[derive(Serialize, Deserialize)]
struct Schedule {
    from: Day,
    cycle: Option<Vec<Option<Label>>>,
    works_holidays: bool,
}

/// The marks that `MarksSet` can name, and those that have no record key of their own.
#[derive(Serialize, Deserialize)]
pub enum Mark {
    Late,
    Excused,
    Corrected,
    Withdrawn,
    Unjudged,
    LeftEarly,
    SinglePunch,
    WholeLeave,
    MorningLeave,
    AfternoonLeave,
    LeaveKind(Label),
    DayOff,
    Shift(Label),
}

#[derive(Serialize, Deserialize)]
pub struct AuditDetails {
    actor: Option<String>,
    before: Option<String>,
    after: Option<String>,
}

impl Layout<domain::Label> for Label {
    fn from_domain(label: &domain::Label) -> Option<Label> {
        Some(Label(label.as_str().into()))
    }

    fn into_domain(self) -> Option<domain::Label> {
        self.0.parse().ok()
    }
}

impl Layout<domain::Shift> for Shift {
    fn from_domain(domain::Shift { name, starts, ends, grace_minutes }: &domain::Shift) -> Option<Shift> {
        Some(Shift { name: stored(name)?, starts: stored(starts)?, ends: stored(ends)?, grace_minutes: *grace_minutes })
    }

    fn into_domain(self) -> Option<domain::Shift> {
        let Shift { name, starts, ends, grace_minutes } = self;
        Some(domain::Shift {
            name: name.into_domain()?,
            starts: starts.into_domain()?,
            ends: ends.into_domain()?,
            grace_minutes,
        })
    }
}

impl Layout<domain::Member> for Member {
    fn from_domain(member: &domain::Member) -> Option<Member> {
        Some(Member {
            first: v1::Member::part_of(member)?,
            group: stored(&member.group)?,
            schedules: all_stored(member.schedules.list())?,
        })
    }

    fn into_domain(self) -> Option<domain::Member> {
        let schedules = domain::Schedules::new(all_into_domain(self.schedules)?).ok()?;
        Some(domain::Member { group: self.group.into_domain()?, schedules, ..self.first.into_domain()? })
    }
}

impl Layout<domain::Schedule> for Schedule {
    fn from_domain(domain::Schedule { from, cycle, works_holidays }: &domain::Schedule) -> Option<Schedule> {
        let cycle = cycle.as_ref().and_then(|cycle| all_stored(cycle.iter()));
        Some(Schedule { from: stored(from)?, cycle, works_holidays: *works_holidays })
    }

    fn into_domain(self) -> Option<domain::Schedule> {
        let cycle = match self.cycle {
            Some(cycle) => Some(all_into_domain(cycle)?),
            None => None,
        };
        Some(domain::Schedule { from: self.from.into_domain()?, cycle, works_holidays: self.works_holidays })
    }
}

impl Layout<domain::Mark> for Mark {
    fn from_domain(mark: &domain::Mark) -> Option<Mark> {
        use domain::Mark as Domain;
        Some(match mark {
            Domain::Late => Mark::Late,
            Domain::Excused => Mark::Excused,
            Domain::Corrected => Mark::Corrected,
            Domain::Withdrawn => Mark::Withdrawn,
            Domain::Unjudged => Mark::Unjudged,
            Domain::LeftEarly => Mark::LeftEarly,
            Domain::SinglePunch => Mark::SinglePunch,
            Domain::Leave(None) => Mark::WholeLeave,
            Domain::Leave(Some(HalfDay::Am)) => Mark::MorningLeave,
            Domain::Leave(Some(HalfDay::Pm)) => Mark::AfternoonLeave,
            Domain::LeaveKind(kind) => Mark::LeaveKind(stored(kind)?),
            Domain::DayOff => Mark::DayOff,
            Domain::Shift(name) => Mark::Shift(stored(name)?),
            Domain::Signed | Domain::MadeUp | Domain::Frozen | Domain::Closed | Domain::Reward(_) => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Mark> {
        use domain::Mark as Domain;
        Some(match self {
            Mark::Late => Domain::Late,
            Mark::Excused => Domain::Excused,
            Mark::Corrected => Domain::Corrected,
            Mark::Withdrawn => Domain::Withdrawn,
            Mark::Unjudged => Domain::Unjudged,
            Mark::LeftEarly => Domain::LeftEarly,
            Mark::SinglePunch => Domain::SinglePunch,
            Mark::WholeLeave => Domain::Leave(None),
            Mark::MorningLeave => Domain::Leave(Some(HalfDay::Am)),
            Mark::AfternoonLeave => Domain::Leave(Some(HalfDay::Pm)),
            Mark::LeaveKind(kind) => Domain::LeaveKind(kind.into_domain()?),
            Mark::DayOff => Domain::DayOff,
            Mark::Shift(name) => Domain::Shift(name.into_domain()?),
        })
    }
}

impl Layout<domain::commands::AuditDetails> for AuditDetails {
    fn from_domain(details: &domain::commands::AuditDetails) -> Option<AuditDetails> {
        let domain::commands::AuditDetails { actor, before, after } = details.clone();
        Some(AuditDetails { actor, before, after })
    }

    fn into_domain(self) -> Option<domain::commands::AuditDetails> {
        let AuditDetails { actor, before, after } = self;
        Some(domain::commands::AuditDetails { actor, before, after })
    }
}
