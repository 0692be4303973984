//! One caller, and every decision on what they may reach. A denial never tells whether what was asked for exists.

use std::sync::Arc;

use super::Scope;
use crate::{
    engine::{Actor, Engine, EngineError},
    ledger::{
        Activity, Day, DayRange, DayRef, History, Label, Member, Name, Refusal, UserId,
        access::stored_key::{Restrictions, Role, StoredKey},
        redis::KeyCommand,
        sets::expression::SetExpr,
    },
};

#[derive(Debug, thiserror::Error)]
pub enum Denied {
    /// There is no such key, or it has expired.
    #[error("the key is not valid")]
    UnknownKey,
    #[error("the token is refused: {0}")]
    BadToken(&'static str),
    #[error(transparent)]
    Forbidden(#[from] Refusal),
    /// The keys could not be read.
    #[error(transparent)]
    Unavailable(#[from] EngineError),
}

impl Denied {
    /// For a key or a terminal with `allow_from`.
    pub fn unknown_address() -> Denied {
        Denied::Forbidden(refusal!(Forbidden::unknown_address =>
            "the caller's address is unknown: a proxy must be in --trusted-proxy, and add it to `X-Forwarded-For`"))
    }
}

fn day_out_of_reach(user: &UserId) -> Refusal {
    refusal!(Forbidden::day_out_of_reach => "this key reaches only the days that `{user}` spends in its group", user)
}

#[derive(Clone)]
pub enum Caller {
    /// With a key from the flags, or with none where none is needed.
    Unrestricted(Role),
    Stored(Arc<StoredKey>),
    /// A user's own token, as the `punch` key that it stands for.
    Token(Arc<StoredKey>),
}

impl Caller {
    pub fn role(&self) -> Role {
        match self {
            Caller::Unrestricted(role) => *role,
            Caller::Stored(key) | Caller::Token(key) => key.role,
        }
    }

    pub fn restrictions(&self) -> &Restrictions {
        static NONE: Restrictions =
            Restrictions { activities: None, bitmap_prefix: None, group: None, user: None, allow_from: None };
        match self {
            Caller::Unrestricted(_) => &NONE,
            Caller::Stored(key) | Caller::Token(key) => &key.restrictions,
        }
    }

    pub fn actor(&self) -> Actor {
        match self {
            Caller::Unrestricted(_) => Actor::default(),
            Caller::Stored(key) | Caller::Token(key) => Actor::named(&key.name),
        }
    }

    /// True for a key of the flags, which belongs to whoever runs the service, and to no workspace.
    pub fn is_operator(&self) -> bool {
        matches!(self, Caller::Unrestricted(_))
    }

    pub fn check_is_operator(&self) -> Result<(), Denied> {
        refuse_if!(!self.is_operator(), Forbidden::concerns_all_workspaces =>
            "this concerns all workspaces, so it needs the admin key that the service was started with");
        Ok(())
    }

    pub fn check_scope(&self, needed: Scope) -> Result<(), Denied> {
        let role = self.role();
        refuse_if!(!needed.is_held_by(role, self.restrictions().user.is_some()), Forbidden::wrong_role =>
            "a key of kind `{role}` cannot do this: use `{needed}`", role,
            needed = needed.least_role().unwrap_or(Role::Read));
        Ok(())
    }

    /// For what concerns all data at once.
    pub fn check_unrestricted(&self) -> Result<(), Denied> {
        refuse_if!(self.restrictions().narrows_data(), Forbidden::restricted_key => "a restricted key cannot do this");
        Ok(())
    }

    pub fn check_activity(&self, name: &str) -> Result<(), Denied> {
        refuse_if!(!self.restrictions().reaches_activity(name), Forbidden::activity_out_of_reach =>
            "this key does not reach the activity `{activity:.80}`", activity = name);
        Ok(())
    }

    /// A name that is a view of an activity outside the key's reach is outside too, whatever it starts with.
    pub fn check_bitmap(&self, name: &str, engine: &Engine) -> Result<(), Denied> {
        let own = self.restrictions();
        let is_others_view = own.narrows_data()
            && engine.read_local(|ledger, _| {
                Ok(ledger.views.find(name).is_some_and(|view| !own.reaches_activity(view.activity.as_str())))
            })?;
        refuse_if!(!own.reaches_bitmap(name.as_bytes()) || is_others_view, Forbidden::bitmap_out_of_reach =>
            "this key does not reach the bitmap `{bitmap:.80}`", bitmap = name);
        Ok(())
    }

    /// The prefix of the bitmaps to list, when those with `wanted` are asked for. `None` if the key reaches no bitmap.
    pub fn narrow_prefix(&self, wanted: String) -> Result<Option<String>, Denied> {
        match &self.restrictions().bitmap_prefix {
            Some(own) if own.starts_with(&wanted) => Ok(Some(own.clone())),
            None if wanted.is_empty() && self.restrictions().narrows_data() => Ok(None),
            _ if self.restrictions().reaches_bitmap(wanted.as_bytes()) => Ok(Some(wanted)),
            _ => refuse!(Forbidden::prefix_out_of_reach at "prefix" =>
                "this key does not reach the bitmaps that start with `{prefix:.80}`", prefix = wanted),
        }
    }

    /// For what shows or changes any of an activity's users, and cannot be narrowed to some.
    pub fn check_all_users(&self) -> Result<(), Denied> {
        let Restrictions { group, user, .. } = self.restrictions();
        refuse_if!(group.is_some() || user.is_some(), Forbidden::concerns_all_users =>
            "this key reaches only some users, and this concerns all");
        Ok(())
    }

    /// The group that lists and reports must be narrowed to.
    pub fn group(&self) -> Option<&Label> {
        self.restrictions().group.as_ref()
    }

    pub fn check_group(&self, name: &str) -> Result<(), Denied> {
        refuse_if!(self.group().is_some_and(|own| own.as_str() != name), Forbidden::group_out_of_reach at "group" =>
            "this key does not reach the group `{group:.80}`", group = name);
        Ok(())
    }

    /// For each stretch of the user's days from the one to the other, whether they spend it in the key's group.
    fn stretches_in_group(&self, user: &UserId, days: [DayRef; 2], engine: &Engine) -> Result<Vec<bool>, Denied> {
        let activity = self.restrictions().activities.iter().flatten().next();
        let Some((activity, group)) = activity.zip(self.group()) else { return Ok(Vec::new()) };
        Ok(engine.read_local(|ledger, now| {
            let Ok(history @ History { member: Some(member), .. }) = &ledger.history(activity, user) else {
                return Ok(vec![false]);
            };
            let [first, last] = days.map(|day| day.resolve(history.today(now, None)));
            Ok(member.groups().within(first.through(last)).map(|(_, theirs)| theirs == Some(group)).collect())
        })?)
    }

    /// True if the key has a group, and the user is in it on any day from the one to the other.
    pub fn has_in_group(&self, user: &UserId, days: [DayRef; 2], engine: &Engine) -> Result<bool, Denied> {
        Ok(self.stretches_in_group(user, days, engine)?.contains(&true))
    }

    /// By the activity's day, as in the group's list of members. A user's own today can be another.
    fn has_in_group_today(&self, user: &UserId, engine: &Engine) -> Result<bool, Denied> {
        let Some(activity) = self.restrictions().activities.iter().flatten().next() else { return Ok(false) };
        Ok(engine.read_local(|ledger, now| {
            let is_in = |history: History| self.reaches_day(history.member, history.activity.settings.today(now, None));
            Ok(ledger.history(activity, user).is_ok_and(is_in))
        })?)
    }

    /// For a change of the days from the one to the other, which the user must all spend in the key's group.
    pub fn check_days(&self, user: &UserId, days: [DayRef; 2], engine: &Engine) -> Result<(), Denied> {
        let is_outside = self.stretches_in_group(user, days, engine)?.contains(&false);
        if is_outside { Err(day_out_of_reach(user).into()) } else { Ok(()) }
    }

    /// False if the key has a group, and the user does not spend that day in it.
    pub fn reaches_day(&self, member: Option<&Member>, day: Day) -> bool {
        self.group().is_none_or(|group| member.is_some_and(|member| member.groups().on(day) == Some(group)))
    }

    pub fn check_day(&self, history: &History, day: Day) -> Result<(), Refusal> {
        if self.reaches_day(history.member, day) { Ok(()) } else { Err(day_out_of_reach(history.id)) }
    }

    /// For users of the key's own activity. A key with a group reaches its present members.
    pub fn check_users<'a>(&self, users: impl IntoIterator<Item = &'a UserId>, engine: &Engine) -> Result<(), Denied> {
        let Restrictions { group, user: own, .. } = self.restrictions();
        if group.is_none() && own.is_none() {
            return Ok(());
        }
        for user in users {
            let is_reached = match own {
                Some(own) => own == user,
                None => self.has_in_group_today(user, engine)?,
            };
            refuse_if!(!is_reached, Forbidden::user_out_of_reach => "this key does not reach the user `{user}`", user);
        }
        Ok(())
    }

    /// As `check_users`, for a row of an upload, whose user is known only once its badge has been looked up.
    pub fn check_row(&self, history: &History, today: Day) -> Result<(), Refusal> {
        refuse_if!(!self.reaches_day(history.member, today), Forbidden::user_out_of_reach =>
            "this key does not reach the user `{user}`", user = history.id);
        Ok(())
    }

    /// Whether the caller may learn that the user with this number exists. All activities and bitmaps share their ids, so
    /// a restricted key knows only those whom the activity that it works on has met.
    pub fn may_know_of(&self, number: u64, activity: &Activity) -> bool {
        !self.restrictions().narrows_data()
            || activity.roster.get(number).is_some()
            || activity.signed_in(DayRange::ALL).any(|users| users.contains(number))
    }

    /// Refuses an expression with any operand outside the key's reach, and narrows its result to the key's group.
    pub fn narrow_set(&self, set: SetExpr, engine: &Engine) -> Result<SetExpr, Denied> {
        self.check_operands(&set, engine)?;
        let own_activity: Option<&Name> = self.restrictions().activities.iter().flatten().next();
        Ok(match own_activity {
            Some(activity) => set.in_group(activity, self.group().cloned()),
            None => set,
        })
    }

    fn check_operands(&self, set: &SetExpr, engine: &Engine) -> Result<(), Denied> {
        match set {
            SetExpr::Days { activity, .. }
            | SetExpr::Streak { activity, .. }
            | SetExpr::AtRisk { activity, .. }
            | SetExpr::FirstDay { activity, .. }
            | SetExpr::Roster { activity, .. } => self.check_activity(activity.as_str()),
            SetExpr::InGroup { activity, group, set } => {
                self.check_activity(activity.as_str()).and(self.check_group(group.as_str()))?;
                self.check_operands(set, engine)
            }
            SetExpr::Bitmap(name) => self.check_bitmap(name.as_str(), engine),
            SetExpr::Range { .. } => Ok(()),
            SetExpr::And(sets) | SetExpr::Or(sets) | SetExpr::Xor(sets) | SetExpr::Minus(sets) => {
                sets.iter().try_for_each(|set| self.check_operands(set, engine))
            }
        }
    }

    /// Whether a command of the Redis port names only keys that are within reach.
    pub fn reaches_keys_of(&self, command: &KeyCommand, engine: &Engine) -> Result<bool, EngineError> {
        let restrictions = self.restrictions();
        Ok(!restrictions.narrows_data()
            || engine.read_local(|ledger, _| Ok(restrictions.reaches_keys_of(command, &ledger.views)))?)
    }

    /// A `punch` key is in the hands of those whose days it records, so it cannot choose what the rules would decide.
    pub fn check_may_choose(&self, field: &str, is_given: bool) -> Result<(), Denied> {
        refuse_if!(is_given && self.role() == Role::Punch, Forbidden::punch_key_cannot_choose at field =>
            "a key of kind `punch` cannot give `{field}`", field);
        Ok(())
    }

    /// A token comes from the user's own device, which knows its zone.
    pub fn check_may_give_zone(&self, is_given: bool) -> Result<(), Denied> {
        self.check_may_choose("time_zone", is_given && !matches!(self, Caller::Token(_)))
    }

    /// A tablet's key signs only members. A user's own key signs that user, member or not.
    pub fn signs_only_members(&self) -> bool {
        self.role() == Role::Punch && self.restrictions().user.is_none()
    }
}
