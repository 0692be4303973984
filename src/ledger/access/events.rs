//! How the events of stored keys and terminals change the ledger.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    issuer::Issuer,
    registry::AccessRegistry,
    rejected_lines::RejectedLine,
    seen_lines::{SeenKey, SeenLine, SeenPage},
    terminal::{Serial, Terminal},
};
use crate::ledger::{Day, Ledger, Name, RecordKey, UserId, users::erased::Erasure};

impl Ledger {
    pub(in crate::ledger) fn access_mut(&mut self) -> &mut AccessRegistry {
        Arc::make_mut(&mut self.access)
    }

    pub(in crate::ledger) fn set_issuer(&mut self, name: &Name, issuer: Option<Arc<Issuer>>) {
        self.changes.note(RecordKey::Issuer(name.clone()));
        let issuers = &mut self.access_mut().issuers;
        match issuer {
            Some(issuer) => issuers.insert(name.clone(), issuer),
            None => issuers.remove(name),
        };
    }

    pub(in crate::ledger) fn set_terminal(&mut self, serial: &Serial, terminal: Option<Arc<Terminal>>) {
        self.changes.note(RecordKey::Terminal(serial.clone()));
        match terminal {
            Some(terminal) => _ = self.access_mut().terminals.insert(serial.clone(), terminal),
            None => {
                self.access_mut().terminals.remove(serial);
                self.forget_rejected_lines(serial, u64::MAX);
            }
        }
    }

    /// `most_kept` is for their page.
    pub(in crate::ledger) fn add_rejected_lines(
        &mut self,
        serial: &Serial,
        lines: &[RejectedLine<UserId>],
        most_kept: usize,
    ) {
        for line in lines {
            let user = line.user.as_ref().map(|user| self.intern(user));
            self.edit_rejected_page(serial, line.page(), |kept| {
                kept.push(line.clone().with_user(user).into());
                kept.drain(..kept.len().saturating_sub(most_kept));
            });
        }
    }

    pub(in crate::ledger) fn forget_rejected_lines(&mut self, serial: &Serial, through: u64) {
        let pages = self.access.rejected.pages(serial);
        let pages = pages.take_while(|(_, lines)| lines.first().is_none_or(|line| line.number <= through));
        let pages = Vec::from_iter(pages.map(|(page, lines)| (page, lines.clone())));
        for (page, _) in &pages {
            self.edit_rejected_page(serial, *page, |lines| lines.retain(|line| line.number > through));
        }
        self.garbage.add(pages);
    }

    pub(in crate::ledger) fn edit_rejected_page(
        &mut self,
        serial: &Serial,
        page: u64,
        change: impl FnOnce(&mut Vec<Arc<RejectedLine<u64>>>),
    ) {
        let (pages, key) = (&mut self.access_mut().rejected.0, (serial.clone(), page));
        let lines = Arc::make_mut(pages.entry(key.clone()).or_default());
        change(lines);
        if lines.is_empty() {
            pages.remove(&key);
        }
        self.changes.note(RecordKey::RejectedLines(key.0, page));
    }

    pub(in crate::ledger) fn add_seen_lines(&mut self, serial: &Serial, activity: &Name, lines: &[SeenLine]) {
        let mut days = BTreeMap::<_, Vec<_>>::new();
        for SeenLine { user, time, outcome } in lines {
            let user = user.as_ref().map(|user| self.intern(user));
            days.entry(time.day).or_default().push((time.slot, user, *outcome));
        }
        for (day, lines) in days {
            let key = SeenKey { serial: serial.clone(), day, activity: activity.clone() };
            self.edit_seen_page(key, |page| page.add(&lines));
        }
    }

    pub(in crate::ledger) fn forget_seen_lines(&mut self, activity: &Name) {
        for key in Vec::from_iter(self.access.seen.0.keys().filter(|key| key.activity == *activity).cloned()) {
            self.access_mut().seen.0.remove(&key);
            self.changes.note(RecordKey::SeenLines(key));
        }
    }

    /// A dropped day takes no punch, so the lines that counted on one need not be known any more.
    pub(in crate::ledger) fn forget_taken_lines(&mut self, activity: &Name, last_dropped: Day) {
        // Zones and night shifts put a punch up to three days after the date that its line shows.
        let is_dropped =
            |key: &SeenKey| key.activity == *activity && key.day.is_some_and(|day| day + 3 <= last_dropped);
        let pages = self.access.seen.0.iter().filter(|(key, page)| is_dropped(key) && page.read().has_taken());
        for key in Vec::from_iter(pages.map(|(key, _)| key.clone())) {
            self.edit_seen_page(key, SeenPage::forget_taken);
        }
    }

    fn edit_seen_page(&mut self, key: SeenKey, change: impl FnOnce(&mut SeenPage)) {
        let pages = &mut self.access_mut().seen.0;
        let page = pages.entry(key.clone()).or_default().edit();
        change(page);
        if page.0.is_empty() {
            pages.remove(&key);
        }
        self.changes.note(RecordKey::SeenLines(key));
    }

    /// `pages` are the records that the erasure changes.
    pub(in crate::ledger) fn erase_lines(&mut self, erasure: &Erasure, pages: Vec<RecordKey>) {
        for page in pages {
            match page {
                RecordKey::RejectedLines(serial, page) => {
                    self.edit_rejected_page(&serial, page, |lines| {
                        lines.retain(|line| !erasure.takes_rejected(&serial, line))
                    });
                }
                RecordKey::SeenLines(key) => {
                    let kept = |user| (!erasure.takes_seen(&key, user)).then_some(user);
                    self.edit_seen_page(key.clone(), |page| page.renumber(kept));
                }
                _ => {}
            }
        }
    }
}
