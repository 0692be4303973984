//! Writing named bitmaps.

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Command, Decision};
use crate::{
    bits::Bits,
    ledger::{
        Effect, Event, Ledger, Name, Plan, Refusal, SetExpr, Timestamp, UserId, state::named_bitmaps::NamedBitmap,
    },
    limits,
};

#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Bitmap)]
pub struct BitmapInfo {
    pub name: Name,
    pub exists: bool,
    pub count: u64,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
}

impl BitmapInfo {
    pub fn new(name: &Name, bitmap: Option<&NamedBitmap>) -> BitmapInfo {
        let (count, expires_at) = bitmap.map_or((0, None), |bitmap| (bitmap.bits.len(), bitmap.expires_at));
        BitmapInfo { name: name.clone(), exists: bitmap.is_some(), count, expires_at }
    }

    fn stored(name: &Name, ledger: &Ledger) -> BitmapInfo {
        BitmapInfo::new(name, ledger.bitmaps.all.get(name))
    }
}

fn is_expired(ledger: &Ledger, name: &Name, now: Timestamp) -> bool {
    ledger.bitmaps.all.contains_key(name) && ledger.bitmaps.get(name, now).is_none()
}

fn check_bitmap_limit(ledger: &Ledger, name: &Name) -> Result<(), Refusal> {
    let new = usize::from(!ledger.bitmaps.all.contains_key(name));
    Refusal::check_limit(ledger.bitmaps.all.len() + new, limits::BITMAPS, "named bitmaps")
}

/// The events that add and remove these users. They create the bitmap if it is missing, and replace one that has expired.
pub(super) fn change_events(
    ledger: &Ledger,
    name: &Name,
    added: Vec<UserId>,
    removed: Vec<UserId>,
    now: Timestamp,
) -> Result<Vec<Event>, Refusal> {
    if added.is_empty() && removed.is_empty() && ledger.bitmaps.get(name, now).is_some() {
        return Ok(Vec::new());
    }
    check_bitmap_limit(ledger, name)?;
    let swept = is_expired(ledger, name, now).then(|| Event::BitmapDeleted { bitmap: name.clone() });
    Ok(swept.into_iter().chain([Event::BitsChanged { bitmap: name.clone(), added, removed }]).collect())
}

fn expiry_event(name: &Name, ttl_seconds: Option<u64>, now: Timestamp) -> Result<Event, Refusal> {
    if ttl_seconds.is_some_and(|seconds| seconds > limits::TTL_SECONDS) {
        return Err(Refusal::Invalid(format!("`ttl_seconds` is at most {}", limits::TTL_SECONDS)));
    }
    let expires_at_millis = ttl_seconds.map(|seconds| (now + TimeDelta::seconds(seconds as i64)).timestamp_millis());
    Ok(Event::ExpirySet { bitmap: name.clone(), expires_at_millis })
}

pub struct ChangeBits {
    bitmap: Name,
    add: Vec<UserId>,
    remove: Vec<UserId>,
}

impl ChangeBits {
    pub fn new(bitmap: Name, mut add: Vec<UserId>, mut remove: Vec<UserId>) -> Result<ChangeBits, Refusal> {
        Refusal::check_limit(add.len() + remove.len(), limits::ROWS, "ids in one request")?;
        for ids in [&mut add, &mut remove] {
            ids.sort_unstable();
            ids.dedup();
        }
        match add.iter().find(|id| remove.binary_search(id).is_ok()) {
            Some(id) => Err(Refusal::Invalid(format!("`{id}` is in both `add` and `remove`"))),
            None => Ok(ChangeBits { bitmap, add, remove }),
        }
    }
}

impl Command for ChangeBits {
    /// How many were added and removed.
    type Reply = (usize, usize);

    fn adds_data(&self) -> bool {
        !self.add.is_empty()
    }

    fn only_user(&self, ledger: &Ledger, now: Timestamp) -> Option<&UserId> {
        // Sweeping an expired bitmap concerns all its users, and near the limit each new bitmap must be counted.
        let near_limit = ledger.bitmaps.all.len() + limits::BATCH_COMMANDS > limits::BITMAPS;
        let shares =
            ledger.bitmaps.get(&self.bitmap, now).is_some() || !(near_limit || is_expired(ledger, &self.bitmap, now));
        match (&self.add[..], &self.remove[..]) {
            ([user], []) | ([], [user]) if shares => Some(user),
            _ => None,
        }
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let bits = ledger.bitmaps.bits(&self.bitmap, now);
        let holds = |id: &UserId| ledger.dictionary.number(id).is_some_and(|number| bits.contains(number));
        let added: Vec<_> = self.add.iter().filter(|id| !holds(id)).cloned().collect();
        let removed: Vec<_> = self.remove.iter().filter(|id| holds(id)).cloned().collect();
        let counts = (added.len(), removed.len());
        Ok(Decision::new(change_events(ledger, &self.bitmap, added, removed, now)?, counts))
    }
}

