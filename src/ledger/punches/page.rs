//! One day's facts of 1,024 neighbouring users, in about four bytes for each punch. It is stored as it stands here.
//!
//! A user's record is two bytes with their place and the record's length, then the punches, then anything else.
//! A punch is three bytes with its time and flags. Only where its origin differs from the one before does more follow.

use compact_str::{CompactString, ToCompactString};
use serde::Serialize;

use super::{
    change_numbers::ChangeNo,
    facts::{DayFacts, Origin, Punch, Verdict, When},
    times::{DaySecond, Times},
};
use crate::{
    cold::{Contents, Page},
    ledger::UserId,
};

pub const USERS_PER_PAGE: usize = 1 << PLACE_BITS;
const PLACE_BITS: u32 = 10;
/// A record that is at least this long has its length after the header.
const LONG_RECORD: usize = (1 << (16 - PLACE_BITS)) - 1;
/// A page that has more bytes than this notes where each group of users starts.
const SMALL_PAGE_BYTES: usize = 256;
const USERS_PER_GROUP: usize = 16;

const VOID: u32 = 1 << DaySecond::BITS;
const HELD: u32 = VOID << 1;
const HAS_ORIGIN: u32 = VOID << 2;
/// The time's bits hold a `Verdict` instead.
const UNTIMED: u32 = VOID << 3;
/// In place of a punch: the decisions and the old times follow.
const REST: u32 = UNTIMED | (VOID - 1);

/// A punch's origin and badge. Every push of a terminal is a change of its own, so the page's list of origins has only
/// the first, and the others are counted from it.
#[derive(Clone, Copy, Default, PartialEq)]
struct OriginRef<'a> {
    index: u32,
    changes_later: i32,
    /// Empty if there is none.
    badge: &'a str,
}

impl<'a> OriginRef<'a> {
    /// Mostly only the change differs from the punch `before`. The lowest bit tells whether more follows.
    fn write(self, before: OriginRef, bytes: &mut Vec<u8>) {
        let has_more = (self.index, self.badge) != (before.index, before.badge);
        append(&(i64::from(self.changes_later) << 1 | i64::from(has_more)), bytes);
        if has_more {
            append(&(self.index, self.badge), bytes);
        }
    }

    #[inline]
    fn read(before: OriginRef<'a>, bytes: &'a [u8]) -> Option<(OriginRef<'a>, &'a [u8])> {
        let (bits, rest) = postcard::take_from_bytes::<i64>(bytes).ok()?;
        let ((index, badge), rest) =
            if bits & 1 == 0 { ((before.index, before.badge), rest) } else { postcard::take_from_bytes(rest).ok()? };
        Some((OriginRef { index, changes_later: i32::try_from(bits >> 1).ok()?, badge }, rest))
    }
}

/// Reads one user's record.
struct Reader<'a> {
    rest: &'a [u8],
    origin: OriginRef<'a>,
}

impl<'a> Reader<'a> {
    fn new(record: &'a [u8]) -> Reader<'a> {
        Reader { rest: record, origin: OriginRef::default() }
    }

    /// The next punch's time and flags. `None` after the last, and if the bytes are damaged.
    #[inline]
    fn next_punch(&mut self) -> Option<u32> {
        let ([low, middle, high], rest) = self.rest.split_first_chunk()?;
        let bits = Some(u32::from_le_bytes([*low, *middle, *high, 0])).filter(|bits| *bits != REST)?;
        (self.origin, self.rest) =
            if bits & HAS_ORIGIN == 0 { (self.origin, rest) } else { OriginRef::read(self.origin, rest)? };
        Some(bits)
    }
}

/// The place, the record, and the bytes after it.
#[inline]
fn split_record(bytes: &[u8]) -> Option<(u16, &[u8], &[u8])> {
    let (header, rest) = bytes.split_first_chunk()?;
    let header = u16::from_le_bytes(*header);
    let (length, rest) = match usize::from(header >> PLACE_BITS) {
        LONG_RECORD => postcard::take_from_bytes(rest).ok()?,
        length => (length, rest),
    };
    let (record, rest) = rest.split_at_checked(length)?;
    Some((header % USERS_PER_PAGE as u16, record, rest))
}

fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("writing to memory cannot fail");
}

