//! Misreadings that are caught by what they give, and the advice that puts each right.

use super::{Case::*, check, strictly, try_read};

#[test]
#[rustfmt::skip]
fn users_that_are_no_people_are_asked_about() {
    check(&[
        Asks("Times under the only known name",
        "Kuka,Date,Login\n\
         K1,2025-03-17,8:50",
        "user_column=Kuka", "K1 17"),
        Asks("Statuses under the name of the users",
        "Nimi,Student,Date\n\
         Ada,Present,2025-03-17\n\
         Bo,Absent,2025-03-17",
        "user_column=Nimi", "Ada 17"),
        Asks("Ids that do look like dates",
        "user,timestamp\n\
         21-11-05,2025-03-17 08:00",
        "exact_ids=true", "21-11-05 17"),
        Asks("A placeholder for those who have no number",
        "工号,账号,日期\n\
         11,jia,2025-03-17\n\
         --,yi,2025-03-17\n\
         --,bing,2025-03-18",
        "user_column=账号", "bing 18, jia 17, yi 17"),
        Asks("Faces that were not recognised",
        "Name,Date\n\
         Ada,2025-03-17\n\
         Unknown,2025-03-17",
        "skip_bad_rows=true", "Ada 17"),
        Asks("One id for two people",
        "Emp ID,Name,Date\n\
         E1,Ada,2025-03-17\n\
         E1,Bo,2025-03-18",
        "user_column=Name", "Ada 17, Bo 18"),
        Reads("An app's events, with their names and numbers",
        "user_id,name,date,is_vip,coins\n\
         1,login,2025-03-17,0,0\n\
         1,purchase,2025-03-17,0,20\n\
         2,login,2025-03-17,1,0",
        "1 17, 2 17"),
        Reads("One name in two spellings",
        "Emp ID,Name,Date\n\
         E1,Ada Stone,2025-03-17\n\
         E1,ADA  STONE,2025-03-18",
        "E1 17, E1 18"),
        Asks("A dump with no header, whose keys have gaps",
        "9107,501,2025-03-17\n\
         9109,502,2025-03-17\n\
         9112,501,2025-03-18",
        "user_column=2", "501 17, 501 18, 502 17"),
        Asks("Short ids under an unknown name",
        "Tunnus,Name,Date\n\
         14,Ada,2025-03-17\n\
         9,Bo,2025-03-17",
        "user_column=Tunnus", "14 17, 9 17"),
    ], strictly);
}

#[test]
#[rustfmt::skip]
fn a_layout_that_does_not_add_up_is_asked_about() {
    check(&[
        Refused("A header that is longer than its rows",
        "Class,Name,Emp ID,Date,Status\n\
         Ada,E1,2025-03-17,Absent",
        "the header has 5 cells"),
        Refused("Rows that start with a number that the header lacks",
        "user,date\n\
         1,ada,2025-03-17\n\
         2,bo,2025-03-17",
        "the header has 2 cells"),
        Reads("Notes that nobody wrote",
        "user,date,note\n\
         ada,2025-03-17",
        "ada 17"),
        Refused("A day that has lost its heading",
        "Name,2025-03-17,2025-03-18,,2025-03-20\n\
         Ada,P,P,P,A",
        "belongs to no day"),
        Refused("A word in the place of the first day, and no range in the title",
        "March 2025\n\
         Name,Carnival,2,3\n\
         Ada,P,P,A",
        "belongs to no day"),
        Refused("A total that no count gives",
        "Name,2025-03-17,2025-03-18,2025-03-19,Present\n\
         Ada,P,P,A,2\n\
         Bo,P,A,A,3",
        "`Present` is 3 on line 3"),
        Refused("A row of totals that no count gives",
        "Name,2025-03-17,2025-03-18\n\
         Ada,P,A\n\
         Bo,P,P\n\
         Total present,2,2",
        "on line 4"),
        Reads("Totals of hours, and of working days",
        "Name,2025-03-17,2025-03-18,Total,Sum\n\
         Ada,P,P,16,21\n\
         Bo,P,A,8,21",
        "Ada 17, Ada 18, Bo 17"),
        Asks("A plan of shifts",
        "Shift schedule for March 2025\n\
         Emp ID,17,18,19\n\
         E1,1,2,",
        "layout=grid", "E1 17, E1 18"),
        Refused("Time cards side by side",
        "2025-03-17 ~ 2025-03-18\n\
         ID,11,,ID,12,\n\
         Date,In,Out,Date,In,Out\n\
         17 Mon,08:40,17:00,17 Mon,,",
        "the file has no known"),
        Asks("A header that was left from an earlier month",
        "Attendance for March 2025\n\
         Name,2024-11-17,2024-11-18\n\
         Ada,P,A",
        "month=2025-03", "Ada 17"),
        Reads("A day of printing in the title",
        "Date:,2025-04-02\n\
         Name,2025-03-17,2025-03-18\n\
         Ada,P,A",
        "Ada 17"),
    ], strictly);
}

