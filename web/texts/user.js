// The texts of a user's page.

export const en = {
  "user.text": "Look up anyone's days, streak and rewards",
  "user.search": "Search by user id",
  "user.find": "Find",
  "user.nobody": "Nobody has signed in lately",
  "user.last": "Last signed in {day}",
  "user.never": "Has never signed in",
  "user.streak": "Current streak",
  "user.longest": "Longest: {n}",
  "user.month": "Days this month",
  "user.makeUps": "{n} make-up left|{n} make-ups left",
  "user.year": "Days this year",
  "user.total": "Days in all",
  "user.since": "Since {day}",
  "user.calendar": "Calendar",
  "user.calendarText": "Choose a day to correct it",
  "user.noRewards": "None in this month",
  rewards: "Rewards",
  correct: "Correction",
  "correct.signed": "Sign",
  "correct.excused": "Excuse",
  "correct.cleared": "Clear",
  "correct.reason": "Reason",
  "correct.hint": "It goes in the audit trail. Later imports leave this day alone.",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  "user.text": "查看任一用户的签到、连续天数和奖励",
  "user.search": "按用户 ID 查找",
  "user.find": "查找",
  "user.nobody": "近期无人签到",
  "user.last": "最近签到 {day}",
  "user.never": "从未签到",
  "user.streak": "当前连续天数",
  "user.longest": "最长 {n} 天",
  "user.month": "本月天数",
  "user.makeUps": "还可补签 {n} 次",
  "user.year": "今年天数",
  "user.total": "累计天数",
  "user.since": "自 {day}",
  "user.calendar": "日历",
  "user.calendarText": "点击日期即可更正",
  "user.noRewards": "该月没有奖励",
  rewards: "奖励",
  correct: "更正",
  "correct.signed": "签到",
  "correct.excused": "请假",
  "correct.cleared": "清除",
  "correct.reason": "原因",
  "correct.hint": "原因会记入操作记录。之后的导入不会改动这一天。",
};

/** @type {Causes} */
export const causes = [];
