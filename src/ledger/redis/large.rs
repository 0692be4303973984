//! The writes of the Redis port that are too costly for the writer.

use std::sync::Arc;

use super::{
    command::{Answer, KeyCommand},
    draft::Draft,
    redis_view::KeyContents,
    script::Script,
    view_use::ViewUse,
};
use crate::ledger::{
    AuditChange, Background, BitmapKey, Cost, Decision, Event, LargeCommand, Ledger, LedgerSnapshot, Prepared, Refusal,
    Timestamp,
    bitmaps::combination::{Combination, Source},
};

/// A transaction, or one command, that runs on a snapshot. What it only reads is as of that snapshot. It runs again if a
/// plain key that it writes has been written since, or what it uses of an activity that it writes, or a user has been erased.
pub struct LargeScript {
    pub script: Arc<Script>,
    /// The command to run, unless the script is a transaction.
    pub index: usize,
}

pub struct ScriptBasis {
    snapshot: LedgerSnapshot,
    /// The plain keys that it may write, whether or not it then did.
    keys: Vec<BitmapKey>,
    views: ViewUse,
    audit: Vec<AuditChange>,
    answers: Vec<Answer>,
    flushes: bool,
}

impl LargeCommand for LargeScript {
    type Reply = Vec<Answer>;
    type Basis = ScriptBasis;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::UNKNOWN
    }

    fn target(&self) -> Option<&[u8]> {
        self.script.part_at(self.index).iter().flat_map(KeyCommand::written_keys).next().map(AsRef::as_ref)
    }

    fn adds_data(&self) -> bool {
        self.script.part_at(self.index).iter().any(KeyCommand::adds_data)
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<ScriptBasis>, Refusal> {
        let (commands, mut draft) = (self.script.part_at(self.index), Draft::in_background(background));
        let answers = self.script.run_costly(self.index, &mut draft)?;
        let (audit, events) = (draft.take_audit(), draft.into_events());
        let written = commands.iter().flat_map(KeyCommand::written_keys);
        let mut keys = Vec::from_iter(written.filter(|key| background.ledger.views.find(key).is_none()).cloned());
        keys.sort_unstable();
        keys.dedup();
        let flushes = commands.iter().any(|command| matches!(command, KeyCommand::Flush));
        let views = ViewUse::of(commands, background);
        let basis = ScriptBasis { snapshot: background.ledger.clone(), keys, views, audit, answers, flushes };
        Ok(Prepared { events, basis })
    }

    fn confirm(&self, basis: &ScriptBasis, ledger: &Ledger, _: Timestamp) -> Result<Decision<Vec<Answer>>, Refusal> {
        let then = &basis.snapshot;
        ledger.check_no_erasure_since(then.last_erasure)?;
        // The audit entries name new ids by the numbers that were next.
        let same_numbers = basis.audit.is_empty()
            || !basis.views.has_new_ids()
            || then.text_ids.next_number() == ledger.dictionary.text_ids().next_number();
        let no_bitmap_written = then.bitmaps.is_same_as(&ledger.bitmaps);
        let same_keys = || basis.keys.iter().all(|key| then.bitmaps.stored(key) == ledger.bitmaps.stored(key));
        let still_holds = then.views.is_same_as(&ledger.views)
            && then.bitmaps.segments == ledger.bitmaps.segments
            && same_numbers
            && basis.views.still_holds(then, ledger)
            && (no_bitmap_written || !basis.flushes && same_keys());
        let decision = || Decision { events: Vec::new(), audit: basis.audit.clone(), reply: basis.answers.clone() };
        still_holds.then(decision).ok_or(Refusal::Outdated)
    }
}

/// A BITOP whose result would take longer to journal than to work out. The journal gets only the operation, and each
/// replica works it out for itself.
pub struct LargeBitOp {
    script: Arc<Script>,
    index: usize,
    target: BitmapKey,
    cost: Cost,
}

/// `None` unless the command is a BITOP to a plain key, all of whose sources are sets that are stored.
fn combination_of(command: &KeyCommand, ledger: &LedgerSnapshot, now: Timestamp) -> Option<Combination> {
    let KeyCommand::BitOp { operation, target, sources } = command else { return None };
    let source = |key: &BitmapKey| match ledger.views.find(key) {
        None => Some(ledger.bitmaps.get(key, now).map_or(Source::Missing, |_| Source::Bitmap(key.clone()))),
        Some(view) => match view.contents {
            KeyContents::Day(day) => Some(Source::SignedDay(view.activity.clone(), day)),
            KeyContents::User(..) => None,
        },
    };
    let sources = sources.iter().map(source).collect::<Option<_>>()?;
    ledger.views.find(target).is_none().then_some(Combination { operation: *operation, sources })
}

impl LargeBitOp {
    /// `None` for any other command, and for a BITOP so large that redoing it, when its sources are written meanwhile,
    /// could hold up the writer for more than a batch. Also for a target that must not be deleted, as an empty result would.
    pub fn new(script: &Arc<Script>, index: usize, ledger: &Ledger, now: Timestamp) -> Option<LargeBitOp> {
        let ([command], snapshot) = (script.part_at(index), ledger.snapshot()) else { return None };
        let cost = combination_of(command, &snapshot, now)?.operands(&snapshot).cost();
        let target = command.written_keys().first()?.clone();
        (cost <= Cost::ONE_BATCH && ledger.bitmaps.check_may_go(&target).is_ok()).then(|| LargeBitOp {
            script: script.clone(),
            index,
            target,
            cost,
        })
    }

    fn combination(&self, ledger: &LedgerSnapshot, now: Timestamp) -> Result<Combination, Refusal> {
        combination_of(&self.script.commands[self.index], ledger, now).ok_or_else(
            || refusal!(views_changed => "`redis_views` changed while the BITOP was under way: send it again"),
        )
    }
}

impl LargeCommand for LargeBitOp {
    type Reply = Vec<Answer>;
    type Basis = Combination;

    fn cost(&self, _: &Ledger) -> Cost {
        self.cost
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.target.as_ref())
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Combination>, Refusal> {
        let combination = self.combination(background.ledger, background.now)?;
        let event = Event::BitsCombined { bitmap: self.target.clone(), combination: combination.clone() };
        Ok(Prepared { events: vec![event], basis: combination })
    }

    fn confirm(&self, basis: &Combination, ledger: &Ledger, now: Timestamp) -> Result<Decision<Vec<Answer>>, Refusal> {
        let snapshot = ledger.snapshot();
        if self.combination(&snapshot, now)? != *basis {
            return Err(Refusal::Outdated);
        }
        let length_bytes = basis.operands(&snapshot).length_bytes;
        if length_bytes == 0 {
            ledger.bitmaps.check_may_go(&self.target)?;
        }
        Ok(Decision::new([], vec![length_bytes.into()]))
    }
}
