//! The bytes of every variant of version 2.

use std::sync::Arc;

use crate::{
    bits::Bits,
    ledger::{
        BitOperation, BitmapKey, Combination, Correction, Day, Event, LastingSet, MakeUpRule, Mark, Name, Order,
        OrderId, OrderKind, Record, RecordKey, RedisView, Reward, Run, SetKey, Settings, Signing, Source, Total,
        Totals, Unit, UserNumber, WeekRule, Weekday, ZoneEntry, Zones,
        feed::{FeedFact, FeedRow},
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
        &[VERSION_2, b"\x01", SIGN, DAY, b"\x02\x01\0\x03\0\x01\x02", THIN_TILE],
    );
}

#[test]
fn records_and_their_keys() {
    let tile_of = |set| RecordKey::ActivityTile(Name::SIGN, set, 9);
    assert_stored_as(tile_of(SetKey::Day(day(), Mark::Withdrawn)), &[VERSION_2, b"\0", SIGN, DAY, b"\x09"]);
    assert_stored_as(RecordKey::Carried(Name::SIGN), &[VERSION_2, b"\x01", SIGN]);
    let weeks = WeekRule { starts: Weekday::Sun, days: 3 };
    let totals: [(Total, &[u8]); 10] = [
        (Total::AllDays, b"\0"),
        (Total::MonthDays, b"\x01"),
        (Total::DaysInRun(Run::Streak), b"\x02\0"),
        (Total::GrantsInRun(Run::Uncorrected, "chest".into()), b"\x03\x01\x05chest"),
        (Total::Grants("chest".into()), b"\x04\x05chest"),
        (Total::WeekDays(Weekday::Tue), b"\x05\x01"),
        (Total::WeekGrants(Weekday::Tue, "chest".into()), b"\x06\x01\x05chest"),
        (Total::WeeksInRun(weeks), b"\x07\x06\x03"),
        (Total::GrantsInWeeks(weeks, "chest".into()), b"\x08\x06\x03\x05chest"),
        (Total::FirstDay, b"\x09"),
    ];
    for (total, bytes) in totals {
        assert_stored_as(tile_of(SetKey::Carried { total, bit: 4 }), &[VERSION_2, b"\x02", SIGN, bytes, b"\x04\0\x09"]);
    }
    let total = Total::AllDays.since(day());
    assert_stored_as(
        tile_of(SetKey::Carried { total, bit: 4 }),
        &[VERSION_2, b"\x02", SIGN, b"\0\x04\x01", DAY, b"\x09"],
    );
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
fn settings_of_the_check_in_screen() {
    let (first, first_bytes) = settings();
    let mut rewards = first.rewards.clone();
    rewards[0] = Reward {
        from: Some(Day::FIRST + 1),
        to: Some(day()),
        within_days: Some(9),
        payload: Some(Arc::new([5].into())),
        freezes: 2,
        unit: Some(Unit::Week),
        ..rewards[0].clone()
    };
    let settings = Settings {
        rewards,
        make_up: MakeUpRule { after_first_day: true, ..first.make_up },
        remember_zones: true,
        max_freezes: 15,
        days_per_week: Some(3),
        week_starts: Weekday::Sun,
        feed_days: 30,
        ..(*first).clone()
    };
    // There are seven later settings. The first has the fields of three rewards, of which two have the defaults.
    let rewards = [b"\x07\x01\x03\x01\x02\x01", DAY, b"\x01\x09\x01\x03[5]\x02\x01", &[0; 12]].concat();
    assert_stored_as(
        Record::Activity(Arc::new(settings)),
        &[VERSION_2, b"\x01", &first_bytes, &rewards, b"\x02\x03\x04\x0f\x05\x03\x06\x06\x07\x1e"],
    );
}

#[test]
fn zones_and_freezes() {
    let (activity, zone) = (|| Name::SIGN, ZoneEntry { zone: "Asia/Tokyo".parse().ok(), closed_through: day() });
    let zone_bytes = [b"\x01\x0aAsia/Tokyo", DAY].concat();
    let (closed, frozen) = (vec![Day::FIRST + 1], vec![day()]);
    assert_stored_as(
        Event::ZoneRemembered { activity: activity(), user: user("7"), zone, closed, frozen },
        &[VERSION_2, b"\x0d", SIGN, b"\x017", &zone_bytes, b"\x01\x02\x01", DAY],
    );
    assert_stored_as(
        Event::FreezesSet { activity: activity(), user: user("7"), held: 3 },
        &[VERSION_2, b"\x0e", SIGN, b"\x017\x03"],
    );
    assert_stored_as(
        Event::DayClosed {
            activity: activity(),
            day: day(),
            zones: vec![0, 300],
            frozen: Bits::from(vec![(2, thin_tile())]),
        },
        &[VERSION_2, b"\x0f", SIGN, DAY, b"\x02\0\xac\x02\x01\x02", THIN_TILE],
    );
    let tile_of = |set| RecordKey::ActivityTile(Name::SIGN, set, 9);
    assert_stored_as(tile_of(SetKey::Day(day(), Mark::Frozen)), &[VERSION_2, b"\x05", SIGN, DAY, b"\x09"]);
    assert_stored_as(tile_of(SetKey::Day(day(), Mark::Closed)), &[VERSION_2, b"\x06", SIGN, DAY, b"\x09"]);
    for (byte, number) in (0..).zip([UserNumber::Freezes, UserNumber::Zone]) {
        let plane = SetKey::Lasting(LastingSet::Number { number, bit: 3 });
        assert_stored_as(tile_of(plane), &[VERSION_2, b"\x07", SIGN, &[byte], b"\x03\x09"]);
    }
    assert_stored_as(RecordKey::Zones(activity()), &[VERSION_2, b"\x08", SIGN]);
    let zones = Zones(Arc::new(vec![ZoneEntry { zone: None, closed_through: Day::FIRST + 1 }, zone]));
    assert_stored_as(Record::Zones(zones), &[VERSION_2, b"\x03\x02\0\x02", &zone_bytes]);
}

#[test]
fn what_is_bought_or_was_earned_elsewhere() {
    let (activity, how, rewards) = (|| Name::SIGN, Signing::BoughtMakeUp, vec!["chest".into()]);
    assert_stored_as(
        Event::Signed { activity: activity(), user: user("7"), day: day(), late: false, how, rewards },
        &[VERSION_2, b"\x0c", SIGN, b"\x017", DAY, b"\x01\x05chest"],
    );
    for (byte, kind) in (0..).zip([OrderKind::Freezes, OrderKind::MakeUp]) {
        // The id is the start of the SHA-256 of "abc".
        let order = Order { kind, id: "abc".parse::<OrderId>().unwrap(), day: day(), expires_at_millis: 2 };
        let bytes = [&[byte], &0xba7816bf_8f01cfea_414140de_5dae2223_u128.to_be_bytes()[..], DAY, b"\x04"].concat();
        assert_stored_as(
            Event::OrderPlaced { activity: activity(), user: user("7"), order },
            &[VERSION_2, b"\x10", SIGN, b"\x017", &bytes],
        );
        assert_stored_as(Record::Orders(vec![(7, order)]), &[VERSION_2, b"\x04\x01\x07", &bytes]);
    }
    assert_stored_as(RecordKey::Orders(activity(), 5), &[VERSION_2, b"\x09", SIGN, b"\x05"]);
    assert_stored_as(
        Event::OrdersExpired { activity: activity(), at_millis: 2, most: 9 },
        &[VERSION_2, b"\x11", SIGN, b"\x04\x09"],
    );
    assert_stored_as(
        Event::Earned { activity: activity(), reward: "chest".into(), users: Bits::from(vec![(2, thin_tile())]) },
        &[VERSION_2, b"\x12", SIGN, b"\x05chest\x01\x02", THIN_TILE],
    );
}

#[test]
fn a_row_of_the_feed() {
    let (user, day) = (7, day());
    let facts: [(FeedFact, &[&[u8]]); 5] = [
        (FeedFact::Signed { user, day }, &[b"\0\x07", DAY]),
        (FeedFact::Granted { user, day, reward: 1 }, &[b"\x01\x07", DAY, b"\x01"]),
        (FeedFact::Changed { user, day }, &[b"\x02\x07", DAY]),
        (FeedFact::BulkChanged { day: Day::FIRST + 1, to: day }, &[b"\x03\x02", DAY]),
        (FeedFact::Erased, &[b"\x04"]),
    ];
    for (fact, pieces) in facts {
        let rewards = vec![("a".into(), None), ("b".into(), Some(Arc::new([5].into())))];
        let row = FeedRow { at_millis: 2, rewards, entries: vec![fact] };
        assert_stored_as(row, &[VERSION_2, b"\x04\x02\x01a\0\x01b\x01\x03[5]\x01", &pieces.concat()]);
    }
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

#[test]
fn scattered_ids_are_stored_as_they_were_released() {
    assert_stored_as(Event::NumericIdsScattered, &[VERSION_2, b"\x1c"]);
    assert_stored_as(RecordKey::ScatteredIds, &[VERSION_2, b"\x10"]);
    assert_stored_as(Record::ScatteredIds, &[VERSION_2, b"\x0a"]);
}
