//! The facts that the journal holds. Applying one needs no clock and no setting.

use std::sync::Arc;

use compact_str::CompactString;

use super::{Day, Member, Name, Punches, Settings, Totals, UserId};
use crate::bits::{Bits, Tile, TileNo};

#[derive(Clone, Debug)]
pub enum Event {
    Configured {
        activity: Name,
        settings: Arc<Settings>,
    },
    ActivityDeleted {
        activity: Name,
    },
    Signed {
        activity: Name,
        user: UserId,
        day: Day,
        late: bool,
        /// For a make-up, the first day of the month whose quota it uses.
        make_up_month: Option<Day>,
        rewards: Vec<CompactString>,
    },
    /// A repeated sign-in that lifted a late mark. Only the first release recorded this.
    LateCleared {
        activity: Name,
        user: UserId,
        day: Day,
    },
    Corrected {
        activity: Name,
        user: UserId,
        day: Day,
        to: Correction,
    },
    Merged {
        activity: Name,
        punches: Punches,
    },
    DaysDropped {
        activity: Name,
        before: Day,
        /// What all days dropped so far add up to. The first release carried nothing.
        carried: Option<Totals>,
    },
    /// `None` removes the member.
    MembersChanged {
        activity: Name,
        members: Vec<(UserId, Option<Member>)>,
    },
    /// Creates the bitmap if it is missing, as the next three do.
    BitsChanged {
        bitmap: Name,
        added: Vec<UserId>,
        removed: Vec<UserId>,
    },
    BitsAdded {
        bitmap: Name,
        bits: Bits,
    },
    /// Replaces the whole contents with `bits`, if given, and then single tiles.
    BitsReplaced {
        bitmap: Name,
        bits: Option<Bits>,
        tiles: Vec<(TileNo, Option<Tile>)>,
    },
    ExpirySet {
        bitmap: Name,
        /// Since 1970. `None` makes the bitmap stay.
        expires_at_millis: Option<i64>,
    },
    BitmapDeleted {
        bitmap: Name,
    },
    /// Names the user by number, so that the event itself does not keep the id.
    Erased {
        user: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Correction {
    Signed {
        late: bool,
    },
    Excused,
    Cleared,
    /// Leave that was called off. The day's punches count again.
    Withdrawn,
    /// As `Withdrawn`, but it leaves no mark. Only the first release recorded this.
    Forgotten,
}
