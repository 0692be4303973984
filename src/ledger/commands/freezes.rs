//! Streak freezes: selling them, and spending them when a day ends.

use std::sync::Arc;

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Command, Decision, LargeCommand, Prepared};
use crate::{
    bits::Bits,
    ledger::{
        Activity, Background, Cost, Day, Event, History, Ledger, Mark, Name, Order, OrderId, OrderKind, Refusal,
        Settings, Timestamp, UserId, ZoneEntry, query::freezing::freezing,
    },
    limits,
};

pub struct AddFreezes {
    pub activity: Name,
    pub user: UserId,
    pub order: OrderId,
    /// A negative number takes freezes back, down to none.
    pub add: i32,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct FreezesHeld {
    pub freezes: u8,
    /// False if the order had been placed already, so that nothing was added.
    pub is_new: bool,
}

pub(super) fn check_room_for_order(history: &History) -> Result<(), Refusal> {
    let placed = history.number.map_or(0, |user| history.activity.orders.of_user(user).count());
    Refusal::check_limit(placed + 1, limits::ORDERS_PER_USER, "recent orders of one user")
}

impl Command for AddFreezes {
    type Reply = FreezesHeld;

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn only_user(&self, _: &Ledger, _: Timestamp) -> Option<&UserId> {
        Some(&self.user)
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<FreezesHeld>, Refusal> {
        let history = ledger.closed_history(&self.activity, &self.user, now)?;
        let (held, most) = (history.freezes(), history.activity.settings.max_freezes);
        if history
            .number
            .is_some_and(|user| history.activity.orders.get(user, OrderKind::Freezes, self.order, now).is_some())
        {
            return Ok(Decision::new([], FreezesHeld { freezes: held, is_new: false }));
        }
        let wanted = i32::from(held).saturating_add(self.add).max(0);
        if self.add > 0 && wanted > most.into() {
            return Err(Refusal::FreezesFull { held, most, wanted: self.add });
        }
        check_room_for_order(&history)?;
        let (activity, user, held) = (|| self.activity.clone(), || self.user.clone(), wanted as u8);
        let expires_at_millis = (now + TimeDelta::days(limits::FREEZE_ORDER_DAYS)).timestamp_millis();
        let order =
            Order { kind: OrderKind::Freezes, id: self.order, day: history.today(now, None), expires_at_millis };
        let events = [
            Event::FreezesSet { activity: activity(), user: user(), held },
            Event::OrderPlaced { activity: activity(), user: user(), order },
        ];
        Ok(Decision::new(events, FreezesHeld { freezes: held, is_new: true }))
    }
}

/// Forgets some of the orders that have expired.
pub struct SweepOrders(pub Name);

impl Command for SweepOrders {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<()>, Refusal> {
        const ORDERS_PER_SWEEP: u32 = 1_000;
        let at_millis = now.timestamp_millis();
        let has_any = ledger.activities.get(&self.0)?.orders.expired(at_millis).next().is_some();
        Ok(Decision::new(
            has_any.then(|| Event::OrdersExpired { activity: self.0.clone(), at_millis, most: ORDERS_PER_SWEEP }),
            (),
        ))
    }
}

/// Where `new` settings start to close days, they start with today, so that a freeze mends no earlier one.
pub(super) fn start_closing(activity: &Name, old: Option<&Activity>, new: &Settings, now: Timestamp) -> Vec<Event> {
    let in_use = |settings: &Settings, place: u16| settings.max_freezes > 0 && (place == 0 || settings.remember_zones);
    let zones = old.map(|old| old.zones.clone()).unwrap_or_default();
    let starting = (0..)
        .zip(zones.0.iter())
        .filter(|(place, _)| in_use(new, *place) && !old.is_some_and(|old| in_use(&old.settings, *place)));
    let start = |(place, entry): (u16, &ZoneEntry)| Event::DayClosed {
        activity: activity.clone(),
        day: (new.today(now, entry.zone) - 1).max(Day::FIRST),
        zones: vec![place],
        frozen: Bits::default(),
    };
    starting.map(start).collect()
}

/// Closes the oldest day that has ended, in all zones in which it is the next. Commands that could change who is frozen
/// wait for this, so what it finds on its snapshot holds.
///
/// When the clock goes back, nothing tells whether it was wrong before or is wrong now, so the days after it are opened
/// again. If it then runs through them, they are closed as they end. If it leaps over them, they had truly been closed.
pub struct CloseDay {
    pub activity: Name,
    /// The zones as they were each time that the clock went back, as far as this process has seen it.
    pub before_falls: Vec<ZoneEntry>,
}

impl CloseDay {
    /// The day through which the zone had been closed before, if the clock has now leapt back up to it.
    fn closed_before(&self, activity: &Activity, entry: ZoneEntry, ended: Day) -> Option<Day> {
        let remembered = self.before_falls.iter().filter(|old| old.zone == entry.zone).map(|old| old.closed_through);
        let regained = remembered.filter(|day| entry.is_far_behind(*day) && *day <= ended).max();
        regained.or_else(|| activity.closed_by_the_records(entry, ended))
    }
}

impl LargeCommand for CloseDay {
    type Reply = ();
    type Basis = Arc<Activity>;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::UNKNOWN
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.activity.as_ref())
    }

