//! The number that each field and variant is stored under. A number that was released never changes its meaning or its
//! type, and is never used again. Names and their order here mean nothing to the bytes, except that variant 0 is first.

use std::io::{self, BufRead, Write};

use super::{
    backup::{BackupAuditRow, BackupFrame},
    old::upload::{OldRows, OldUpload},
    tagged::{Variants, choices, enums, or_blank, read_fields, structs, write_field},
    value::{Result, Unreadable, Value, value},
};
use crate::ledger::{
    AuditDetails, AuditNote, Correction, DayRange, Event, LastingSet, Mark, Member, Record, RecordKey, SetKey,
    Settings, Signing, UserNumber, Weekday,
    access::{
        issuer::Issuer,
        rejected_lines::RejectedLine,
        seen_lines::{LineTime, Outcome, SeenKey, SeenLine},
        stored_key::{Restrictions, Role, StoredKey},
        terminal::{Terminal, TerminalSetup, TerminalStatus},
    },
    activities::{
        dated_rules::EarlierRules,
        settings::{EarlierWorkdays, MakeUpRule},
    },
    bitmaps::combination::{BitOperation, Combination, Source},
    freezes::{
        reopening::Reopened,
        zone_limits::{Counted, ZoneLimit},
        zones::ZoneEntry,
    },
    punches::{
        change_numbers::{ChangeNumbers, Undoable},
        upload_sets::UploadSet,
    },
    redis::redis_view::RedisView,
    rewards::{
        due::GrantTerms,
        feed::{FeedFact, FeedRow},
        feed_sets::{FeedSet, FeedSetKind},
        identity::RewardPast,
        lost_streaks::Losses,
        order::{Order, OrderKind},
        reward::{Measure, Reward, Unit},
        used::PaidCount,
    },
    signing::day_change::{DayChange, MarkChange},
    streaks::{
        total::{Run, Total, WeekRule},
        totals::Totals,
    },
    users::{erased::Erasure, erased_badges::BadgeLines, merged::MergedActivity},
    workplace::{
        badges::Badge,
        holiday_lists::HolidayList,
        leave::HalfDay,
        newcomers::Added,
        roster_undo::MemberChange,
        shifts::{Schedule, Shift},
        stints::Stint,
    },
};

