//! The bytes of version 2's variants for stored keys, terminals and their rejected lines.

use std::sync::Arc;

use crate::ledger::{
    AddressRange, Event, KeyId, Name, Record, RecordKey, RejectedLine, Restrictions, Role, Serial, StoredKey, Terminal,
    TerminalSetup, TerminalStatus, Timestamp,
    format::v1::golden::{DAY, SIGN, assert_stored_as, day, user},
};

const VERSION_2: &[u8] = b"\x7f\x02";
const SERIAL: &[u8] = b"\x02G1";
const ADDRESSES: &[u8] = b"\x02\x0a10.0.0.0/8\x03::1";
const DIGEST: [u8; 32] = *b"0123456789abcdefghijklmnopqrstuv";

fn serial() -> Serial {
    "G1".parse().unwrap()
}

fn addresses() -> Vec<AddressRange> {
    vec!["10.0.0.0/8".parse().unwrap(), "::1".parse().unwrap()]
}

fn key(role: Role) -> StoredKey {
    StoredKey { name: "hr".into(), role, restrictions: Restrictions::default(), expires_at: None, digest: DIGEST }
}

#[track_caller]
fn assert_key_stored_as(key: StoredKey, pieces: &[&[u8]]) {
    let (key, bytes) = (Arc::new(key), [b"\x02hr", &pieces.concat()[..], &DIGEST].concat());
    assert_stored_as(Record::StoredKey(key.clone()), &[VERSION_2, b"\x07", &bytes]);
    assert_stored_as(Event::KeySet { id: KeyId(300), key: Some(key) }, &[VERSION_2, b"\x19\xac\x02\x01", &bytes]);
}

#[test]
fn a_key_of_each_role() {
    for (byte, role) in (0..).zip([Role::Read, Role::Write, Role::Admin, Role::Punch, Role::Manage, Role::Backup]) {
        assert_key_stored_as(key(role), &[&[byte], &[0; 6]]);
    }
    assert_stored_as(Event::KeySet { id: KeyId(300), key: None }, &[VERSION_2, b"\x19\xac\x02\0"]);
    assert_stored_as(RecordKey::StoredKey(KeyId(300)), &[VERSION_2, b"\x0d\xac\x02"]);
}

#[test]
fn each_restriction_of_a_key() {
    let of_sign = || Restrictions { activities: Some(vec![Name::SIGN]), ..Restrictions::default() };
    let restrictions = Restrictions { bitmap_prefix: Some("a:".into()), group: "Yard".parse().ok(), ..of_sign() };
    assert_key_stored_as(
        StoredKey { restrictions, ..key(Role::Manage) },
        &[b"\x04\x01\x01", SIGN, b"\x01\x02a:\x01\x04Yard\0\0\0"],
    );
    let restrictions = Restrictions { user: Some(user("7")), allow_from: Some(addresses()), ..of_sign() };
    assert_key_stored_as(
        StoredKey { restrictions, expires_at: Timestamp::from_timestamp_millis(2), ..key(Role::Punch) },
        &[b"\x03\x01\x01", SIGN, b"\0\0\x01\x017\x01", ADDRESSES, b"\x01\x04"],
    );
}

#[test]
fn terminals() {
    let bare =
        TerminalSetup { activity: Name::SIGN, allow_from: addresses(), name: None, time_zone: None, since: None };
    let setup =
        TerminalSetup { name: Some("Gate".into()), time_zone: "UTC".parse().ok(), since: Some(day()), ..bare.clone() };
    let last_seen = Timestamp::from_timestamp_millis(1_000);
    let status = TerminalStatus { last_seen, punches: 300, rejected: 5, offset_given: Some(-60) };
    let cases: [(Terminal, &[&[u8]]); 2] = [
        (Terminal { setup: bare, status: TerminalStatus::default() }, &[&[0; 7]]),
        (Terminal { setup, status }, &[b"\x01\x04Gate\x01\x03UTC\x01", DAY, b"\x01\xd0\x0f\xac\x02\x05\x01\x77"]),
    ];
    for (terminal, pieces) in cases {
        let (terminal, bytes) = (Arc::new(terminal), [SIGN, ADDRESSES, &pieces.concat()].concat());
        assert_stored_as(Record::Terminal(terminal.clone()), &[VERSION_2, b"\x08", &bytes]);
        let event = Event::TerminalSet { serial: serial(), terminal: Some(terminal) };
        assert_stored_as(event, &[VERSION_2, b"\x1a", SERIAL, b"\x01", &bytes]);
    }
    assert_stored_as(Event::TerminalSet { serial: serial(), terminal: None }, &[VERSION_2, b"\x1a", SERIAL, b"\0"]);
    assert_stored_as(RecordKey::Terminal(serial()), &[VERSION_2, b"\x0e", SERIAL]);
}

#[test]
fn rejected_lines_name_a_user_by_id_in_the_journal_and_by_number_in_a_record() {
    const TEXTS: &[u8] = b"\x037\t?\x03why";
    fn line<User>(user: Option<User>) -> RejectedLine<User> {
        RejectedLine { user, line: "7\t?".into(), reason: "why".into() }
    }
    assert_stored_as(
        Event::LinesRejected { serial: serial(), lines: vec![line(Some(user("7"))), line(None)] },
        &[VERSION_2, b"\x1b", SERIAL, b"\x02\x01\x017", TEXTS, b"\0", TEXTS],
    );
    assert_stored_as(
        Record::RejectedLines(Arc::new(vec![line(Some(7)).into(), line(None).into()])),
        &[VERSION_2, b"\x09\x02\x01\x07", TEXTS, b"\0", TEXTS],
    );
    assert_stored_as(RecordKey::RejectedLines(serial()), &[VERSION_2, b"\x0f", SERIAL]);
}
