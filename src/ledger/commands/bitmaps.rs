//! Named bitmaps as wholes: their number, their expiry and their deletion.

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Command, Decision};
use crate::{
    ledger::{
        Cost, Effect, Event, Ledger, Name, Refusal, Timestamp,
        state::{named_bitmaps::NamedBitmap, views::ViewKey},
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

    pub(super) fn stored(name: &Name, ledger: &Ledger) -> BitmapInfo {
        BitmapInfo::new(name, ledger.bitmaps.stored(name))
    }
}

pub(super) fn check_can_create(ledger: &Ledger, name: &Name) -> Result<(), Refusal> {
    if let Some(ViewKey { activity, view, .. }) = ledger.views.find(name) {
        let why = format!(
            "`{name}` cannot be a bitmap, since it is a key of the Redis view `{}` of `{activity}`",
            view.pattern
        );
        return Err(Refusal::Invalid(why));
    }
    ledger.bitmaps.check_room_for(name)
}

pub(super) fn expiry_event(name: &Name, ttl_seconds: Option<u64>, now: Timestamp) -> Result<Event, Refusal> {
    if ttl_seconds.is_some_and(|seconds| seconds > limits::TTL_SECONDS) {
        return Err(Refusal::Invalid(format!("`ttl_seconds` is at most {}", limits::TTL_SECONDS)));
    }
    let expires_at_millis = ttl_seconds.map(|seconds| (now + TimeDelta::seconds(seconds as i64)).timestamp_millis());
    Ok(Event::ExpirySet { bitmap: name.into(), expires_at_millis })
}

pub struct SetExpiry {
    pub bitmap: Name,
    pub ttl_seconds: Option<u64>,
}

impl Command for SetExpiry {
    type Reply = BitmapInfo;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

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

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<bool>, Refusal> {
        let event = ledger.bitmaps.stored(&self.0).is_some().then(|| Event::BitmapDeleted { bitmap: (&self.0).into() });
        Ok(Decision::new(event, ledger.bitmaps.get(&self.0, now).is_some()))
    }
}

/// Deletes some of the bitmaps that have expired.
pub struct SweepBitmaps;

impl Command for SweepBitmaps {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<()>, Refusal> {
        let expired = ledger.bitmaps.expired(now).take(limits::BATCH_COMMANDS);
        Ok(Decision::new(expired.map(|name| Event::BitmapDeleted { bitmap: name.clone() }), ()))
    }
}
