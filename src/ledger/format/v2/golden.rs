//! The bytes of every variant of version 2.

use crate::{
    bits::Bits,
    ledger::{
        Correction, Day, Event, Mark, Name, Record, RecordKey, Run, SetKey, Total, Totals,
        format::{
            EncodedEvents,
            v1::golden::{DAY, SIGN, THIN_TILE, assert_stored_as, day, thin_tile, user},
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
        Event::BitsEdited { bitmap: Name::SIGN, added: Bits::default(), removed: Bits::from(vec![(2, thin_tile())]) };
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
fn a_batch_is_of_version_1_until_it_has_an_event_that_needs_version_2() {
    let mut batch = EncodedEvents::default();
    let versions = [Correction::Excused, Correction::Withdrawn, Correction::Cleared].map(|to| {
        batch.push(&corrected(to));
        batch.version
    });
    assert_eq!(versions, [1, 2, 2]);
}
