//! The commands of the Redis port give the same answers and leave the same data, however they are grouped and wherever
//! they run. What each one answers is checked against a real Redis, in the tests of the binary.

use std::sync::Arc;

use chrono::TimeDelta;
use fastrand::Rng;

use super::{dice::Dice, prelude::*, stored::StoredLedger};

const PLAIN_KEYS: [&str; 3] = ["a", "b", "no name"];
const VIEW_KEYS: [&str; 6] = ["d:20250310", "d:20250309", "m:9:202503", "m:ana:202503", "m:bo:202503", "m:cy:202503"];
const OPERATIONS: [BitOperation; 8] = {
    use BitOperation::*;
    [And, Or, Xor, Not, Diff, Diff1, AndOr, One]
};

fn start() -> Timestamp {
    "2025-03-10T08:00:00Z".parse().unwrap()
}

fn key(text: &str) -> BitmapKey {
    text.as_bytes().into()
}

fn with_views() -> StoredLedger {
    let view = |pattern: &str| GivenView::new(pattern.parse().unwrap(), Some(0), None, false);
    let patch = SettingsPatch {
        redis_views: Some(vec![view("d:{yyyyMMdd}"), view("m:{user}:{yyyyMM}")]),
        rewards: Some(vec![Reward { every: Some(2), ..Reward::new("chest", Measure::Streak, 2) }.into()]),
        ..SettingsPatch::default()
    };
    let mut stored = StoredLedger::default();
    stored.execute_large(Configure::new(Name::SIGN, patch), start()).unwrap();
    stored
}

fn command(dice: &mut Dice) -> KeyCommand {
    let any_key = |dice: &mut Dice| key(dice.pick(PLAIN_KEYS.into_iter().chain(VIEW_KEYS)));
    let (target, offset) = (any_key(dice), dice.pick([7, 8, 9, 9, 9, 40, 1 << 20]));
    let bytes = Vec::from_iter((0..dice.0.u8(..3)).map(|_| dice.pick([0, 1, 255])));
    match dice.0.u8(..20) {
        0..8 => KeyCommand::Write(target, Write::Bit(offset, !dice.one_in(4))),
        8..10 => KeyCommand::GetBit(target, offset),
        10 => KeyCommand::Read(target, Read::Length),
        11 => KeyCommand::Read(target, Read::BitCount(None)),
        12 => KeyCommand::Write(target, Write::String(bytes, SetOptions::default())),
        13 => KeyCommand::Write(target, Write::Bytes(dice.maybe(|_| 1), bytes)),
        14 | 15 => KeyCommand::Write(target, Write::Expire(Expiry::AfterMillis(1_500), Default::default())),
        16 => KeyCommand::Delete(vec![target, any_key(dice)]),
        17 => {
            let (operation, mut sources) = (dice.pick(OPERATIONS), vec![any_key(dice), any_key(dice)]);
            if operation == BitOperation::Not {
                // The complement of a long key is too costly for a batch, and a user's month is never long.
                sources = vec![key("m:ana:202503")];
            }
            KeyCommand::BitOp { operation, target, sources }
        }
        18 if dice.one_in(5) => KeyCommand::Flush,
        _ => KeyCommand::CountAll,
    }
}

pub fn script(commands: Vec<KeyCommand>) -> Arc<Script> {
    Arc::new(Script::new(commands, true, true, Default::default(), Default::default()))
}

/// Its keys are matched beforehand, against the views of `stored`.
fn script_matched_by(stored: &StoredLedger, commands: Vec<KeyCommand>) -> Arc<Script> {
    Arc::new(Script::new(commands, true, true, Default::default(), stored.ledger.views.clone()))
}

/// Scripts that share a batch, as the writer runs them.
pub struct Batch(pub Vec<Arc<Script>>);

impl Command for Batch {
    type Reply = (Vec<Answer>, Vec<AuditChange>);

    fn cost(&self) -> Cost {
        Cost::SMALL
    }

    fn decide(&self, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        let mut draft = Draft::under_lock(ledger, now);
        let answers = self.0.iter().flat_map(|script| script.run_while_cheap(0, &mut draft, |_| false)).collect();
        let (audit, events) = (draft.take_audit(), draft.into_events());
        Ok(Decision::new(events, (answers, audit)))
    }
}

