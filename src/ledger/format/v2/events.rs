//! Converts events to and from version 2.

use super::{
    Event,
    times::{times_of, with_times},
    values::checked_length,
};
use crate::ledger::{
    self as domain, Combination, Correction, Signing,
    format::{Layout, all_into_domain, all_stored, stored, v1},
};

impl Layout<domain::Event> for Event {
    fn from_domain(event: &domain::Event) -> Option<Event> {
        Some(match event {
            domain::Event::Corrected { activity, user, day, to: Correction::Withdrawn } => {
                Event::LeaveWithdrawn { activity: stored(activity)?, user: stored(user)?, day: stored(day)? }
            }
            domain::Event::BitsEdited { bitmap, added, removed } => {
                Event::BitsEdited { bitmap: stored(bitmap)?, added: stored(added)?, removed: stored(removed)? }
            }
            domain::Event::DaysDropped { activity, before, carried: Some(carried) } => {
                let planes = carried.planes.iter().map(|(plane, users)| Some((stored(plane)?, stored(users)?)));
                Event::DaysDropped {
                    activity: stored(activity)?,
                    before: stored(before)?,
                    carried_through: stored(&carried.through)?,
                    carried: planes.collect::<Option<_>>()?,
                }
            }
            domain::Event::Configured { activity, settings } => {
                Event::Configured { activity: stored(activity)?, settings: stored(settings)? }
            }
            domain::Event::BitsChanged { bitmap, added, removed } => {
                Event::BitsChanged { bitmap: stored(bitmap)?, added: all_stored(added)?, removed: all_stored(removed)? }
            }
            domain::Event::BitsReplaced { bitmap, bits, tiles } => {
                Event::BitsReplaced { bitmap: stored(bitmap)?, bits: stored(bits)?, tiles: all_stored(tiles)? }
            }
            domain::Event::ExpirySet { bitmap, expires_at_millis } => {
                Event::ExpirySet { bitmap: stored(bitmap)?, expires_at_millis: *expires_at_millis }
            }
            domain::Event::BitmapDeleted { bitmap } => Event::BitmapDeleted { bitmap: stored(bitmap)? },
            domain::Event::LengthSet { bitmap, bytes } => Event::LengthSet { bitmap: stored(bitmap)?, bytes: *bytes },
            domain::Event::BitsCombined { bitmap, combination: Combination { operation, sources } } => {
                Event::BitsCombined {
                    bitmap: stored(bitmap)?,
                    operation: stored(operation)?,
                    sources: all_stored(sources)?,
                }
            }
            domain::Event::NumericIdsScattered => Event::NumericIdsScattered,
            domain::Event::BitmapsFlushed => Event::BitmapsFlushed,
            domain::Event::DayUnsigned { activity, day } => {
                Event::DayUnsigned { activity: stored(activity)?, day: stored(day)? }
            }
            domain::Event::Signed { activity, user, day, late: false, how: Signing::BoughtMakeUp, rewards } => {
                Event::MakeUpBought {
                    activity: stored(activity)?,
                    user: stored(user)?,
                    day: stored(day)?,
                    rewards: rewards.clone(),
                }
            }
            domain::Event::ZoneRemembered { activity, user, zone, closed, frozen } => Event::ZoneRemembered {
                activity: stored(activity)?,
                user: stored(user)?,
                zone: stored(zone)?,
                closed: all_stored(closed)?,
                frozen: all_stored(frozen)?,
            },
            domain::Event::FreezesSet { activity, user, held } => {
                Event::FreezesSet { activity: stored(activity)?, user: stored(user)?, held: *held }
            }
            domain::Event::DayClosed { activity, day, zones, frozen } => Event::DayClosed {
                activity: stored(activity)?,
                day: stored(day)?,
                zones: zones.clone(),
                frozen: stored(frozen)?,
            },
            domain::Event::OrderPlaced { activity, user, order } => {
                Event::OrderPlaced { activity: stored(activity)?, user: stored(user)?, order: stored(order)? }
            }
            domain::Event::OrdersExpired { activity, at_millis, most } => {
                Event::OrdersExpired { activity: stored(activity)?, at_millis: *at_millis, most: *most }
            }
            domain::Event::Earned { activity, reward, users } => {
                Event::Earned { activity: stored(activity)?, reward: reward.clone(), users: stored(users)? }
            }
            domain::Event::MarksSet { activity, user, day, marks } => Event::MarksSet {
                activity: stored(activity)?,
                user: stored(user)?,
                day: stored(day)?,
                marks: all_stored(marks)?,
            },
            domain::Event::TimesSet { activity, user, day, times } => Event::TimesSet {
                activity: stored(activity)?,
                user: stored(user)?,
                day: stored(day)?,
                times: stored(times)?,
            },
            domain::Event::Merged { activity, punches } => Event::Merged {
                activity: stored(activity)?,
                punches: v1::Punches::part_of(punches)?,
                times: times_of(punches),
            },
            domain::Event::MembersChanged { activity, members } => {
                Event::MembersChanged { activity: stored(activity)?, members: all_stored(members)? }
            }
            domain::Event::ClosingPutOff { activity, day, until_seconds, members } => Event::ClosingPutOff {
                activity: stored(activity)?,
                day: stored(day)?,
                until_seconds: *until_seconds,
                members: stored(members)?,
            },
            domain::Event::ShiftClosed { activity, day, until_seconds, frozen } => Event::ShiftClosed {
                activity: stored(activity)?,
                day: stored(day)?,
                until_seconds: *until_seconds,
                frozen: stored(frozen)?,
            },
            domain::Event::KeySet { id, key } => Event::KeySet { id: id.0, key: stored(key)? },
            domain::Event::TerminalSet { serial, terminal } => {
                Event::TerminalSet { serial: stored(serial)?, terminal: stored(terminal)? }
            }
            domain::Event::LinesRejected { serial, lines } => {
                Event::LinesRejected { serial: stored(serial)?, lines: stored(lines)? }
            }
            _ => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Event> {
        Some(match self {
            Event::LeaveWithdrawn { activity, user, day } => domain::Event::Corrected {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                to: Correction::Withdrawn,
            },
            Event::BitsEdited { bitmap, added, removed } => domain::Event::BitsEdited {
                bitmap: bitmap.into_domain()?,
                added: added.into_domain()?,
                removed: removed.into_domain()?,
            },
            Event::DaysDropped { activity, before, carried_through, carried } => domain::Event::DaysDropped {
                activity: activity.into_domain()?,
                before: before.into_domain()?,
                carried: Some(domain::Totals {
                    through: carried_through.into_domain()?,
                    planes: all_into_domain(carried)?,
                }),
            },
            Event::Configured { activity, settings } => {
                domain::Event::Configured { activity: activity.into_domain()?, settings: settings.into_domain()? }
            }
            Event::BitsChanged { bitmap, added, removed } => domain::Event::BitsChanged {
                bitmap: bitmap.into_domain()?,
                added: all_into_domain(added)?,
                removed: all_into_domain(removed)?,
            },
            Event::BitsReplaced { bitmap, bits, tiles } => domain::Event::BitsReplaced {
                bitmap: bitmap.into_domain()?,
                bits: bits.into_domain()?,
                tiles: all_into_domain(tiles)?,
            },
            Event::ExpirySet { bitmap, expires_at_millis } => {
                domain::Event::ExpirySet { bitmap: bitmap.into_domain()?, expires_at_millis }
            }
            Event::BitmapDeleted { bitmap } => domain::Event::BitmapDeleted { bitmap: bitmap.into_domain()? },
            Event::LengthSet { bitmap, bytes } => {
                domain::Event::LengthSet { bitmap: bitmap.into_domain()?, bytes: checked_length(bytes)? }
            }
            Event::BitsCombined { bitmap, operation, sources } => domain::Event::BitsCombined {
                bitmap: bitmap.into_domain()?,
                combination: Combination { operation: operation.into_domain()?, sources: all_into_domain(sources)? },
            },
            Event::MakeUpBought { activity, user, day, rewards } => domain::Event::Signed {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                late: false,
                how: Signing::BoughtMakeUp,
                rewards,
            },
            Event::ZoneRemembered { activity, user, zone, closed, frozen } => domain::Event::ZoneRemembered {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                zone: zone.into_domain()?,
                closed: all_into_domain(closed)?,
                frozen: all_into_domain(frozen)?,
            },
            Event::FreezesSet { activity, user, held } => {
                domain::Event::FreezesSet { activity: activity.into_domain()?, user: user.into_domain()?, held }
            }
            Event::DayClosed { activity, day, zones, frozen } => domain::Event::DayClosed {
                activity: activity.into_domain()?,
                day: day.into_domain()?,
                zones,
                frozen: frozen.into_domain()?,
            },
            Event::OrderPlaced { activity, user, order } => domain::Event::OrderPlaced {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                order: order.into_domain()?,
            },
            Event::OrdersExpired { activity, at_millis, most } => {
                domain::Event::OrdersExpired { activity: activity.into_domain()?, at_millis, most }
            }
            Event::Earned { activity, reward, users } => {
                domain::Event::Earned { activity: activity.into_domain()?, reward, users: users.into_domain()? }
            }
            Event::MarksSet { activity, user, day, marks } => domain::Event::MarksSet {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                marks: all_into_domain(marks)?,
            },
            Event::TimesSet { activity, user, day, times } => domain::Event::TimesSet {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                times: times.into_domain()?,
            },
            Event::Merged { activity, punches, times } => domain::Event::Merged {
                activity: activity.into_domain()?,
                punches: with_times(punches.into_domain()?, times)?,
            },
            Event::MembersChanged { activity, members } => {
                domain::Event::MembersChanged { activity: activity.into_domain()?, members: all_into_domain(members)? }
            }
            Event::ClosingPutOff { activity, day, until_seconds, members } => domain::Event::ClosingPutOff {
                activity: activity.into_domain()?,
                day: day.into_domain()?,
                until_seconds,
                members: members.into_domain()?,
            },
            Event::ShiftClosed { activity, day, until_seconds, frozen } => domain::Event::ShiftClosed {
                activity: activity.into_domain()?,
                day: day.into_domain()?,
                until_seconds,
                frozen: frozen.into_domain()?,
            },
            Event::KeySet { id, key } => domain::Event::KeySet { id: domain::KeyId(id), key: key.into_domain()? },
            Event::TerminalSet { serial, terminal } => {
                domain::Event::TerminalSet { serial: serial.into_domain()?, terminal: terminal.into_domain()? }
            }
            Event::LinesRejected { serial, lines } => {
                domain::Event::LinesRejected { serial: serial.into_domain()?, lines: lines.into_domain()? }
            }
            Event::NumericIdsScattered => domain::Event::NumericIdsScattered,
            Event::BitmapsFlushed => domain::Event::BitmapsFlushed,
            Event::DayUnsigned { activity, day } => {
                domain::Event::DayUnsigned { activity: activity.into_domain()?, day: day.into_domain()? }
            }
        })
    }
}
