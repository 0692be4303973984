//! Named bitmaps beside a plain map, as they grow, shrink, expire and go.

use std::collections::{BTreeMap, BTreeSet};

use chrono::DateTime;

use super::named_bitmaps::NamedBitmaps;
use crate::ledger::{BitmapKey, Ledger, RecordKey, Timestamp, core::changes::Changes, format};

type Model = BTreeMap<BitmapKey, (BTreeSet<u64>, Option<Timestamp>)>;

fn at(millis: i64) -> Timestamp {
    DateTime::from_timestamp_millis(millis).unwrap()
}

fn change(bitmaps: &mut NamedBitmaps, model: &mut Model, changes: &mut Changes, dice: &mut fastrand::Rng) {
    let key = BitmapKey::from(&format!("k{}", dice.u32(..300)).as_bytes()[usize::from(dice.u8(..50) == 0)..]);
    let key = if dice.u8(..100) == 0 { b""[..].into() } else { key };
    if dice.u8(..4) == 0 {
        bitmaps.remove(&key, changes);
        model.remove(&key);
        return;
    }
    let count = dice.choice([0, 1, 3, 127, 130]).unwrap();
    let users = BTreeSet::from_iter((0..count).map(|_| dice.u64(..3 << 20)));
    let end = dice.bool().then(|| at(dice.i64(0..100)));
    bitmaps.edit(&key, changes, |bitmap| {
        (bitmap.bits, bitmap.expires_at) = (users.iter().copied().collect(), end);
        vec![0, 1, 2]
    });
    model.insert(key, (users, end));
}

fn records(bitmaps: &NamedBitmaps) -> BTreeMap<RecordKey, Vec<u8>> {
    bitmaps.record_keys().map(|key| (key.clone(), format::encode(&bitmaps.record(&key).unwrap()))).collect()
}

#[test]
fn they_read_as_a_plain_map_does_and_are_stored_alike_whatever_their_history() {
    let (mut ledger, mut model, mut stored) = (Ledger::default(), Model::new(), BTreeMap::new());
    let dice = &mut fastrand::Rng::with_seed(1);
    for batch in 1..=60 {
        let (then, model_then, now) = (ledger.bitmaps.clone(), model.clone(), at(dice.i64(0..100)));
        ledger.changes.batch = batch;
        (0..40).for_each(|_| change(&mut ledger.bitmaps, &mut model, &mut ledger.changes, dice));

        let (expired, live): (Vec<_>, Vec<_>) =
            model.keys().partition(|key| model[*key].1.is_some_and(|end| end <= now));
        let bitmaps = &ledger.bitmaps;
        assert!(bitmaps.live_keys(b"", now).eq(live.iter().map(|key| key.as_ref())));
        assert_eq!(BTreeSet::from_iter(bitmaps.expired(now)), expired.iter().map(|key| key.as_ref()).collect());
        assert_eq!(bitmaps.counts(), (model.len(), model.values().filter(|(_, end)| end.is_some()).count()));
        let written = bitmaps.written_since(&then);
        for key in model.keys().chain(model_then.keys()) {
            let found = bitmaps.stored(key).map(|bitmap| (bitmap.bits.iter().collect(), bitmap.expires_at));
            assert_eq!(found.as_ref(), model.get(key));
            assert!(written.contains(key) || model.get(key) == model_then.get(key), "{key:?}");
        }

        let mut at_once = NamedBitmaps::default();
        for (key, (users, end)) in model.iter().rev() {
            at_once.edit(key, &mut Changes::default(), |bitmap| {
                (bitmap.bits, bitmap.expires_at) = (users.iter().copied().collect(), *end);
                Vec::new()
            });
        }
        for key in ledger.changed_after(batch - 1).keys() {
            match ledger.bitmaps.record(&key) {
                Some(record) => stored.insert(key, format::encode(&record)),
                None => stored.remove(&key),
            };
        }
        assert!(stored == records(&at_once), "batch {batch}");
    }
    assert!(stored.keys().filter(|key| matches!(key, RecordKey::SmallBitmaps(_))).count() > 2);
    assert!(
        stored.iter().all(|(key, bytes)| format::decode::<crate::ledger::Record>(bytes).unwrap().is_valid_under(key))
    );
}
