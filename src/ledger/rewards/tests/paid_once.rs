//! Nothing is paid twice, and a grant never changes.

use std::collections::BTreeSet;

use super::{
    Verdict, assert_of_histories, ensure,
    game::Game,
    play, seeds,
    steps::{ACCOUNT, REWARDS, WEEK_DAYS, history},
    wallet::{Payment, UnitedCount, Wallet},
};
use crate::ledger::{Day, DayRange, rewards::reward::Measure};

/// The days that the payment's reward counts at all, in its month if that is what it counts.
fn period(Payment { day, terms, .. }: &Payment) -> DayRange {
    terms.days().overlap(if terms.when == Measure::MonthDays { day.month() } else { DayRange::ALL })
}

/// The days that can have counted towards the payment.
fn days_behind(wallet: &Wallet, payment @ Payment { day, terms, .. }: &Payment) -> DayRange {
    let end = |step| (1..).map(|days| *day + days * step).find(|day| !wallet.unbroken.contains(day)).unwrap() - step;
    let is_run = terms.when == Measure::Streak && !terms.in_weeks;
    period(payment).overlap(if is_run { end(-1).through(end(1)) } else { DayRange::ALL })
}

/// The fewest signed days that a payment needs for itself. After an edit the next threshold may be a day away, and
/// `lies_beyond_earlier_payments` says which that is.
fn price(payment: &Payment, previous: Option<&Payment>, last: &Payment) -> u32 {
    let terms = payment.terms;
    let steps = match previous {
        _ if (terms.from, terms.to) != (last.terms.from, last.terms.to) => return 1,
        Some(previous) if previous.terms != terms => return 1,
        None => terms.reaches,
        Some(_) if terms.when == Measure::Streak => terms.reaches.min(terms.every.unwrap_or(u32::MAX)),
        Some(_) => terms.every.unwrap_or(1_000),
    };
    if terms.in_weeks { WEEK_DAYS as u32 * steps } else { steps }
}

fn all_payments_have_days_of_their_own(wallet: &Wallet, all: &[&Payment], last: &Payment) -> Verdict {
    let days = days_behind(wallet, last);
    // A guest's were checked in the guest's own wallet, and only use up thresholds here.
    let paid = Vec::from_iter(all.iter().copied().filter(|one| days.contains(one.day) && one.earner == last.earner));
    let needed: u32 =
        paid.iter().enumerate().map(|(index, payment)| price(payment, paid[..index].last().copied(), last)).sum();
    let signed = wallet.ever_signed.range(days.first..=days.last).count() as u32;
    ensure(needed <= signed, || format!("{needed} days are needed for {paid:?}, and {signed} were signed"))
}

fn keeps_to_its_terms(payment @ Payment { terms, counted, .. }: &Payment) -> Verdict {
    let is_due = terms.days().contains(payment.day)
        && (payment.was_vip || !terms.for_vips)
        && (terms.reaches as usize..=counted.len()).contains(&payment.count());
    ensure(is_due, || format!("it is not due: {payment:?}"))
}

/// A payment that has counted some of the same days uses up the first threshold, and those up to its count.
fn lies_beyond_earlier_payments(earlier: &[&Payment], last: &Payment) -> Verdict {
    let (terms, days) = (last.terms, period(last));
    let (Some(start), Some(end)) = (last.counted.first(), last.counted.last()) else { return Ok(()) };
    let shares_days = |one: &&Payment| match terms.when {
        Measure::Streak => one.counted.last().is_some_and(|day| start.through(*end).contains(*day)),
        _ => one.terms.from == terms.from || !one.counted.is_disjoint(&last.counted),
    };
    let mut sharing = Vec::from_iter(earlier.iter().copied().filter(|one| days.contains(one.day)).filter(shares_days));
    if terms.when == Measure::Streak {
        sharing = Vec::from_iter(sharing.into_iter().max_by_key(|one| one.counted.last()));
    }
    for one in sharing {
        let counted = Vec::from_iter(one.counted.iter().filter(|day| days.contains(**day)));
        let gone = counted.iter().filter(|day| !last.counted.contains(day)).count();
        // Under the same thresholds a run goes on from the number of its grants, which may be owed one.
        let is_unedited = (one.terms.reaches, one.terms.every) == (terms.reaches, terms.every);
        // What a merge or a new `from` has made of the dropped days cannot be told from outside.
        let is_recounted =
            last.count() < last.counted.len() && (terms.when == Measure::Streak || one.terms.from != terms.from);
        let used = match terms.when {
            _ if is_recounted => 1,
            Measure::Streak if is_unedited => {
                let alike = earlier.iter().rev().take_while(|other| other.terms == terms);
                alike.filter(|other| other.earner == one.earner && other.counted.is_subset(&last.counted)).count()
            }
            _ => terms.reached(one.count().min(counted.len())),
        };
        let count = last.count() + if one.terms.from == terms.from { 0 } else { gone };
        ensure(terms.reached(count) > used.max(1), || format!("{one:?}\nhas used up {last:?}"))?;
    }
    Ok(())
}

