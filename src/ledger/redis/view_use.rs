//! What a large script has used of the activities that it writes, so that other users' sign-ins do not outdate it.

use std::{collections::BTreeMap, sync::Arc};

use hashbrown::HashSet;

use super::command::{KeyCommand, Write};
use crate::{
    bits::Bits,
    ledger::{Activity, Background, BitmapKey, DayRange, Dictionary, Ledger, LedgerSnapshot, Name, UserId},
};

/// The users whose days the commands name in one activity.
#[derive(Default)]
struct Users {
    /// Some command deletes or reads a whole view.
    is_everybody: bool,
    numbers: Bits,
    without_number: Vec<UserId>,
}

pub(super) struct ViewUse(BTreeMap<Name, Users>);

/// The keys that a command reads or writes, and the offset if it is about one bit.
fn keys_of<'a>(command: &'a KeyCommand, background: &Background) -> (&'a [BitmapKey], Option<u32>) {
    match command {
        KeyCommand::GetBit(key, offset) | KeyCommand::Write(key, Write::Bit(offset, _)) => {
            (std::slice::from_ref(key), Some(*offset))
        }
        KeyCommand::Write(key, Write::Expire(expiry, _)) if expiry.is_over(background.now) => {
            (std::slice::from_ref(key), None)
        }
        KeyCommand::Get(key)
        | KeyCommand::GetAnd(key, _)
        | KeyCommand::Read(key, _)
        | KeyCommand::Copy([key, _], _) => (std::slice::from_ref(key), None),
        KeyCommand::GetEach(keys)
        | KeyCommand::CountExisting(keys)
        | KeyCommand::Delete(keys)
        | KeyCommand::BitOp { sources: keys, .. } => (keys, None),
        // No other write changes a view, and a list of keys is as of the snapshot.
        KeyCommand::Write(..)
        | KeyCommand::SetEach { .. }
        | KeyCommand::Keys(_)
        | KeyCommand::Scan { .. }
        | KeyCommand::CountAll
        | KeyCommand::Flush => (&[], None),
    }
}

impl ViewUse {
    pub fn of(commands: &[KeyCommand], background: &Background) -> ViewUse {
        let views = &background.ledger.views;
        let written = commands.iter().flat_map(KeyCommand::written_keys).filter_map(|key| views.find(key));
        let mut named: BTreeMap<Name, (bool, HashSet<UserId>)> =
            written.map(|view| (view.activity.clone(), Default::default())).collect();
        for (keys, offset) in commands.iter().map(|command| keys_of(command, background)) {
            for view in keys.iter().filter_map(|key| views.find(key)) {
                let Some((is_everybody, ids)) = named.get_mut(view.activity) else { continue };
                match offset {
                    Some(offset) => ids.extend(view.user_and_day(offset).ok().map(|(user, _)| user)),
                    None => *is_everybody = true,
                }
            }
        }
        let users = |(activity, (is_everybody, ids)): (Name, (bool, HashSet<UserId>))| {
            let numbers = background.numbers(ids.iter().cloned());
            let new = ids.iter().zip(&numbers).filter(|(_, number)| number.is_none());
            let without_number = new.map(|(id, _)| id.clone()).collect();
            (activity, Users { is_everybody, numbers: numbers.into_iter().flatten().collect(), without_number })
        };
        ViewUse(named.into_iter().map(users).collect())
    }

    /// Whether the script may give numbers to ids.
    pub fn has_new_ids(&self) -> bool {
        self.0.values().any(|users| users.is_everybody || !users.without_number.is_empty())
    }

    pub fn still_holds(&self, then: &LedgerSnapshot, ledger: &Ledger) -> bool {
        self.0.iter().all(|(name, users)| match (then.activities.get(name), ledger.activities.get(name)) {
            (Ok(then), Ok(now)) => Arc::ptr_eq(then, now) || users.are_unchanged(then, now, &ledger.dictionary),
            _ => false,
        })
    }
}

impl Users {
    fn are_unchanged(&self, then: &Activity, now: &Activity, ids: &Dictionary) -> bool {
        let last_dropped = |one: &Activity| one.carried.as_ref().map(|carried| carried.through);
        if self.is_everybody
            || !Arc::ptr_eq(&then.settings, &now.settings)
            || then.zones != now.zones
            || last_dropped(then) != last_dropped(now)
            || now.roster.changed_since(&then.roster).next().is_some()
        {
            return false;
        }
        let mut users = self.numbers.clone();
        users.add_all(&self.without_number.iter().filter_map(|id| ids.number(id)).collect());
        let has_other_set = |before: &Bits, after: &Bits| {
            let tiles = before.changed_tiles(after).filter(|tile| users.tile(*tile).is_some()).collect();
            let [before, after] = [before, after].map(|set| users.only_tiles(&tiles).and(set));
            before.len() != after.len() || !before.minus(&after).is_empty()
        };
        // Each direction finds the sets and the days that only one of the two has.
        let differs = |one: &Activity, other: &Activity| {
            one.sets().any(|(key, set)| has_other_set(set, other.set(&key)))
                || one.recorded_days(DayRange::ALL).any(|(day, marks)| {
                    let changed = marks.facts.changed_users(other.facts(day).unwrap_or(&Default::default()));
                    !changed.and(&users).is_empty()
                })
        };
        !differs(then, now) && !differs(now, then)
    }
}
