//! The zones that an activity's users are in, and the last day that has been closed in each.

use std::sync::Arc;

use crate::ledger::{Activity, Day, Refusal, Timestamp, UserNumber, Zone};

/// A zone is closed no further ahead of its own today than this, unless the clock was wrong.
const MOST_DAYS_AHEAD: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ZoneEntry {
    /// `None` is the activity's own zone, whichever that is.
    pub zone: Option<Zone>,
    /// The freezes have been spent for every day through this one. It matters only while there are freezes.
    pub closed_through: Day,
}

/// The activity's own zone, and then every zone that a user has given. Each user has the place of theirs as a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Zones(pub(in crate::ledger) Arc<Vec<ZoneEntry>>);

impl Default for Zones {
    fn default() -> Zones {
        Zones(Arc::new(vec![ZoneEntry { zone: None, closed_through: Day::FIRST }]))
    }
}

impl Zones {
    pub fn place_of(&self, zone: Option<Zone>) -> Option<u16> {
        self.0.iter().position(|entry| entry.zone == zone).map(|place| place as u16)
    }
}

impl Activity {
    /// The zones that decide anybody's day, each at its place.
    pub fn zones_in_use(&self) -> &[ZoneEntry] {
        if self.settings.remember_zones { &self.zones.0 } else { &self.zones.0[..1] }
    }

    pub fn zone_of(&self, user: Option<u64>) -> ZoneEntry {
        let place =
            user.filter(|_| self.zones_in_use().len() > 1).map_or(0, |user| self.number_of(UserNumber::Zone, user));
        *self.zones.0.get(place as usize).unwrap_or(&self.zones.0[0])
    }

    /// The last day that has ended in the zone, if that is not the last one that was closed there.
    pub fn day_to_close_through(&self, entry: ZoneEntry, now: Timestamp) -> Option<Day> {
        let yesterday = (self.settings.max_freezes > 0).then(|| self.settings.today(now, entry.zone) - 1)?;
        let is_up_to_date = yesterday.through(yesterday + 1 + MOST_DAYS_AHEAD).contains(entry.closed_through);
        (!is_up_to_date).then_some(yesterday.max(Day::FIRST))
    }

    /// Whatever reads streaks, or writes days, must not get ahead of the freezes that are due in these zones.
    pub fn check_closed_in(&self, zones: &[ZoneEntry], now: Timestamp) -> Result<(), Refusal> {
        let is_due = self.settings.max_freezes > 0
            && zones
                .iter()
                .any(|entry| self.day_to_close_through(*entry, now).is_some_and(|day| day != entry.closed_through));
        if is_due { Err(Refusal::DayNotClosed(self.name.clone())) } else { Ok(()) }
    }

    /// The same for all zones.
    pub fn check_closed(&self, now: Timestamp) -> Result<(), Refusal> {
        self.check_closed_in(self.zones_in_use(), now)
    }
}
