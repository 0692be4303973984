// The texts of the settings of rewards.

export const en = {
  "reward.add": "Add a reward",
  "reward.when": "When",
  "reward.reaches": "Reaches",
  "reward.every": "Then every",
  "reward.once": "Only once",
  "measure.streak": "Streak",
  "measure.month_days": "Days in the month",
  "measure.total_days": "Days in all",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  "reward.add": "添加奖励",
  "reward.when": "条件",
  "reward.reaches": "达到",
  "reward.every": "此后每",
  "reward.once": "仅一次",
  "measure.streak": "连续天数",
  "measure.month_days": "当月天数",
  "measure.total_days": "累计天数",
};

/** @type {Causes} */
export const causes = [];
