// The texts of the sheet and its lock.

export const en = {
  "sheet.text": "Everyone's month, day by day",
  "sheet.none": "No members and no sign-ins in this month",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  "sheet.text": "每个人当月的逐日考勤",
  "sheet.none": "该月没有成员，也没有签到",
};

/** @type {Causes} */
export const causes = [];
