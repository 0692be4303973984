//! The bytes of every variant of version 1. If one of these tests fails, released databases no longer open.

use std::{fmt::Debug, sync::Arc};

use crate::{
    bits::{Bits, Tile},
    ledger::{
        BitmapKey, Correction, Day, Dictionary, Event, LastingSet, MakeUpRule, Mark, Measure, Member, Name, Punch,
        PunchCollector, Record, RecordKey, Reward, SetKey, Settings, Signing, UserId, Weekday,
        commands::AuditNote,
        format::{self, BackupAuditRow, BackupFrame, Stored},
    },
};

/// The value is written as these bytes, and they read as the value.
#[track_caller]
pub fn assert_stored_as<T: Stored + Debug>(value: T, pieces: &[&[u8]]) {
    let bytes = pieces.concat();
    assert_eq!(format::encode(&value).escape_ascii().to_string(), bytes.escape_ascii().to_string());
    assert_eq!(format!("{:?}", format::decode::<T>(&bytes)), format!("{:?}", Some(value)));
    assert!(format::decode::<T>(&[&bytes[..], b"\0"].concat()).is_none(), "a trailing byte is refused");
    assert!(format::decode::<T>(&bytes[..bytes.len() - 1]).is_none(), "a missing byte is refused");
}

pub const SIGN: &[u8] = b"\x04sign";
/// 20,103 days since 1970, doubled since it is a signed number, in seven bits a byte.
pub const DAY: &[u8] = b"\x8e\xba\x02";

pub fn bitmap() -> BitmapKey {
    (&Name::SIGN).into()
}

pub fn day() -> Day {
    "2025-01-15".parse().unwrap()
}

pub fn user(id: &str) -> UserId {
    id.parse().unwrap()
}

pub fn settings() -> (Arc<Settings>, Vec<u8>) {
    let reward = |name: &str, when, every, once| Reward { every, once, ..Reward::new(name, when, 7) };
    let settings = Settings {
        time_zone: "Asia/Shanghai".parse().unwrap(),
        day_starts_at: "00:01".parse().unwrap(),
        late_after: "09:00".parse().ok(),
        workdays: Weekday::ALL.into(),
        holidays: [day()].into(),
        extra_workdays: [Day::FIRST + 1].into(),
        make_up: MakeUpRule { window_days: 5, per_month: 3, after_first_day: false },
        keep_days: Some(90),
        rewards: vec![
            reward("a", Measure::Streak, Some(2), false),
            reward("b", Measure::MonthDays, None, true),
            reward("c", Measure::TotalDays, None, false),
        ],
        ..Settings::new(Default::default())
    };
    let bytes: [&[u8]; 5] = [
        b"\x0dAsia/Shanghai\x3c\x01\x90\xfd\x01",
        b"\x07\0\x01\x02\x03\x04\x05\x06\x01",
        DAY,
        b"\x01\x02\x05\x03\x01\x5a",
        b"\x03\x01a\0\x07\x01\x02\0\x01b\x01\x07\0\x01\x01c\x02\x07\0\0",
    ];
    (Arc::new(settings), bytes.concat())
}

fn member() -> (Member, Vec<u8>) {
    let member =
        Member { name: Some("Desk".into()), joined: Some(Day::FIRST + 1), left: Some(day()), ..Member::default() };
    (member, [b"\x01\x04Desk\x01\x02\x01", DAY].concat())
}

/// The one id `ana`: 4,096 lengths, their count, and the text.
fn chunk_of_one_id() -> Vec<u8> {
    [&b"\x80\x20\x03"[..], &[0; 4095], b"\x01\x03ana"].concat()
}

pub fn thin_tile() -> Tile {
    Tile::from_offsets(&[1, 300]).unwrap()
}

pub const THIN_TILE: &[u8] = b"\0\x02\x01\xac\x02";

