//! What a roster records of one member.

use compact_str::CompactString;
use serde::Serialize;

use crate::{
    ledger::{Day, DayRange, Label, Refusal, Schedules},
    limits,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Member {
    pub name: Option<CompactString>,
    /// The first day at work.
    pub joined: Option<Day>,
    /// The last day at work.
    pub left: Option<Day>,
    pub group: Option<Label>,
    pub schedules: Schedules,
}

/// The fields to change. `Some(None)` clears one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberPatch {
    pub name: Option<Option<CompactString>>,
    pub joined: Option<Option<Day>>,
    pub left: Option<Option<Day>>,
    pub group: Option<Option<Label>>,
    pub schedules: Option<Schedules>,
}

impl Member {
    pub fn dates(&self) -> DayRange {
        self.joined.unwrap_or(Day::FIRST).through(self.left.unwrap_or(Day::LAST))
    }

    pub fn patched(&self, patch: &MemberPatch) -> Result<Member, Refusal> {
        let member = Member {
            name: patch.name.as_ref().unwrap_or(&self.name).clone(),
            joined: patch.joined.unwrap_or(self.joined),
            left: patch.left.unwrap_or(self.left),
            group: patch.group.as_ref().unwrap_or(&self.group).clone(),
            schedules: patch.schedules.as_ref().unwrap_or(&self.schedules).clone(),
        };
        let (dates, most) = (member.dates(), limits::MEMBER_NAME_CHARS);
        if dates.last < dates.first {
            return Err(Refusal::Invalid(format!("`left`, {}, is before `joined`, {}", dates.last, dates.first)));
        }
        if member.name.as_ref().is_some_and(|name| name.chars().count() > most) {
            return Err(Refusal::Invalid(format!("`name` has at most {most} characters")));
        }
        Ok(member)
    }
}
