//! A property: no request changes a locked period's sheet, but erasure, `keep_days` and moving the lock.

use fastrand::Rng;

use super::*;

const USERS: [&str; 6] = ["ana", "nia", "1", "2", "bo", "cy"];
const SHIFTS: [Option<&str>; 4] = [Some("early"), Some("late"), Some("night"), None];
const ZONES: [&str; 3] = ["UTC", "Pacific/Pago_Pago", "Asia/Tokyo"];

/// Makes up requests around the 15th, which is the last locked day.
struct Admin(Rng);

impl Admin {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())]
    }

    fn day(&mut self) -> String {
        sep(self.0.u32(11..20))
    }

    fn time(&mut self) -> String {
        format!("{:02}:{:02}", self.0.u8(..24), self.0.u8(..60))
    }

    fn instant(&mut self) -> String {
        at(self.0.u32(11..17), &self.time())
    }

    /// The list with one item more, or one fewer.
    fn edited(&mut self, list: &Value, more: Value) -> Value {
        let mut list = list.as_array().cloned().unwrap_or_default();
        if list.is_empty() || self.0.u8(..3) > 0 {
            list.push(more);
        } else {
            list.remove(self.0.usize(..list.len()));
        }
        list.into()
    }

    fn settings(&mut self, old: &Value) -> Value {
        let (day, week) = (self.day(), &MON_TO_FRI[self.0.usize(..3)..]);
        let earlier = self.edited(&old["earlier_workdays"], json!({"until": day, "workdays": old["workdays"]}));
        let shift = |name| json!({"name": name, "starts": self.time(), "ends": self.time()});
        let shifts = ["early", "late", "night"].map(shift);
        match self.0.u8(..9) {
            0 => json!({"holidays": self.edited(&old["holidays"], json!(day))}),
            1 => json!({"extra_workdays": self.edited(&old["extra_workdays"], json!(day))}),
            2 => json!({"workdays": week}),
            3 => json!({"workdays": week, "earlier_workdays": earlier}),
            4 => json!({"shifts": shifts}),
            5 => json!({"late_after": self.0.bool().then(|| self.time()), "early_before": self.time()}),
            6 => json!({"time_zone": self.pick(&ZONES), "day_starts_at": self.pick(&["00:00", "05:00"])}),
            7 => json!({"keep_times": self.0.u8(..4) > 0, "leave_kinds": &["sick", "annual"][..self.0.usize(1..3)]}),
            _ => json!({"max_freezes": self.0.u8(..4), "remember_zones": self.0.bool(), "members_only": self.0.bool()}),
        }
    }

    fn member(&mut self, old: &Value) -> Value {
        let cycle = Vec::from_iter((0..self.0.u8(1..4)).map(|_| self.pick(&SHIFTS)));
        let schedule = json!({"from": self.day(), "cycle": cycle, "works_holidays": self.0.bool()});
        match self.0.u8(..4) {
            0 => json!({"joined": (self.0.u8(..4) > 0).then(|| self.day())}),
            1 => json!({"left": self.0.bool().then(|| self.day())}),
            2 => json!({"name": self.time(), "group": self.time()}),
            _ => json!({"schedules": self.edited(&old["schedules"], schedule)}),
        }
    }

    fn send_any(&mut self, app: &TestApp, may_delete: bool) -> Reply {
        let (user, day, other_day) = (self.pick(&USERS), self.day(), self.day());
        let (from, to) = (day.as_str().min(&other_day), day.as_str().max(&other_day));
        let (member, of_user) = (format!("members/{user}"), |rest: &str| format!("users/{user}/{rest}"));
        let of_day = of_user(&format!("days/{day}"));
        let old_member = || serde_json::from_slice(&app.get(&member).body).unwrap();
        match self.0.u8(..28) {
            0 => app.post(&of_user("sign-in"), json!({"time_zone": self.pick(&ZONES)})),
            1 => app.make_up(user, &day),
            2 => app.put(&of_day, json!({"late": self.0.bool()})),
            3 => app.put(&of_day, json!({self.pick(&["first_at", "last_at"]): format!("{day}T{}:00Z", self.time())})),
            4 => app.put(&of_day, json!({"status": "excused"})),
            5 => app.delete(&of_day),
            6 => app.post(&format!("{of_day}/notes"), json!({"reason": "asked"})),
            7 => {
                let part = self.pick(&[None, Some("am"), Some("pm")]);
                app.post(&of_user("leave"), json!({"from": from, "to": to, "kind": "sick", "part": part}))
            }
            8 => app.delete(&of_user(&format!("leave?from={from}&to={to}"))),
            9 => app.put(&format!("{member}/shifts/{day}"), json!({"shift": self.pick(&SHIFTS)})),
            10 => app.delete(&format!("{member}/shifts/{day}")),
            11..=13 => app.put(&member, self.member(&old_member())),
            14 => app.post("members", json!({"members": [{"user": user, "joined": day}]})),
            15 => app.delete(&member),
            16..=18 => app.put("", self.settings(&app.get("").json())),
            19 | 20 => {
                let rows = Vec::from_iter((0..6).map(|_| json!({"user": user, "at": self.instant()})));
                app.post("sign-ins", json!({"sign_ins": rows}))
            }
            21 => {
                let status = self.pick(&["present", "late", "excused"]);
                app.send("POST", "import", format!("user,date,status\n{user},{day},{status}\n"))
            }
            22 => app.send("POST", "roster/import", format!("user,name,joined\n{user},Somebody,{day}\n")),
            23 => app.send("POST", "holidays/import", calendar_with(&day)),
            24 => app.send("PUT", &format!("days/{day}/raw?format=redis"), [self.0.u8(..) & 0b0110_0000]),
            25 => app.post(&of_user("freezes"), json!({"id": self.time(), "add": 2})),
            26 if may_delete => app.delete(""),
            _ => app.get(self.pick(&["/redis/bit/sign/1", "/redis/bit/sign/2"])),
        }
    }
}

