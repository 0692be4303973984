//! Registers of leave, with a first and a last day in each row.

use super::{Case::*, check, strictly};

#[test]
#[rustfmt::skip]
fn leave_excuses_each_day_of_its_range_if_it_was_granted() {
    check(&[
        Reads("Kinds that are known, and that are not",
        "Staff No,Leave Type,From,To,Reason\n\
         11,Sick leave,17/03/2025,18/03/2025,flu\n\
         12,Casual,19/03/2025,,absent parent\n\
         Total,,,,",
        "11 17 excused, 11 18 excused, 12 19 excused"),
        Reads("Requests, of which some were turned down",
        "Employee ID,Type,Start Date,End Date,Status,Requested on\n\
         11,Vacation,2025-03-17,2025-03-18,Approved,2025-02-01\n\
         12,Vacation,2025-03-17,2025-03-18,Rejected,2025-02-07",
        "11 17 excused, 11 18 excused"),
        Asks("A request that is still open",
        "Employee ID,Leave Type,Start Date,End Date,Status\n\
         11,Annual,2025-03-17,2025-03-17,Approved\n\
         12,Annual,2025-03-17,2025-03-18,Pending",
        "statuses=Pending:skip", "11 17 excused"),
        Asks("Kinds under a name that does not say leave",
        "Employee ID,Type,From,To\n\
         11,Sick,2025-03-17,2025-03-18\n\
         12,Annual,2025-03-17,2025-03-17",
        "statuses=Annual:excused", "11 17 excused, 11 18 excused, 12 17 excused"),
        Asks("Half a day",
        "Employee ID,Leave Type,Start Date,End Date,Days\n\
         11,Annual,2025-03-17,2025-03-17,0.5\n\
         12,Annual,2025-03-17,2025-03-17,1",
        "statuses=Half day:skip", "12 17 excused"),
        Asks("Some hours of a day",
        "Employee ID,Leave Type,From,To,Hours,Hours left\n\
         11,Annual,2025-03-17,2025-03-17,2,40\n\
         12,Annual,2025-03-17,2025-03-17,7.5,3\n\
         13,Annual,2025-03-17,2025-03-18,15,0",
        "statuses=Half day:skip", "12 17 excused, 13 17 excused, 13 18 excused"),
        Asks("Lengths with their units, and with none",
        "Employee ID,Leave Type,From,To,Duration\n\
         11,Annual,2025-03-17,2025-03-17,1h\n\
         11,Annual,2025-03-18,2025-03-18,0.5 days\n\
         11,Annual,2025-03-19,2025-03-19,3\n\
         12,Annual,2025-03-17,2025-03-17,1\n\
         13,Annual,2025-03-17,2025-03-18,2",
        "statuses=Half day:skip", "12 17 excused, 13 17 excused, 13 18 excused"),
        Asks("Work among the leave",
        "Employee ID,Leave Type,Start Date,End Date\n\
         11,Business trip,2025-03-17,2025-03-18",
        "statuses=Business trip:signed", "11 17, 11 18"),
        Reads("DingTalk's approvals",
        "工号,请假类型,开始时间,结束时间,审批结果\n\
         11,事假,2025-03-17 09:00,2025-03-18 18:00,同意\n\
         12,年假,2025-03-17 09:00,2025-03-17 18:00,拒绝",
        "11 17 excused, 11 18 excused"),
        Reads("A time sheet with a column for leave, which is no register",
        "Employee ID,Start,End,Leave Type\n\
         11,2025-03-17 08:40,2025-03-17 17:00,\n\
         12,2025-03-17 09:10,2025-03-17 17:30,",
        "11 17, 12 17 late"),
        Reads("Approval as yes and no",
        "Employee ID,Leave Type,Start Date,End Date,Approved\n\
         11,Annual,2025-03-17,2025-03-17,Yes\n\
         12,Annual,2025-03-17,2025-03-17,No",
        "11 17 excused"),
        Reads("The day of return",
        "Employee ID,Absence Type,Start Date,Return Date\n\
         11,Sick,2025-03-17,2025-03-19",
        "11 17 excused, 11 18 excused"),
        Reads("A row for each day of leave",
        "Employee ID,Date,Leave Type,Status\n\
         11,2025-03-17,Annual,Approved\n\
         12,2025-03-17,Casual,Rejected",
        "11 17 excused"),
        Reads("Mornings and afternoons after the dates",
        "工号,请假类型,开始时间,结束时间,审批状态,审批结果\n\
         11,事假,2025-03-17 上午,2025-03-18 下午,完成,同意",
        "11 17 excused, 11 18 excused"),
        Refused("Several days, and no last one",
        "Employee ID,Leave Type,Date,Days\n\
         11,Sick leave,2025-03-17,3",
        "has no last day"),
        Refused("Two days and a half",
        "Employee ID,Leave Type,From,To,Days\n\
         11,Annual,2025-03-17,2025-03-19,2.5",
        "a part of a day"),
        Refused("An end before the start",
        "Employee ID,Leave Type,Start Date,End Date\n\
         11,Annual,2025-03-17,2024-03-18",
        "line 2: leave from"),
        Refused("Leave that spans days, among rows of work",
        "Employee ID,Date,Until,Status\n\
         11,2025-03-17,2025-03-17,Present\n\
         12,2025-03-17,2025-03-18,Sick leave",
        "a row of its own"),
    ], strictly);
}
