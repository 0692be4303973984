//! A time zone, and the time on its wall clock.

use std::{fmt, str::FromStr};

use chrono::NaiveDateTime;
use chrono_tz::Tz;

use crate::ledger::{Timestamp, serde_as_text};

/// An IANA time zone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Zone(Tz);

impl Zone {
    pub fn wall_clock(self, instant: Timestamp) -> NaiveDateTime {
        instant.with_timezone(&self.0).naive_local()
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Zone, String> {
        let refusal = |_| format!("`{text:.80}` is not a time zone: use an IANA name such as Asia/Shanghai or UTC");
        text.parse().map(Zone).map_err(refusal)
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_as_text!(Zone);
