//! The facts that the journal holds. Applying one needs no clock, no setting and no rule.

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;

use crate::{
    bits::{Bits, Tile, TileNo},
    ledger::{
        BitmapKey, Cost, Day, Mark, Member, Name, Settings, UserId,
        access::{
            issuer::Issuer,
            rejected_lines::RejectedLine,
            seen_lines::SeenLine,
            stored_key::{KeyId, StoredKey},
            terminal::{Serial, Terminal},
        },
        bitmaps::combination::Combination,
        format::old::upload::OldUpload,
        freezes::{zone_limits::Counted, zones::ZoneEntry},
        punches::{change_numbers::ChangeNo, facts::DayFacts, old_times::OldTimes},
        rewards::{due::GrantTerms, lost_streaks::Losses, order::Order},
        signing::day_change::DayChange,
        streaks::totals::Totals,
        users::{erased::Erasure, merged::MergedActivity},
    },
};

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
        how: Signing,
        /// Their keys, and in the same order what each was granted at. Releases before 0.3.0 gave no terms.
        rewards: Vec<CompactString>,
        terms: Vec<GrantTerms>,
        /// The days that had joined two of the user's runs, which is now paid for.
        paid_joins: Vec<Day>,
        /// Their `UserNumber::SignedAt` from now on, unless it is 0.
        signed_at: u8,
    },
    /// The day has been forgiven to these users, after they had come again. Older joins are forgotten.
    RunsJoined {
        activity: Name,
        day: Day,
        users: Bits,
        oldest_kept: Day,
    },
    /// The first get back the freeze that they spent on the day. The others spend it again, if they hold one.
    FreezesSettled {
        activity: Name,
        day: Day,
        returned: Bits,
        spent: Bits,
    },
    /// What one user's day has been derived to be.
    DayDerived {
        activity: Name,
        user: UserId,
        day: Day,
        /// All its facts from now on, if they change.
        facts: Option<DayFacts>,
        /// The marks that it gains and loses.
        marks: Vec<(Mark, bool)>,
        /// The feed tells of it.
        is_news: bool,
    },
    /// An upload or a decision has taken this number.
    ChangeNumbered {
        activity: Name,
        change: ChangeNo,
    },
    /// The events before it have taken out what this change brought.
    ChangeUndone {
        activity: Name,
        change: ChangeNo,
    },
    /// The uploads that were made before that day can no longer be undone.
    UploadsForgotten {
        activity: Name,
        made_before: Day,
    },
    /// Of a day that has no facts.
    Corrected {
        activity: Name,
        user: UserId,
        day: Day,
        to: Correction,
    },
    /// Only journals of format versions 1 and 2 have this and the next.
    MarksSet {
        activity: Name,
        user: UserId,
        day: Day,
        marks: Vec<(Mark, bool)>,
    },
    /// The user's punch times on that day from now on, and the two marks that go with them.
    TimesSet {
        activity: Name,
        user: UserId,
        day: Day,
        times: OldTimes,
        single_punch: bool,
        left_early: bool,
    },
    /// The results of an upload, an undo or a change of rules.
    DaysChanged {
        activity: Name,
        days: BTreeMap<Day, DayChange>,
    },
    /// Uploads have brought back all the days that the carried totals count.
    CarriedDiscarded {
        activity: Name,
    },
    /// Only journals of format versions 1 and 2 have this. It is replayed by the rules of their time.
    OldUpload {
        activity: Name,
        upload: OldUpload,
    },
    DaysDropped {
        activity: Name,
        before: Day,
        /// What all days dropped so far add up to. Format version 1 carried nothing.
        carried: Option<Totals>,
    },
    /// `None` removes the member.
    MembersChanged {
        activity: Name,
        members: Vec<(UserId, Option<Member>)>,
    },
    /// Creates the bitmap if it is missing, as the next three do.
    BitsChanged {
        bitmap: BitmapKey,
        added: Vec<UserId>,
        removed: Vec<UserId>,
    },
    /// The same for whole sets of numeric ids.
    BitsEdited {
        bitmap: BitmapKey,
        added: Bits,
        removed: Bits,
    },
    /// Replaces the whole contents with `bits`, if given, and then single tiles. New contents also unset the length.
    BitsReplaced {
        bitmap: BitmapKey,
        bits: Option<Bits>,
        tiles: Vec<(TileNo, Option<Tile>)>,
    },
    ExpirySet {
        bitmap: BitmapKey,
        /// Since 1970. `None` makes the bitmap stay.
        expires_at_millis: Option<i64>,
    },
    BitmapDeleted {
        bitmap: BitmapKey,
    },
    /// The bitmap's string is at least this long from now on, even if it ends in zeros.
    LengthSet {
        bitmap: BitmapKey,
        bytes: u64,
    },
    /// A BITOP, of its sources as they are when it is applied. The result replaces the bitmap, and does not expire.
    BitsCombined {
        bitmap: BitmapKey,
        combination: Combination,
    },
    /// Deletes every named bitmap.
    BitmapsFlushed,
    /// As `Correction::Withdrawn`, for everybody who has signed the day. It takes all the facts of the day.
    DayUnsigned {
        activity: Name,
        day: Day,
    },
    /// The user's zone from now on.
    ZoneRemembered {
        activity: Name,
        user: UserId,
        /// The zone's last closed day matters only if nobody has had the zone before.
        zone: ZoneEntry,
        /// The days that are closed for the user, and not yet in that zone.
        closed: Vec<Day>,
        /// The days that the move ends for the user, and that a freeze is spent on.
        frozen: Vec<Day>,
        counted: Counted,
    },
    /// These users' zones and freezes from now on. A zone's last closed day matters only if it is new.
    ProfilesSet {
        activity: Name,
        zones: Vec<(ZoneEntry, Bits)>,
        freezes: Vec<(u8, Bits)>,
    },
    /// How many freezes the user holds from now on.
    FreezesSet {
        activity: Name,
        user: UserId,
        held: u8,
    },
    /// A day has ended in some zones.
    DayClosed {
        activity: Name,
        day: Day,
        /// Their places among the activity's `Zones`.
        zones: Vec<u16>,
        /// Those of them who still hold a freeze, and have not signed the day meanwhile, spend one on it.
        frozen: Bits,
    },
    /// The day that is being closed has not ended for these members, whose shift runs until then.
    ClosingPutOff {
        activity: Name,
        day: Day,
        /// Since 1970.
        until_seconds: i64,
        members: Bits,
    },
    /// That shift has ended. `frozen` is as in `DayClosed`.
    ShiftClosed {
        activity: Name,
        day: Day,
        until_seconds: i64,
        frozen: Bits,
    },
    /// The clock has gone back. These are the zones at those places from now on.
    DaysReopened {
        activity: Name,
        zones: Vec<(u16, ZoneEntry)>,
    },
    /// Everybody who holds a freeze is `LastingSet::Unheard`.
    HoldersNoted {
        activity: Name,
    },
    /// These users get back the freeze that they spent on a day that is open again.
    FreezesReopened {
        activity: Name,
        day: Day,
        users: Bits,
    },
    /// The feed gets what was untold of freezes, through this day.
    FreezesTold {
        activity: Name,
        through: Day,
    },
    /// The feed gets the streaks that the day has ended, and then has all of these zones through that day.
    LossesTold {
        activity: Name,
        day: Day,
        zones: Vec<u16>,
        losses: Losses,
    },
    /// The users join that `LastingSet::LossPutOff`.
    LossesPutOff {
        activity: Name,
        day: Day,
        until_seconds: i64,
        users: Bits,
    },
    /// They leave it.
    LossesChecked {
        activity: Name,
        day: Day,
        until_seconds: i64,
        users: Bits,
    },
    /// The feed has ended, and what it had yet to tell is forgotten.
    TellingStopped {
        activity: Name,
    },
    OrderPlaced {
        activity: Name,
        user: UserId,
        order: Order,
    },
    /// Forgets the oldest orders, up to this many, that expire by then.
    OrdersExpired {
        activity: Name,
        at_millis: i64,
        most: u32,
    },
    /// These users have had a `once` reward.
    Earned {
        activity: Name,
        reward: CompactString,
        users: Bits,
    },
    /// `None` deletes the key.
    KeySet {
        id: KeyId,
        key: Option<Arc<StoredKey>>,
    },
    /// `None` deletes the issuer.
    IssuerSet {
        name: Name,
        issuer: Option<Arc<Issuer>>,
    },
    /// `None` deletes the terminal, with its rejected lines.
    TerminalSet {
        serial: Serial,
        terminal: Option<Arc<Terminal>>,
    },
    /// Lines that a terminal has not sent before, and what is listed of those among them that could not count.
    LinesReceived {
        serial: Serial,
        activity: Name,
        seen: Vec<SeenLine>,
        rejected: Vec<RejectedLine<UserId>>,
    },
    /// Forgets the terminal's rejected lines up to this number, and those that have none.
    RejectedLinesExpired {
        serial: Serial,
        through: u64,
    },
    /// Only journals from before `LinesReceived` have this.
    LinesRejected {
        serial: Serial,
        lines: Vec<RejectedLine<UserId>>,
        /// The terminal keeps the latest lines, up to this many.
        most_kept: u32,
    },
    /// Gives each id a number, ahead of a large event that names them.
    IdsNumbered {
        ids: Vec<UserId>,
    },
    /// Blanks the ids of these numbers, which nothing refers to.
    IdsFreed {
        numbers: Bits,
    },
    /// The first event of a database that gives numbers to numeric ids too.
    NumericIdsScattered,
    Erased {
        erasure: Erasure,
    },
    /// The user with the number `from` leaves these activities and bitmaps, and `user` gains what that brings.
    Merged {
        user: UserId,
        from: u64,
        activities: Vec<MergedActivity>,
        bitmaps: Vec<BitmapKey>,
    },
}

