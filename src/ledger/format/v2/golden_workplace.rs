//! The bytes of version 2's variants for punch times, shifts, leave and the details of audit entries.

use std::sync::Arc;

use crate::{
    bits::Bits,
    ledger::{
        Day, DaySecond, Dictionary, EarlierWorkdays, Event, HalfDay, Hours, Label, LastingSet, Mark, Member, Name,
        Punch, PunchCollector, PunchTimes, Record, RecordKey, Schedule, Schedules, SetKey, Settings, Shift, Weekday,
        commands::{AuditDetails, AuditNote},
        format::{
            self, BackupAuditRow, BackupFrame,
            v1::golden::{DAY, SIGN, THIN_TILE, assert_stored_as, day, settings, thin_tile, user},
        },
    },
};

const VERSION_2: &[u8] = b"\x7f\x02";

fn label(text: &str) -> Label {
    text.parse().unwrap()
}

#[test]
fn each_setting_of_a_workplace() {
    let ((first, first_bytes), minute) = (settings(), |time: &str| time.parse().unwrap());
    let night = Shift { name: label("n"), starts: minute("00:02"), ends: minute("00:01"), grace_minutes: 300 };
    let week = EarlierWorkdays { until: day(), workdays: [Weekday::Tue].into() };
    let plain = || (*first).clone();
    let cases: [(Settings, &[&[u8]]); 7] = [
        (Settings { keep_times: true, ..plain() }, &[b"\x08"]),
        (Settings { early_before: Some(minute("00:01")), ..plain() }, &[b"\x09\x3c"]),
        (Settings { shifts: vec![night], ..plain() }, &[b"\x0a\x01\x01n\x78\x3c\xac\x02"]),
        (Settings { leave_kinds: vec![label("sick")], ..plain() }, &[b"\x0b\x01\x04sick"]),
        (Settings { earlier_workdays: vec![week], ..plain() }, &[b"\x0c\x01", DAY, b"\x01\x01"]),
        (Settings { locked_through: Some(day()), ..plain() }, &[b"\x0d", DAY]),
        (Settings { members_only: true, ..plain() }, &[b"\x0e"]),
    ];
    for (settings, pieces) in cases {
        let (settings, bytes) = (Arc::new(settings), [&first_bytes[..], b"\x01", &pieces.concat()].concat());
        assert_stored_as(Record::Activity(settings.clone()), &[VERSION_2, b"\x01", &bytes]);
        assert_stored_as(Event::Configured { activity: Name::SIGN, settings }, &[VERSION_2, b"\x03", SIGN, &bytes]);
    }
}

#[test]
fn marks_and_the_keys_of_their_tiles() {
    let marks: [(Mark, &[u8]); 13] = [
        (Mark::Late, b"\0"),
        (Mark::Excused, b"\x01"),
        (Mark::Corrected, b"\x02"),
        (Mark::Withdrawn, b"\x03"),
        (Mark::Unjudged, b"\x04"),
        (Mark::LeftEarly, b"\x05"),
        (Mark::SinglePunch, b"\x06"),
        (Mark::Leave(None), b"\x07"),
        (Mark::Leave(Some(HalfDay::Am)), b"\x08"),
        (Mark::Leave(Some(HalfDay::Pm)), b"\x09"),
        (Mark::LeaveKind(label("sick")), b"\x0a\x04sick"),
        (Mark::DayOff, b"\x0b"),
        (Mark::Shift(label("n")), b"\x0c\x01n"),
    ];
    for (mark, bytes) in marks.clone() {
        let event = Event::MarksSet { activity: Name::SIGN, user: user("7"), day: day(), marks: vec![(mark, true)] };
        assert_stored_as(event, &[VERSION_2, b"\x13", SIGN, b"\x017", DAY, b"\x01", bytes, b"\x01"]);
    }
    // The first four have older keys of their own.
    for (mark, bytes) in marks.into_iter().skip(4) {
        let key = RecordKey::ActivityTile(Name::SIGN, SetKey::Day(day(), mark), 9);
        assert_stored_as(key, &[VERSION_2, b"\x0a", SIGN, DAY, bytes, b"\x09"]);
    }
}

#[test]
fn a_member_with_a_group_or_schedules() {
    let schedules = vec![
        Schedule { from: Day::FIRST + 1, cycle: Some([Some(label("n")), None].into()), works_holidays: true },
        Schedule { from: day(), cycle: None, works_holidays: false },
    ];
    let schedules = Schedules::new(schedules).unwrap();
    let cases: [(Member, &[&[u8]]); 2] = [
        (Member { group: Some(label("lab")), ..Member::default() }, &[b"\0\0\0\x01\x03lab\0"]),
        (Member { schedules, ..Member::default() }, &[b"\0\0\0\0\x02\x02\x01\x02\x01\x01n\0\x01", DAY, b"\0\0"]),
    ];
    for (member, pieces) in cases {
        assert_stored_as(Record::Members(vec![(7, member.clone())]), &[VERSION_2, b"\x05\x01\x07", &pieces.concat()]);
        assert_stored_as(
            Event::MembersChanged { activity: Name::SIGN, members: vec![(user("7"), Some(member)), (user("8"), None)] },
            &[VERSION_2, b"\x16", SIGN, b"\x02\x017\x01", &pieces.concat(), b"\x018\0"],
        );
    }
}

/// A time that is stored as this one byte.
fn time(byte: u8) -> DaySecond {
    DaySecond::from_bits(byte.into())
}