fn lies_beyond_united_counts(wallet: &Wallet, last: &Payment) -> Verdict {
    let is_passed = |united: &&UnitedCount| {
        (united.offer, united.terms) == (last.offer, last.terms)
            && last.terms.when != Measure::Streak
            && period(last).contains(united.day)
            && wallet.payments[united.payments..].iter().any(|payment| payment.id == last.id)
            && last.count() <= united.count
    };
    let passed = wallet.united.iter().find(is_passed);
    ensure(passed.is_none(), || format!("{passed:?} has used up {last:?}"))
}

fn the_last_payment_is_owed(wallet: &Wallet, offer: usize) -> Verdict {
    let all = Vec::from_iter(wallet.payments.iter().filter(|payment| payment.offer == offer));
    // Those from before a merge have been checked, in the wallet of whoever earned them.
    let before_merge = &wallet.payments[..wallet.merged_payments];
    let is_new = |(last, _): &(&&Payment, _)| before_merge.iter().all(|old| old.id != last.id);
    let Some((last, earlier)) = all.split_last().filter(is_new) else { return Ok(()) };
    ensure(!last.terms.once || earlier.is_empty(), || format!("a reward for once is paid again: {last:?}"))?;
    keeps_to_its_terms(last)?;
    lies_beyond_earlier_payments(earlier, last)?;
    lies_beyond_united_counts(wallet, last)?;
    all_payments_have_days_of_their_own(wallet, &all, last)
}

pub(super) fn nothing_is_paid_twice(game: &Game) -> Verdict {
    let mut ids = BTreeSet::new();
    for wallet in &game.wallets {
        let repeated = wallet.payments.iter().find(|payment| !ids.insert(&payment.id));
        ensure(repeated.is_none(), || format!("the feed lists an id twice: {repeated:?}"))?;
        (0..REWARDS.len()).try_for_each(|offer| the_last_payment_is_owed(wallet, offer))?;
    }
    Ok(())
}

fn grants_read_as_they_were_paid(game: &Game) -> Verdict {
    for (player, wallet) in game.wallets.iter().enumerate() {
        let kept = wallet.payments.iter().filter(|payment| payment.day >= game.first_kept);
        let mut paid = Vec::from_iter(kept.map(|payment| (payment.id.clone(), payment.day, payment.payload.clone())));
        let history = game.history(player);
        let mut read = Vec::from_iter(
            history
                .grants_in(&crate::ledger::WorkspaceName::DEFAULT, game.first_kept.through(Day::LAST))
                .map(|grant| (grant.id, grant.day, grant.payload)),
        );
        [&mut paid, &mut read].into_iter().for_each(|grants| grants.sort_by(|a, b| a.0.cmp(&b.0)));
        ensure(paid == read, || {
            let (lost, new) =
                (paid.iter().find(|one| !read.contains(one)), read.iter().find(|one| !paid.contains(one)));
            format!("{} was paid {lost:?}, and reads {new:?}", wallet.user)
        })?;
    }
    Ok(())
}

#[test]
fn no_signed_day_counts_twice_towards_one_reward() {
    assert_of_histories(12, |steps| play(steps, nothing_is_paid_twice).map(drop));
}

#[test]
fn a_grant_reads_as_the_feed_listed_it_for_as_long_as_it_is_kept() {
    assert_of_histories(6, |steps| play(steps, grants_read_as_they_were_paid).map(drop));
}

#[test]
fn the_histories_earn_every_reward_and_drop_days() {
    let games = Vec::from_iter(seeds(6).map(|seed| play(&history(seed), |_| Ok(())).unwrap()));
    let payments = games.iter().flat_map(|game| &game.wallets[ACCOUNT].payments);
    assert_eq!(BTreeSet::from_iter(payments.map(|payment| payment.offer)), (0..REWARDS.len()).collect());
    assert!(games.iter().any(|game| game.first_kept > Day::FIRST));
}
