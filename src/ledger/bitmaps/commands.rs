//! Named bitmaps as wholes: their number, their expiry and their deletion.

use serde::Serialize;
use utoipa::ToSchema;

use super::named_bitmaps::NamedBitmap;
use crate::{
    ledger::{Command, Cost, Decision, Effect, Event, Ledger, Name, Refusal, Timestamp, redis::views::ViewKey},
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
    pub fn new(name: &Name, bitmap: Option<NamedBitmap>) -> BitmapInfo {
        let (count, expires_at) = bitmap.as_ref().map_or((0, None), |bitmap| (bitmap.bits.len(), bitmap.expires_at));
        BitmapInfo { name: name.clone(), exists: bitmap.is_some(), count, expires_at }
    }

    pub(super) fn stored(name: &Name, ledger: &Ledger) -> BitmapInfo {
        BitmapInfo::new(name, ledger.bitmaps.stored(name))
    }
}

pub(in crate::ledger) fn check_can_create(ledger: &Ledger, name: &Name) -> Result<(), Refusal> {
    if let Some(ViewKey { activity, view, .. }) = ledger.views.find(name) {
        refuse!(bitmap_is_view at "bitmap" =>
            "`{name}` cannot be a bitmap, since it is a key of the Redis view `{pattern}` of `{activity}`", name,
            pattern = view.pattern, activity);
    }
    Ok(())
}

pub(super) fn expiry_millis(ttl_seconds: Option<u64>, now: Timestamp) -> Result<Option<i64>, Refusal> {
    refuse_if!(ttl_seconds.is_some_and(|seconds| seconds > limits::TTL_SECONDS), bad_ttl at "ttl_seconds" =>
        "`ttl_seconds` is at most {limit}", limit = limits::TTL_SECONDS; value = ttl_seconds);
    Ok(ttl_seconds.map(|seconds| now.timestamp_millis() + 1_000 * seconds as i64))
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
        ledger.bitmaps.get(&self.bitmap, now).ok_or_else(|| Refusal::unknown_bitmap(&self.bitmap))?;
        let event = ledger.bitmaps.expiry_change(&(&self.bitmap).into(), expiry_millis(self.ttl_seconds, now)?, now)?;
        Ok(Decision::new(event, BitmapInfo::new(&self.bitmap, None)))
    }

    fn finish(&self, info: &mut BitmapInfo, _: Effect, ledger: &Ledger) {
        *info = BitmapInfo::stored(&self.bitmap, ledger);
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
        let (event, existed) = ledger.bitmaps.deletion(&(&self.0).into(), now)?;
        Ok(Decision::new(event, existed))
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
        Ok(Decision::new(expired.map(|name| Event::BitmapDeleted { bitmap: name.into() }), ()))
    }
}