fn times(arrival: Option<DaySecond>) -> PunchTimes {
    let hours = Hours { starts: Some(time(3)), grace_minutes: 5, ends: Some(time(4)) };
    PunchTimes {
        earliest: time(1),
        latest: time(2),
        arrival,
        hours,
        first_is_corrected: true,
        last_is_corrected: false,
    }
}

const HOURS: &[u8] = b"\x01\x03\x05\x01\x04";

#[test]
fn one_users_times() {
    let set = |times| Event::TimesSet { activity: Name::SIGN, user: user("7"), day: day(), times };
    let start = [VERSION_2, b"\x14", SIGN, b"\x017", DAY].concat();
    for (arrival, bytes) in [(Some(time(1)), &b"\0"[..]), (None, b"\x01"), (Some(time(9)), b"\x02\x09")] {
        assert_stored_as(set(times(arrival)), &[&start, b"\x01\x02", HOURS, bytes, b"\x01\0"]);
    }
    // A second into the day in UTC is 2^19 + 1.
    let second = DaySecond::of(day(), "2025-01-15T00:00:01Z".parse().unwrap());
    let on_a_day_off = PunchTimes::single(second, Hours::default(), false);
    assert_stored_as(set(on_a_day_off), &[&start, b"\x81\x80\x20\x81\x80\x20\0\0\0\x01\0\0"]);
}

#[test]
fn a_page_of_times_holds_what_users_have_in_common_once() {
    let page = [(5, times(None)), (6, times(Some(time(1)))), (1_023, times(None))].into_iter().collect();
    let judgings = [b"\x02", HOURS, b"\x01\x01\0", HOURS, b"\0\x01\0"].concat();
    let entries = b"\x03\x05\0\x01\x02\x06\x01\x01\x02\xff\x07\0\x01\x02";
    assert_stored_as(Record::Times(Arc::new(page)), &[VERSION_2, b"\x06", &judgings, entries]);
    assert_stored_as(RecordKey::Times(Name::SIGN, day(), 9), &[VERSION_2, b"\x0c", SIGN, DAY, b"\x09"]);

    let with_entry = |entry: &[u8]| format::decode::<Record>(&[VERSION_2, b"\x06", &judgings, b"\x01", entry].concat());
    assert!(with_entry(b"\x05\x01\x01\x02").is_some());
    assert!(with_entry(b"\x05\x02\x01\x02").is_none(), "an index past the judgings is refused");
    assert!(with_entry(b"\x80\x08\0\x01\x02").is_none(), "a place past the page is refused");
}

fn upload(times: Option<PunchTimes>) -> Event {
    let (mut ids, mut punches) = (Dictionary::default(), PunchCollector::default());
    punches.add(&mut ids, &user("1025"), day(), Punch::Untimed);
    times.into_iter().for_each(|times| punches.add_times(&mut ids, &user("1025"), day(), times));
    Event::Merged { activity: Name::SIGN, punches: punches.finish(&ids) }
}

#[test]
fn an_upload_with_times() {
    let rows = [b"\0\x01", DAY, b"\x01\0\0\x01\x81\x08\0\0\0\0"].concat();
    let pages = [b"\x01\x01\x01\x01", HOURS, b"\x01\x01\0\x01\x01\0\x01\x02"].concat();
    assert_stored_as(upload(Some(times(None))), &[VERSION_2, b"\x15", SIGN, &rows, &pages]);
    assert_stored_as(upload(None), &[b"\x05", SIGN, &rows]);
}

#[test]
fn a_day_that_is_closed_when_its_shift_ends() {
    let (users, day, until_seconds) = (|| Bits::from(vec![(2, thin_tile())]), day(), 3);
    let put_off = Event::ClosingPutOff { activity: Name::SIGN, day, until_seconds, members: users() };
    assert_stored_as(put_off, &[VERSION_2, b"\x17", SIGN, DAY, b"\x06\x01\x02", THIN_TILE]);
    let closed = Event::ShiftClosed { activity: Name::SIGN, day, until_seconds, frozen: users() };
    assert_stored_as(closed, &[VERSION_2, b"\x18", SIGN, DAY, b"\x06\x01\x02", THIN_TILE]);
    let key = RecordKey::ActivityTile(Name::SIGN, SetKey::Lasting(LastingSet::StillAtWork { until_seconds, day }), 9);
    assert_stored_as(key, &[VERSION_2, b"\x0b", SIGN, DAY, b"\x06\x09"]);
}

#[test]
fn the_details_of_an_audit_entry_come_before_its_note_in_a_backup() {
    let details = AuditDetails { actor: Some("hr".into()), before: None, after: Some("{}".into()) };
    let details_bytes = [VERSION_2, b"\x01\x02hr\0\x01\x02{}"].concat();
    assert_stored_as(details, &[&details_bytes]);
    let note = format::encode(&AuditNote { at_millis: 1_000, action: "note".into(), day: None, reason: None });
    for (details, length, version) in [(&details_bytes[..], 20, 2), (&[][..], 9, 1)] {
        let row = BackupAuditRow::new(5, "sign".into(), Some(7), &note, details);
        assert_eq!(row.details_and_note(), (details, &note[..]));
        let frame = BackupFrame::Audit(vec![row]);
        assert_eq!(
            frame.encode(),
            [b"\0\x01\x05", SIGN, b"\x01\x07", &[length], details, b"\xd0\x0f\x04note\0\0"].concat()
        );
        assert_eq!(frame.version(), version);
    }
}