    /// Every sign-in of the zone waits for it.
    fn adds_data(&self) -> bool {
        false
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Arc<Activity>>, Refusal> {
        let activity = background.ledger.activities.get(&self.activity)?;
        let ended = |entry: &ZoneEntry| {
            activity.day_to_close_through(*entry, background.now).filter(|day| *day != entry.closed_through)
        };
        let due = (0..).zip(activity.zones_in_use()).filter_map(|(place, entry)| Some((place, *entry, ended(entry)?)));
        let due: Vec<(u16, ZoneEntry, Day)> = due.collect();
        let closed = |day, zones, frozen| Event::DayClosed { activity: self.activity.clone(), day, zones, frozen };
        let event =
            match due.iter().min_by_key(|(_, entry, ended)| (entry.closed_through < *ended, entry.closed_through)) {
                None => None,
                // The clock has gone back.
                Some(&(place, entry, ended)) if ended < entry.closed_through => {
                    Some(closed(ended, vec![place], Bits::default()))
                }
                Some(&(place, oldest, ended)) => {
                    if let Some(day) = self.closed_before(activity, oldest, ended) {
                        return Ok(Prepared::new([closed(day, vec![place], Bits::default())], activity.clone()));
                    }
                    let together: Vec<_> =
                        due.iter().filter(|(_, entry, _)| entry.closed_through == oldest.closed_through).collect();
                    let day = oldest.closed_through + 1;
                    let found = freezing(activity, day, |entry| together.iter().any(|(_, due, _)| due == entry));
                    // While nobody has a streak to protect, all days up to the next sign-in are passed over in one step.
                    let last_ended = together.iter().map(|(.., ended)| *ended).min().unwrap_or(day);
                    let next_signed = activity.marked_in(day.through(last_ended), Mark::Signed).next();
                    let quiet_through = next_signed.map_or(last_ended, |(signed, _)| signed);
                    Some(closed(
                        if found.anybody_could { day } else { quiet_through },
                        together.iter().map(|(place, ..)| *place).collect(),
                        found.frozen,
                    ))
                }
            };
        Ok(Prepared::new(event, activity.clone()))
    }

    fn confirm(&self, before: &Arc<Activity>, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        let now = ledger.activities.get(&self.activity)?;
        // Zones are only ever added at the end. Another replica may have closed the day first.
        let still_holds = now.settings == before.settings && now.zones.0.starts_with(&before.zones.0);
        if still_holds { Ok(Decision::new([], ())) } else { Err(Refusal::Outdated) }
    }
}
