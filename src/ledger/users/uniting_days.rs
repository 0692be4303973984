//! Uniting two users' days: the guest's facts join the account's, and are judged by the account's rules.

use std::collections::BTreeSet;

use super::uniting::USER;
use crate::ledger::{
    Day, DayRange, History, Mark,
    core::editor::Editor,
    punches::{
        change_numbers::ChangeNo,
        decisions::Decided,
        derivation::{DayResult, Derivation},
        facts::{DayFacts, Punch, Verdict, When},
        judging::Judging,
    },
};

/// `editor` has the account alone, and `days` are the guest's.
pub(super) fn unite_days(editor: &mut Editor, account: &History, guest: &History, days: &BTreeSet<Day>) {
    let has_marks = |history: &History, day| {
        history.activity.day(day).is_some_and(|marks| marks.derived().any(|(_, users)| history.is_in(users)))
    };
    let has_facts = |day| account.on(day).has_facts() || guest.on(day).has_facts();
    let brought = days.iter().copied().filter(|day| has_marks(guest, *day) || guest.on(*day).has_facts());
    // A day that only the guest has, as bits alone, moves as it is, with what an undo of its uploads needs.
    let (plain, derived): (Vec<Day>, Vec<Day>) =
        brought.partition(|day| !has_facts(*day) && !has_marks(account, *day) && guest.kept_grants(*day).is_empty());
    for day in plain {
        let sets = guest.activity.day(day).into_iter().flat_map(|marks| marks.all_sets());
        let moves = |mark: &Mark| mark.is_derived() || matches!(mark, Mark::Upload(_) | Mark::Confirmed);
        sets.filter(|(mark, users)| moves(mark) && guest.is_in(users))
            .for_each(|(mark, _)| editor.mark(day, mark.clone(), USER, true));
    }
    let with_grants = days.iter().copied().filter(|day| !guest.kept_grants(*day).is_empty());
    let derived = BTreeSet::from_iter(derived.into_iter().chain(with_grants));

    let results = derive(&History::new(editor.activity, account.id, Some(USER)), account, guest, &derived);
    for DayResult { day, facts, marks } in results {
        marks.into_iter().for_each(|(mark, value)| editor.mark(day, mark, USER, value));
        facts
            .iter()
            .filter(|facts| has_facts(day) || !marks_tell_all(facts))
            .for_each(|facts| editor.set_facts(day, USER, facts));
    }
    // A punch may count for another day under the account's shifts. What its old day has earned must not be earned again.
    for day in account.signed_days(DayRange::ALL).chain(guest.signed_days(DayRange::ALL)) {
        if !editor.activity.signed(day).contains(USER) {
            editor.mark(day, Mark::WasSigned, USER, true);
        }
    }
}

/// True if a day that had only bits loses nothing by staying so.
fn marks_tell_all(facts: &DayFacts) -> bool {
    let is_plain = |punch: &Punch| punch.at().is_none() && punch.counts() && punch.origin.change == ChangeNo::NONE;
    facts.decisions.is_empty() && facts.punches.iter().all(is_plain)
}

fn derive(united: &History, account: &History, guest: &History, days: &BTreeSet<Day>) -> Vec<DayResult> {
    let mut derivation = Derivation::new(united);
    for &day in days {
        derivation.edit(day, |facts| {
            unite_facts(facts, day, account, guest);
            true
        });
    }
    // A membership that is taken over brings new rules to the account's own days too.
    let own =
        united.activity.recorded_days(DayRange::ALL).map(|(day, _)| day).filter(|_| united.member != account.member);
    let all = own.chain(days.iter().copied());
    if let Some((first, last)) = all.clone().min().zip(all.max()) {
        derivation.follow_rules(account, first.through(last));
    }
    // What was decided about one user's day was not about the other's sign-in.
    for &day in days {
        let facts = derivation.facts(day);
        let has_void_punch = facts.punches.iter().any(|punch| punch.is_void);
        let has_moved = |one: &History| one.on(day).times().is_some() && !has_void_punch;
        let signer = [account, guest].into_iter().find(|one| one.signed(day) && !has_moved(one));
        if let Some(signer) = signer.filter(|_| !Judging::new(united, day, facts).marks().contains(&Mark::Signed)) {
            let verdict = match () {
                () if signer.has(day, Mark::MadeUp) => Verdict::MadeUp,
                () => Verdict::of_lateness(Some(signer.has(day, Mark::Late))),
            };
            derivation.decide(day, ChangeNo::NONE, Decided::SignedIn(verdict));
            derivation.derive(day.through(day));
        }
    }
    derivation.results()
}

/// `facts` are the account's.
fn unite_facts(facts: &mut DayFacts, day: Day, account: &History, guest: &History) {
    let brought = guest.facts_on(day);
    // A correction's times come back with its decision.
    brought.punches.into_iter().filter(|punch| !punch.is_corrected()).for_each(|punch| _ = facts.add(punch));
    // The account's decisions come last, so that they stand where the two disagree.
    facts.decisions.splice(..0, brought.decisions);
    if [account, guest].iter().any(|one| one.signed(day) && !one.has(day, Mark::MadeUp)) {
        facts.punches.retain(|punch| punch.when != When::Day(Verdict::MadeUp));
        facts.decisions.retain(|decision| decision.what != Decided::SignedIn(Verdict::MadeUp));
    }
    // An id that was erased and used again can bring a grant that the account has.
    let (mut grants, brought) = (account.kept_grants(day), guest.kept_grants(day));
    if !brought.is_empty() {
        let known = Vec::from_iter(grants.iter().map(|grant| grant.id));
        grants.extend(brought.into_iter().filter(|grant| !known.contains(&grant.id)));
        facts.decisions.retain(|decision| !matches!(decision.what, Decided::Granted(_)));
        grants.into_iter().for_each(|grant| facts.decide(ChangeNo::NONE, Decided::Granted(grant)));
    }
}
