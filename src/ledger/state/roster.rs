//! Who belongs to an activity, from when and until when.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::ledger::{Day, DayRange, Refusal, state::activity::edit_in};
use crate::{bits::Bits, limits};

/// The journal stores these fields in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: Option<CompactString>,
    /// The first day at work.
    pub joined: Option<Day>,
    /// The last day at work.
    pub left: Option<Day>,
}

/// The fields to change. `Some(None)` clears one.
#[derive(Clone, Debug, Default)]
pub struct MemberPatch {
    pub name: Option<Option<CompactString>>,
    pub joined: Option<Option<Day>>,
    pub left: Option<Option<Day>>,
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

/// The members by number, and the same facts as bitmaps for questions about many of them.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub(in crate::ledger) members: imbl::OrdMap<u64, Member>,
    pub(in crate::ledger) everyone: Bits,
    pub(in crate::ledger) joined_on: BTreeMap<Day, Bits>,
    pub(in crate::ledger) left_on: BTreeMap<Day, Bits>,
}

impl Roster {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn get(&self, user: u64) -> Option<&Member> {
        self.members.get(&user)
    }

    pub fn starting_at(&self, user: u64) -> impl Iterator<Item = (u64, &Member)> {
        self.members.range(user..).map(|(user, member)| (*user, member))
    }

    /// True if the user was or is a member.
    pub(in crate::ledger) fn set(&mut self, user: u64, member: Option<Member>) -> bool {
        let old = match member.clone() {
            Some(member) => self.members.insert(user, member),
            None => self.members.remove(&user),
        };
        for (member, present) in [(&old, false), (&member, true)] {
            let Some(member) = member else { continue };
            self.everyone.set(user, present);
            for (sets, day) in [(&mut self.joined_on, member.joined), (&mut self.left_on, member.left)] {
                if let Some(day) = day {
                    edit_in(sets, &day, |bits| _ = bits.set(user, present));
                }
            }
        }
        old.is_some() || member.is_some()
    }
}