/// Everything that is stored, with each set as its members.
fn contents(stored: &StoredLedger) -> Vec<String> {
    let state = stored.ledger.snapshot();
    let bitmaps = state.bitmaps.live_keys(b"", Timestamp::MIN_UTC).map(|key| {
        let (key, bitmap) = (BitmapKey::from(key), state.bitmaps.stored(key).unwrap());
        let checksum =
            bitmap.bits.redis_bytes(0..bitmap.length_bytes()).map(|piece| xxhash_rust::xxh3::xxh3_64(&piece));
        format!("{key} {:?} {} {:?}", bitmap.expires_at, bitmap.length_bytes(), Vec::from_iter(checksum))
    });
    let activity = state.activities.get(&Name::SIGN).unwrap();
    let sets = activity.sets().map(|(set, users)| format!("{set:?} {:?}", Vec::from_iter(users.iter())));
    bitmaps.chain(sets).chain(state.text_ids.ids().map(|id| id.to_string())).collect()
}

#[test]
fn commands_do_the_same_one_by_one_as_in_one_batch_and_as_off_the_writer() {
    for seed in 0..6 {
        let (mut singly, mut batched, mut large) = (with_views(), with_views(), with_views());
        for round in 0..40 {
            let now = start() + TimeDelta::seconds(round);
            let commands = || {
                let mut dice = Dice(Rng::with_seed(seed * 1_000 + round as u64));
                Vec::from_iter((0..12).map(|_| command(&mut dice)))
            };
            let (mut answers, mut audit) = (Vec::new(), Vec::new());
            for command in commands() {
                let (more_answers, more_audit) = singly.execute(Batch(vec![script(vec![command])]), now).unwrap();
                answers.extend(more_answers);
                audit.extend(more_audit);
            }
            let (mut first, case) = (commands(), format!("seed {seed}, round {round}"));
            let second = first.split_off(5);
            let scripts = [first, second].map(|commands| script_matched_by(&batched, commands));
            let together = batched.execute(Batch(scripts.into()), now).unwrap();
            assert_eq!(format!("{together:?}"), format!("{:?}", (&answers, audit)), "{case}");
            let off_writer = large.execute_large(LargeScript { script: script(commands()), index: 0 }, now).unwrap();
            assert_eq!(format!("{off_writer:?}"), format!("{answers:?}"), "{case}");

            if round % 7 == 0 {
                batched.take_checkpoint();
            }
            batched.restart();
            assert_eq!(contents(&batched), contents(&singly), "{case}");
            assert_eq!(contents(&large), contents(&singly), "{case}");
        }
    }
}

fn set_bit(text: &str, offset: u32, value: bool) -> KeyCommand {
    KeyCommand::Write(key(text), Write::Bit(offset, value))
}

#[test]
fn a_script_goes_by_the_views_that_there_are_when_it_runs() {
    let (mut early, mut late) = (with_views(), with_views());
    let commands =
        || vec![set_bit("d:20250310", 7, true), set_bit("m:ana:202503", 9, true), set_bit("e:20250310", 8, true)];
    let waiting = script_matched_by(&early, commands());
    for stored in [&mut early, &mut late] {
        let view = |pattern: &str| GivenView::new(pattern.parse().unwrap(), Some(0), None, false);
        let patch = SettingsPatch { redis_views: Some(vec![view("e:{yyyyMMdd}")]), ..SettingsPatch::default() };
        stored.execute_large(Configure::new(Name::SIGN, patch), start()).unwrap();
    }
    early.execute(Batch(vec![waiting]), start()).unwrap();
    late.execute(Batch(vec![script_matched_by(&late, commands())]), start()).unwrap();
    assert_eq!(contents(&early), contents(&late));
    assert_eq!(
        Vec::from_iter(early.ledger.activities.0[&Name::SIGN].signed_in(DayRange::ALL).flat_map(|users| users.iter())),
        [8]
    );
}

