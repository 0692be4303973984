// The texts of the view Today.

export const en = {
  "today.count": "Signed in today",
  "today.live": "Live",
  "today.yesterday": "{n} yesterday",
  "today.any7": "Last 7 days",
  "today.any30": "Last 30 days",
  "today.anyMonth": "This month",
  "today.everyDay": "{n} on every day",
  "today.average": "{n} on an average day",
  "today.year": "The past year",
  "today.yearKeys": "Users on each day. The arrow keys choose a day",
  "today.pending": "Yet to come",
  "today.pendingText": "Members who are expected today",
  "today.late": "Late",
  "today.lateText": "Signed in after {time}",
  "today.allIn": "Nobody is missing",
  "today.dayOff": "Today is a day off",
  "today.noneLate": "Nobody is late",
  "today.noLateRule": "No time is set for being late",
  "today.streaks": "Longest streaks",
  "today.streaksText": "Runs that are still unbroken",
  "today.noStreaks": "Nobody has a streak",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  "today.count": "今日已签到",
  "today.live": "实时",
  "today.yesterday": "昨日 {n} 人",
  "today.any7": "近 7 天活跃",
  "today.any30": "近 30 天活跃",
  "today.anyMonth": "本月活跃",
  "today.everyDay": "{n} 人每天签到",
  "today.average": "日均 {n} 人",
  "today.year": "过去一年",
  "today.yearKeys": "每日人数，可用方向键选择日期",
  "today.pending": "尚未签到",
  "today.pendingText": "今日应出勤的成员",
  "today.late": "迟到",
  "today.lateText": "{time} 之后签到",
  "today.allIn": "全部到齐",
  "today.dayOff": "今天是休息日",
  "today.noneLate": "无人迟到",
  "today.noLateRule": "尚未设置迟到时间",
  "today.streaks": "连续签到榜",
  "today.streaksText": "目前仍未中断的连续签到",
  "today.noStreaks": "暂无连续签到",
};

/** @type {Causes} */
export const causes = [];