#[test]
#[rustfmt::skip]
fn what_is_no_record_of_who_came_is_not_taken_for_one() {
    check(&[
        Asks("Absences, by the name of their dates",
        "Student ID,Absence Date\n\
         S1,2025-03-17",
        "statuses=:excused", "S1 17 excused"),
        Asks("Absences, by their title",
        "Absence report\n\
         Student ID,Date\n\
         S1,2025-03-17",
        "statuses=:absent", ""),
        Asks("A planner of leave",
        "Annual leave planner March 2025\n\
         Emp ID,17,18,19\n\
         E1,1,,1",
        "statuses=1:excused", "E1 17 excused, E1 19 excused"),
        Asks("Planned hours, and no punches",
        "Emp ID,Date,Scheduled Start,Scheduled End\n\
         E1,2025-03-17,09:00,17:00",
        "layout=rows", "E1 17"),
        Reads("Planned hours beside the punches",
        "Emp ID,Date,Start Time,End Time,Clock In,Clock Out\n\
         E1,2025-03-17,09:00,18:00,09:20,18:01\n\
         E2,2025-03-17,10:00,19:00,,",
        "E1 17 late"),
        Reads("Entries that were refused, and logins that failed",
        "user,time,status\n\
         a,2025-03-17 08:00,success\n\
         b,2025-03-17 08:00,failed\n\
         c,2025-03-17 08:00,Access denied - wrong door",
        "a 17"),
        Reads("A dump with PostgreSQL's booleans, and the time of its row",
        "user_id,is_present,created_at,deleted_at\n\
         1,t,2025-03-17 08:00:00,\n\
         2,f,2025-03-17 08:00:00,",
        "1 17"),
        Asks("A dump with rows that were deleted",
        "user_id,status,created_at,deleted_at\n\
         1,present,2025-03-17 08:00:00,NULL\n\
         2,present,2025-03-17 08:00:00,2025-03-19 10:00:00\n\
         3,absent,2025-03-17 08:00:00,0000-00-00 00:00:00",
        "status_column=deleted_at", "1 17"),
        Asks("A flag for rows that were deleted",
        "user_id,day,is_deleted\n\
         1,2025-03-17,0\n\
         2,2025-03-17,1",
        "status_column=is_deleted", "1 17"),
        Asks("Logins, of which some failed",
        "user,login_at,success\n\
         a,2025-03-17 08:00,true\n\
         b,2025-03-17 08:00,false",
        "status_column=success", "a 17"),
        Asks("Too few rows to show that codes change from day to day",
        "Employee ID,Date,Pay Code\n\
         E1,2025-03-17,REG\n\
         E2,2025-03-17,VAC\n\
         E5,2025-03-18,HOL",
        "status_column=Pay Code&statuses=REG:signed,VAC:excused,HOL:skip", "E1 17, E2 17 excused"),
        Reads("As few rows, with codes that are no statuses",
        "Employee ID,Date,Country Code\n\
         E1,2025-03-17,US\n\
         E2,2025-03-17,DE",
        "E1 17, E2 17"),
        Refused("A time whose zero a spreadsheet has dropped",
        "Employee ID,Date,In\n\
         E1,2025-03-17,8.45\n\
         E2,2025-03-17,8.5",
        "8.5"),
        Asks("A form that is sent the day after",
        "Timestamp,user,Date of class\n\
         2025-03-18 10:00:00,a,2025-03-17",
        "time_column=Date of class&time_of_day_column=none&time_out_column=none", "a 17"),
        Reads("Times that the header says are in UTC",
        "user,Timestamp (UTC)\n\
         a,2025-03-17 20:30:00",
        "a 18"),
        Refused("The half of the day in a column of its own",
        "user,Date,Time,Half\n\
         a,2025-03-17,05:30,PM",
        "would change the time"),
        Reads("A grid's averages",
        "Name,2025-03-17,2025-03-18\n\
         Ada,1,0\n\
         Average,1,0.5",
        "Ada 17"),
    ], strictly);
}

