//! What the targets in `fuzz/` call. Each function takes any bytes, must not panic, and says if they were accepted.
//!
//! A fuzzer cannot guess a checksum, so zips and frames are put around its bytes here.

use std::{
    io::{Cursor, Write},
    sync::{Arc, LazyLock},
};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    engine::{Backup, backup::MAGIC, codec},
    files::{
        self, ImportOptions, Importing,
        punch_log::LogLine,
        redis::{
            offsets,
            raw::{self, RawFormat, RawSet},
        },
    },
    ledger::{
        Activity, ClockTime, Day, DayRef, Event, History, Ledger, Member, Month, Name, Settings, UserId, format,
        redis::{
            key_pattern::KeyPattern,
            redis_view::{KeyContents, RedisView},
        },
        workplace::shifts::{Schedule, Schedules, Shift},
    },
    store::seal,
};

const WORKBOOK_PARTS: [&str; 6] = [
    "xl/worksheets/sheet1.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "_rels/.rels",
];

/// The first line, and the rest.
fn first_line(input: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b'\n', input).map_or((input, &[]), |end| (&input[..end], &input[end + 1..]))
}

/// An activity in London that keeps times. User 1 works `night` from 22:00 to 06:00 every day, user 2 `dawn` from 00:00
/// to 08:00, and user 3 `long` for 24 hours from 08:00 on every third day. For others, 09:00 is the last time to come.
pub fn activity_with_shifts() -> Arc<Activity> {
    let shift = |name: &str, starts: &str, ends: &str| Shift {
        name: name.parse().unwrap(),
        starts: starts.parse().unwrap(),
        ends: ends.parse().unwrap(),
        grace_minutes: 0,
    };
    let mut settings = Settings::new("Europe/London".parse().unwrap());
    (settings.keep_times, settings.late_after) = (true, "09:00".parse().ok());
    settings.shifts =
        vec![shift("night", "22:00", "06:00"), shift("dawn", "00:00", "08:00"), shift("long", "08:00", "08:00")];
    let member = |(user, cycle): (u32, &[&str])| {
        let cycle = Some(cycle.iter().map(|shift| shift.parse().ok()).collect());
        let schedule = Schedule { from: "2025-01-01".parse().unwrap(), cycle, works_holidays: false };
        (
            UserId::Numeric(user),
            Some(Member { schedules: Schedules::new(vec![schedule]).unwrap(), ..Member::default() }),
        )
    };
    let members = [(1, &["night"][..]), (2, &["dawn"]), (3, &["long", "", ""])].map(member).into();
    let (name, mut ledger): (Name, _) = ("works".parse().unwrap(), Ledger::default());
    let configured = Event::Configured { activity: name.clone(), settings: Arc::new(settings) };
    ledger.apply(1, &[configured, Event::MembersChanged { activity: name.clone(), members }]);
    ledger.activities.get(&name).unwrap().clone()
}

/// An activity in Shanghai with no times or shifts, where a punch after 09:00 is late.
pub fn plain_activity() -> Activity {
    let mut settings = Settings::new("Asia/Shanghai".parse().unwrap());
    settings.late_after = "09:00".parse().ok();
    Activity::new("sign".parse().unwrap(), Arc::new(settings))
}

/// The number of an id, in a service that has seen no text ids.
pub fn numeric_only(id: &UserId) -> Option<u64> {
    if let UserId::Numeric(number) = id { Some(u64::from(*number)) } else { None }
}

/// Reads a file as sign-ins, with and without shifts, and as a roster.
fn import(file: &[u8], options: &ImportOptions) -> bool {
    static WITH_SHIFTS: LazyLock<Arc<Activity>> = LazyLock::new(activity_with_shifts);
    let options = &ImportOptions { strict: Some(false), ..options.clone() };
    let (importing, today) = (Importing { options, reserve: &|_| Ok(()), number_of: &numeric_only }, Day::LAST - 2);
    files::read_sign_ins(file, importing, &plain_activity(), &|| None, today).is_ok()
        | files::read_sign_ins(file, importing, &WITH_SHIFTS, &|| None, today).is_ok()
        | files::read_roster(file, importing, &WITH_SHIFTS.settings, today).is_ok()
}

