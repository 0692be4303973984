//! Erasing users from everything: what goes with them, and whether that still holds when the writer gets to it.

use hashbrown::HashSet;

use super::{
    dictionary::FIRST_TEXT_NUMBER,
    erased::Erasure,
    erased_badges::{badges_of, lines_of},
    holders::{Holders, with_data},
};
use crate::{
    bits::Bits,
    ledger::{
        AuditChange, Background, Cost, Decision, Event, LargeCommand, Ledger, LedgerSnapshot, Prepared, Refusal,
        Timestamp, UserId,
    },
};

/// Removes a user from everything, with what is left of the users who were merged into them. It works however full
/// the memory is.
pub struct EraseUser(pub UserId);

/// The same for many at once. It is refused if there is no memory to work it out beforehand.
pub struct EraseUsers(pub Vec<UserId>);

pub trait Erase: Send + Sync + 'static {
    fn ids(&self) -> &[UserId];
}

impl Erase for EraseUser {
    fn ids(&self) -> &[UserId] {
        std::slice::from_ref(&self.0)
    }
}

impl Erase for EraseUsers {
    fn ids(&self) -> &[UserId] {
        &self.0
    }
}

/// An erasure, and what it rests on.
pub struct ErasureBasis {
    pub erasure: Erasure,
    ledger: LedgerSnapshot,
    /// The users who were asked for, and the merged ids and badges that go too, since nobody else uses them.
    asked: Bits,
    unused: Bits,
    /// All the ids that were merged into those who were asked for.
    former: Bits,
    /// The numbers of all their badges, and those of `unused`.
    watched: Bits,
    /// The ids of them all, with a number or not.
    ids: HashSet<UserId>,
}

impl ErasureBasis {
    pub fn new(ids: &[UserId], background: &Background) -> ErasureBasis {
        let ledger = background.ledger;
        let asked = Bits::from_iter(background.numbers(ids.iter().cloned()).into_iter().flatten());
        let former = Bits::from_iter(asked.iter().flat_map(|user| ledger.former_ids.of(user)));
        let badges = badges_of(&asked, ledger);
        let mut keys = Vec::from_iter(ids.iter().flat_map(|id| ledger.access.keys_of_user(id)));
        keys.sort();
        keys.dedup();
        let mut erasure = Erasure { users: asked.clone(), keys, badges: lines_of(&badges, background) };

        // An id that has been used again since its merge may be somebody else's, and so may a badge.
        let mut watched = Bits::from_iter(erasure.badges.iter().map(|lines| lines.badge));
        let text_badges = watched.split_at(FIRST_TEXT_NUMBER).1;
        let spare_badges = text_badges.minus(&erasure.with_lines_left(&text_badges, ledger));
        let mut spare = Bits::from_iter(spare_badges.iter().filter(|badge| !ledger.former_ids.was_merged(*badge)));
        spare.add_all(&former);
        let spare = spare.minus(&asked);
        let is_unused = |user: &u64| {
            ledger.former_ids.of(*user).next().is_none()
                && ledger.former_ids.accounts_of(*user).all(|account| asked.contains(account))
                && ledger.access.keys_of_user(&ledger.text_ids.id(*user)).next().is_none()
        };
        let unused = Bits::from_iter(spare.minus(&with_data(ledger, &spare)).iter().filter(is_unused));
        erasure.users.add_all(&unused);
        erasure.badges.retain(|lines| !lines.serials.is_empty() && !erasure.users.contains(lines.badge));
        watched.add_all(&unused);

        let others = unused.iter().map(|user| ledger.text_ids.id(user)).chain(badges.into_iter().map(|(_, id, _)| id));
        let ids = ids.iter().cloned().chain(others).collect();
        ErasureBasis { erasure, ledger: ledger.clone(), watched: watched.minus(&asked), asked, unused, former, ids }
    }

    /// Whatever the users themselves have done since goes too. This looks for what would change who or what else goes.
    fn still_holds(&self, ledger: &Ledger) -> bool {
        let (then, now, Erasure { users, keys, .. }) = (&self.ledger, &ledger.snapshot(), &self.erasure);
        let mut newer = then.text_ids.next_number()..now.text_ids.next_number();
        let has_new_number = if newer.end - newer.start < self.ids.len() as u64 {
            newer.any(|number| self.ids.contains(&now.text_ids.id(number)))
        } else {
            self.ids.iter().any(|id| ledger.dictionary.number(id).is_some_and(|number| newer.contains(&number)))
        };
        let has_other_keys = now.access.keys_changed_since(&then.access).any(|id| {
            let owner = now.access.key(id).and_then(|key| key.restrictions.user.as_ref());
            owner.is_some_and(|owner| self.ids.contains(owner)) || keys.binary_search(&id).is_ok()
        });
        let has_other_badges = now.activities.iter().any(|activity| {
            let before = then.activities.0.get(&activity.name).map(|then| then.roster.clone()).unwrap_or_default();
            let mut changed = activity.roster.changed_since(&before).filter(|user| self.asked.contains(*user));
            changed.any(|user| {
                let [then, now] = [&before, &activity.roster].map(|roster| roster.get(user).map(|one| &one.badges[..]));
                then.unwrap_or_default() != now.unwrap_or_default()
            })
        });
        let mut merged_since = now.former_ids.changed_since(&then.former_ids).flatten();
        let nothing = Holders { activities: Vec::new(), bitmaps: Vec::new() };
        !(has_new_number
            || has_other_keys
            || has_other_badges
            || merged_since.any(|one| users.contains(one) || self.former.contains(one))
            || now.access.has_more_lines_of(&self.watched, &then.access)
            || !self.unused.is_empty() && nothing.updated(then, now, &self.unused).has_data())
    }
}

impl<E: Erase> LargeCommand for E {
    type Reply = ();
    type Basis = ErasureBasis;

    fn cost(&self, ledger: &Ledger) -> Cost {
        // Each id takes a copy of its chunk of the dictionary.
        let of_ids = Cost::of_tiles(self.ids().len());
        let numbers =
            self.ids().iter().filter(|_| of_ids <= Cost::ONE_COMMAND).flat_map(|id| ledger.dictionary.number(id));
        let former: usize = numbers.map(|user| ledger.former_ids.of(user).count()).sum();
        of_ids + Cost::of_lookups(Holders::lookups(ledger) * (self.ids().len() + 2 * former))
    }

    fn target(&self) -> Option<&[u8]> {
        None
    }

    fn adds_data(&self) -> bool {
        false
    }

    fn must_be_precomputed(&self) -> bool {
        self.ids().len() > 1
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<ErasureBasis>, Refusal> {
        let basis = ErasureBasis::new(self.ids(), background);
        let erasure = Some(&basis.erasure).filter(|erasure| !erasure.users.is_empty() || !erasure.keys.is_empty());
        Ok(Prepared::new(erasure.cloned().map(|erasure| Event::Erased { erasure }), basis))
    }

    fn confirm(&self, basis: &ErasureBasis, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        if !basis.still_holds(ledger) {
            return Err(Refusal::Outdated);
        }
        let users = Some(Vec::from_iter(basis.erasure.users.iter())).filter(|users| !users.is_empty());
        Ok(Decision { audit: users.map(AuditChange::ForgetUsers).into_iter().collect(), ..Decision::new([], ()) })
    }
}