/// Adds numeric ids in bulk.
pub struct AddBits {
    pub bitmap: Name,
    pub bits: Bits,
}

impl Command for AddBits {
    /// The resulting count.
    type Reply = u64;

    fn prepared_event(&self) -> Option<Event> {
        Some(Event::BitsAdded { bitmap: self.bitmap.clone(), bits: self.bits.clone() })
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<u64>, Refusal> {
        check_bitmap_limit(ledger, &self.bitmap)?;
        // The prepared event is applied first, and would add to the expired contents. So the bitmap is then made anew.
        let start_over = is_expired(ledger, &self.bitmap, now).then(|| {
            let (bitmap, bits) = (self.bitmap.clone(), self.bits.clone());
            [Event::BitmapDeleted { bitmap: bitmap.clone() }, Event::BitsAdded { bitmap, bits }]
        });
        Ok(Decision::new(start_over.into_iter().flatten(), 0))
    }

    fn finish(&self, count: &mut u64, _: Effect, ledger: &Ledger) {
        *count = BitmapInfo::stored(&self.bitmap, ledger).count;
    }
}

/// Stores `result`, which `plan` gave on a snapshot. The tiles whose inputs have changed since are redone.
pub struct StoreSet {
    pub bitmap: Name,
    pub set: SetExpr,
    pub ttl_seconds: Option<u64>,
    pub plan: Plan,
    pub result: Bits,
}

impl Command for StoreSet {
    type Reply = BitmapInfo;

    fn prepared_event(&self) -> Option<Event> {
        Some(Event::BitsReplaced { bitmap: self.bitmap.clone(), bits: Some(self.result.clone()), tiles: Vec::new() })
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<BitmapInfo>, Refusal> {
        check_bitmap_limit(ledger, &self.bitmap)?;
        let expiry = expiry_event(&self.bitmap, self.ttl_seconds, now)?;
        let tiles = self.set.plan(&ledger.snapshot(), now, "set")?.tiles_changed_since(&self.plan);
        let redone = Event::BitsReplaced { bitmap: self.bitmap.clone(), bits: None, tiles };
        Ok(Decision::new([redone, expiry], BitmapInfo::new(&self.bitmap, None)))
    }

    fn finish(&self, info: &mut BitmapInfo, _: Effect, ledger: &Ledger) {
        if self.ttl_seconds != Some(0) {
            *info = BitmapInfo::stored(&self.bitmap, ledger);
        }
    }
}

pub struct SetExpiry {
    pub bitmap: Name,
    pub ttl_seconds: Option<u64>,
}

impl Command for SetExpiry {
    type Reply = BitmapInfo;

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<BitmapInfo>, Refusal> {
        let bitmap =
            ledger.bitmaps.get(&self.bitmap, now).ok_or_else(|| Refusal::UnknownBitmap(self.bitmap.clone()))?;
        let repeated = self.ttl_seconds.is_none() && bitmap.expires_at.is_none();
        let event = Some(expiry_event(&self.bitmap, self.ttl_seconds, now)?).filter(|_| !repeated);
        Ok(Decision::new(event, BitmapInfo::new(&self.bitmap, None)))
    }

    fn finish(&self, info: &mut BitmapInfo, _: Effect, ledger: &Ledger) {
        if self.ttl_seconds != Some(0) {
            *info = BitmapInfo::stored(&self.bitmap, ledger);
        }
    }
}

pub struct DeleteBitmap(pub Name);

impl Command for DeleteBitmap {
    /// Whether it existed.
    type Reply = bool;

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<bool>, Refusal> {
        let event = ledger.bitmaps.all.contains_key(&self.0).then(|| Event::BitmapDeleted { bitmap: self.0.clone() });
        Ok(Decision::new(event, ledger.bitmaps.get(&self.0, now).is_some()))
    }
}

/// Deletes some of the bitmaps that have expired.
pub struct SweepBitmaps;

impl Command for SweepBitmaps {
    type Reply = ();

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<()>, Refusal> {
        let expired = ledger.bitmaps.expired(now).take(limits::BATCH_COMMANDS);
        Ok(Decision::new(expired.map(|name| Event::BitmapDeleted { bitmap: name.clone() }), ()))
    }
}
