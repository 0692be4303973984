// The texts of the audit trail.

export const en = {
  audit: "Audit trail",
  "audit.none": "No corrections or make-ups",
  "audit.sign": "Signed",
  "audit.excuse": "Excused",
  "audit.clear": "Cleared",
  "audit.make_up": "Made up",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  audit: "操作记录",
  "audit.none": "没有更正或补签",
  "audit.sign": "记为签到",
  "audit.excuse": "记为请假",
  "audit.clear": "清除",
  "audit.make_up": "补签",
};

/** @type {Causes} */
export const causes = [];
