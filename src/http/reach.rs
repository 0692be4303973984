//! How each route narrows itself for a restricted key. A route that declares nothing is closed to such keys.
//!
//! The guard checks every path and query parameter that names data. What a body names is left to the handler, which
//! has to ask the `Caller`.

use std::borrow::Cow;

use axum::{
    extract::Request,
    http::{Method, Uri},
};
use percent_encoding::percent_decode_str;

use super::{App, problem::Problem};
use crate::{
    access::{Caller, Denied},
    ledger::{DayRef, Name, UserId},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// It concerns every workspace, so only a key of the flags may call it.
    AllWorkspaces,
    /// It concerns the clock. As `AllWorkspaces`, but an unrestricted key of `default` may call it too.
    Clock,
    /// It concerns all of a workspace's data, so no restricted key may call it.
    Everything,
    /// It concerns the activity in its path, or `sign` if it is a classic route, and any of its users.
    Activity,
    /// It concerns the activity in its path, and none of its users.
    Settings,
    /// It concerns the activity in its path, and has a parameter `group`, which is set for a key that has one.
    Group,
    /// It concerns the activity and the user in its path.
    User,
    /// It concerns the bitmap in its path.
    Bitmap,
    /// Its handler asks the `Caller` about whatever the path does not name.
    AskedByHandler,
}

/// The first and the last day, if the route is about some of one user's days and the request names them.
fn days_named(route: &str, named: &[(Cow<str>, Cow<str>)]) -> Option<[DayRef; 2]> {
    let day = |wanted: &str| named.iter().find(|(name, _)| name == wanted)?.1.parse().ok();
    match route.split_once("{user}")?.1 {
        rest if rest.contains("{day}") => Some([day("day")?; 2]),
        _ => Some([day("from")?, day("to")?]),
    }
}

/// A key with a group reads the days that somebody spent in it, even once they have moved on. Its handlers leave out
/// the other days. It changes only such days, and only of its present members.
fn check_user(
    user: &UserId,
    days: Option<[DayRef; 2]>,
    is_read: bool,
    caller: &Caller,
    app: &App,
) -> Result<(), Denied> {
    match days {
        Some(days) if is_read && caller.has_in_group(user, days, &app.engine)? => Ok(()),
        Some(days) if !is_read => {
            caller.check_users([user], &app.engine).and(caller.check_days(user, days, &app.engine))
        }
        _ => caller.check_users([user], &app.engine),
    }
}

impl Reach {
    /// Fails at start-up for a route that lacks what its reach is checked by.
    pub fn assert_fits(self, route: &str, query_names: &[String]) {
        let fits = match self {
            Reach::AllWorkspaces | Reach::Clock | Reach::Everything | Reach::AskedByHandler | Reach::Activity => true,
            Reach::Settings => route.contains("{activity}"),
            Reach::Group => route.contains("{activity}") && query_names.iter().any(|name| name == "group"),
            Reach::User => route.contains("{activity}") && route.contains("{user}"),
            Reach::Bitmap => route.contains("{bitmap}"),
        };
        assert!(fits, "{route} cannot have the reach {self:?}");
    }

    /// Refuses a caller who cannot call the route, whatever they name.
    pub fn check_route(self, route: &str, caller: &Caller, app: &App) -> Result<(), Denied> {
        match self {
            Reach::AllWorkspaces => caller.check_is_operator(),
            Reach::Clock => caller.check_unrestricted().and(app.check_may_set_clock(caller)),
            Reach::Everything => caller.check_unrestricted(),
            Reach::Activity if !route.contains("{activity}") => {
                caller.check_activity(Name::SIGN.as_str()).and(caller.check_all_users())
            }
            Reach::Activity => caller.check_all_users(),
            Reach::Settings | Reach::Group | Reach::User | Reach::Bitmap | Reach::AskedByHandler => Ok(()),
        }
    }

    /// Refuses a request that names anything outside the caller's reach, and narrows it to their group.
    pub fn narrow(self, route: &str, request: &mut Request, caller: &Caller, app: &App) -> Result<(), Problem> {
        self.check_route(route, caller, app)?;
        if caller.check_unrestricted().is_ok() {
            return Ok(());
        }
        let in_path = route.split('/').zip(request.uri().path().split('/')).filter_map(|(part, given)| {
            Some((part.strip_prefix('{')?.strip_suffix('}')?.into(), percent_decode_str(given).decode_utf8_lossy()))
        });
        let mut has_group = false;
        let named =
            Vec::from_iter(in_path.chain(form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes())));
        let (days, is_read) = (days_named(route, &named), request.method() == Method::GET);
        for (name, value) in named {
            has_group |= name == "group";
            match &*name {
                "activity" | "return_to" => caller.check_activity(&value)?,
                "bitmap" | "segment" => caller.check_bitmap(&value, &app.engine)?,
                "group" => caller.check_group(&value)?,
                // An id that cannot be read is refused by the handler.
                "user" if self != Reach::Bitmap => {
                    if let Ok(user) = value.parse() {
                        check_user(&user, days, is_read, caller, app)?;
                    }
                }
                "users" => {
                    caller.check_users(&Vec::from_iter(value.lines().filter_map(|id| id.parse().ok())), &app.engine)?
                }
                _ => {}
            }
        }
        if let Some(group) = caller.group().filter(|_| self == Reach::Group && !has_group) {
            let query = request.uri().query().unwrap_or_default().to_string();
            let query = form_urlencoded::Serializer::for_suffix(query, 0).append_pair("group", group.as_str()).finish();
            let narrowed = format!("{}?{query}", request.uri().path()).parse::<Uri>();
            *request.uri_mut() = narrowed.map_err(|_| refusal!(TooLarge::query_too_long => "the query is too long"))?;
        }
        Ok(())
    }
}