/// A line of import parameters, and then a file.
pub fn text(input: &[u8]) -> bool {
    let (query, file) = first_line(input);
    serde_urlencoded::from_bytes(query).is_ok_and(|options| import(file, &options))
}

/// The `WORKBOOK_PARTS`, with a form feed after each.
pub fn xlsx(input: &[u8]) -> bool {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in WORKBOOK_PARTS.into_iter().zip(input.split(|byte| *byte == b'\x0c')) {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(part).unwrap();
    }
    import(zip.finish().unwrap().get_ref(), &ImportOptions::default())
}

/// The records of an `.xls` workbook, without their container.
pub fn xls(input: &[u8]) -> bool {
    import(&files::compound_file("Workbook", input).unwrap(), &ImportOptions::default())
}

/// A cell of a file, or a day, month or time in a request.
pub fn dates(input: &[u8]) -> bool {
    fn is_read<T: std::str::FromStr + ToString + PartialEq>(text: &str) -> bool {
        let read = text.parse::<T>().inspect(|value| assert!(value.to_string().parse().ok().as_ref() == Some(value)));
        read.is_ok()
    }
    let text = &*String::from_utf8_lossy(input);
    let in_a_file = files::stamp::is_date(text) | files::stamp::is_clock(text);
    in_a_file | is_read::<DayRef>(text) | is_read::<Month>(text) | is_read::<ClockTime>(text)
}

/// An iCalendar file.
pub fn holidays(input: &[u8]) -> bool {
    let read = files::read_holidays(input, &|_| Ok(()));
    let is_taken = |day: &&files::CalendarDay| day.kind != files::CalendarDayKind::Skipped;
    let taken = read.map(|file| file.days.iter().filter(is_taken).count());
    taken.inspect(|days| assert!((1..=crate::limits::CALENDAR_DAYS).contains(days))).is_ok()
}

/// The lines that a terminal pushes. Each reads the same alone as in its batch, and any time in one can be placed.
pub fn punch_log(input: &[u8]) -> bool {
    static WITH_SHIFTS: LazyLock<Arc<Activity>> = LazyLock::new(activity_with_shifts);
    let is_punch = |line: LogLine| {
        // After a line break, since only a body's first bytes can be a byte order mark.
        let alone = [b"\n", line.bytes].concat();
        let again = files::punch_log::lines(&alone).map(|again| (again.user, again.time));
        assert!(again.eq([(line.user.clone(), line.time.clone())]));
        let Ok(time) = line.time else { return false };
        let user = line.user.expect("a line with a time has a user");
        let instant = WITH_SHIFTS.settings.zone_on(time.date()).first_reaching(time);
        let placed = History::new(&WITH_SHIFTS, &user, numeric_only(&user)).place_punch(instant, None);
        assert!((placed.made_on.date() - time.date()).num_days().abs() <= 1);
        true
    };
    files::punch_log::lines(input).map(is_punch).filter(|is_punch| !is_punch).count() == 0
}

/// A line with a pattern, a line with a key, and then the key's string.
pub fn redis(input: &[u8]) -> bool {
    let (pattern, rest) = first_line(input);
    let (key, string) = first_line(rest);
    assert!(raw::read(RawFormat::Redis, string, &|_| Ok(())).unwrap().iter().eq(offsets(0, string)));
    assert!(survives_download(RawFormat::Redis, string));
    let Ok(pattern) = String::from_utf8_lossy(pattern).parse::<KeyPattern>() else { return false };
    assert!(!pattern.globs()[0].is_empty() && pattern.overlaps(&pattern));
    let view = RedisView { pattern, first_offset: 1, epoch: None, backfill: false, user_dates: false };
    let contents = view.contents_of(key);
    if let Ok(KeyContents::User(_, days)) = contents {
        let mut signed = offsets(0, string).filter_map(|offset| view.day_at(offset, days).ok());
        assert!(signed.all(|day| days.contains(day)));
    }
    contents.is_ok()
}

