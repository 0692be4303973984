//! Which lines each terminal has sent, so that a log that comes again changes nothing, whatever has changed since.
//!
//! A line is known by its terminal, the time that it shows and its user's number. None of these depends on a setting.

use chrono::{NaiveDateTime, Timelike};
use imbl::OrdMap;
use xxhash_rust::xxh3::xxh3_64;

use super::terminal::Serial;
use crate::{
    cold::{Contents, Page, SharedPage},
    ledger::{Day, Name, UserId, users::dictionary::LAST_NUMBER},
};

/// An entry is, from its highest bits down, the line's `slot`, its user and its outcome.
const SLOT_BITS: u32 = 28;
const USER_BITS: u32 = 34;
const OUTCOME_BITS: u32 = 2;

/// Stands for a user who was erased, or for an id that cannot be read. It matches anybody's line in its slot.
const ANYBODY: u64 = (1 << USER_BITS) - 1;
const _: () = assert!(LAST_NUMBER < ANYBODY && SLOT_BITS + USER_BITS + OUTCOME_BITS == u64::BITS);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Taken = 0,
    Rejected = 1,
    /// Rejected as too early. It is judged again when it comes again, since `since` may allow it by then.
    KeptOut = 2,
}

/// What tells a line from the other lines of its user on its terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineTime {
    /// The date that it shows, if that can be read.
    pub day: Option<Day>,
    /// Its second of that day, or else a hash of what stands in place of its time.
    pub slot: u32,
}

impl LineTime {
    pub fn shown(time: NaiveDateTime) -> LineTime {
        LineTime { day: Some(Day::clamped(time.date())), slot: time.num_seconds_from_midnight() }
    }

    /// `text` must not hold the id, since its hash outlasts an erasure.
    pub fn unreadable(text: &[u8]) -> LineTime {
        LineTime { day: None, slot: (xxh3_64(text) >> (u64::BITS - SLOT_BITS)) as u32 }
    }
}

#[derive(Clone, Debug)]
pub struct SeenLine {
    pub user: Option<UserId>,
    pub time: LineTime,
    pub outcome: Outcome,
}

fn entry(slot: u32, user: u64, outcome: Outcome) -> u64 {
    (u64::from(slot) << USER_BITS | user) << OUTCOME_BITS | outcome as u64
}

/// The slot and the user together.
fn line_of(entry: u64) -> u64 {
    entry >> OUTCOME_BITS
}

fn slot_of(entry: u64) -> u32 {
    (line_of(entry) >> USER_BITS) as u32
}

fn user_of(entry: u64) -> u64 {
    line_of(entry) & ANYBODY
}

fn outcome_of(entry: u64) -> Outcome {
    match entry % (1 << OUTCOME_BITS) {
        0 => Outcome::Taken,
        1 => Outcome::Rejected,
        _ => Outcome::KeptOut,
    }
}

/// The entries of one terminal and date, ascending, with one for each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeenPage(pub(in crate::ledger) Vec<u64>);

impl SeenPage {
    fn find(&self, slot: u32, user: u64) -> Option<Outcome> {
        let line = line_of(entry(slot, user, Outcome::Taken));
        self.0.binary_search_by_key(&line, |entry| line_of(*entry)).ok().map(|index| outcome_of(self.0[index]))
    }

    /// Of two entries for one line the lower stays, so any outcome takes the place of `KeptOut`.
    fn sort_from(&mut self, start: usize) {
        let mut tail = self.0.split_off(start);
        tail.sort();
        tail.dedup_by_key(|entry| line_of(*entry));
        self.0.reserve_exact(tail.len());
        self.0.append(&mut tail);
    }

    /// Lines come nearly in order, so only the end of the page is sorted again.
    pub(in crate::ledger) fn add(&mut self, lines: &[(u32, Option<u64>, Outcome)]) {
        let first_slot = lines.iter().map(|(slot, ..)| *slot).min().unwrap_or(u32::MAX);
        let start = self.0.partition_point(|entry| slot_of(*entry) < first_slot);
        if self.0.capacity() < self.0.len() + lines.len() {
            // Doubling would leave a quarter of every finished page unused.
            self.0.reserve_exact(lines.len() + self.0.len() / 16);
        }
        self.0.extend(lines.iter().map(|&(slot, user, outcome)| entry(slot, user.unwrap_or(ANYBODY), outcome)));
        self.sort_from(start);
    }

    pub(in crate::ledger) fn users(&self) -> impl Iterator<Item = u64> {
        self.lines().map(|(_, user)| user)
    }

    /// The slot and the user of each line that has one.
    pub(in crate::ledger) fn lines(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.iter().map(|entry| (slot_of(*entry), user_of(*entry))).filter(|(_, user)| *user != ANYBODY)
    }

    /// Gives each user another number. With `None` their lines stay seen for good, and no longer tell whose they were.
    pub(in crate::ledger) fn renumber(&mut self, new_number: impl Fn(u64) -> Option<u64>) {
        for old in self.0.iter_mut().filter(|old| user_of(**old) != ANYBODY) {
            *old = match new_number(user_of(*old)) {
                Some(user) => entry(slot_of(*old), user, outcome_of(*old)),
                None => entry(slot_of(*old), ANYBODY, Outcome::Rejected),
            };
        }
        self.sort_from(0);
    }

    pub(in crate::ledger) fn has_taken(&self) -> bool {
        self.0.iter().any(|entry| outcome_of(*entry) == Outcome::Taken)
    }

    pub(in crate::ledger) fn forget_taken(&mut self) {
        self.0.retain(|entry| outcome_of(*entry) != Outcome::Taken);
        self.0.shrink_to_fit();
    }

    pub(in crate::ledger) fn is_valid(&self) -> bool {
        self.0.is_sorted_by(|one, next| line_of(*one) < line_of(*next)) && self.users().all(|user| user <= LAST_NUMBER)
    }
}

impl Page for SeenPage {
    fn contents(&self) -> Contents {
        Contents { count: self.0.len() as u32, parts: vec![bytemuck::cast_slice(&self.0).to_vec()] }
    }

    fn from_contents(bytes: &[u8]) -> SeenPage {
        SeenPage(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }

    fn count(&self) -> usize {
        self.0.len()
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }
}

/// A page goes with the activity that its lines were sent to, and outlasts its terminal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeenKey {
    pub serial: Serial,
    pub day: Option<Day>,
    pub activity: Name,
}

#[derive(Clone, Debug, Default)]
pub struct SeenLines(pub(in crate::ledger) OrdMap<SeenKey, SharedPage<SeenPage>>);

impl SeenLines {
    /// What became of the line, in `activity` or in any other that the terminal has served. `None` if it is new.
    pub fn outcome(&self, serial: &Serial, activity: &Name, time: LineTime, user: Option<u64>) -> Option<Outcome> {
        let own = SeenKey { serial: serial.clone(), day: time.day, activity: activity.clone() };
        let is_of_the_date = |(key, _): &(&SeenKey, _)| key.serial == *serial && key.day == time.day;
        let before = self.0.range(..own.clone()).rev().take_while(is_of_the_date);
        let pages = before.chain(self.0.range(own..).take_while(is_of_the_date));
        let found = pages.flat_map(|(_, page)| [user, Some(ANYBODY)].map(|user| page.read().find(time.slot, user?)));
        found.flatten().min_by_key(|outcome| *outcome as u8)
    }
}