#[test]
fn events_of_activities() {
    let (activity, (settings, settings_bytes)) = (|| Name::SIGN, settings());
    assert_stored_as(Event::Configured { activity: activity(), settings }, &[b"\0", SIGN, &settings_bytes]);
    assert_stored_as(Event::ActivityDeleted { activity: activity() }, &[b"\x01", SIGN]);
    assert_stored_as(Event::DaysDropped { activity: activity(), before: day(), carried: None }, &[b"\x06", SIGN, DAY]);
    assert_stored_as(Event::Erased { user: 1 << 32 }, &[b"\x0d\x80\x80\x80\x80\x10"]);
    let (member, member_bytes) = member();
    let members = vec![(user("7"), Some(member)), (user("ana"), None)];
    assert_stored_as(
        Event::MembersChanged { activity: activity(), members },
        &[b"\x07", SIGN, b"\x02\x017\x01", &member_bytes, b"\x03ana\0"],
    );
}

#[test]
fn events_of_one_users_day() {
    let (how, rewards) = (Signing::MakeUp { month: Day::FIRST }, vec!["chest".into()]);
    assert_stored_as(
        Event::Signed { activity: Name::SIGN, user: user("42"), day: day(), late: true, how, rewards },
        &[b"\x02", SIGN, b"\x0242", DAY, b"\x01\x01\0\x01\x05chest"],
    );
    let late_cleared = Event::LateCleared { activity: Name::SIGN, user: user("ana"), day: day() };
    assert_stored_as(late_cleared, &[b"\x03", SIGN, b"\x03ana", DAY]);
    let corrections: [(Correction, &[u8]); 4] = [
        (Correction::Signed { late: true }, b"\0\x01"),
        (Correction::Excused, b"\x01"),
        (Correction::Cleared, b"\x02"),
        (Correction::Forgotten, b"\x03"),
    ];
    for (to, bytes) in corrections {
        let event = Event::Corrected { activity: Name::SIGN, user: user("7"), day: day(), to };
        assert_stored_as(event, &[b"\x04", SIGN, b"\x017", DAY, bytes]);
    }
}

#[test]
fn the_event_of_an_upload() {
    let (mut ids, mut punches) = (Dictionary::default(), PunchCollector::default());
    for (id, punch) in [("1", Punch::OnTime), ("2", Punch::Late), ("3", Punch::MadeUp), ("ana", Punch::Excused)] {
        punches.add(&mut ids, &user(id), day(), punch);
    }
    let (signed, excused) = (b"\x01\0\0\x03\x01\x02\x03", b"\x01\x80\x20\0\x01\0");
    let (on_time, late, made_up) = (b"\x01\0\0\x01\x01", b"\x01\0\0\x01\x02", b"\x01\0\0\x01\x03");
    assert_stored_as(
        Event::Merged { activity: Name::SIGN, punches: punches.finish(&ids) },
        &[b"\x05", SIGN, b"\x01", &chunk_of_one_id(), b"\x01", DAY, signed, on_time, late, made_up, excused],
    );
}

#[test]
fn events_of_named_bitmaps() {
    let bits = Bits::from(vec![(2, thin_tile())]);
    assert_stored_as(
        Event::BitsChanged { bitmap: bitmap(), added: vec![user("1")], removed: vec![user("ana")] },
        &[b"\x08", SIGN, b"\x01\x011\x01\x03ana"],
    );
    assert_stored_as(
        Event::BitsEdited { bitmap: bitmap(), added: bits.clone(), removed: Bits::default() },
        &[b"\x09", SIGN, b"\x01\x02", THIN_TILE],
    );
    assert_stored_as(
        Event::BitsReplaced { bitmap: bitmap(), bits: Some(bits), tiles: vec![(3, Some(thin_tile())), (4, None)] },
        &[b"\x0a", SIGN, b"\x01\x01\x02", THIN_TILE, b"\x02\x03\x01", THIN_TILE, b"\x04\0"],
    );
    let expiry = Event::ExpirySet { bitmap: bitmap(), expires_at_millis: Some(1_000) };
    assert_stored_as(expiry, &[b"\x0b", SIGN, b"\x01\xd0\x0f"]);
    assert_stored_as(Event::BitmapDeleted { bitmap: bitmap() }, &[b"\x0c", SIGN]);
}