/// In a page of changes, a user with no facts is one whose facts go.
#[derive(Clone, Debug, Default)]
pub struct FactsPage {
    origins: Vec<Origin>,
    /// The records, in the order of their places.
    bytes: Vec<u8>,
    /// Where the records of each group of users start. Empty in a small page.
    starts: Vec<u32>,
    users: u16,
}

impl FactsPage {
    /// `None` unless they are what `to_stored` gives.
    pub fn from_stored((origins, bytes): (Vec<Origin>, Vec<u8>)) -> Option<FactsPage> {
        let mut page = FactsPage { origins, bytes, ..FactsPage::default() };
        let (mut rest, mut last, mut users) = (&page.bytes[..], None, 0);
        while !rest.is_empty() {
            let (place, record, after) = split_record(rest).filter(|(place, ..)| Some(*place) > last)?;
            page.decode(record)?;
            (rest, last, users) = (after, Some(place), users + 1);
        }
        page.users = users;
        page.bytes.shrink_to_fit();
        page.note_starts();
        Some(page)
    }

    /// Equal facts give equal bytes however the page came about, and no source that has gone is among them.
    pub fn to_stored(&self) -> (Vec<Origin>, Vec<u8>) {
        let FactsPage { origins, bytes, .. } = self.iter().collect();
        (origins, bytes)
    }

    /// How many users it has.
    pub fn len(&self) -> usize {
        self.users.into()
    }

    pub fn is_empty(&self) -> bool {
        self.users == 0
    }

    /// From that offset on: each record's offset, place and bytes.
    #[inline]
    fn records_from(&self, offset: usize) -> impl Iterator<Item = (usize, u16, &[u8])> {
        let mut rest = &self.bytes[offset..];
        std::iter::from_fn(move || {
            let (offset, (place, record, after)) = (self.bytes.len() - rest.len(), split_record(rest)?);
            rest = after;
            Some((offset, place, record))
        })
    }

    #[inline]
    fn records_near(&self, place: u16) -> impl Iterator<Item = (usize, u16, &[u8])> {
        let start = self.starts.get(usize::from(place) / USERS_PER_GROUP).map_or(0, |start| *start as usize);
        self.records_from(start).skip_while(move |(_, found, _)| *found < place)
    }

    #[inline]
    fn record(&self, place: u16) -> Option<&[u8]> {
        self.records_near(place).next().filter(|(_, found, _)| *found == place).map(|(.., record)| record)
    }

    pub fn contains(&self, place: u16) -> bool {
        self.record(place).is_some()
    }

    pub fn places(&self) -> impl Iterator<Item = u16> {
        self.records_from(0).map(|(_, place, _)| place)
    }

