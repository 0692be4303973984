//! Version 2's layouts of punch times, with their conversions.
//!
//! A time is a number of seconds, counted from 2^19 seconds before the start of its day in UTC.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ledger::{
    self as domain, DaySecond, Hours,
    format::{Layout, stored},
    state::day_times::{self, USERS_PER_PAGE},
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PunchTimes {
    earliest: u32,
    latest: u32,
    judging: Judging,
}

/// What many users' times have in common.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Judging {
    starts: Option<u32>,
    grace_minutes: u16,
    ends: Option<u32>,
    arrival: Arrival,
    first_is_corrected: bool,
    last_is_corrected: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Arrival {
    Earliest,
    None,
    At(u32),
}

impl Layout<domain::PunchTimes> for PunchTimes {
    fn from_domain(times: &domain::PunchTimes) -> Option<PunchTimes> {
        let domain::PunchTimes { earliest, latest, arrival, hours, first_is_corrected, last_is_corrected } = *times;
        let Hours { starts, grace_minutes, ends } = hours;
        let [starts, ends] = [starts, ends].map(|time| time.map(DaySecond::to_bits));
        let arrival = arrival
            .map_or(Arrival::None, |at| if at == earliest { Arrival::Earliest } else { Arrival::At(at.to_bits()) });
        let judging = Judging { starts, grace_minutes, ends, arrival, first_is_corrected, last_is_corrected };
        Some(PunchTimes { earliest: earliest.to_bits(), latest: latest.to_bits(), judging })
    }

    fn into_domain(self) -> Option<domain::PunchTimes> {
        let Judging { starts, grace_minutes, ends, arrival, first_is_corrected, last_is_corrected } = self.judging;
        let arrival = match arrival {
            Arrival::Earliest => Some(self.earliest),
            Arrival::None => None,
            Arrival::At(time) => Some(time),
        };
        let [starts, ends, arrival] = [starts, ends, arrival].map(|time| time.map(DaySecond::from_bits));
        let [earliest, latest] = [self.earliest, self.latest].map(DaySecond::from_bits);
        let hours = Hours { starts, grace_minutes, ends };
        Some(domain::PunchTimes { earliest, latest, arrival, hours, first_is_corrected, last_is_corrected })
    }
}

/// Like a tile, it only wraps the domain's value, which serde converts at the moment that it is written or read.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "PageLayout", try_from = "PageLayout")]
pub struct TimesPage(Arc<day_times::TimesPage>);

#[derive(Default, Serialize, Deserialize)]
struct PageLayout {
    judgings: Vec<Judging>,
    /// A user's place in the page, an index into `judgings`, and the earliest and the latest punch.
    entries: Vec<(u16, u16, u32, u32)>,
}

impl From<TimesPage> for PageLayout {
    fn from(TimesPage(page): TimesPage) -> PageLayout {
        let mut layout = PageLayout::default();
        for (place, times) in page.iter().filter_map(|(place, times)| Some((place, stored::<_, PunchTimes>(&times)?))) {
            let index = layout.judgings.iter().position(|known| *known == times.judging).unwrap_or_else(|| {
                layout.judgings.push(times.judging);
                layout.judgings.len() - 1
            });
            layout.entries.push((place, index as u16, times.earliest, times.latest));
        }
        layout
    }
}

impl TryFrom<PageLayout> for TimesPage {
    type Error = &'static str;

    fn try_from(PageLayout { judgings, entries }: PageLayout) -> Result<TimesPage, Self::Error> {
        let entry = |(place, index, earliest, latest): (u16, u16, u32, u32)| {
            let times = PunchTimes { earliest, latest, judging: *judgings.get(usize::from(index))? }.into_domain()?;
            (usize::from(place) < USERS_PER_PAGE).then_some((place, times))
        };
        let entries: Vec<_> = entries.into_iter().map(entry).collect::<Option<_>>().ok_or("not a page of times")?;
        Ok(TimesPage(Arc::new(entries.into_iter().collect())))
    }
}

impl Layout<Arc<day_times::TimesPage>> for TimesPage {
    fn from_domain(page: &Arc<day_times::TimesPage>) -> Option<TimesPage> {
        Some(TimesPage(page.clone()))
    }

    fn into_domain(self) -> Option<Arc<day_times::TimesPage>> {
        Some(self.0)
    }
}

/// The pages of each of the upload's days, in their order.
pub(super) fn times_of(punches: &domain::Punches) -> Vec<Vec<(u32, TimesPage)>> {
    let pages = |rows: &domain::DayPunches| {
        rows.times.pages().map(|(number, page)| (number, TimesPage(page.clone()))).collect()
    };
    punches.days().values().map(pages).collect()
}

pub(super) fn with_times(mut punches: domain::Punches, times: Vec<Vec<(u32, TimesPage)>>) -> Option<domain::Punches> {
    (punches.days().len() == times.len()).then_some(())?;
    for (rows, pages) in punches.days_mut().zip(times) {
        pages.into_iter().for_each(|(number, TimesPage(page))| rows.times.set_page(number, page));
    }
    Some(punches)
}
