//! One day's facts of all users, in pages that are copied on write and stored as one record each.

use std::sync::Arc;

use imbl::ordmap::DiffItem;

use super::{
    facts::DayFacts,
    page::{FactsPage, USERS_PER_PAGE},
    times::Times,
};
use crate::{bits::Bits, cold::SharedPage};

pub type PageNo = u32;

pub fn page_of(user: u64) -> PageNo {
    (user / USERS_PER_PAGE as u64) as PageNo
}

fn place_of(user: u64) -> u16 {
    (user % USERS_PER_PAGE as u64) as u16
}

pub fn user_at(page: PageNo, place: u16) -> u64 {
    u64::from(page) * USERS_PER_PAGE as u64 + u64::from(place)
}

#[derive(Clone, Debug, Default)]
pub struct FactsPages(pub(in crate::ledger) imbl::OrdMap<PageNo, SharedPage<FactsPage>>);

impl FactsPages {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many users have facts.
    pub fn len(&self) -> usize {
        self.0.values().map(SharedPage::count).sum()
    }

    pub fn contains(&self, user: u64) -> bool {
        self.0.get(&page_of(user)).is_some_and(|page| page.read().contains(place_of(user)))
    }

    pub fn get(&self, user: u64) -> Option<DayFacts> {
        self.0.get(&page_of(user))?.read().get(place_of(user))
    }

    pub fn times(&self, user: u64) -> Option<Times> {
        self.0.get(&page_of(user))?.read().times(place_of(user))
    }

    /// Notes the user even if they have no facts, as a list of changes must.
    pub fn note(&mut self, user: u64, facts: &DayFacts) {
        let page = self.0.entry(page_of(user)).or_default();
        page.edit().set(place_of(user), facts);
    }

    pub fn set(&mut self, user: u64, facts: &DayFacts) {
        if !facts.is_empty() {
            return self.note(user, facts);
        }
        let Some(page) = self.0.get_mut(&page_of(user)).map(SharedPage::edit) else { return };
        page.remove(place_of(user));
        if page.is_empty() {
            self.0.remove(&page_of(user));
        }
    }

    /// Sets the facts of the users whom a page of changes has, and leaves the others theirs.
    pub fn set_all(&mut self, (number, changes): (PageNo, Arc<FactsPage>)) {
        /// Past this many, writing the page anew is quicker, and leaves no spare room in it.
        const FEW_USERS: usize = 64;
        if changes.len() <= FEW_USERS {
            return changes.iter().for_each(|(place, facts)| self.set(user_at(number, place), &facts));
        }
        let own = self.page(number).unwrap_or_default();
        let mut users = Vec::from_iter(own.iter().filter(|(place, _)| !changes.contains(*place)));
        users.extend(changes.iter().filter(|(_, facts)| !facts.is_empty()));
        users.sort_by_key(|(place, _)| *place);
        self.set_page(number, Arc::new(users.into_iter().collect()));
    }

    pub fn page(&self, number: PageNo) -> Option<Arc<FactsPage>> {
        self.0.get(&number).map(|page| page.read().into_owned())
    }

    pub fn set_page(&mut self, number: PageNo, page: Arc<FactsPage>) {
        if page.is_empty() {
            self.0.remove(&number)
        } else {
            self.0.insert(number, SharedPage::Warm(page))
        };
    }

    pub fn pages(&self) -> impl Iterator<Item = (PageNo, Arc<FactsPage>)> {
        self.0.iter().map(|(number, page)| (*number, page.read().into_owned()))
    }

    pub fn page_numbers(&self) -> impl ExactSizeIterator<Item = PageNo> {
        self.0.keys().copied()
    }

    /// What `read` finds in each page, by user.
    fn gather<T>(&self, read: impl Fn(&FactsPage) -> Vec<(u16, T)>) -> impl Iterator<Item = (u64, T)> {
        self.0.iter().flat_map(move |(number, page)| {
            read(&page.read()).into_iter().map(move |(place, found)| (user_at(*number, place), found))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, DayFacts)> {
        self.gather(|page| page.iter().collect())
    }

    pub fn users(&self) -> Bits {
        self.gather(|page| page.places().map(|place| (place, ())).collect()).map(|(user, ())| user).collect()
    }

    /// Those of the users who have facts.
    pub fn users_among(&self, users: &Bits) -> Bits {
        match users.len() < self.len() as u64 {
            true => users.iter().filter(|user| self.contains(*user)).collect(),
            false => self.users().and(users),
        }
    }

    pub fn all_times(&self) -> impl Iterator<Item = (u64, Times)> {
        self.gather(|page| page.all_times().collect())
    }

    /// The users with a held punch.
    pub fn holding(&self) -> impl Iterator<Item = u64> {
        self.gather(|page| page.holding().map(|place| (place, ())).collect()).map(|(user, ())| user)
    }

    /// The pages that were written since one was cloned from the other.
    pub fn changed_pages<'a>(&'a self, other: &'a FactsPages) -> impl Iterator<Item = PageNo> + 'a {
        self.0.diff(&other.0).map(|difference| match difference {
            DiffItem::Add(page, _) | DiffItem::Update { new: (page, _), .. } | DiffItem::Remove(page, _) => *page,
        })
    }

    /// The users whose facts differ in those pages.
    pub fn changed_users(&self, other: &FactsPages) -> Bits {
        let mut changed = Vec::new();
        for number in self.changed_pages(other) {
            let [one, other] = [self, other].map(|pages| pages.page(number).unwrap_or_default());
            changed.extend(one.changed_places(&other).map(|place| user_at(number, place)));
        }
        Bits::from_iter(changed)
    }
}

impl FromIterator<(PageNo, Arc<FactsPage>)> for FactsPages {
    fn from_iter<I: IntoIterator<Item = (PageNo, Arc<FactsPage>)>>(pages: I) -> FactsPages {
        let mut all = FactsPages::default();
        pages.into_iter().for_each(|(number, page)| all.set_page(number, page));
        all
    }
}
