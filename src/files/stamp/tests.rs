//! Each way to write a date or a time, and what looks like one but is not.

use proptest::prelude::*;

use super::*;

/// As `date[ time[ offset in minutes]]`.
fn read(text: &str, order: DateOrder) -> Option<String> {
    let stamp = parse_stamp(text)?;
    let time = stamp.time.map(|time| match time.offset_seconds {
        Some(seconds) => format!(" {} {:+}", time.clock, seconds / 60),
        None => format!(" {}", time.clock),
    });
    Some(format!("{}{}", stamp.date.in_order(order)?, time.unwrap_or_default()))
}

#[test]
fn dates_that_name_their_parts_read_alike_in_either_order() {
    let ways = "2025-01-02|2025/1/2|2025. 1. 2.|2025.01.02|20250102|2025年1月2日|2025년 1월 2일|25-01-02 星期四|\
                2025/01/02(木)|02.01.2025|2.1.25|2 Jan 2025|02-JAN-25|Jan 2, 2025|January 2nd, 2025|\
                Thursday, January 2, 2025|Thu 2025-01-02";
    for text in ways.split('|') {
        for order in [DateOrder::Dmy, DateOrder::Mdy] {
            assert_eq!(read(text, order).as_deref(), Some("2025-01-02"), "{text}");
        }
    }
}

#[test]
fn slashes_and_dashes_follow_the_order() {
    assert_eq!(read("1/2/2025", DateOrder::Dmy).unwrap(), "2025-02-01");
    assert_eq!(read("1-2-25", DateOrder::Mdy).unwrap(), "2025-01-02");
    assert_eq!(read("25/1/2", DateOrder::Ymd), None, "the last part has two digits or four");
    assert_eq!(read("25/01/02", DateOrder::Ymd).unwrap(), "2025-01-02");
    assert_eq!(read("13/2/2025", DateOrder::Mdy), None);
}

#[test]
fn times_keep_their_clock_and_their_offset() {
    for (text, time) in [
        ("2025-01-02 08:05", "08:05:00"),
        ("2025-01-02T08:05:09.123", "08:05:09"),
        ("2025-01-02 12:05 AM", "00:05:00"),
        ("2025-01-02 12:05:09 p.m.", "12:05:09"),
        ("Jan 2, 2025 at 8:05\u{202F}PM", "20:05:00"),
        ("2025/1/2 下午 3:05", "15:05:00"),
        ("20250102080509", "08:05:09"),
        ("2025-01-02T08:05:09Z", "08:05:09 +0"),
        ("2025-01-02 08:05:09.5-03", "08:05:09 -180"),
        ("2025-01-02T08:05:09+08:00", "08:05:09 +480"),
        ("2025/01/02 8:05:09 AM GMT+5:30", "08:05:09 +330"),
        ("Thu Jan 02 2025 08:05:09 GMT+0100 (Central European Standard Time)", "08:05:09 +60"),
        ("1735805109", "08:05:09 +0"),
        ("1735805109999", "08:05:09 +0"),
    ] {
        assert_eq!(read(text, DateOrder::Dmy), Some(format!("2025-01-02 {time}")), "{text}");
    }
}

#[test]
fn nothing_is_made_of_part_of_a_cell() {
    let cells = "|2025-02-30|2025-01|2025-01-023|2025-01-02 25:00|2025-01-02 13:00 AM|2025-01-02 08:00 EST|\
                 2025-01-02 to 2025-01-05|2025-01-02T08:00:00+25:00|Jan 2|45659|08:00|0735805109";
    for text in cells.split('|') {
        assert_eq!(read(text, DateOrder::Dmy), None, "{text}");
    }
    assert_eq!(parse_time("08:00-12:00"), None);
}

proptest! {
    #[test]
    fn a_cell_never_panics_and_a_clock_is_never_a_date(text in "([0-9]{1,4}|[-/.:T +Z年月日,(é]|Jan|PM|GMT){0,14}") {
        prop_assert!(!(is_date(&text) & is_clock(&text)));
    }
}
