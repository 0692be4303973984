//! Converts events to and from version 1.

use super::{Correction, Event};
use crate::ledger::{
    self as domain, Signing,
    format::{Layout, all_into_domain, all_stored, stored},
};

impl Layout<domain::Event> for Event {
    fn from_domain(event: &domain::Event) -> Option<Event> {
        use domain::Event as Domain;
        Some(match event {
            Domain::Configured { activity, settings } => {
                Event::Configured { activity: stored(activity)?, settings: stored(settings)? }
            }
            Domain::ActivityDeleted { activity } => Event::ActivityDeleted { activity: stored(activity)? },
            Domain::Signed { activity, user, day, late, how, rewards } => Event::Signed {
                activity: stored(activity)?,
                user: stored(user)?,
                day: stored(day)?,
                late: *late,
                make_up_month: match how {
                    Signing::SignIn | Signing::Backfill => None,
                    Signing::MakeUp { month } => Some(stored(month)?),
                    Signing::BoughtMakeUp => return None,
                },
                rewards: rewards.clone(),
            },
            Domain::LateCleared { activity, user, day } => {
                Event::LateCleared { activity: stored(activity)?, user: stored(user)?, day: stored(day)? }
            }
            Domain::Corrected { activity, user, day, to } => Event::Corrected {
                activity: stored(activity)?,
                user: stored(user)?,
                day: stored(day)?,
                to: stored(to)?,
            },
            Domain::Merged { activity, punches } => {
                Event::Merged { activity: stored(activity)?, punches: stored(punches)? }
            }
            Domain::DaysDropped { carried: Some(_), .. } => return None,
            Domain::DaysDropped { activity, before, carried: None } => {
                Event::DaysDropped { activity: stored(activity)?, before: stored(before)? }
            }
            Domain::MembersChanged { activity, members } => {
                Event::MembersChanged { activity: stored(activity)?, members: all_stored(members)? }
            }
            Domain::BitsChanged { bitmap, added, removed } => {
                Event::BitsChanged { bitmap: stored(bitmap)?, added: all_stored(added)?, removed: all_stored(removed)? }
            }
            Domain::BitsEdited { removed, .. } if !removed.is_empty() => return None,
            Domain::BitsEdited { bitmap, added, .. } => {
                Event::BitsAdded { bitmap: stored(bitmap)?, bits: stored(added)? }
            }
            Domain::BitsReplaced { bitmap, bits, tiles } => {
                Event::BitsReplaced { bitmap: stored(bitmap)?, bits: stored(bits)?, tiles: all_stored(tiles)? }
            }
            Domain::ExpirySet { bitmap, expires_at_millis } => {
                Event::ExpirySet { bitmap: stored(bitmap)?, expires_at_millis: *expires_at_millis }
            }
            Domain::BitmapDeleted { bitmap } => Event::BitmapDeleted { bitmap: stored(bitmap)? },
            Domain::Erased { user } => Event::Erased { user: *user },
            Domain::ZoneRemembered { .. }
            | Domain::MarksSet { .. }
            | Domain::KeySet { .. }
            | Domain::TerminalSet { .. }
            | Domain::LinesRejected { .. }
            | Domain::TimesSet { .. }
            | Domain::ClosingPutOff { .. }
            | Domain::ShiftClosed { .. }
            | Domain::FreezesSet { .. }
            | Domain::DayClosed { .. }
            | Domain::OrderPlaced { .. }
            | Domain::OrdersExpired { .. }
            | Domain::Earned { .. }
            | Domain::LengthSet { .. }
            | Domain::BitsCombined { .. }
            | Domain::BitmapsFlushed
            | Domain::NumericIdsScattered
            | Domain::DayUnsigned { .. } => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Event> {
        use domain::Event as Domain;
        Some(match self {
            Event::Configured { activity, settings } => {
                Domain::Configured { activity: activity.into_domain()?, settings: settings.into_domain()? }
            }
            Event::ActivityDeleted { activity } => Domain::ActivityDeleted { activity: activity.into_domain()? },
            Event::Signed { activity, user, day, late, make_up_month, rewards } => Domain::Signed {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                late,
                how: Layout::<Option<domain::Day>>::into_domain(make_up_month)?
                    .map_or(Signing::SignIn, |month| Signing::MakeUp { month }),
                rewards,
            },
            Event::LateCleared { activity, user, day } => Domain::LateCleared {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
            },
            Event::Corrected { activity, user, day, to } => Domain::Corrected {
                activity: activity.into_domain()?,
                user: user.into_domain()?,
                day: day.into_domain()?,
                to: to.into_domain()?,
            },
            Event::Merged { activity, punches } => {
                Domain::Merged { activity: activity.into_domain()?, punches: punches.into_domain()? }
            }
            Event::DaysDropped { activity, before } => {
                Domain::DaysDropped { activity: activity.into_domain()?, before: before.into_domain()?, carried: None }
            }
            Event::MembersChanged { activity, members } => {
                Domain::MembersChanged { activity: activity.into_domain()?, members: all_into_domain(members)? }
            }
            Event::BitsChanged { bitmap, added, removed } => Domain::BitsChanged {
                bitmap: bitmap.into_domain()?,
                added: all_into_domain(added)?,
                removed: all_into_domain(removed)?,
            },
            Event::BitsAdded { bitmap, bits } => Domain::BitsEdited {
                bitmap: bitmap.into_domain()?,
                added: bits.into_domain()?,
                removed: Default::default(),
            },
            Event::BitsReplaced { bitmap, bits, tiles } => Domain::BitsReplaced {
                bitmap: bitmap.into_domain()?,
                bits: bits.into_domain()?,
                tiles: all_into_domain(tiles)?,
            },
            Event::ExpirySet { bitmap, expires_at_millis } => {
                Domain::ExpirySet { bitmap: bitmap.into_domain()?, expires_at_millis }
            }
            Event::BitmapDeleted { bitmap } => Domain::BitmapDeleted { bitmap: bitmap.into_domain()? },
            Event::Erased { user } => Domain::Erased { user },
        })
    }
}

impl Layout<domain::Correction> for Correction {
    fn from_domain(correction: &domain::Correction) -> Option<Correction> {
        Some(match *correction {
            domain::Correction::Signed { late } => Correction::Signed { late },
            domain::Correction::Excused => Correction::Excused,
            domain::Correction::Cleared => Correction::Cleared,
            domain::Correction::Forgotten => Correction::Withdrawn,
            domain::Correction::Withdrawn => return None,
        })
    }

    fn into_domain(self) -> Option<domain::Correction> {
        Some(match self {
            Correction::Signed { late } => domain::Correction::Signed { late },
            Correction::Excused => domain::Correction::Excused,
            Correction::Cleared => domain::Correction::Cleared,
            Correction::Withdrawn => domain::Correction::Forgotten,
        })
    }
}
