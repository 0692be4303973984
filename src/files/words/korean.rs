//! Korean.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserId, "사번"),
    (UserCode, "학번|사원번호|직원번호|아이디"),
    (Account, "이메일"),
    (UserName, "이름|성명|사원명|직원명"),
    (RowNumber, "번호|순번|연번"),
    (Date, "날짜|일자|근무일|근무일자|출석일"),
    (Arrival, "시간|출근시간|출근시각|출근|일시|출석시간|입실시간"),
    (Status, "상태|근태|근태구분|출결|출결상태|출석여부"),
    (CameOrNot, "출석"),
    (Joined, "입사일|입사일자"),
    (Left, "퇴사일|퇴사일자"),
    (Group, "부서"),
    (Cycle, "근무조"),
    (Departure, "퇴근|퇴실|종료"),
    (PlanOrDuration, "근무시간|예정|연장|근무조"),
    (OtherDate, "생년월일|입사"),
    (Birth, "생년월일"),
    (Present, "출석|정상|출근|조퇴|반차|출장|재택"),
    (Late, "지각"),
    (Excused, "휴가|연차|병가|공결|공가"),
    (Absent, "결근|결석|미출근|미출석"),
    (Denial, "무단|반려|취소"),
    (DayOff, "휴무|휴일|공휴일|주말"),
    (Punched, "퇴근"),
    (Total, "합계|총계"),
    (MadeAt, "출력|작성일"),
    (Months, "1월|2월|3월|4월|5월|6월|7월|8월|9월|10월|11월|12월"),
    (Weekdays, "월요일,월|화요일,화|수요일,수|목요일,목|금요일,금|토요일,토|일요일,일"),
];
