//! The bytes of what version 3 stores of punches, undoing and dated rules.

use std::{fmt::Debug, sync::Arc};

use super::{
    Stored, encode,
    golden::{fixture, hex, read_and_write},
};
use crate::ledger::{
    AuditDetails, AuditNote, Day, Event, Mark, Member, Name, Record, RecordKey, SetKey, Settings, UserId,
    access::stored_key::KeyId,
    activities::dated_rules::EarlierRules,
    punches::{
        change_numbers::{ChangeNo, ChangeNumbers, Undoable},
        decisions::{Decided, GivenTime, Swap, Voided},
        facts::{DayFacts, Origin, Punch, Verdict, WallClock, WayIn, When},
        page::FactsPage,
        times::{DaySecond, Hours},
        upload_sets::UploadSet,
    },
    rewards::grants::KeptGrant,
    users::{erased::Erasure, erased_badges::BadgeLines},
    workplace::{leave::HalfDay, roster_undo::MemberChange, shifts::Shift},
};

/// That many seconds after the start of its day in UTC.
fn second(seconds: u32) -> DaySecond {
    DaySecond::from_bits((1 << 19) + seconds)
}

fn punch(when: When, origin: &Origin) -> Punch {
    Punch { is_held: false, ..Punch::new(when, origin.clone()) }
}

#[track_caller]
fn assert_laid_out(facts: DayFacts, origins: &[u8], records: &[&[u8]]) {
    let (listed, bytes) = FactsPage::from_iter([(5, facts.clone())]).to_stored();
    assert_eq!([hex(&postcard::to_stdvec(&listed).unwrap()), hex(&bytes)], [hex(origins), hex(&records.concat())]);
    assert_eq!(FactsPage::from_stored((listed, bytes)).unwrap().get(5), Some(facts));
}

#[test]
fn a_punch_is_three_bytes_and_names_its_origin_only_where_that_changes() {
    let door = Origin { way_in: WayIn::Uploaded, change: ChangeNo(9), source: "A1".into(), ..Origin::default() };
    let own = Origin { clock: WallClock::Own(-60), stays: true, says_late: Some(true), ..Origin::default() };
    let file = Origin { way_in: WayIn::Corrected, clock: WallClock::Written(3_600), ..Origin::default() };
    let punches = vec![
        punch(When::At(second(1)), &door),
        Punch { is_void: true, ..punch(When::At(second(2)), &door) },
        Punch { is_held: true, ..punch(When::At(second(3)), &Origin { change: ChangeNo(11), ..door.clone() }) },
        Punch { badge: Some(UserId::Numeric(77)), ..punch(When::At(second(4)), &own) },
        punch(When::Day(Verdict::MadeUp), &file),
    ];
    let origins = b"\x03\x02\0\0\0\x09\x02A1\x01\x02\x77\x01\x01\x01\0\0\0\x01\xa0\x38\0\0\0\0";
    let place_5_and_24_bytes = b"\x05\x60";
    let records: [&[u8]; 6] = [
        place_5_and_24_bytes,
        b"\x01\0\x08",
        b"\x02\0\x18",
        b"\x03\0\x68\x08",
        b"\x04\0\x48\x02\x01\x0277",
        b"\x03\0\xc0\x02\x02\0",
    ];
    assert_laid_out(DayFacts { punches, ..DayFacts::default() }, origins, &records);
}

#[test]
fn a_long_record_has_its_length_after_its_header() {
    let punches = vec![punch(When::At(second(1)), &Origin::default()); 21];
    let records: [&[u8]; 2] = [b"\x05\xfc\x3f", &b"\x01\0\x08".repeat(21)];
    assert_laid_out(DayFacts { punches, ..DayFacts::default() }, b"\x01\x01\0\0\0\0\0", &records);
}