#[test]
fn one_person_never_gets_the_days_of_another() {
    let blocks = "ID: E1,Name: Ada\nDate,In\n2025-03-17,08:00\nID: E2,Name: Bo\nDate,In\n2025-03-18,08:00";
    assert!(strictly(blocks, "user=E1&skip_bad_rows=true").unwrap_err().contains("another person"));
    let across = "Date,Ada,Bo\n2025-03-17,P,A\n2025-03-18,P,P";
    assert_eq!(strictly(across, "user=Bo").unwrap(), "Bo 18");
}

#[test]
fn an_empty_cell_signs_no_day_that_is_yet_to_come() {
    let read = strictly("Name,2025-06-29,2025-06-30,2025-07-01\nAda,A,,", "statuses=:signed");
    assert_eq!(read.unwrap(), "Ada 2025-06-30");
}

#[test]
fn a_day_that_is_both_present_and_absent_goes_to_the_winner() {
    for file in [
        "user,date,lesson,status\na,2025-03-17,1,Present\na,2025-03-17,2,A\nb,2025-03-17,1,Present",
        "user,date,Morning,Afternoon\na,2025-03-17,Present,Absent\nb,2025-03-17,Present,Present",
        "user,date,time,status\na,2025-03-17,08:00,Absent\nb,2025-03-17,08:00,Present",
        "user,2025-03-17,,2025-03-18,\n,AM,PM,AM,PM\na,A,P,A,A\nb,P,P,A,A",
        "user,2025-03-17,2025-03-18\na,P,A\na,A,A\nb,P,A",
        "user,2025-03-17,,2025-03-18,\n,Status,Status,Status,Status\na,P,A,A,A\nb,P,P,A,A",
        "user,date,Marked time,status\na,2025-03-17,08:00,Absent\nb,2025-03-17,08:00,Present",
    ] {
        assert!(strictly(file, "").unwrap_err().contains("`conflicts`"), "{file}");
        assert_eq!(strictly(file, "conflicts=signed").unwrap(), "a 17, b 17", "{file}");
        assert_eq!(strictly(file, "conflicts=absent").unwrap(), "b 17", "{file}");
    }
    let days_off = "user,date,status\na,2025-03-17,Holiday\na,2025-03-17,Present\na,2025-03-17,缺卡";
    assert_eq!(strictly(days_off, "").unwrap(), "a 17");
}

#[test]
fn times_in_and_out_are_not_thrown_away_in_silence() {
    for file in [
        "user,date,in,out\na,2025-03-17,08:00,17:00",
        "user,date,punches\na,2025-03-17,08:00 17:00",
        "user,2025-03-17,2025-03-18\na,08:00 17:00,",
        "user,2025-03-17 In,2025-03-17 Out\na,08:00,17:00",
        "user,day,status,late,made_up,first_at,last_at\na,2025-03-17,signed,,,2025-03-17T00:00:00Z,2025-03-17T09:00:00Z",
    ] {
        let read =
            |query| try_read(file.as_bytes(), query).map(|read| read.punches.listed()).map_err(|why| why.to_string());
        assert!(read("strict=true").unwrap_err().contains("`keep_times`"), "{file}");
        assert_eq!(read("strict=true&time_out_column=none").unwrap(), ["a 2025-03-17"], "{file}");
    }
}

#[test]
fn no_parameter_is_taken_and_then_ignored() {
    let (rows, grid) = ("user,date\na,2025-03-17", "user,2025-03-17,2025-03-18\na,P,P");
    for (file, query) in [
        (rows, "month=2025-02"),
        (rows, "sheet=2"),
        (rows, "status_column=date"),
        (rows, "name_column=user"),
        (grid, "status_column=2"),
        (grid, "time_of_day_column=2"),
        ("user,2025-03-17,2025-03-18\na,09:30,08:10", "time_of_day_column=none"),
        (grid, "time_out_column=2"),
        (grid, "month=2025-02"),
    ] {
        let parameter = format!("`{}`", query.split('=').next().unwrap());
        assert!(strictly(file, query).unwrap_err().contains(&parameter), "{query}");
    }
}
