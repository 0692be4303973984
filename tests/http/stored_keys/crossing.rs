//! The walk across workspaces. An admin key of one gets the same replies whatever the others hold, and changes none of it.

use super::{
    calls, commands, guarded, guarded_on,
    walk::shown_by,
    world::{EVERYTHING, Part, fill_workspace},
};
use crate::{app::file_names, prelude::*, redis_port::connect_with_key, workspaces::within};

/// Their replies have a random id or secret, the hash of a journal with those, or the times of the process.
const NEVER_THE_SAME: [&str; 5] = ["get_backup", "create_key", "list_keys", "get_metrics", "get_user_data"];
const MARKER: &str = "only-next-door";

fn mark(app: &TestApp) {
    app.put(&format!("members/{MARKER}"), json!({"name": MARKER, "group": "Office"})).json();
    app.sign_in(MARKER);
    app.put(&format!("/v1/activities/{MARKER}"), json!({})).json();
    app.put(&format!("/v1/bitmaps/{MARKER}/users/{MARKER}"), json!({})).json();
    app.make_key(json!({"name": MARKER, "role": "read"}));
}

fn walk_within(own: &str, others: [&str; 2]) {
    // A serial is one workspace's, so no other has the terminal.
    let of_others = &EVERYTHING[..EVERYTHING.len() - 1];
    let mut apps = [guarded(&[]), guarded(&[])];
    apps[0].put(&format!("/v1/workspaces/{}", others[0]), json!({})).json();
    for other in others {
        fill_workspace(&mut apps[1], other, of_others);
        mark(&apps[1]);
    }
    let keys = apps.each_mut().map(|app| {
        fill_workspace(app, own, &[Part::Ana, Part::ShopBitmaps, Part::KeysAndTerminals]);
        let mut key = app.make_key(json!({"role": "admin"}));
        key.client = key.without_header("daybit-workspace");
        key
    });
    let outside =
        || others.map(|other| ["/v1/backup", "/v1/keys"].map(|path| within(&apps[1], other).get(path).bytes()));
    let (before, mut faults) = (outside(), Vec::new());
    for call in calls::all().iter().filter(|call| call.operation != "set_test_clock") {
        let [bare, full] = keys.each_ref().map(|key| shown_by(key, call));
        if bare != full && !NEVER_THE_SAME.contains(&call.operation) || full.1.contains(MARKER) || full.0 >= 500 {
            faults.push(format!("{} {}\n  {:.600}\n  {:.600}", call.method, call.path, bare.1, full.1));
        }
        assert!(!call.operation.contains("workspace") || full.0 == 403, "{}", call.operation);
        assert!(!full.1.contains("workspace=\"other"), "{}", full.1);
    }
    let commands = commands::all(&apps[1]);
    let [bare, full] =
        [0, 1].map(|index| connect_with_key(&apps[index], &keys[index].secret).pipeline(commands.clone()));
    for ((command, bare), full) in commands.iter().zip(bare).zip(full) {
        faults.extend((bare != full).then(|| format!("{command}\n  {bare}\n  {full}")));
    }
    assert!(faults.is_empty(), "`{own}` sees another workspace:\n{}", faults.join("\n"));
    assert!(before == outside(), "`{own}` has changed another workspace");
}

#[test]
fn a_workspace_meets_nothing_of_default_or_of_another() {
    walk_within("chess", ["other", "default"]);
}

#[test]
fn default_meets_nothing_of_the_others() {
    walk_within("default", ["other", "other-too"]);
}

#[test]
fn no_file_holds_another_workspaces_data() {
    let mut app = guarded_on(Database::sqlite(), &["--test-cold-days"]);
    for name in ["default", "chess", "other"] {
        fill_workspace(&mut app, name, &[Part::Ana]);
    }
    mark(&app);
    app.terminate();
    let (mut folders, mut holders) = (vec![app.database.file().parent().unwrap().to_path_buf()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in file_names(&folder).iter().map(|name| folder.join(name)) {
            match std::fs::read(&path) {
                Ok(bytes) => {
                    holders.extend(bytes.windows(MARKER.len()).any(|some| some == MARKER.as_bytes()).then_some(path))
                }
                Err(_) => folders.push(path),
            }
        }
    }
    assert!(!holders.is_empty() && holders.iter().all(|path| path.to_str().unwrap().contains("other")), "{holders:?}");
}
