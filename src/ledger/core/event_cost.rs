//! How much work it is to apply an event.

use crate::ledger::{Cost, Event, signing::day_change::DayChange, users::merged::MergedActivity};

impl Event {
    /// What it costs a replica to read and apply the event, as far as that can be told without the ledger.
    pub fn cost(&self) -> Cost {
        match self {
            Event::DaysChanged { days, .. } => days.values().map(DayChange::cost).sum(),
            Event::OldUpload { .. } => Cost::UNKNOWN,
            Event::DaysDropped { carried, .. } => {
                carried.iter().flat_map(|carried| carried.planes.values()).map(Cost::of_set).sum()
            }
            Event::DayClosed { frozen: users, .. }
            | Event::ClosingPutOff { members: users, .. }
            | Event::ShiftClosed { frozen: users, .. }
            | Event::RunsJoined { users, .. }
            | Event::FreezesReopened { users, .. }
            | Event::LossesPutOff { users, .. }
            | Event::LossesChecked { users, .. }
            | Event::Earned { users, .. } => Cost::SMALL + Cost::of_set(users),
            Event::LossesTold { losses, .. } => Cost::SMALL + losses.cost(),
            Event::FreezesSettled { returned, spent, .. } => Cost::of_set(returned) + Cost::of_set(spent),
            Event::ProfilesSet { zones, freezes, .. } => zones
                .iter()
                .map(|(_, users)| users)
                .chain(freezes.iter().map(|(_, users)| users))
                .map(Cost::of_set)
                .sum(),
            Event::OrdersExpired { most, .. } => Cost::of_ids(*most as usize),
            Event::MembersChanged { members, .. } => {
                members.iter().map(|(_, member)| Cost::of_member(member.as_ref().map(|member| &member.schedules))).sum()
            }
            Event::BitsChanged { added, removed, .. } => Cost::of_ids(added.len() + removed.len()),
            Event::BitsEdited { added, removed, .. } => Cost::of_set(added) + Cost::of_set(removed),
            Event::BitsReplaced { bits, tiles, .. } => {
                bits.iter().map(Cost::of_set).sum::<Cost>() + Cost::of_tiles(tiles.len())
            }
            Event::Configured { .. }
            | Event::ActivityDeleted { .. }
            | Event::CarriedDiscarded { .. }
            | Event::ChangeNumbered { .. }
            | Event::ChangeUndone { .. }
            | Event::DaysReopened { .. }
            | Event::HoldersNoted { .. }
            | Event::FreezesTold { .. }
            | Event::TellingStopped { .. }
            | Event::UploadsForgotten { .. }
            | Event::DayDerived { .. }
            | Event::Signed { .. }
            | Event::Corrected { .. }
            | Event::MarksSet { .. }
            | Event::TimesSet { .. }
            | Event::ExpirySet { .. }
            | Event::BitmapDeleted { .. }
            | Event::ZoneRemembered { .. }
            | Event::FreezesSet { .. }
            | Event::OrderPlaced { .. }
            | Event::LengthSet { .. }
            | Event::BitsCombined { .. }
            | Event::BitmapsFlushed
            | Event::NumericIdsScattered
            | Event::DayUnsigned { .. }
            | Event::KeySet { .. }
            | Event::IssuerSet { .. }
            | Event::TerminalSet { .. }
            | Event::RejectedLinesExpired { .. } => Cost::SMALL,
            Event::Erased { erasure } => erasure.cost(),
            Event::IdsFreed { numbers } => Cost::of_ids(numbers.len() as usize),
            Event::IdsNumbered { ids } => Cost::of_ids(ids.len()),
            Event::Merged { activities, bitmaps, .. } => {
                activities.iter().map(MergedActivity::cost).sum::<Cost>() + Cost::of_ids(bitmaps.len())
            }
            Event::LinesReceived { seen, rejected, .. } => Cost::of_ids(seen.len() + rejected.len()),
            Event::LinesRejected { lines, .. } => Cost::of_ids(lines.len()),
        }
    }
}
