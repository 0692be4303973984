//! Changing an activity's settings, with the checks that its Redis views need: no key may mean two things.

use super::redis_view::GivenView;
use crate::{
    ledger::{
        Background, BitmapKey, Cost, Decision, LargeCommand, Ledger, LedgerSnapshot, Prepared, Refusal, Settings,
        Timestamp,
        activities::commands::{Configure, Rederived},
    },
    limits,
};

pub struct ConfigureWithViews {
    pub configure: Configure,
    /// A view claims keys that all activities share. A caller who may not change them can still send them as they are.
    pub may_change_views: bool,
}

impl ConfigureWithViews {
    /// The views that have to be checked.
    fn views(&self) -> &[GivenView] {
        self.configure.patch.redis_views.as_deref().filter(|_| self.may_change_views).unwrap_or_default()
    }

    fn check_may_change_views(&self, ledger: &Ledger) -> Result<(), Refusal> {
        let activity = ledger.activities.get(&self.configure.activity).ok();
        let present = activity.map(|activity| &activity.settings.redis_views[..]).unwrap_or_default();
        let differ = |sent: &[GivenView]| sent.iter().map(|given| &given.view).ne(present);
        refuse_if!(!self.may_change_views && self.configure.patch.redis_views.as_deref().is_some_and(differ),
            Forbidden::restricted_key_changes_views at "redis_views" => "a restricted key cannot change `redis_views`");
        Ok(())
    }

    /// Refuses a view that could be meant in two ways. A pattern that the activity already has keeps its meaning.
    fn check_meanings(&self, ledger: &LedgerSnapshot, now: Timestamp) -> Result<(), Refusal> {
        let Configure { activity, patch, default_zone, .. } = &self.configure;
        let new = Settings::from(*default_zone);
        let present = ledger.activities.get(activity).map_or(&new, |activity| &activity.settings);
        for (index, given) in self.views().iter().enumerate() {
            let invalid = |field, why: Refusal| why.at(&format!("redis_views[{index}].{field}"));
            if !present.redis_views.iter().any(|view| view.pattern == given.view.pattern) {
                given.view.pattern.check_placeholders().map_err(|why| invalid("pattern", why))?;
            }
            if given.lacks_first_offset {
                let today = present.patched(patch)?.today(now, None);
                return Err(invalid("first_offset", given.ask_for_first_offset(today)));
            }
        }
        Ok(())
    }

    fn check_overlaps(&self, ledger: &LedgerSnapshot) -> Result<(), Refusal> {
        let others = ledger.views.iter().filter(|(activity, _)| *activity != self.configure.activity);
        let mut taken: Vec<_> = others.map(|(activity, view)| (activity, &view.pattern)).collect();
        check_limit!(too_many_views_in_all at "redis_views" => "`redis_views` in all activities",
            taken.len() + self.views().len(), limits::REDIS_VIEWS)?;
        for (index, pattern) in self.views().iter().map(|given| &given.view.pattern).enumerate() {
            if let Some((activity, other)) = taken.iter().find(|(_, other)| pattern.overlaps(other)) {
                let why = refusal!(patterns_overlap =>
                    "`{pattern}` could match the same key as `{other}` of `{activity}`", pattern, other, activity);
                return Err(why.at(&format!("redis_views[{index}].pattern")));
            }
            taken.push((&self.configure.activity, pattern));
        }
        Ok(())
    }

    fn check_plain_key(&self, key: &BitmapKey) -> Result<(), Refusal> {
        match self.views().iter().map(|given| &given.view).find(|view| view.contents_of(key.as_ref()).is_ok()) {
            Some(view) => refuse!(NotEmpty::view_hides_key at "redis_views" =>
                "the pattern `{pattern}` matches the key `{key}`, which is a bitmap of its own: copy and delete that \
                 first", pattern = view.pattern, key = key.to_string()),
            None => Ok(()),
        }
    }
}

impl LargeCommand for ConfigureWithViews {
    type Reply = <Configure as LargeCommand>::Reply;
    /// What the views were checked against.
    type Basis = (LedgerSnapshot, Rederived);

    fn cost(&self, ledger: &Ledger) -> Cost {
        if self.views().is_empty() { self.configure.cost(ledger) } else { Cost::UNKNOWN }
    }

    fn target(&self) -> Option<&[u8]> {
        self.configure.target()
    }

    fn adds_data(&self) -> bool {
        self.configure.adds_data()
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<Self::Basis>, Refusal> {
        let Background { ledger, now, .. } = *background;
        if !self.views().is_empty() {
            self.check_meanings(ledger, now)?;
            self.check_overlaps(ledger)?;
            ledger.bitmaps.live_keys(b"", now).try_for_each(|key| self.check_plain_key(&key.into()))?;
        }
        let Prepared { events, basis } = self.configure.prepare(background)?;
        Ok(Prepared::new(events, (ledger.clone(), basis)))
    }

    fn confirm(
        &self,
        (checked, rederived): &Self::Basis,
        ledger: &Ledger,
        now: Timestamp,
    ) -> Result<Decision<Self::Reply>, Refusal> {
        self.check_may_change_views(ledger)?;
        if !checked.views.is_same_as(&ledger.views) {
            return Err(Refusal::Outdated);
        }
        let written = ledger.bitmaps.written_since(&checked.bitmaps);
        written
            .iter()
            .filter(|key| ledger.bitmaps.stored(key).is_some())
            .try_for_each(|key| self.check_plain_key(key))?;
        self.configure.confirm(rederived, ledger, now)
    }
}