#[test]
fn each_kind_of_decision() {
    let (label, voided) = (|| "x".parse().unwrap(), || Voided { times: vec![second(3)], untimed: true });
    let given = GivenTime { at: second(3), clock: WallClock::Activity, source: "hr".into() };
    let hours = Hours { starts: Some(second(3)), grace_minutes: 5, ends: None };
    let corrected = Decided::Corrected { signs: true, late: Some(false), first: Some(Some(given)), last: Some(None) };
    let decisions: [(Decided, &[u8]); 15] = [
        (corrected, b"\0\x01\x01\0\x01\x01\x06\0\x02hr\x01\0"),
        (Decided::Cleared(voided()), b"\x01\x01\x06\x01"),
        (Decided::Excused { kind: Some(label()), punches: voided() }, b"\x02\x01\x01x\x01\x06\x01"),
        (Decided::Leave { kind: None, part: Some(HalfDay::Pm) }, b"\x03\0\x01\x01"),
        (Decided::LeaveWithdrawn, b"\x04"),
        (Decided::Swap(Swap::ToShift(label())), b"\x05\0\x01x"),
        (Decided::Swap(Swap::ToDayOff), b"\x05\x01"),
        (Decided::Swap(Swap::Back), b"\x05\x02"),
        (Decided::SignedIn(Verdict::Late), b"\x06\x02"),
        (Decided::Unsigned(voided()), b"\x07\x01\x06\x01"),
        (Decided::KeepsHours(hours), b"\x08\x01\x06\x05\0"),
        (Decided::Reopened { hours: None, stayed: vec![(second(3), Some(true))] }, b"\x09\0\x01\x06\x01\x01"),
        (Decided::StartsAfresh, b"\x0a"),
        (Decided::Granted(KeptGrant { reward: "x".into(), id: 300, payload: 2 }), b"\x0b\x01x\xac\x02\x02"),
        (Decided::Absent(voided()), b"\x0c\x01\x06\x01"),
    ];
    for (what, bytes) in decisions {
        let mut facts = DayFacts::default();
        facts.decide(ChangeNo(9), what);
        let (one_of_change_9, no_old_times) = (b"\xff\xff\x8f\x01\x09", b"\0");
        let header = [5, (bytes.len() as u8 + 6) << 2];
        assert_laid_out(facts, b"\0", &[&header, one_of_change_9, bytes, no_old_times]);
    }
}

/// Its line in the fixture.
fn line<T: Stored + Debug>(name: &str, value: T) -> String {
    let bytes = encode(&value);
    assert_eq!(read_and_write::<T>(&bytes), Some((format!("{value:?}"), bytes.clone())), "{name}");
    format!("{name} {}\n", hex(&bytes))
}

#[test]
fn the_values_that_older_versions_lack() {
    let (day, change): (Day, _) = ("2025-01-15".parse().unwrap(), ChangeNo(9));
    let facts = DayFacts { punches: vec![punch(When::At(second(1)), &Origin::default())], ..DayFacts::default() };
    let marked = |mark| RecordKey::ActivityTile(Name::SIGN, SetKey::Day(day, mark), 0);
    let [starts, ends] = ["22:00", "06:00"].map(|time| time.parse().unwrap());
    let rules = EarlierRules {
        until: day,
        time_zone: "Asia/Tokyo".parse().unwrap(),
        day_starts_at: ends,
        late_after: Some(ends),
        early_before: Some(starts),
        shifts: vec![Shift { name: "night".parse().unwrap(), starts, ends, grace_minutes: 5 }],
        members_only: true,
    };
    let settings = Settings {
        earlier_rules: vec![rules],
        workdays_are_chosen: true,
        times_are_declined: true,
        ..Settings::default()
    };
    let changes = [MemberChange { change, made_on: day, before: Some(Arc::from([1, 2])) }].into_iter().collect();
    let undoable = Some(Undoable { change, days: day.through(day + 1), needs_admin: true });
    let note =
        AuditNote { at_millis: 1, action: "import".into(), day: None, reason: None, undoable, effective: Some(day) };
    let (user, marks) = (UserId::Numeric(7), vec![(Mark::Signed, true), (Mark::Late, false)]);
    let derived =
        Event::DayDerived { activity: Name::SIGN, user, day, facts: Some(facts.clone()), marks, is_news: true };
    let serials = vec!["T1".parse().unwrap()];
    let badges = vec![BadgeLines { badge: 8, activity: Name::SIGN, days: day.through(day), serials }];
    let erasure = Erasure { users: [7].into_iter().collect(), keys: vec![KeyId(3)], badges };
    let lines = [
        line("erased", Event::Erased { erasure }),
        line("day_derived", derived),
        line("change_numbered", Event::ChangeNumbered { activity: Name::SIGN, change }),
        line("change_undone", Event::ChangeUndone { activity: Name::SIGN, change }),
        line("uploads_forgotten", Event::UploadsForgotten { activity: Name::SIGN, made_before: day }),
        line("key_of_upload", marked(Mark::Upload(UploadSet { is_repeat: true, change, made_on: day }))),
        line("key_of_confirmed", marked(Mark::Confirmed)),
        line("key_of_change_numbers", RecordKey::ChangeNumbers(Name::SIGN)),
        line(
            "change_numbers",
            Record::ChangeNumbers(ChangeNumbers { even: 8, odd: 9, undone: [change].into_iter().collect() }),
        ),
        line("facts", Record::Facts(Arc::new(FactsPage::from_iter([(5, facts)])))),
        line("earlier_rules", Event::Configured { activity: Name::SIGN, settings: Arc::new(settings) }),
        line("member_changes", Record::Members(vec![(7, Member { changes, ..Member::default() })])),
        line("undoable_entry", (note, AuditDetails::default())),
    ];
    assert!(lines.concat() == fixture("facts.txt"), "these are written now:\n{}", lines.concat());
}