enums! {
    Event {
        0 Configured { 1 activity, 2 settings },
        1 ActivityDeleted { 1 activity },
        2 Signed { 1 activity, 2 user, 3 day, 4 late, 5 how, 6 rewards, 7 terms, 8 paid_joins, 9 signed_at },
        3 Corrected { 1 activity, 2 user, 3 day, 4 to },
        4 MarksSet { 1 activity, 2 user, 3 day, 4 marks },
        5 TimesSet { 1 activity, 2 user, 3 day, 4 times, 5 single_punch, 6 left_early },
        6 OldUpload { 1 activity, 2 upload },
        7 DaysDropped { 1 activity, 2 before, 3 carried },
        8 MembersChanged { 1 activity, 2 members },
        9 BitsChanged { 1 bitmap, 2 added, 3 removed },
        10 BitsEdited { 1 bitmap, 2 added, 3 removed },
        11 BitsReplaced { 1 bitmap, 2 bits, 3 tiles },
        12 ExpirySet { 1 bitmap, 2 expires_at_millis },
        13 BitmapDeleted { 1 bitmap },
        14 LengthSet { 1 bitmap, 2 bytes },
        15 BitsCombined { 1 bitmap, 2 combination },
        16 BitmapsFlushed,
        17 DayUnsigned { 1 activity, 2 day },
        18 ZoneRemembered { 1 activity, 2 user, 3 zone, 4 closed, 5 frozen, 6 counted },
        19 FreezesSet { 1 activity, 2 user, 3 held },
        20 DayClosed { 1 activity, 2 day, 3 zones, 4 frozen },
        21 ClosingPutOff { 1 activity, 2 day, 3 until_seconds, 4 members },
        22 ShiftClosed { 1 activity, 2 day, 3 until_seconds, 4 frozen },
        23 OrderPlaced { 1 activity, 2 user, 3 order },
        24 OrdersExpired { 1 activity, 2 at_millis, 3 most },
        25 Earned { 1 activity, 2 reward, 3 users },
        26 KeySet { 1 id, 2 key },
        34 IssuerSet { 1 name, 2 issuer },
        27 TerminalSet { 1 serial, 2 terminal },
        28 LinesRejected { 1 serial, 2 lines, 3 most_kept },
        50 LinesReceived { 1 serial, 2 activity, 3 seen, 4 rejected },
        51 RejectedLinesExpired { 1 serial, 2 through },
        29 NumericIdsScattered,
        30 Erased { 1 erasure },
        31 IdsNumbered { 1 ids },
        90 IdsFreed { 1 numbers },
        32 DaysChanged { 1 activity, 2 days },
        33 CarriedDiscarded { 1 activity },
        70 Merged { 1 user, 2 from, 3 activities, 4 bitmaps },
        40 DayDerived { 1 activity, 2 user, 3 day, 4 facts, 5 marks, 6 is_news },
        41 ChangeNumbered { 1 activity, 2 change },
        42 UploadsForgotten { 1 activity, 2 made_before },
        49 ChangeUndone { 1 activity, 2 change },
        43 RunsJoined { 1 activity, 2 day, 3 users, 4 oldest_kept },
        44 FreezesSettled { 1 activity, 2 day, 3 returned, 4 spent },
        45 ProfilesSet { 1 activity, 2 zones, 3 freezes },
        60 DaysReopened { 1 activity, 2 zones },
        61 HoldersNoted { 1 activity },
        62 FreezesReopened { 1 activity, 2 day, 3 users },
        63 FreezesTold { 1 activity, 2 through },
        64 LossesTold { 1 activity, 2 day, 3 zones, 4 losses },
        65 LossesPutOff { 1 activity, 2 day, 3 until_seconds, 4 users },
        66 LossesChecked { 1 activity, 2 day, 3 until_seconds, 4 users },
        67 TellingStopped { 1 activity },
    }
    RecordKey {
        0 TextIds(1 chunk), 1 Activity(1 name), 2 Members(1 activity, 2 page), 3 ActivityTile(1 activity, 2 set, 3 tile),
        4 Carried(1 activity), 5 Zones(1 activity), 6 Orders(1 activity, 2 page), 7 Facts(1 activity, 2 day, 3 page),
        8 Bitmap(1 key), 9 BitmapTile(1 key, 2 tile), 10 StoredKey(1 id), 11 Terminal(1 serial),
        12 RejectedLines(1 serial, 2 page), 13 ScatteredIds, 14 ChangeNumbers(1 activity), 30 SeenLines(1 key),
        70 FormerIds(1 page), 15 SmallBitmaps(1 first), 16 Mask { 1 batch, 2 made_at_seconds }, 17 Issuer(1 name),
    }
    Record {
        0 TextIds(1 chunk), 1 Activity(1 settings), 2 Members(1 members), 3 Tile(1 tile), 4 Carried { 1 through },
        5 Zones(1 zones), 6 Orders(1 orders), 7 Facts(1 page), 8 Bitmap { 1 expires_at_millis, 2 least_length_bytes },
        9 StoredKey(1 key), 10 Terminal(1 terminal), 11 RejectedLines(1 lines), 12 ScatteredIds, 30 SeenLines(1 page),
        13 ChangeNumbers(1 numbers), 70 FormerIds(1 pairs), 14 SmallBitmaps(1 page), 15 Mask(1 users), 16 Issuer(1 issuer),
    }
    SetKey { 0 Day(1 day, 2 mark), 1 Lasting(1 set), 2 Carried { 1 total, 2 bit } }
    LastingSet {
        0 MakeUps { 1 month, 2 bit }, 1 Earned(1 reward), 2 Number { 1 number, 2 bit },
        3 StillAtWork { 1 until_seconds, 2 day }, 4 PaidAt { 1 count, 2 bit }, 5 Joined(1 day),
        6 Limited { 1 limit, 2 until_minute }, 7 GrantsForgotten(1 through),
        60 Unheard, 61 Untold { 1 day, 2 is_returned }, 62 LossPutOff { 1 until_seconds, 2 day },
    }
    Mark {
        0 Signed, 1 Late, 2 MadeUp, 3 Excused, 4 Corrected, 5 Withdrawn, 6 Frozen, 7 Closed, 8 Reward(1 name), 9 Unjudged,
        10 LeftEarly, 11 SinglePunch, 12 Leave(1 half), 13 DayOff, 14 Shift(1 name), 15 LeaveKind(1 kind), 16 Upload(1 set), 17 Confirmed,
        18 Thawed, 19 WasSigned, 20 Payload(1 reward, 2 number), 21 CountedAhead(1 reward, 2 is_end),
        22 Edition(1 reward, 2 number), 23 Reuse(1 reward, 2 number), 60 Reopened, 61 LossTold,
    }
    Total {
        0 AllDays, 1 MonthDays, 2 DaysInRun(1 run), 3 MarksInRun(1 run, 2 mark), 4 Grants(1 reward),
        5 WeekDays(1 starts), 6 WeekMarks(1 starts, 2 mark), 7 WeeksInRun(1 rule), 8 MarksInWeeks(1 rule, 2 mark),
        9 FirstDay, 10 Since(1 first, 2 total), 11 LastGrant(1 reward),
        20 LastDay, 21 FirstKnownDay, 22 LongestStreak, 23 OnlyMadeUp,
    }
    Signing { 0 SignIn, 1 MakeUp { 1 month }, 2 BoughtMakeUp, 3 Backfill }
    Correction { 0 Signed { 1 late }, 1 Excused, 2 Cleared, 3 Withdrawn, 4 Forgotten }
    Source { 0 Missing, 1 Bitmap(1 key), 2 SignedDay(1 activity, 2 day) }
    FeedFact {
        0 Signed { 1 user, 2 day }, 1 Granted { 1 user, 2 day, 3 reward, 4 reuse }, 2 Changed { 1 user, 2 day },
        3 BulkChanged { 1 day, 2 to }, 4 Erased,
    }
    BackupFrame { 0 Audit(1 rows), 1 Record(1 key, 2 record), 2 End { 1 seq, 2 hash } }
}

