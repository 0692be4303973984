//! Integers packed into a named bitmap, as Redis's BITFIELD has them: the highest bit comes first.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Command, Decision, bitmaps::change_events};
use crate::{
    bits::Bits,
    ledger::{Ledger, Name, Refusal, Timestamp, UserId, serde_as_text},
};

/// `i1` to `i64`, or `u1` to `u63`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldType {
    signed: bool,
    width: u32,
}

impl FromStr for FieldType {
    type Err = String;

    fn from_str(text: &str) -> Result<FieldType, String> {
        let parts = text.split_at_checked(1).filter(|(_, width)| !width.starts_with(['+', '0']));
        match parts.map(|(sign, width)| (sign, width.parse())) {
            Some(("i", Ok(width @ 1..=64))) => Ok(FieldType { signed: true, width }),
            Some(("u", Ok(width @ 1..=63))) => Ok(FieldType { signed: false, width }),
            _ => Err(format!("`{text:.20}` is not a field type: use i1 to i64, or u1 to u63")),
        }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.width)
    }
}

serde_as_text!(FieldType);

impl FieldType {
    fn fit(self, value: i128, overflow: Overflow) -> Option<i64> {
        let span = 1i128 << self.width;
        let lowest = if self.signed { -span / 2 } else { 0 };
        let fitted = match overflow {
            Overflow::Wrap => (value - lowest).rem_euclid(span) + lowest,
            Overflow::Sat => value.clamp(lowest, lowest + span - 1),
            Overflow::Fail => (lowest..lowest + span).contains(&value).then_some(value)?,
        };
        Some(fitted as i64)
    }
}

/// What a value that does not fit becomes: wrapped, the nearest that fits, or a null result and no write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Overflow {
    #[default]
    Wrap,
    Sat,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldAction {
    Get,
    Set(i64),
    Add(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct FieldOperation {
    pub action: FieldAction,
    pub kind: FieldType,
    pub offset: u32,
    pub overflow: Overflow,
}

impl FieldOperation {
    /// `written` holds the bits that earlier operations of the request wrote.
    fn run(&self, bits: &Bits, written: &mut BTreeMap<u64, bool>) -> Result<Option<i64>, Refusal> {
        let positions = u64::from(self.offset)..u64::from(self.offset) + u64::from(self.kind.width);
        let read = |position| written.get(&position).copied().unwrap_or_else(|| bits.contains(position));
        let raw =
            positions.clone().fold(0, |raw, position| raw << 1 | i128::from(position >> 32 == 0 && read(position)));
        let old = self.kind.fit(raw, Overflow::Wrap).unwrap_or_default();
        let wanted = match self.action {
            FieldAction::Get => return Ok(Some(old)),
            _ if positions.end > 1 << 32 => {
                return Err(Refusal::Invalid("the field at this `offset` ends past bit 2^32-1".into()));
            }
            // Redis reads a negative value for an unsigned field as its two's complement, a very large number.
            FieldAction::Set(value) if !self.kind.signed => i128::from(value as u64),
            FieldAction::Set(value) => i128::from(value),
            FieldAction::Add(step) => i128::from(old) + i128::from(step),
        };
        let Some(new) = self.kind.fit(wanted, self.overflow) else { return Ok(None) };
        written.extend(positions.rev().zip(0..).map(|(position, bit)| (position, new >> bit & 1 == 1)));
        Ok(Some(if matches!(self.action, FieldAction::Set(_)) { old } else { new }))
    }
}

pub struct RunBitFields {
    pub bitmap: Name,
    pub operations: Vec<FieldOperation>,
}

impl Command for RunBitFields {
    type Reply = Vec<Option<i64>>;

    fn adds_data(&self) -> bool {
        self.operations.iter().any(|operation| operation.action != FieldAction::Get)
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let (bits, mut written) = (ledger.bitmaps.bits(&self.bitmap, now), BTreeMap::new());
        let run = |(index, operation): (usize, &FieldOperation)| {
            operation.run(bits, &mut written).map_err(|why| why.at(&format!("operations[{index}]")))
        };
        let results = self.operations.iter().enumerate().map(run).collect::<Result<_, _>>()?;
        if !self.adds_data() {
            return Ok(Decision::new([], results));
        }
        let flipped = |to: bool| {
            let flipped = written.iter().filter(|&(position, value)| *value == to && bits.contains(*position) != to);
            flipped.map(|(position, _)| UserId::Numeric(*position as u32)).collect()
        };
        Ok(Decision::new(change_events(ledger, &self.bitmap, flipped(true), flipped(false), now)?, results))
    }
}
