//! A punch is its badge's owner's by the day that it was made on. So it changes hands when the badge's dates change,
//! and when the rules that give it that day do.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::{
    derivation::Derivation,
    facts::{Origin, Punch, When},
    rederiving::ANY_ID,
};
use crate::ledger::{Activity, Day, DayRange, History, Mark, UserId};

/// The badges whose punches one change may give to somebody else. While nobody has a badge, its punches are those of
/// the user whose own id it is.
pub(super) struct Handover {
    /// Each with the number of that user, if they have one.
    badges: HashMap<UserId, Option<u64>>,
    own_ids: HashMap<u64, UserId>,
    /// The punches of other days stay where they are.
    days: DayRange,
}

impl Handover {
    pub fn new(badges: impl IntoIterator<Item = (UserId, Option<u64>)>, days: DayRange) -> Handover {
        let badges = HashMap::from_iter(badges);
        let own_ids = badges.iter().filter_map(|(id, user)| Some(((*user)?, id.clone()))).collect();
        Handover { badges, own_ids, days }
    }

    pub fn is_empty(&self) -> bool {
        self.badges.is_empty()
    }

    pub fn badges(&self) -> impl Iterator<Item = (&UserId, Option<u64>)> {
        self.badges.iter().map(|(id, user)| (id, *user))
    }

    /// The user's id, if it is one of the badges.
    pub fn own_id(&self, user: u64) -> Option<&UserId> {
        self.own_ids.get(&user)
    }

    /// True if it is one of the badges, and no user had it as their id.
    pub fn lacks_user(&self, id: &UserId) -> bool {
        self.badges.get(id) == Some(&None)
    }

    /// Whoever may have punches of the badge. Nobody, unless it is one of these.
    pub fn users_of<'a>(&self, activity: &'a Activity, badge: &UserId) -> impl Iterator<Item = u64> + use<'a> {
        let holders = activity.roster.badges.of(badge);
        let users = |own: Option<u64>| holders.iter().map(|(_, holder)| *holder).chain(own);
        self.badges.get(badge).copied().map(users).into_iter().flatten()
    }

    /// The user's punches that go to somebody else, each with its day, its badge and the member who has that.
    pub fn given_by(&self, user: u64, old: &Activity, new: &Activity) -> Vec<(Day, Punch, UserId, Option<u64>)> {
        let (history, mut given) = (History::new(old, &ANY_ID, Some(user)), Vec::new());
        let had = history.member.into_iter().flat_map(|member| member.badges.iter().map(|badge| &badge.id));
        let had = Vec::from_iter(had.chain(self.own_id(user)).filter(|id| self.badges.contains_key(*id)));
        let days = old.recorded_days(self.days).take_while(|_| !had.is_empty());
        for (day, _) in days.filter(|(_, marks)| marks.facts.contains(user) || marks.get(&Mark::Signed).contains(user))
        {
            let is_locked = new.settings.is_locked(day);
            let is_opened = !is_locked && old.settings.is_locked(day);
            let punches = history.facts_on(day).punches.into_iter();
            for punch in punches.filter(|punch| !punch.is_corrected() && (punch.is_held || !is_locked)) {
                let Some(id) = punch.badge.as_ref().or(self.own_id(user)).filter(|id| had.contains(id)).cloned() else {
                    continue;
                };
                let moved = old.settings.moved_time(&new.settings, day, &punch);
                let when = moved.map_or(punch.when, |(at, _)| When::At(at));
                let owner = new.owner_of(&id, day, when);
                if (is_opened || owner != old.owner_of(&id, day, punch.when))
                    && owner.or(self.badges[&id]) != Some(user)
                {
                    given.push((day, punch, id, owner));
                }
            }
        }
        given
    }

    /// Takes from a user's days what they give away, and adds what they get. Returns the days that this changes.
    pub fn apply(&self, derivation: &mut Derivation, own_id: Option<&UserId>, old: &Activity) -> Vec<Day> {
        let History { activity: new, number: user, member, .. } = *derivation.history;
        let mut changed = Vec::new();
        for (day, punch, ..) in user.into_iter().flat_map(|user| self.given_by(user, old, new)) {
            derivation.edit(day, |facts| facts.punches.extract_if(.., |known| *known == punch).count() > 0);
            changed.push(day);
        }
        let badges = member.into_iter().flat_map(|member| member.badges.iter().map(|badge| &badge.id));
        let givers = BTreeSet::from_iter(badges.chain(own_id).flat_map(|id| self.users_of(old, id)));
        for giver in givers.into_iter().filter(|giver| Some(*giver) != user) {
            for (day, punch, id, owner) in self.given_by(giver, old, new) {
                if owner.map_or(own_id != Some(&id), |owner| Some(owner) != user) {
                    continue;
                }
                // What was kept of the giver's day says nothing of anybody else's.
                let origin = match History::new(old, &ANY_ID, Some(giver)).facts_on(day).was_kept() {
                    true => Origin { stays: false, says_late: None, ..punch.origin },
                    false => punch.origin,
                };
                derivation.add(day, Punch { badge: owner.map(|_| id), ..Punch::new(punch.when, origin) });
                changed.push(day);
            }
        }
        changed
    }
}