#[test]
fn a_transaction_that_is_too_costly_for_the_writer_leaves_nothing_in_its_batch() {
    let not = KeyCommand::BitOp { operation: BitOperation::Not, target: key("b"), sources: vec![key("a")] };
    let costly = script(vec![set_bit("m:ana:202503", 8, true), set_bit("a", u32::MAX, true), not]);
    let (before, after) = (
        || script(vec![set_bit("a", 1, true)]),
        || script(vec![set_bit("m:bo:202503", 8, true), set_bit("a", 1, true)]),
    );
    let (mut with, mut without) = (with_views(), with_views());
    let outcome = with.execute(Batch(vec![before(), costly, after()]), start());
    assert_eq!(format!("{outcome:?}"), format!("{:?}", without.execute(Batch(vec![before(), after()]), start())));
    assert_eq!(contents(&with), contents(&without));
}

#[test]
fn a_large_script_runs_again_if_a_key_that_it_writes_was_written_meanwhile() {
    for (written, outcome) in [("b", Ok(())), ("a", Err(Refusal::Outdated)), ("d:20250310", Err(Refusal::Outdated))] {
        let mut stored = with_views();
        let commands = vec![set_bit("a", 1, true), KeyCommand::Get(key("b")), set_bit("m:9:202503", 9, true)];
        let (confirm, events) = stored.prepare(LargeScript { script: script(commands), index: 0 }, start()).unwrap();
        stored.execute(Batch(vec![script(vec![set_bit(written, 9, true)])]), start()).unwrap();
        assert_eq!(stored.commit(confirm, events, start()).map(drop), outcome, "{written}");
    }
}

#[test]
fn sign_ins_outdate_a_large_script_only_if_it_uses_their_users_or_reads_their_view() {
    let count = || KeyCommand::Read(key("d:20250310"), Read::BitCount(None));
    let cases = [
        (set_bit("d:20250310", 8, true), None, true),
        (set_bit("m:bo:202503", 9, true), None, true),
        (set_bit("m:ana:202503", 3, true), None, false),
        (set_bit("d:20250310", 7, false), None, false),
        (set_bit("d:20250310", 8, true), Some(count()), false),
        (set_bit("d:20250310", 8, true), Some(KeyCommand::GetBit(key("d:20250310"), 8)), false),
    ];
    for (meanwhile, read, holds) in cases {
        let (mut stored, case) = (with_views(), format!("{meanwhile:?} beside {read:?}"));
        stored.execute(Batch(vec![script(vec![set_bit("d:20250310", 7, true)])]), start()).unwrap();
        let writes = [set_bit("d:20250310", 7, true), set_bit("d:20250310", 9, true), set_bit("m:ana:202503", 9, true)];
        let large = LargeScript { script: script(writes.into_iter().chain(read).collect()), index: 0 };
        let (confirm, events) = stored.prepare(large, start()).unwrap();
        stored.execute(Batch(vec![script(vec![meanwhile])]), start()).unwrap();
        assert_eq!(stored.commit(confirm, events, start()).err(), (!holds).then_some(Refusal::Outdated), "{case}");
    }
}

#[test]
fn a_large_script_that_sign_ins_have_overtaken_leaves_what_it_would_after_them() {
    let mut overtaken = 0;
    for seed in 0..300 {
        let signing = |seed, count| {
            let mut dice = Dice(Rng::with_seed(seed));
            let one = |_| set_bit(dice.pick(VIEW_KEYS), dice.pick([7, 8, 9]), !dice.one_in(4));
            script((0..count).map(one).collect())
        };
        let (mut stepwise, mut alone) = (with_views(), with_views());
        for stored in [&mut stepwise, &mut alone] {
            stored.execute(Batch(vec![signing(seed, 6)]), start()).unwrap();
        }
        let large = || LargeScript { script: signing(1_000 + seed, 2), index: 0 };
        let (confirm, events) = stepwise.prepare(large(), start()).unwrap();
        let before = stepwise.last_batch();
        for stored in [&mut stepwise, &mut alone] {
            stored.execute(Batch(vec![signing(2_000 + seed, 2)]), start()).unwrap();
        }
        let has_written = stepwise.last_batch() > before;
        let Ok(answers) = stepwise.commit(confirm, events, start()) else { continue };
        overtaken += u32::from(has_written);
        let expected = alone.execute_large(large(), start()).unwrap();
        assert_eq!(
            format!("{answers:?} {:?}", stepwise.audit),
            format!("{expected:?} {:?}", alone.audit),
            "seed {seed}"
        );
        assert_eq!(contents(&stepwise), contents(&alone), "seed {seed}");
    }
    assert!(overtaken > 50, "only {overtaken} were overtaken");
}

