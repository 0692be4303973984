//! The bytes of every variant of version 2.

use std::sync::Arc;

use crate::{
    bits::Bits,
    ledger::{
        BitOperation, BitmapKey, Combination, Correction, Day, Event, Mark, Name, Record, RecordKey, RedisView, Run,
        SetKey, Settings, Source, Total, Totals,
        format::{
            EncodedEvents,
            v1::golden::{DAY, SIGN, THIN_TILE, assert_stored_as, bitmap, day, settings, thin_tile, user},
        },
    },
};

const VERSION_2: &[u8] = b"\x7f\x02";

fn corrected(to: Correction) -> Event {
    Event::Corrected { activity: Name::SIGN, user: user("7"), day: day(), to }
}

#[test]
fn events() {
    assert_stored_as(corrected(Correction::Withdrawn), &[VERSION_2, b"\0", SIGN, b"\x017", DAY]);
    let edited =
        Event::BitsEdited { bitmap: bitmap(), added: Bits::default(), removed: Bits::from(vec![(2, thin_tile())]) };
    assert_stored_as(edited, &[VERSION_2, b"\x02", SIGN, b"\0\x01\x02", THIN_TILE]);
    let planes = [((Total::AllDays, 3), Bits::from(vec![(2, thin_tile())]))].into();
    let carried = Some(Totals { through: Day::FIRST + 1, planes });
    assert_stored_as(
        Event::DaysDropped { activity: Name::SIGN, before: day(), carried },
        &[VERSION_2, b"\x01", SIGN, DAY, b"\x02\x01\0\x03\x01\x02", THIN_TILE],
    );
}

#[test]
fn records_and_their_keys() {
    let tile_of = |set| RecordKey::ActivityTile(Name::SIGN, set, 9);
    assert_stored_as(tile_of(SetKey::Day(day(), Mark::Withdrawn)), &[VERSION_2, b"\0", SIGN, DAY, b"\x09"]);
    assert_stored_as(RecordKey::Carried(Name::SIGN), &[VERSION_2, b"\x01", SIGN]);
    let totals: [(Total, &[u8]); 4] = [
        (Total::AllDays, b"\0"),
        (Total::MonthDays, b"\x01"),
        (Total::DaysInRun(Run::Streak), b"\x02\0"),
        (Total::GrantsInRun(Run::Uncorrected, "chest".into()), b"\x03\x01\x05chest"),
    ];
    for (total, bytes) in totals {
        assert_stored_as(tile_of(SetKey::Carried { total, bit: 4 }), &[VERSION_2, b"\x02", SIGN, bytes, b"\x04\x09"]);
    }
    assert_stored_as(Record::Carried { through: day() }, &[VERSION_2, b"\0", DAY]);
}

#[test]
fn settings_that_version_1_lacks_follow_those_that_it_has() {
    let (first, first_bytes) = settings();
    let view = RedisView { pattern: "s{user}".parse().unwrap(), first_offset: 1, epoch: Some(day()), backfill: true };
    let settings = Arc::new(Settings { redis_views: vec![view], ..(*first).clone() });
    let bytes = [&first_bytes[..], b"\x01\0\x01\x07s{user}\x01\x01", DAY, b"\x01"].concat();
    assert_stored_as(Record::Activity(settings.clone()), &[VERSION_2, b"\x01", &bytes]);
    assert_stored_as(Event::Configured { activity: Name::SIGN, settings }, &[VERSION_2, b"\x03", SIGN, &bytes]);
}

#[test]
fn keys_of_the_redis_port() {
    const KEY: &[u8] = b"\x02\xff ";
    let key = || BitmapKey::from(&KEY[1..]);
    let changed = Event::BitsChanged { bitmap: key(), added: vec![user("1")], removed: Vec::new() };
    assert_stored_as(changed, &[VERSION_2, b"\x04", KEY, b"\x01\x011\0"]);
    let replaced = Event::BitsReplaced { bitmap: key(), bits: Some(Bits::default()), tiles: vec![(4, None)] };
    assert_stored_as(replaced, &[VERSION_2, b"\x05", KEY, b"\x01\0\x01\x04\0"]);
    assert_stored_as(
        Event::ExpirySet { bitmap: key(), expires_at_millis: Some(1) },
        &[VERSION_2, b"\x06", KEY, b"\x01\x02"],
    );
    assert_stored_as(Event::BitmapDeleted { bitmap: key() }, &[VERSION_2, b"\x07", KEY]);
    assert_stored_as(Event::LengthSet { bitmap: key(), bytes: 9 }, &[VERSION_2, b"\x08", KEY, b"\x09"]);
    use BitOperation::*;
    for (number, operation) in (0..).zip([And, Or, Xor, Not, Diff, Diff1, AndOr, One]) {
        let sources = vec![Source::Missing, Source::Bitmap(bitmap()), Source::SignedDay(Name::SIGN, day())];
        let combined = Event::BitsCombined { bitmap: key(), combination: Combination { operation, sources } };
        assert_stored_as(combined, &[VERSION_2, b"\x09", KEY, &[number], b"\x03\0\x01", SIGN, b"\x02", SIGN, DAY]);
    }
    assert_stored_as(Event::BitmapsFlushed, &[VERSION_2, b"\x0a"]);
    assert_stored_as(Event::DayUnsigned { activity: Name::SIGN, day: day() }, &[VERSION_2, b"\x0b", SIGN, DAY]);
    assert_stored_as(RecordKey::Bitmap(key()), &[VERSION_2, b"\x03", KEY]);
    assert_stored_as(RecordKey::BitmapTile(key(), 9), &[VERSION_2, b"\x04", KEY, b"\x09"]);
    assert_stored_as(Record::Bitmap { expires_at_millis: None, least_length_bytes: 9 }, &[VERSION_2, b"\x02\0\x09"]);
}

#[test]
fn a_batch_is_of_version_1_until_it_has_an_event_that_needs_version_2() {
    let mut batch = EncodedEvents::default();
    let versions = [Correction::Excused, Correction::Withdrawn, Correction::Cleared].map(|to| {
        batch.push(&corrected(to));
        batch.version
    });
    assert_eq!(versions, [1, 2, 2]);
}
