//! Set expressions.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    bits::Bits,
    ledger::{DayRef, Label, LedgerSnapshot, Name, Refusal, Timestamp},
};

/// What a user's day must be to count. `absent` and `pending` hold roster members only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Mark)]
pub enum Attendance {
    #[default]
    Signed,
    Late,
    MadeUp,
    Excused,
    Absent,
    Pending,
    Frozen,
    LeftEarly,
    /// A first punch, and no last one.
    SinglePunch,
}

/// On how many days of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quorum {
    All,
    AtLeast(u32),
}

/// The lists of `And` and `Minus` are never empty.
#[derive(Clone, Debug, PartialEq)]
pub enum SetExpr {
    Days {
        activity: Name,
        from: Option<DayRef>,
        to: Option<DayRef>,
        quorum: Quorum,
        mark: Attendance,
    },
    Streak {
        activity: Name,
        at_least: u32,
    },
    /// The users whose streak is at least that long, and ends within that time unless they sign in.
    AtRisk {
        activity: Name,
        within_hours: u32,
        at_least: u32,
    },
    FirstDay {
        activity: Name,
        from: Option<DayRef>,
        to: Option<DayRef>,
    },
    /// The members whose roster dates touch the range.
    Roster {
        activity: Name,
        from: DayRef,
        to: DayRef,
    },
    /// A set in which only each member's days in the group count. A streak counts only for its present members.
    InGroup {
        activity: Name,
        group: Label,
        set: Box<SetExpr>,
    },
    Bitmap(Name),
    Range {
        from: u32,
        to: u32,
    },
    And(Vec<SetExpr>),
    Or(Vec<SetExpr>),
    Xor(Vec<SetExpr>),
    Minus(Vec<SetExpr>),
}

impl SetExpr {
    pub fn within(self, segment: Option<Name>) -> SetExpr {
        match segment {
            Some(name) => SetExpr::And(vec![SetExpr::Bitmap(name), self]),
            None => self,
        }
    }

    pub fn in_group(self, activity: &Name, group: Option<Label>) -> SetExpr {
        match group {
            Some(group) => SetExpr::InGroup { activity: activity.clone(), group, set: Box::new(self) },
            None => self,
        }
    }

    /// The activities whose streaks or statuses it reads, which freezes can change.
    pub fn judged_activities(&self) -> Vec<Name> {
        match self {
            SetExpr::Streak { activity, .. } | SetExpr::AtRisk { activity, .. } => vec![activity.clone()],
            SetExpr::Days { activity, mark: Attendance::Absent | Attendance::Pending | Attendance::Frozen, .. } => {
                vec![activity.clone()]
            }
            SetExpr::And(sets) | SetExpr::Or(sets) | SetExpr::Xor(sets) | SetExpr::Minus(sets) => {
                sets.iter().flat_map(SetExpr::judged_activities).collect()
            }
            SetExpr::InGroup { set, .. } => set.judged_activities(),
            _ => Vec::new(),
        }
    }

    /// True if its members can change with the time alone, and not only with the date.
    pub fn depends_on_the_time(&self) -> bool {
        match self {
            SetExpr::AtRisk { .. } => true,
            SetExpr::And(sets) | SetExpr::Or(sets) | SetExpr::Xor(sets) | SetExpr::Minus(sets) => {
                sets.iter().any(SetExpr::depends_on_the_time)
            }
            SetExpr::InGroup { set, .. } => set.depends_on_the_time(),
            _ => false,
        }
    }
}

impl LedgerSnapshot {
    /// A bitmap that a question names. Here a missing one is an error, so that a typo cannot pass for zero.
    pub fn segment(&self, name: &Name, now: Timestamp) -> Result<Bits, Refusal> {
        self.bitmaps
            .get(name, now)
            .map(|named| named.bits)
            .ok_or_else(|| Refusal::unknown_bitmap(name).in_field("segment"))
    }
}