impl Event {
    /// Sets and clears bit offsets. A few are journalled as ids, which are applied without copying a tile.
    pub(in crate::ledger) fn offsets_changed(bitmap: BitmapKey, added: Bits, removed: Bits) -> Event {
        if Cost::of_ids((added.len() + removed.len()) as usize) > Cost::ONE_COMMAND {
            return Event::BitsEdited { bitmap, added, removed };
        }
        let [added, removed] =
            [added, removed].map(|bits| bits.iter().map(|offset| UserId::Numeric(offset as u32)).collect());
        Event::BitsChanged { bitmap, added, removed }
    }

    /// The activity and the user of an event that is about one user. Applying it gives them a number if they have none.
    pub fn subject(&self) -> Option<(&Name, &UserId)> {
        match self {
            Event::Signed { activity, user, .. }
            | Event::DayDerived { activity, user, .. }
            | Event::Corrected { activity, user, .. }
            | Event::MarksSet { activity, user, .. }
            | Event::TimesSet { activity, user, .. }
            | Event::ZoneRemembered { activity, user, .. }
            | Event::FreezesSet { activity, user, .. }
            | Event::OrderPlaced { activity, user, .. } => Some((activity, user)),
            _ => None,
        }
    }

    /// The ids of an event that has no subject. Applying it gives a number to each that has none.
    pub fn ids_to_number(&self) -> Box<dyn Iterator<Item = UserId> + '_> {
        match self {
            Event::MembersChanged { members, .. } => Box::new(members.iter().map(|(user, _)| user.clone())),
            Event::BitsChanged { added: ids, .. } | Event::IdsNumbered { ids } => Box::new(ids.iter().cloned()),
            Event::Merged { user, .. } => Box::new(std::iter::once(user.clone())),
            Event::KeySet { key, .. } => Box::new(key.iter().flat_map(|key| key.restrictions.user.clone())),
            Event::LinesReceived { seen, .. } => Box::new(seen.iter().flat_map(|line| line.user.clone())),
            Event::LinesRejected { lines, .. } => Box::new(lines.iter().flat_map(|line| line.user.clone())),
            _ => Box::new(std::iter::empty()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signing {
    SignIn,
    /// It uses the quota of the month that starts on this day.
    MakeUp {
        month: Day,
    },
    /// A make-up that uses no quota.
    BoughtMakeUp,
    /// Another day than today, through the Redis port. Only the feed tells it from a sign-in.
    Backfill,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Correction {
    Signed {
        late: bool,
    },
    Excused,
    Cleared,
    /// Leave that was called off, or a day that the Redis port unsigned. The day's punches count again.
    Withdrawn,
    /// As `Withdrawn`, but it leaves no mark. Only journals of format version 1 have this.
    Forgotten,
}
