//! Changing an activity's settings, with the checks that its Redis views need: no key may mean two things.

use imbl::ordmap::DiffItem;

use super::{Command, Configure, Decision, LargeCommand, Prepared};
use crate::{
    ledger::{Background, BitmapKey, Cost, Ledger, LedgerSnapshot, RedisView, Refusal, Restrictions, Timestamp},
    limits,
};

/// With the restrictions of the caller, whose views must not reach, or tell of, what is outside them.
pub struct ConfigureWithViews(pub Configure, pub Restrictions);

impl ConfigureWithViews {
    fn views(&self) -> &[RedisView] {
        self.0.patch.redis_views.as_deref().unwrap_or_default()
    }

    fn check_overlaps(&self, ledger: &LedgerSnapshot) -> Result<(), Refusal> {
        let others = ledger.views.iter().filter(|(activity, _)| *activity != self.0.activity);
        let mut taken: Vec<_> = others.map(|(activity, view)| (activity, &view.pattern)).collect();
        Refusal::check_limit(taken.len() + self.views().len(), limits::REDIS_VIEWS, "`redis_views` in all activities")?;
        for (index, RedisView { pattern, .. }) in self.views().iter().enumerate() {
            let is_new =
                !ledger.views.iter().any(|(activity, view)| *activity == self.0.activity && view.pattern == *pattern);
            let text = pattern.to_string();
            if is_new && !self.1.reaches_bitmap(text.split('{').next().unwrap_or_default().as_bytes()) {
                let why = format!(
                    "redis_views[{index}].pattern: this key can only add patterns that start with its `bitmap_prefix`"
                );
                return Err(Refusal::OutOfReach(why));
            }
            if let Some((activity, other)) = taken.iter().find(|(_, other)| pattern.overlaps(other)) {
                if !self.1.reaches_activity(activity.as_str()) {
                    return Err(Refusal::OutOfReach(format!(
                        "redis_views[{index}].pattern: another activity has such keys"
                    )));
                }
                return Err(Refusal::Invalid(format!(
                    "redis_views[{index}].pattern: `{pattern}` could match the same key as `{other}` of `{activity}`"
                )));
            }
            taken.push((&self.0.activity, pattern));
        }
        Ok(())
    }

    fn check_plain_key(&self, key: &BitmapKey) -> Result<(), Refusal> {
        match self.views().iter().find(|view| view.contents_of(key.as_ref()).is_ok()) {
            Some(_) if !self.1.reaches_bitmap(key.as_ref()) => {
                Err(Refusal::OutOfReach("`redis_views` would hide a bitmap that this key does not reach".into()))
            }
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
        if self.views().is_empty() { self.0.cost() } else { Cost::UNKNOWN }
    }

    fn target(&self) -> Option<&[u8]> {
        None
    }

    fn adds_data(&self) -> bool {
        self.0.adds_data()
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
        if !checked.views.is_same_as(&ledger.views) {
            return Err(Refusal::Outdated);
        }
        for difference in checked.bitmaps.all.diff(&ledger.bitmaps.all) {
            if let DiffItem::Add(key, _) | DiffItem::Update { new: (key, _), .. } = difference {
                self.check_plain_key(key)?;
            }
        }
        self.0.decide(ledger, now)
    }
}