#[test]
fn keys_of_records() {
    assert_stored_as(RecordKey::TextIds(9), &[b"\0\x09"]);
    assert_stored_as(RecordKey::Activity(Name::SIGN), &[b"\x01", SIGN]);
    assert_stored_as(RecordKey::Members(Name::SIGN, 9), &[b"\x02", SIGN, b"\x09"]);
    assert_stored_as(RecordKey::Bitmap(bitmap()), &[b"\x04", SIGN]);
    assert_stored_as(RecordKey::BitmapTile(bitmap(), 9), &[b"\x05", SIGN, b"\x09"]);
    let tile_of = |set| RecordKey::ActivityTile(Name::SIGN, set, 9);
    let marks: [(Mark, &[u8]); 6] = [
        (Mark::Signed, b"\0"),
        (Mark::Late, b"\x01"),
        (Mark::MadeUp, b"\x02"),
        (Mark::Excused, b"\x03"),
        (Mark::Corrected, b"\x04"),
        (Mark::Reward("chest".into()), b"\x05\x05chest"),
    ];
    for (mark, bytes) in marks {
        assert_stored_as(tile_of(SetKey::Day(day(), mark)), &[b"\x03", SIGN, b"\0", DAY, bytes, b"\x09"]);
    }
    let make_ups = SetKey::Lasting(LastingSet::MakeUps { month: day(), bit: 200 });
    assert_stored_as(tile_of(make_ups), &[b"\x03", SIGN, b"\x01\0", DAY, b"\xc8\x09"]);
    let earned = SetKey::Lasting(LastingSet::Earned("chest".into()));
    assert_stored_as(tile_of(earned), &[b"\x03", SIGN, b"\x01\x01\x05chest\x09"]);
}

#[test]
fn records() {
    let mut ids = Dictionary::default();
    ids.intern(&user("ana"));
    assert_stored_as(Record::TextIds(ids.text_ids().chunks()[0].clone()), &[b"\0", &chunk_of_one_id()]);
    let ((settings, settings_bytes), (member, member_bytes)) = (settings(), member());
    assert_stored_as(Record::Activity(settings), &[b"\x01", &settings_bytes]);
    assert_stored_as(Record::Members(vec![(7, member)]), &[b"\x02\x01\x07", &member_bytes]);
    assert_stored_as(Record::Tile(thin_tile()), &[b"\x03", THIN_TILE]);
    let one_run = Bits::from_iter(0..1_000).tile(0).unwrap().clone();
    assert_stored_as(Record::Tile(one_run), &[b"\x03\x01\x0f", b"\x3b\x30\0\0\x01\0\0\xe7\x03\x01\0\0\0\xe7\x03"]);
    assert_stored_as(Record::Bitmap { expires_at_millis: Some(1_000), least_length_bytes: 0 }, &[b"\x04\x01\xd0\x0f"]);
}

#[test]
fn an_audit_note() {
    let note = AuditNote { at_millis: 1_000, action: "excuse".into(), day: Some(day()), reason: Some("ill".into()) };
    assert_stored_as(note, &[b"\xd0\x0f\x06excuse\x01", DAY, b"\x01\x03ill"]);
}

#[test]
fn frames_of_a_backup() {
    let row = BackupAuditRow { seq: 5, activity: "sign".into(), user: Some(7), note: b"note".into() };
    let frames: [(BackupFrame, &[u8]); 3] = [
        (BackupFrame::Audit(vec![row]), b"\0\x01\x05\x04sign\x01\x07\x04note"),
        (BackupFrame::Record { key: b"k".into(), bytes: b"rec".into() }, b"\x01\x01k\x03rec"),
        (BackupFrame::End { seq: 5, hash: 300 }, b"\x02\x05\xac\x02"),
    ];
    for (frame, bytes) in frames {
        assert_eq!(frame.encode(), bytes);
        assert_eq!(BackupFrame::decode(bytes), Some(frame));
    }
}

#[test]
fn a_day_or_a_time_that_would_overflow_is_refused() {
    let dropped_before = |day: &[u8]| format::decode::<Event>(&[b"\x06", SIGN, day].concat());
    assert!(dropped_before(DAY).is_some());
    assert!(dropped_before(b"\xfe\xff\xff\xff\x0f").is_none() && dropped_before(b"\xff\xff\xff\xff\x0f").is_none());
    let starting_at = |time: &[u8]| format::decode::<Record>(&[b"\x01\x03UTC", time, &[0; 8]].concat());
    let (second_86_399, second_86_400) = (b"\xff\xa2\x05", b"\x80\xa3\x05");
    assert!(starting_at(second_86_399).is_some() && starting_at(second_86_400).is_none());
}
