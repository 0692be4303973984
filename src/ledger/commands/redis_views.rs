//! Changing an activity's settings, with the checks that its Redis views need: no key may mean two things.

use imbl::ordmap::DiffItem;

use super::{Command, Configure, Decision, LargeCommand, Prepared};
use crate::{
    ledger::{Background, BitmapKey, Cost, Ledger, LedgerSnapshot, RedisView, Refusal, Timestamp},
    limits,
};

pub struct ConfigureWithViews {
    pub configure: Configure,
    /// A view claims keys that all activities share. A caller who may not change them can still send them as they are.
    pub may_change_views: bool,
}

impl ConfigureWithViews {
    /// The views that have to be checked.
    fn views(&self) -> &[RedisView] {
        self.configure.patch.redis_views.as_deref().filter(|_| self.may_change_views).unwrap_or_default()
    }

    fn check_may_change_views(&self, ledger: &Ledger) -> Result<(), Refusal> {
        let activity = ledger.activities.get(&self.configure.activity).ok();
        let present = activity.map(|activity| &activity.settings.redis_views[..]).unwrap_or_default();
        if !self.may_change_views && self.configure.patch.redis_views.as_deref().is_some_and(|sent| sent != present) {
            return Err(Refusal::OutOfReach("a restricted key cannot change `redis_views`".into()));
        }
        Ok(())
    }

    fn check_overlaps(&self, ledger: &LedgerSnapshot) -> Result<(), Refusal> {
        let others = ledger.views.iter().filter(|(activity, _)| *activity != self.configure.activity);
        let mut taken: Vec<_> = others.map(|(activity, view)| (activity, &view.pattern)).collect();
        Refusal::check_limit(taken.len() + self.views().len(), limits::REDIS_VIEWS, "`redis_views` in all activities")?;
        for (index, RedisView { pattern, .. }) in self.views().iter().enumerate() {
            if let Some((activity, other)) = taken.iter().find(|(_, other)| pattern.overlaps(other)) {
                return Err(Refusal::Invalid(format!(
                    "redis_views[{index}].pattern: `{pattern}` could match the same key as `{other}` of `{activity}`"
                )));
            }
            taken.push((&self.configure.activity, pattern));
        }
        Ok(())
    }

    fn check_plain_key(&self, key: &BitmapKey) -> Result<(), Refusal> {
        match self.views().iter().find(|view| view.contents_of(key.as_ref()).is_ok()) {
            Some(view) => Err(Refusal::ViewHidesKey { pattern: view.pattern.to_string(), key: key.clone() }),
            None => Ok(()),
        }
    }
}

impl LargeCommand for ConfigureWithViews {
    type Reply = <Configure as Command>::Reply;
    /// What the views were checked against.
    type Basis = LedgerSnapshot;

    fn cost(&self, _: &Ledger) -> Cost {
        if self.views().is_empty() { self.configure.cost() } else { Cost::UNKNOWN }
    }

    fn target(&self) -> Option<&[u8]> {
        None
    }

    fn adds_data(&self) -> bool {
        self.configure.adds_data()
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<LedgerSnapshot>, Refusal> {
        let Background { ledger, now, .. } = *background;
        if !self.views().is_empty() {
            self.check_overlaps(ledger)?;
            let mut live = ledger.bitmaps.all.iter().filter(|(_, bitmap)| bitmap.is_live(now));
            live.try_for_each(|(key, _)| self.check_plain_key(key))?;
        }
        Ok(Prepared::new([], ledger.clone()))
    }

    fn confirm(
        &self,
        checked: &LedgerSnapshot,
        ledger: &Ledger,
        now: Timestamp,
    ) -> Result<Decision<Self::Reply>, Refusal> {
        self.check_may_change_views(ledger)?;
        if !checked.views.is_same_as(&ledger.views) {
            return Err(Refusal::Outdated);
        }
        for difference in checked.bitmaps.all.diff(&ledger.bitmaps.all) {
            if let DiffItem::Add(key, _) | DiffItem::Update { new: (key, _), .. } = difference {
                self.check_plain_key(key)?;
            }
        }
        self.configure.decide(ledger, now)
    }
}
