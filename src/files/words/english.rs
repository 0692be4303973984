//! English, and the signs that every language uses.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserId, "user id|user|employee id|employee no|employee number|emp id|staff id|student id|member id|\
        customer id|badge|AC-No.|EnNo"),
    (BareId, "id"),
    (Account, "username|email|email address|user email|e-mail id|participant id|upn|login|attendee email"),
    (UserCode, "employee code|emp code|emp no|e code|staff no|staff number|staff code|student no|student number|\
        student code|roll no|roll number|roll|registration no|registration number|reg no|admission no|\
        enrollment no|enrolment no|enrollment|enroll id|enroll number|personnel no|personnel number|\
        personnel id|person id|payroll no|worker id|member no|member number|badge no|badge number|\
        badge id|card no|card number|card id|id no|id number|user no|player id|uid|pin"),
    (UserName, "name|full name|employee name|student name|emp name|staff name|member name|participant name|\
        attendee name|display name|person name|names|employee|student|member|participant|attendee|staff|\
        person|worker"),
    (FirstName, "first name|given name|forename"),
    (LastName, "last name|surname|family name"),
    (RowNumber, "no|#|s no|sr no|sl no|sn|serial|serial no|serial number|row|index|number|record id|log id"),
    (Timestamp, "timestamp|date time|punch time|check in"),
    (Date, "date|day|attendance date|att date|work date|punch date|log date|class date|session date"),
    (Arrival, "time|time in|in time|clock in|punch in|check in time|in|first in|first punch|clock in time|\
        punch in time|punch records|punches|login time|log in time|sign in|sign in time|signed in|entry time|\
        entry|arrival|arrival time|arrived|join time|first join|time joined|log time|check time|scan time|\
        a intime|actual in|actual time in|actual check in|log in"),
    (Status, "status|attendance status|att status|day status"),
    (Attendance, "attendance|presence|present absent"),
    (CameOrNot, "present|attended|attending"),
    (Joined, "joined|join date|hire date|start date|joining date|date of joining|date joined|doj|hired|\
        date hired|date of hire|employment start date|enrollment date|admission date"),
    (Left, "left|leave date|end date|leaving date|date of leaving|date left|exit date|termination date|\
        last working day|last day|resignation date|employment end date"),
    (Group, "group|department|dept|team|class|division|section|unit|crew|department name|group name|team name"),
    (Cycle, "cycle|shift cycle|rota|rotation|shift pattern|pattern|shift|shifts|schedule"),
    (Summary, "meeting id|webinar id|topic|meeting title|participants"),
    (IdLike, "id|code|no|number|num|key|email|mail|account"),
    (HoursWorked, "hours|hrs|hours worked|worked hours|work hours|working hours|total hours|work time|worked"),
    (Duration, "duration|length"),
    (Balance, "balance|remaining|left|available|accrued|entitlement|allowance"),
    (Circumstance, "department|dept|team|group|location|site|branch|office|room|gate|door|device|source|method|\
        subject|course|class|section|period|session|project|task|event|teacher|role|day|weekday|vip|coins|points|\
        score|amount|price|level|streak|deleted|gender|age|platform|sex|country|region|city|language|currency|cost"),
    (Departure, "out|checkout|logout|signout|clockout|outtime|timeout|end|ends|leave|left|exit|exited|last|\
        departure|until|to"),
    (PlanOrDuration, "shift|schedule|scheduled|planned|expected|timetable|on duty|off duty|duration|hours|hrs|\
        total|worked|work time|working time|att time|overtime|ot|break|lunch|late|early|length|minutes|mins|\
        s intime|s outtime|meeting start|meeting end|webinar start|webinar end|session start|session end|\
        class start|class end|lesson start|lesson end|event start|event end|required|dur|rate|percent|percentage|\
        sched|plan"),
    (OtherDate, "birth|birthday|dob|hire|hired|joining|doj|join date|date joined|created|updated|modified|\
        exported|generated|printed|registered|registration|approved|applied|expiry|expires|enrolled|admission|\
        requested|submitted|update|deleted"),
    (Birth, "birth|birthday|dob|created|updated|modified"),
    (Present, "present|attended|signed|on time|ontime|early|worked|working|remote|work from home|on site|onsite|\
        in office|on duty|business trip|checked in|checked out|clocked in|clocked out|access granted"),
    (Late, "late|tardy"),
    (Excused, "excused|leave|sick|vacation|ill|illness|maternity|paternity|bereavement|pto|time off|\
        paid time off|leave without pay|no pay leave"),
    (Absent, "absent|absence|no show|not present|not signed|not attended|did not attend|unexcused|awol|absences|\
        absentees"),
    (Denial, "not|no|without|unexcused|unapproved|unauthorized|unauthorised|rejected|denied|declined|refused|\
        cancelled|canceled|revoked|withdrawn"),
    (Undecided, "pending|requested|request|applied|awaiting"),
    (DayOff, "missed|off|day off|off day|week off|weekly off|rest day|rest|holiday|public holiday|bank holiday|\
        weekend|pending|frozen|non working day|closed|no class|no school"),
    (Punched, "in|out|check in|check out|c/in|c/out|clock in|clock out|punch in|punch out|joined|joined before|\
        left|normal|ok|here"),
    (Yes, "p|y|yes|true|✓|✔|√|✅|☑|🗸"),
    (No, "a|n|no|false|×|✗|✘|✖|❌|☐"),
    (Total, "total|totals|grand total|subtotal|sum|total present|total absent"),
    (MadeAt, "generated|printed|created|exported|as of|print date|run date"),
    (MonthLabel, "month"),
    (AnyTime, "time"),
    (DaysPresent, "days present|present days|days attended|days worked"),
    (PunchWord, "punch|punches|check in|clock|swipe|scan|scanned|login|logout|checkout|arrival|arrived|join|\
        joined|in|out|exit|exited|left|leave time|last leave|actual"),
    (OnDuty, "on duty"),
    (OffDuty, "off duty"),
    (Start, "start|starts|begin|from|first day"),
    (End, "end|ends|to|until|till|through|last day"),
    (Note, "note|notes|remark|remarks|comment|comments|reason|reasons|memo|description|explanation"),
    (MissedPunch, "missed punch|missing punch|no punch"),
    (Half, "half|halfday"),
    (TurnedAway, "access denied|denied|declined|failed|failure"),
    (Approved, "approved|granted|taken|accepted|completed"),
    (Nobody, "unknown|undefined|anonymous|stranger|unregistered"),
    (ShiftPlan, "schedule|shift plan|shift setting|shift table|rota|duty roster|shift roster|work roster|\
        staff roster|shift planner|scheduled|planned|sched"),
    (Return, "return|returns|back"),
    (Type, "type|kind|category"),
    (Coded, "code|codes|result|outcome|mark|paycode"),
    (Deleted, "deleted|removed|voided|void|cancelled|canceled|revoked"),
    (Succeeded, "success|successful|succeeded|valid"),
    (AbsenceCode, "abs|vac|hol|ncns|lwop|lop|loa|fmla"),
    (Created, "created|create time|create date|gmt create"),
    (Average, "average|avg|percentage|rate"),
    (Session, "am|pm|morning|afternoon"),
    (Months, "january,jan|february,feb|march,mar|april,apr|may|june,jun|july,jul|august,aug|september,sep,sept|\
        october,oct|november,nov|december,dec"),
    (Weekdays, "monday,mon,mo,m|tuesday,tue,tues,tu,t|wednesday,wed,we,w|thursday,thu,thur,thurs,th,t,r|\
        friday,fri,fr,f|saturday,sat,sa,s|sunday,sun,su,s,u"),
];
