//! Keeps a browser from writing by loading, ahead of time, an address that nobody has opened.

use axum::{extract::FromRequestParts, http::request::Parts};

use super::problem::Problem;

/// The standard header, and those of older versions of Chrome, Safari and Firefox.
const PURPOSE_HEADERS: [&str; 4] = ["sec-purpose", "purpose", "x-purpose", "x-moz"];
const PURPOSES: [&str; 3] = ["prefetch", "prerender", "preview"];

/// An argument of each handler that writes on a `GET`. A browser discards a prefetch that fails, and asks again if
/// the user does open the address. After a success it would show the stored reply, and the write would never happen.
pub struct NotPrefetched;

impl FromRequestParts<()> for NotPrefetched {
    type Rejection = Problem;

    async fn from_request_parts(Parts { headers, .. }: &mut Parts, _: &()) -> Result<NotPrefetched, Problem> {
        let purposes = headers.iter().filter(|(name, _)| PURPOSE_HEADERS.contains(&name.as_str()));
        let mut words = purposes.filter_map(|(_, value)| value.to_str().ok()).flat_map(|value| value.split([';', ',']));
        refuse_if!(words.any(|word| PURPOSES.iter().any(|purpose| word.trim().eq_ignore_ascii_case(purpose))),
            Forbidden::prefetch => "this route writes, so a browser may not prefetch it");
        Ok(NotPrefetched)
    }
}