structs! {
    Settings {
        1 time_zone, 2 day_starts_at, 3 late_after, 4 workdays, 5 holidays, 6 extra_workdays, 7 make_up, 8 keep_days,
        9 rewards, 10 redis_views, 11 remember_zones, 12 max_freezes, 13 days_per_week, 14 week_starts, 15 feed_days,
        16 keep_times, 17 early_before, 18 shifts, 19 leave_kinds, 20 earlier_workdays, 21 locked_through,
        22 members_only, 23 zone_is_unchosen,
        30 earlier_rules, 31 workdays_are_chosen, 32 times_are_declined, 33 holiday_lists, 34 removed_rewards,
        35 offline_hours,
    }
    MakeUpRule { 1 window_days, 2 per_month, 3 after_first_day }
    EarlierWorkdays { 1 until, 2 workdays }
    Reward {
        1 name, 2 when, 3 reaches, 4 every, 5 once, 6 from, 7 to, 8 within_days, 9 payload, 10 freezes, 11 unit,
        12 segment, 13 past,
    }
    RewardPast { 1 key, 2 former_name, 3 payloads, 4 edition }
    GrantTerms { 1 payload, 2 count, 3 lies_on, 4 edition, 5 reuse }
    PaidCount { 1 reward, 2 is_monthly, 3 first, 4 streak }
    RedisView { 1 pattern, 2 first_offset, 3 epoch, 4 backfill, 5 user_dates }
    Shift { 1 name, 2 starts, 3 ends, 4 grace_minutes }
    HolidayList { 1 name, 2 holidays, 3 extra_workdays }
    Member {
        1 name, 2 joined, 3 left, 4 group, 5 schedules, 6 earlier_stints, 7 badges, 8 earlier_groups, 9 holiday_list,
        10 earlier_holiday_lists, 11 added, 20 changes,
    }
    Added { 1 on, 2 first_open }
    MemberChange { 1 change, 2 made_on, 3 before }
    Stint { 1 joined, 2 left }
    Badge { 1 id, 2 from, 3 until }
    Schedule { 1 from, 2 cycle, 3 works_holidays }
    EarlierRules { 1 until, 2 time_zone, 3 day_starts_at, 4 late_after, 5 early_before, 6 shifts, 7 members_only }
    DayChange { 1 marks, 2 facts }
    Erasure { 1 users, 2 keys, 3 badges }
    BadgeLines { 1 badge, 2 activity, 3 days, 4 serials }
    MergedActivity { 1 activity, 2 sets, 3 facts, 4 member, 5 orders, 6 days }
    UploadSet { 1 is_repeat, 2 change, 3 made_on }
    ChangeNumbers { 1 even, 2 odd, 3 undone }
    Undoable { 1 change, 2 days, 3 needs_admin }
    DayRange { 1 first, 2 last }
    MarkChange { 1 added, 2 removed }
    OldUpload { 1 text_ids, 2 days }
    OldRows { 1 signed, 2 on_time, 3 late, 4 made_up, 5 excused, 6 times }
    Totals { 1 through, 2 planes }
    WeekRule { 1 starts, 2 days }
    ZoneEntry { 1 zone, 2 closed_through, 60 told_through, 61 reopened }
    Reopened { 1 from, 2 to, 3 through }
    Counted { 1 now, 2 limits }
    Order { 1 kind, 2 id, 3 day, 4 expires_at_millis, 5 amount }
    Combination { 1 operation, 2 sources }
    StoredKey { 1 name, 2 role, 3 restrictions, 4 expires_at, 5 digest }
    Restrictions { 1 activities, 2 bitmap_prefix, 3 group, 4 user, 5 allow_from }
    Issuer { 1 issuer, 2 audience, 3 activities, 4 user_claim, 5 jwks_url, 6 secret }
    Terminal { 1 setup, 2 status }
    TerminalSetup { 1 activity, 2 allow_from, 3 name, 4 time_zone, 5 since }
    TerminalStatus {
        1 last_seen, 2 punches, 3 rejected, 4 offset_given, 5 added_at, 6 stamp, 7 is_log_wanted, 8 is_in_access_mode,
    }
    RejectedLine<User> { 1 user, 2 line, 3 reason, 4 cause, 5 field, 6 params, 7 number, 8 received_at }
    SeenKey { 1 serial, 2 day, 3 activity }
    SeenLine { 1 user, 2 time, 3 outcome }
    LineTime { 1 day, 2 slot }
    AuditNote { 1 at_millis, 2 action, 3 day, 4 reason, 5 undoable, 6 effective }
    AuditDetails { 1 actor, 2 before, 3 after }
    FeedRow { 1 at_millis, 2 rewards, 3 entries, 4 keys, 60 sets }
    FeedSet { 1 kind, 2 day, 3 users, 4 streaks }
    Losses { 1 users, 2 streaks }
    BackupAuditRow { 1 seq, 2 activity, 3 user, 4 entry }
}

