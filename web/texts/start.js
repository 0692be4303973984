// The texts of an empty activity, of templates and of the demo.

export const en = {
  "empty.title": "Ready for the first sign-in",
  "empty.text": "“{name}” has no sign-in in the past year. This page fills as soon as one arrives.",
  "empty.first": "Sign a user in",
  "empty.firstText": "One request from your app, with any user id. It is safe to repeat.",
  "empty.tryIt": "Or try it here, with this id",
  "empty.signIn": "Sign in",
  "empty.history": "Bring your history",
  "empty.import": "Import a file",
  "demo.title": "Look around with demo data",
  "demo.text": "A made-up year of thousands of users and a roster, in a new activity of its own.",
  "demo.create": "Create demo data",
  "demo.busy": "Making a year of sign-ins…",
  "demo.member": "Member {id}",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  "empty.title": "等待第一次签到",
  "empty.text": "“{name}”在过去一年没有签到记录。一有签到，这里就会显示。",
  "empty.first": "让用户签到",
  "empty.firstText": "在你的应用里发一个请求即可，用户 ID 任意，重复调用也安全。",
  "empty.tryIt": "或用这个 ID 试一试",
  "empty.signIn": "签到",
  "empty.history": "导入历史记录",
  "empty.import": "导入文件",
  "demo.title": "用演示数据体验",
  "demo.text": "在单独的新活动中生成一年的虚构数据，包含数千名用户和一份花名册。",
  "demo.create": "生成演示数据",
  "demo.busy": "正在生成一年的签到记录…",
  "demo.member": "成员 {id}",
};

/** @type {Causes} */
export const causes = [];