    pub fn get(&self, place: u16) -> Option<DayFacts> {
        self.decode(self.record(place)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u16, DayFacts)> {
        self.records_from(0).filter_map(|(_, place, record)| Some((place, self.decode(record)?)))
    }

    /// As `DayFacts::times`, but several times as fast.
    pub fn times(&self, place: u16) -> Option<Times> {
        self.times_in(self.record(place)?)
    }

    pub fn all_times(&self) -> impl Iterator<Item = (u16, Times)> {
        self.records_from(0).filter_map(|(_, place, record)| Some((place, self.times_in(record)?)))
    }

    #[inline]
    fn times_in(&self, record: &[u8]) -> Option<Times> {
        let mut reader = Reader::new(record);
        let counting = std::iter::from_fn(|| reader.next_punch()).filter(|bits| bits & (VOID | HELD | UNTIMED) == 0);
        Times::of(counting.map(DaySecond::from_bits)).or_else(|| self.decode(record)?.times())
    }

    /// The places of the users with a held punch.
    pub fn holding(&self) -> impl Iterator<Item = u16> {
        let holds = |mut reader: Reader| std::iter::from_fn(|| reader.next_punch()).any(|bits| bits & HELD != 0);
        self.records_from(0).filter(move |(.., record)| holds(Reader::new(record))).map(|(_, place, _)| place)
    }

    /// The places whose facts may differ, where one page is a later state of the other.
    pub fn changed_places<'a>(&'a self, other: &'a FactsPage) -> impl Iterator<Item = u16> {
        let share_origins = self.origins.iter().zip(&other.origins).all(|(one, other)| one == other);
        let differs = move |place, record| match other.record(place) {
            Some(found) if share_origins => found != record,
            found => found.and_then(|found| other.decode(found)) != self.decode(record),
        };
        let changed = self.records_from(0).filter(move |(_, place, record)| differs(*place, *record));
        changed.map(|(_, place, _)| place).chain(other.places().filter(|place| !self.contains(*place)))
    }

    fn decode(&self, record: &[u8]) -> Option<DayFacts> {
        let (mut reader, mut facts) = (Reader::new(record), DayFacts::default());
        while let Some(bits) = reader.next_punch() {
            let OriginRef { index, changes_later, badge } = reader.origin;
            let mut origin = self.origins.get(index as usize)?.clone();
            origin.change = ChangeNo(origin.change.0.wrapping_add_signed(changes_later));
            let when = match bits & UNTIMED {
                0 => When::At(DaySecond::from_bits(bits)),
                _ => When::Day(*Verdict::ALL.get((bits % VOID) as usize)?),
            };
            let badge = (!badge.is_empty()).then(|| UserId::from_stored(badge));
            facts.punches.push(Punch { when, origin, badge, is_void: bits & VOID != 0, is_held: bits & HELD != 0 });
        }
        if !reader.rest.is_empty() {
            let rest = reader.rest.strip_prefix(&REST.to_le_bytes()[..3])?;
            (facts.decisions, facts.old_times) = postcard::from_bytes(rest).ok()?;
        }
        Some(facts)
    }

    /// The origin's index in the page's list, which it joins if need be.
    fn index_of(&mut self, origin: &Origin) -> usize {
        let matches = |known: &Origin| {
            known.source == origin.source && *known == Origin { change: known.change, ..origin.clone() }
        };
        self.origins.iter().position(matches).unwrap_or_else(|| {
            self.origins.reserve_exact(1);
            self.origins.push(origin.clone());
            self.origins.len() - 1
        })
    }