choices! {
    Weekday { 0 Mon, 1 Tue, 2 Wed, 3 Thu, 4 Fri, 5 Sat, 6 Sun }
    Measure { 0 Streak, 1 MonthDays, 2 TotalDays }
    Unit { 0 Week }
    Run { 0 Streak, 1 Uncorrected }
    HalfDay { 0 Am, 1 Pm }
    UserNumber { 0 Freezes, 1 Zone, 2 SignedAt }
    ZoneLimit { 0 Moved, 1 Rescued }
    FeedSetKind { 0 FreezeSpent, 1 FreezeReturned, 2 StreakLost }
    OrderKind { 0 Freezes, 1 MakeUp }
    BitOperation { 0 And, 1 Or, 2 Xor, 3 Not, 4 Diff, 5 Diff1, 6 AndOr, 7 One }
    Outcome { 0 Taken, 1 Rejected, 2 KeptOut }
    Role { 0 Read, 1 Write, 2 Admin, 3 Punch, 4 Manage, 5 Backup, 6 Metrics }
}

// The total inside `Total::Since` is never another such, number 10. A long chain of them would overflow the stack.
value!(Box<Total> {
    write(total, out) Total::write(total, out);
    read(input) match input.fill_buf()?.first() {
        Some(byte) if byte & 0x7F == 10 => Err(Unreadable::Damaged),
        _ => Total::read(input).map(Box::new),
    };
    blank Box::new(Total::blank());
});