#[test]
fn a_large_script_runs_again_if_a_user_was_erased_meanwhile() {
    let mut stored = with_views();
    stored.execute(Batch(vec![script(vec![set_bit("a", 9, true)])]), start()).unwrap();
    let copy = KeyCommand::BitOp { operation: BitOperation::Or, target: key("b"), sources: vec![key("a")] };
    let (confirm, events) = stored.prepare(LargeScript { script: script(vec![copy]), index: 0 }, start()).unwrap();
    stored.execute_large(EraseUser(UserId::Numeric(9)), start()).unwrap();
    assert_eq!(stored.commit(confirm, events, start()).err(), Some(Refusal::Outdated));
}

#[test]
fn a_del_that_is_refused_for_a_locked_day_deletes_none_of_its_keys() {
    let mut stored = with_views();
    let writes = ["a", "d:20250310", "d:20250309"].map(|key| set_bit(key, 9, true));
    stored.execute(Batch(vec![script(writes.into())]), start()).unwrap();
    let patch = SettingsPatch { locked_through: Some("2025-03-09".parse().ok()), ..SettingsPatch::default() };
    let lock = Configure::new(Name::SIGN, patch);
    stored.execute_large(lock, start()).unwrap();
    let before = contents(&stored);

    let keys = || ["a", "d:20250310", "d:20250309"].map(key).into();
    let del = || script(vec![KeyCommand::Delete(keys()), KeyCommand::CountExisting(keys())]);
    let (on_writer, audit) = stored.execute(Batch(vec![del()]), start()).unwrap();
    let off_writer = stored.execute_large(LargeScript { script: del(), index: 0 }, start()).unwrap();
    for answers in [on_writer, off_writer] {
        assert!(matches!(answers[..], [Answer::Error(_), Answer::Integer(3)]), "{answers:?}");
    }
    assert_eq!((contents(&stored), audit), (before, Vec::new()));
}

#[test]
fn a_large_bitop_is_of_its_sources_as_they_are_when_it_commits_and_replays_so() {
    for (seed, operation) in (0..32).zip(OPERATIONS.into_iter().cycle()) {
        let mut dice = Dice(Rng::with_seed(seed));
        let sources = if operation == BitOperation::Not { &["a"][..] } else { &["a", "d:20250310", "b", "missing"] };
        let mut writes = || {
            let write =
                |_| (dice.pick(["a", "b", "d:20250310"]), dice.0.u32(..4) << 20 | dice.0.u32(..3), !dice.one_in(4));
            Vec::from_iter((0..8).map(write))
        };
        let batch = |writes: &[(&str, u32, bool)]| {
            Batch(vec![script(writes.iter().map(|&(key, offset, value)| set_bit(key, offset, value)).collect())])
        };
        let bit_op = script(vec![KeyCommand::BitOp {
            operation,
            target: key("a"),
            sources: sources.iter().copied().map(key).collect(),
        }]);
        let (earlier, meanwhile) = ([&[("a", 0, true), ("b", 0, true)], &writes()[..3]].concat(), writes());
        let (mut plain, mut large) = (with_views(), with_views());

        large.execute(batch(&earlier), start()).unwrap();
        let command = LargeBitOp::new(&bit_op, 0, &large.ledger, start()).unwrap();
        let (confirm, mut events) = large.prepare(command, start()).unwrap();
        large.precompute(&mut events, start());
        assert!(events.is_precomputed() && format::encode(&events.events()[0]).len() < 100);
        large.execute(batch(&meanwhile), start()).unwrap();
        let length = large.commit(confirm, events, start()).unwrap();

        plain.execute(batch(&[earlier, meanwhile].concat()), start()).unwrap();
        let expected = plain.execute_large(LargeScript { script: bit_op, index: 0 }, start()).unwrap();
        assert_eq!(format!("{length:?}"), format!("{expected:?}"), "seed {seed}");
        assert_eq!(contents(&large), contents(&plain), "seed {seed}");
        large.restart();
        assert_eq!(contents(&large), contents(&plain), "seed {seed}");
    }
}
