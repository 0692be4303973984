// The texts of the roster and its schedules.

export const en = {
  roster: "Roster",
  "roster.text": "Members are expected on workdays, and are shown by name.",
  "roster.none": "No members yet",
  "roster.add": "Add a member",
  "roster.edit": "Edit the member",
  "roster.removeText": "Their sign-ins stay. For someone who has left, set their last day instead.",
  "member.name": "Name",
  "member.joined": "Joined",
  "member.left": "Last day",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  roster: "花名册",
  "roster.text": "成员在工作日应出勤，并以姓名显示。",
  "roster.none": "还没有成员",
  "roster.add": "添加成员",
  "roster.edit": "编辑成员",
  "roster.removeText": "其签到记录会保留。如果是离职，请改为填写离职日期。",
  "member.name": "姓名",
  "member.joined": "入职日期",
  "member.left": "离职日期",
};

/** @type {Causes} */
export const causes = [];
