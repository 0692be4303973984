//! Files for an activity that keeps times, and whose members work shifts.

use crate::{
    files::{Importing, read_sign_ins},
    fuzzing::{activity_with_shifts, numeric_only},
};

/// The user-days as `user day[ late]`, in January 2025, or else the refusal. It is noon on the 20th.
fn strictly(file: &str, query: &str) -> Result<String, String> {
    let options = serde_urlencoded::from_str(&format!("allow_unknown_users=true&{query}")).unwrap();
    let importing = Importing { options: &options, reserve: &|_| Ok(()), number_of: &numeric_only };
    let read =
        read_sign_ins(file.as_bytes(), importing, &activity_with_shifts(), &|| None, "2025-01-20".parse().unwrap());
    Ok(read.map_err(|error| error.to_string())?.punches.listed().join(", ").replace("2025-01-", ""))
}

fn in_and_out(row: &str) -> Result<String, String> {
    strictly(&format!("user,date,in,out\n{row}"), "")
}

#[test]
fn a_row_with_times_in_and_out_lands_on_the_shift_of_its_date() {
    for (row, days) in [
        ("1,2025-01-10,21:55,06:05", "1 10"),
        ("1,2025-01-10,00:10,06:05", "1 10 late"),
        ("1,2025-01-10,,06:05", "1 10"),
        ("2,2025-01-10,23:50,08:00", "2 10"),
        ("3,2025-01-10,07:55,08:03", "3 10"),
    ] {
        assert_eq!(in_and_out(row).as_deref(), Ok(days), "{row}");
    }
}

#[test]
fn the_date_in_a_log_of_punches_is_that_of_the_calendar() {
    assert_eq!(strictly("user,date,time\n1,2025-01-10,00:10", "").unwrap(), "1 09 late");
    assert_eq!(
        strictly("user,timestamp\n1,2025-01-10 00:00:00\n9,2025-01-10 08:00:00", "").unwrap(),
        "1 09 late, 9 10"
    );
    assert_eq!(strictly("user,date\n1,2025-01-10 00:00:00", "").unwrap(), "1 10");
}

#[test]
fn a_punch_for_tomorrows_shift_counts_but_one_made_tomorrow_is_a_bad_row() {
    assert_eq!(strictly("user,timestamp\n2,2025-01-20 23:50", "").unwrap(), "2 21");
    assert!(in_and_out("1,2025-01-20,21:55,06:05").unwrap_err().contains("is after today"));
}

#[test]
fn since_goes_by_the_day_that_a_punch_counts_for() {
    let file = "user,timestamp\n1,2025-01-10 06:00\n2,2025-01-09 23:50\n9,1899-12-30 08:00";
    assert_eq!(strictly(file, "since=2025-01-10").unwrap(), "2 10");
}

#[test]
fn zeros_for_a_missing_time_out_are_no_punch() {
    assert_eq!(in_and_out("9,2025-01-10,08:30,00:00\n9,2025-01-13,08:30,17:00").unwrap(), "9 10, 9 13");
}

#[test]
fn a_next_morning_that_no_shift_covers_is_asked_about() {
    let file = "user,date,in,out\n9,2025-01-09,08:30,5:30";
    assert!(strictly(file, "").unwrap_err().contains("`time_out_column`"));
    assert_eq!(strictly(file, "time_out_column=out").unwrap(), "9 09, 9 10");
    for file in [file, "user,date,punches\n9,2025-01-09,08:30 05:30", "user,2025-01-09,2025-01-10\n9,08:30 05:30,"] {
        assert!(strictly(file, "").unwrap_err().contains("`time_out_column`"), "{file}");
        assert_eq!(strictly(file, "time_out_column=all").unwrap(), "9 09, 9 10", "{file}");
        assert_eq!(strictly(file, "time_out_column=none").unwrap(), "9 09", "{file}");
    }
}

#[test]
fn times_under_an_unknown_name_are_asked_about_and_unreadable_ones_refused() {
    let file = "user,date,in,Poistui\n9,2025-01-10,08:30,17:00";
    assert!(strictly(file, "").unwrap_err().contains("`Poistui` was passed over"));
    assert_eq!(strictly(file, "time_out_column=Poistui").unwrap(), "9 10");
    let refusal = in_and_out("9,2025-01-09,08:30,17:00\n9,2025-01-10,08:30,57:00").unwrap_err();
    assert!(refusal.contains("line 3: `57:00` is not a time of day"), "{refusal}");
}

#[test]
fn a_grid_may_list_a_night_under_its_shift_or_under_the_calendars_dates() {
    let grid = |cells: &str| strictly(&format!("user,2025-01-09,2025-01-10,2025-01-11\n1,{cells}"), "").unwrap();
    assert_eq!(grid("21:55 06:00,22:10 05:58,"), "1 09, 1 10 late");
    assert_eq!(grid("21:55,05:58 22:10,06:00"), "1 09, 1 10 late");
}
