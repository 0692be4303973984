//! Changing who is in a named bitmap: one user, a list, a whole set, or the result of a set expression.

use super::commands::{BitmapInfo, check_can_create, expiry_millis};
use crate::{
    bits::Bits,
    ledger::{
        Background, Command, Cost, Decision, Effect, Event, LargeCommand, Ledger, Name, Prepared, Refusal, Timestamp,
        UserId,
        sets::{expression::SetExpr, plan::Plan},
    },
    limits,
};

/// Adds or removes one user. It creates the bitmap if that is missing, as every command here does.
pub struct SetBit {
    pub bitmap: Name,
    pub user: UserId,
    pub value: bool,
}

impl Command for SetBit {
    /// The bit as it was.
    type Reply = bool;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn adds_data(&self) -> bool {
        self.value
    }

    fn only_user(&self, ledger: &Ledger, now: Timestamp) -> Option<&UserId> {
        // Replacing an expired bitmap concerns all its users.
        (!ledger.bitmaps.is_expired(&self.bitmap, now)).then_some(&self.user)
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<bool>, Refusal> {
        let (bitmap, number) = (ledger.bitmaps.get(&self.bitmap, now), ledger.dictionary.number(&self.user));
        let previous = bitmap.as_ref().zip(number).is_some_and(|(bitmap, number)| bitmap.bits.contains(number));
        if bitmap.is_some() && previous == self.value {
            return Ok(Decision::new([], previous));
        }
        check_can_create(ledger, &self.bitmap)?;
        let user_if = |changes: bool| Vec::from_iter(changes.then(|| self.user.clone()));
        let event = Event::BitsChanged {
            bitmap: (&self.bitmap).into(),
            added: user_if(self.value),
            removed: user_if(previous),
        };
        let expired = ledger.bitmaps.before_write(&(&self.bitmap).into(), now);
        Ok(Decision::new(expired.into_iter().chain([event]), previous))
    }
}

/// Whether a prepared change starts by deleting a bitmap that has expired, so that its contents don't come back.
pub struct StartsAnew(bool);

impl StartsAnew {
    /// `change` is `None` if the bitmap exists, and is as it should be.
    pub(super) fn prepare(
        bitmap: &Name,
        change: Option<Event>,
        background: &Background,
    ) -> Result<Prepared<StartsAnew>, Refusal> {
        let deletion = background.ledger.bitmaps.before_write(&bitmap.into(), background.now);
        let basis = StartsAnew(deletion.is_some());
        Ok(Prepared::new(deletion.into_iter().chain(change), basis))
    }

    pub(in crate::ledger) fn confirm(&self, bitmap: &Name, ledger: &Ledger, now: Timestamp) -> Result<(), Refusal> {
        let still_holds = match self {
            StartsAnew(true) => ledger.bitmaps.get(bitmap, now).is_none(),
            StartsAnew(false) => !ledger.bitmaps.is_expired(bitmap, now),
        };
        if still_holds { check_can_create(ledger, bitmap) } else { Err(Refusal::Outdated) }
    }
}

pub struct ChangeBits {
    pub bitmap: Name,
    pub add: Vec<UserId>,
    pub remove: Vec<UserId>,
}

impl LargeCommand for ChangeBits {
    /// How many were added and removed.
    type Reply = (u64, u64);
    type Basis = StartsAnew;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::of_ids(self.add.len() + self.remove.len())
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.bitmap.as_ref())
    }

    fn adds_data(&self) -> bool {
        !self.add.is_empty()
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<StartsAnew>, Refusal> {
        check_limit!(too_many_ids => "ids in one request", self.add.len() + self.remove.len(), limits::ROWS)?;
        let [added, removed] = [&self.add, &self.remove].map(|ids| {
            let mut ids = ids.clone();
            ids.sort_unstable();
            ids.dedup();
            ids
        });
        if let Some(id) = added.iter().find(|id| removed.binary_search(id).is_ok()) {
            refuse!(added_and_removed at "remove" => "`{id}` is in both `add` and `remove`", id);
        }
        let is_so_already = background.ledger.bitmaps.get(&self.bitmap, background.now).is_some_and(|bitmap| {
            let holds = |number: Option<u64>| number.is_some_and(|number| bitmap.bits.contains(number));
            background.numbers(added.iter().cloned()).into_iter().all(holds)
                && !background.numbers(removed.iter().cloned()).into_iter().any(holds)
        });
        // The event names every id, since any of their bits may change before it is applied.
        let event = (!is_so_already).then(|| Event::BitsChanged { bitmap: (&self.bitmap).into(), added, removed });
        StartsAnew::prepare(&self.bitmap, event, background)
    }

    fn confirm(&self, basis: &StartsAnew, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        basis.confirm(&self.bitmap, ledger, now).map(|()| Decision::new([], (0, 0)))
    }

    fn finish(&self, counts: &mut Self::Reply, effect: Effect, _: &Ledger) {
        *counts = (effect.added, effect.removed);
    }
}