/// What a client sends to the Redis port. It must read the same whole as byte by byte.
pub fn resp(input: &[u8]) -> bool {
    let whole = crate::resp::read_commands([input]);
    assert_eq!(whole, crate::resp::read_commands(input.chunks(1)));
    whole.iter().all(Result::is_ok)
}

/// An upload in the portable Roaring format.
pub fn roaring(input: &[u8]) -> bool {
    survives_download(RawFormat::Roaring, input)
}

fn survives_download(format: RawFormat, upload: &[u8]) -> bool {
    let Ok(bits) = raw::read(format, upload, &|_| Ok(())) else { return false };
    let mut download = Vec::new();
    RawSet::new(&bits).unwrap().write(format, &mut download, || ()).unwrap();
    let again = raw::read(format, &download[..], &|_| Ok(())).unwrap();
    assert!(again.len() == bits.len() && again.minus(&bits).is_empty());
    true
}

/// The events of a batch.
pub fn journal(input: &[u8]) -> bool {
    let Ok(events) = format::read_events(input) else { return false };
    let streamed = format::read_events(std::io::BufReader::with_capacity(7, input));
    assert_eq!(streamed.map(|streamed| streamed.len()), Ok(events.len()));
    let mut ledger = Ledger::default();
    ledger.apply(1, &events);
    survives_checkpoint(&ledger);
    true
}

/// The frames of a backup, each after one byte that gives its length.
pub fn backup(mut input: &[u8]) -> bool {
    let (mut file, mut index) = (MAGIC.to_vec(), 0_u64);
    while let Some((length, rest)) = input.split_first() {
        let frame;
        (frame, input) = rest.split_at(rest.len().min(usize::from(*length)));
        let sealed = seal(&index.to_le_bytes(), frame);
        file.extend((sealed.len() as u32).to_le_bytes().into_iter().chain(sealed));
        index += 1;
    }
    let (Ok(()), Ok(backup)) = (Backup::check(&file[..]), Backup::open(&file[..])) else { return false };
    let mut ledger = Ledger::default();
    backup.for_each(|(key, record)| load(&mut ledger, codec::encode_record(&key, Some(&record))));
    survives_checkpoint(&ledger);
    assert!(ledger.activities.iter().all(|activity| activity.settings.first_kept_day(Day::LAST) <= Day::LAST));
    true
}

fn load(ledger: &mut Ledger, crate::store::RecordRow { key, bytes: record, .. }: crate::store::RecordRow) {
    let (key, record) = (codec::decode(&key, String::new), codec::decode(&record.unwrap(), String::new));
    ledger.load(&key.unwrap(), record.unwrap()).unwrap();
}

/// Whatever was accepted can be stored and loaded again, and its days can be reckoned with.
fn survives_checkpoint(ledger: &Ledger) {
    let (state, mut loaded) = (ledger.snapshot(), Ledger::default());
    // One chunk of ids with a high number stands for a million empty ones.
    let keys = || state.record_keys().take(1_000);
    keys().for_each(|key| load(&mut loaded, codec::encode_record(&key, state.record(&key).as_ref())));
    assert!(keys().eq(loaded.snapshot().record_keys()));
    for activity in state.activities.iter() {
        assert!(activity.settings.today(Default::default(), None) <= Day::FIRST + 1);
        assert!(activity.first_day().is_none_or(|day| day.month().contains(day)));
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    /// A seed that is refused would leave the fuzzer short of the code that it is meant for.
    #[test]
    fn every_seed_is_accepted() {
        let names =
            ["text", "xlsx", "xls", "dates", "redis", "resp", "roaring", "journal", "backup", "holidays", "punch_log"];
        let targets = [text, xlsx, xls, dates, redis, resp, roaring, journal, backup, holidays, punch_log];
        for (name, target) in names.into_iter().zip(targets) {
            for seed in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name)).unwrap() {
                let seed = seed.unwrap().path();
                assert!(target(&fs::read(&seed).unwrap()), "{}", seed.display());
            }
        }
    }
}