    fn encode(&mut self, place: u16, facts: &DayFacts) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(32);
        bytes.extend([0; 2]);
        let mut before = (0, 0, CompactString::default());
        for Punch { when, origin, badge, is_void, is_held } in &facts.punches {
            let index = self.index_of(origin);
            let badge = badge.as_ref().map(UserId::to_compact_string).unwrap_or_default();
            let now = (index as u32, origin.change.0.wrapping_sub(self.origins[index].change.0) as i32, badge);
            let time = match when {
                When::At(at) => at.to_bits(),
                When::Day(verdict) => UNTIMED | *verdict as u32,
            };
            let flags = [(*is_void, VOID), (*is_held, HELD), (now != before, HAS_ORIGIN)];
            let bits = flags.iter().filter(|(is_set, _)| *is_set).fold(time, |bits, (_, flag)| bits | flag);
            bytes.extend(&bits.to_le_bytes()[..3]);
            if now != before {
                let [now, before] =
                    [&now, &before].map(|one| OriginRef { index: one.0, changes_later: one.1, badge: &one.2 });
                now.write(before, &mut bytes);
            }
            before = now;
        }
        if !facts.decisions.is_empty() || facts.old_times.is_some() {
            bytes.extend(&REST.to_le_bytes()[..3]);
            append(&(&facts.decisions, &facts.old_times), &mut bytes);
        }
        let length = bytes.len() - 2;
        bytes[..2].copy_from_slice(&(place | (length.min(LONG_RECORD) as u16) << PLACE_BITS).to_le_bytes());
        if length >= LONG_RECORD {
            let mut written = Vec::new();
            append(&length, &mut written);
            bytes.splice(2..2, written);
        }
        bytes
    }

    pub fn set(&mut self, place: u16, facts: &DayFacts) {
        // Origins that no punch has any more are cleared out before they can pile up.
        if self.origins.len() > self.bytes.len() / 3 + 8 {
            *self = self.iter().collect();
        }
        let record = self.encode(place, facts);
        self.replace(place, &record);
    }

    pub fn remove(&mut self, place: u16) {
        self.replace(place, &[]);
    }

    /// `record` has its header.
    fn replace(&mut self, place: u16, record: &[u8]) {
        let (end, mut found) = (self.bytes.len(), self.records_near(place).map(|(offset, place, _)| (offset, place)));
        let old = match found.next() {
            Some((offset, at)) if at == place => offset..found.next().map_or(end, |(next, _)| next),
            Some((offset, _)) => offset..offset,
            None => end..end,
        };
        drop(found);
        self.users = self.users + u16::from(!record.is_empty()) - u16::from(!old.is_empty());
        let (new_end, growth) = (end + record.len() - old.len(), record.len().wrapping_sub(old.len()) as u32);
        // Doubling, as a `Vec` does by itself, would leave up to half of the memory unused.
        if new_end > self.bytes.capacity() {
            self.bytes.reserve_exact(record.len() + end / 16);
        }
        self.bytes.resize(new_end.max(end), 0);
        self.bytes.copy_within(old.end..end, old.start + record.len());
        self.bytes[old.start..][..record.len()].copy_from_slice(record);
        self.bytes.truncate(new_end);
        let later = self.starts.iter_mut().skip(usize::from(place) / USERS_PER_GROUP + 1);
        later.for_each(|start| *start = start.wrapping_add(growth));
        self.note_starts();
    }

    fn note_starts(&mut self) {
        if self.starts.is_empty() && self.bytes.len() > SMALL_PAGE_BYTES {
            let mut starts = vec![self.bytes.len() as u32; USERS_PER_PAGE / USERS_PER_GROUP];
            let mut groups_seen = 0;
            for (offset, place, _) in self.records_from(0) {
                let groups = usize::from(place) / USERS_PER_GROUP + 1;
                starts[groups_seen..groups].fill(offset as u32);
                groups_seen = groups;
            }
            self.starts = starts;
        }
    }
}

impl Page for FactsPage {
    fn contents(&self) -> Contents {
        let ((origins, records), mut bytes) = (self.to_stored(), Vec::new());
        append(&(self.users, origins), &mut bytes);
        bytes.extend(records);
        Contents { count: self.users.into(), parts: vec![bytes] }
    }

    fn from_contents(bytes: &[u8]) -> FactsPage {
        let ((users, origins), records) = postcard::take_from_bytes(bytes).expect("their checksum was right");
        let mut page = FactsPage { origins, bytes: records.to_vec(), starts: Vec::new(), users };
        page.note_starts();
        page
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> u64 {
        self.bytes.len() as u64
    }
}

impl FromIterator<(u16, DayFacts)> for FactsPage {
    /// The places ascend.
    fn from_iter<I: IntoIterator<Item = (u16, DayFacts)>>(users: I) -> FactsPage {
        let mut page = FactsPage::default();
        for (place, facts) in users {
            let record = page.encode(place, &facts);
            page.bytes.extend(record);
            page.users += 1;
        }
        page.bytes.shrink_to_fit();
        page.note_starts();
        page
    }
}