fn calendar_with(day: &str) -> String {
    let event = format!("BEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:{}\r\nEND:VEVENT\r\n", day.replace('-', ""));
    format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{event}END:VCALENDAR\r\n")
}

/// Names and groups may change.
fn locked_figures(app: &TestApp) -> Value {
    let mut rows = app.sheet_rows("from=2025-09-01&to=2025-09-15");
    for row in rows.as_array_mut().unwrap() {
        (row["name"], row["group"]) = (Value::Null, Value::Null);
    }
    rows
}

#[test]
fn no_request_changes_a_locked_sheet() {
    for seed in 0..6 {
        let mut app = company_at(&at(16, "01:00")).with(json!({"make_up": {"window_days": 9, "per_month": 30}}));
        let mut admin = Admin(Rng::with_seed(seed));
        (0..120).for_each(|_| _ = admin.send_any(&app, false));
        app.put("", json!({"locked_through": sep(15), "time_zone": "UTC", "day_starts_at": "00:00"})).json();
        let (figures, mut accepted, mut locked_out) = (locked_figures(&app), 0, 0);
        for step in 0..300 {
            let reply = admin.send_any(&app, true);
            assert!(reply.status < 500, "{} at step {step}, with seed {seed}", reply.request);
            accepted += u32::from(reply.status == 200);
            locked_out += u32::from(reply.status == 409 && reply.problem_field("code") == "period_locked");
            if step % 20 == 19 {
                app.set_clock(&(app.now() + chrono::TimeDelta::hours(5)).to_rfc3339());
            }
            assert_eq!(locked_figures(&app), figures, "after {} at step {step}, with seed {seed}", reply.request);
        }
        assert!(accepted > 50 && locked_out > 50, "{accepted} accepted and {locked_out} locked out, with seed {seed}");
        app.across_restarts(|app| assert_eq!(locked_figures(app), figures));
    }
}
