//! Format version 2: the values that version 1 cannot hold. Everything else is still written in version 1.
//!
//! Postcard stores fields and variants by position. Add variants at the end only, and none once this version is released.

mod convert;
#[cfg(test)]
mod golden;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::v1::{Bits, Day, Name, UserId};

#[derive(Serialize, Deserialize)]
pub enum Event {
    LeaveWithdrawn { activity: Name, user: UserId, day: Day },
    DaysDropped { activity: Name, before: Day, carried_through: Day, carried: Vec<(Plane, Bits)> },
    BitsEdited { bitmap: Name, added: Bits, removed: Bits },
}

/// One bit of one total.
#[derive(Serialize, Deserialize)]
pub struct Plane {
    total: Total,
    bit: u8,
}

#[derive(Serialize, Deserialize)]
enum Total {
    AllDays,
    MonthDays,
    DaysInRun(Run),
    GrantsInRun(Run, CompactString),
}

#[derive(Serialize, Deserialize)]
enum Run {
    Streak,
    Uncorrected,
}

#[derive(Serialize, Deserialize)]
pub enum RecordKey {
    WithdrawnTile { activity: Name, day: Day, tile: u32 },
    Carried { activity: Name },
    CarriedTile { activity: Name, plane: Plane, tile: u32 },
}

#[derive(Serialize, Deserialize)]
pub enum Record {
    Carried { through: Day },
}
