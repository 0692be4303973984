// The texts of the Service view, and of backup, export and erasure.

import * as keys from "./keys.js";
import * as terminals from "./terminals.js";

export const en = {
  ...keys.en,
  ...terminals.en,
  "service.text": "For all activities. Times are in {zone}.",
  "service.sections": "Parts of the service",
  "service.keys": "Keys",
  "service.terminals": "Terminals",
  "service.data": "Data",
  "service.onlyFrom": "Only from {addresses}",
  "finder.label": "Name or id",
  "finder.hint": "Names are looked up on the roster of “{activity}”.",
  "finder.matches": "Matches",
  "finder.id": "The id “{user}”",
  "finder.noMember": "not on the roster",
  "finder.more": "More members match. Type more of the name.",
  "data.backup": "Backup",
  "data.backupText": "All data as of one moment, but no keys. It is not encrypted, so keep it safe.",
  "data.restore": "Whoever runs the service restores it into a new database:",
  "data.export": "Export",
  "data.exportText": "A row for each signed or excused day, which Import reads back.",
  "data.exportActivity": "Activity to export",
  "data.from": "From (optional)",
  "data.to": "To (optional)",
  "data.exportVerb": "Download as CSV",
  "erase.card": "Erase a user",
  "erase.cardText": "Removes what is kept of one person, in every activity. Choosing somebody asks first.",
  "erase.title": "Erase {name}?",
  "erase.text": "This cannot be undone.",
  "erase.days": "They have {n} signed day in “{activity}”.|They have {n} signed days in “{activity}”.",
  "erase.unknown":
    "This id has no signed day in “{activity}”, and is not on its roster. Check that it is the right one.",
  "erase.goes":
    "In every activity, their days, punch times, leave and rewards go, in locked periods too. So do their places on rosters and in segments, their audit entries, and their keys.",
  "erase.stays": "Earlier backups still hold them. A terminal can bring them back, so erase them there too.",
  "erase.confirm": "Type the id {user} to confirm",
  "erase.verb": "Erase for good",
  "erase.done": "The id “{user}” is erased.",
  "error.other_id": "That is not their id.",
};

/** @type {Record<keyof typeof en, string>} */
export const zh = {
  ...keys.zh,
  ...terminals.zh,
  "service.text": "适用于所有活动，时间按 {zone} 显示。",
  "service.sections": "服务的各部分",
  "service.keys": "密钥",
  "service.terminals": "考勤机",
  "service.data": "数据",
  "service.onlyFrom": "仅限来自 {addresses}",
  "finder.label": "姓名或 ID",
  "finder.hint": "姓名在“{activity}”的花名册中查找。",
  "finder.matches": "匹配结果",
  "finder.id": "ID“{user}”",
  "finder.noMember": "不在花名册中",
  "finder.more": "还有更多匹配的成员，请输入更完整的姓名。",
  "data.backup": "备份",
  "data.backupText": "某一时刻的全部数据，不含密钥。备份未加密，请妥善保管。",
  "data.restore": "服务的管理者可将其恢复到新的数据库：",
  "data.export": "导出",
  "data.exportText": "每个签到日或请假日一行，可再次导入。",
  "data.exportActivity": "要导出的活动",
  "data.from": "开始日期（可选）",
  "data.to": "结束日期（可选）",
  "data.exportVerb": "下载 CSV",
  "erase.card": "抹除用户",
  "erase.cardText": "从所有活动中删除某个人的数据。选择后会先请你确认。",
  "erase.title": "抹除 {name}？",
  "erase.text": "此操作无法撤销。",
  "erase.days": "此人在“{activity}”中有 {n} 天签到。",
  "erase.unknown": "此 ID 在“{activity}”中没有签到，也不在花名册中，请核对是否正确。",
  "erase.goes":
    "此人在所有活动中的签到、打卡时间、请假和奖励都会删除，已锁定的周期也不例外；其花名册和分群记录、审计记录及密钥也会删除。",
  "erase.stays": "之前的备份仍含有此人的数据。考勤机可能重新上传其记录，请在考勤机上一并删除。",
  "erase.confirm": "请输入 ID {user} 以确认",
  "erase.verb": "永久抹除",
  "erase.done": "已抹除 ID“{user}”。",
  "error.other_id": "输入的 ID 不一致。",
};

/** @type {Causes} */
export const causes = keys.causes;