/// Adds a whole set of numeric ids.
pub struct AddBits {
    pub bitmap: Name,
    pub bits: Bits,
}

impl LargeCommand for AddBits {
    /// The resulting count.
    type Reply = u64;
    type Basis = StartsAnew;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::of_set(&self.bits)
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.bitmap.as_ref())
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<StartsAnew>, Refusal> {
        background.ledger.numeric_ids.check_are_offsets("a raw upload to a named bitmap")?;
        let event =
            Event::BitsEdited { bitmap: (&self.bitmap).into(), added: self.bits.clone(), removed: Bits::default() };
        StartsAnew::prepare(&self.bitmap, Some(event), background)
    }

    fn confirm(&self, basis: &StartsAnew, ledger: &Ledger, now: Timestamp) -> Result<Decision<u64>, Refusal> {
        basis.confirm(&self.bitmap, ledger, now).map(|()| Decision::new([], 0))
    }

    fn finish(&self, count: &mut u64, _: Effect, ledger: &Ledger) {
        *count = BitmapInfo::stored(&self.bitmap, ledger).count;
    }
}

/// Stores a set expression as it was at one moment during the request. If it reads the bitmap that it replaces, later
/// writes to that bitmap count too, since they would be lost otherwise.
pub struct StoreSet {
    pub bitmap: Name,
    pub set: SetExpr,
    pub ttl_seconds: Option<u64>,
}

pub struct StoreSetBasis {
    plan: Plan,
    last_erasure: u64,
}

impl LargeCommand for StoreSet {
    type Reply = BitmapInfo;
    type Basis = StoreSetBasis;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::UNKNOWN
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.bitmap.as_ref())
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<StoreSetBasis>, Refusal> {
        let plan = self.set.plan(background.ledger, background.now, "set")?;
        let bits = Some(plan.collect(background.stop));
        let event = Event::BitsReplaced { bitmap: (&self.bitmap).into(), bits, tiles: Vec::new() };
        Ok(Prepared::new([event], StoreSetBasis { plan, last_erasure: background.ledger.last_erasure }))
    }

    fn confirm(&self, basis: &StoreSetBasis, ledger: &Ledger, now: Timestamp) -> Result<Decision<BitmapInfo>, Refusal> {
        check_can_create(ledger, &self.bitmap)?;
        let expiry = ledger.bitmaps.expiry_event(&(&self.bitmap).into(), expiry_millis(self.ttl_seconds, now)?, now)?;
        ledger.check_no_erasure_since(basis.last_erasure)?;
        let current = ledger.bitmaps.bits(&self.bitmap, now);
        let tiles = basis.plan.tiles_if_changed(&self.bitmap, &current, Cost::ONE_BATCH).ok_or(Refusal::Outdated)?;
        let redone =
            (!tiles.is_empty()).then(|| Event::BitsReplaced { bitmap: (&self.bitmap).into(), bits: None, tiles });
        Ok(Decision::new(redone.into_iter().chain([expiry]), BitmapInfo::new(&self.bitmap, None)))
    }

    fn finish(&self, info: &mut BitmapInfo, _: Effect, ledger: &Ledger) {
        *info = BitmapInfo::stored(&self.bitmap, ledger);
    }
}
