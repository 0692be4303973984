//! A service whose tokens stand for its users, as it is stored.

use std::sync::Arc;

use crate::{
    ledger::{Command, Cost, Decision, Event, Ledger, Name, Refusal, Timestamp},
    limits,
};

#[derive(Clone, PartialEq)]
pub struct Issuer {
    /// What its tokens have as `iss` and `aud`.
    pub issuer: String,
    pub audience: String,
    pub activities: Vec<Name>,
    pub user_claim: String,
    /// It has one of these two.
    pub jwks_url: Option<String>,
    pub secret: Option<String>,
}

/// It leaves the secret out.
impl std::fmt::Debug for Issuer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Issuer").field("issuer", &self.issuer).finish_non_exhaustive()
    }
}

impl Issuer {
    fn check(&self) -> Result<(), Refusal> {
        let texts = [
            ("issuer", Some(&self.issuer)),
            ("audience", Some(&self.audience)),
            ("user_claim", Some(&self.user_claim)),
            ("secret", self.secret.as_ref()),
        ];
        for (field, text) in texts {
            refuse_if!(text.is_some_and(|text| !(1..=limits::URL_BYTES).contains(&text.len())), bad_issuer_text at field =>
                "`{field}` has 1 to {limit} bytes", field, limit = limits::URL_BYTES);
        }
        refuse_if!(self.jwks_url.is_some() == self.secret.is_some(), issuer_needs_one_key at "jwks_url" =>
            "give either `jwks_url` or `secret`");
        refuse_if!(self.secret.as_ref().is_some_and(|secret| secret.len() < limits::LEAST_TOKEN_SECRET_BYTES),
            secret_too_short at "secret" => "`secret` needs at least {least} bytes, or one token would give it away",
            least = limits::LEAST_TOKEN_SECRET_BYTES);
        refuse_if!(self.activities.is_empty(), issuer_reaches_nothing at "activities" =>
            "`activities` is empty, so its tokens would reach nothing");
        Ok(())
    }
}

/// With `None` it deletes one.
pub struct SetIssuer(pub Name, pub Option<Arc<Issuer>>);

impl Command for SetIssuer {
    type Reply = ();

    fn cost(&self) -> Cost {
        Cost::ONE_COMMAND
    }

    fn adds_data(&self) -> bool {
        self.1.is_some()
    }

    fn decide(&self, ledger: &Ledger, _: Timestamp) -> Result<Decision<()>, Refusal> {
        let (SetIssuer(name, new), issuers) = (self, &ledger.access.issuers);
        let old = issuers.get(name);
        refuse_if!(old.is_none() && new.is_none(), NotFound::unknown_issuer at "name" =>
            "there is no token issuer `{name}`", name);
        if let Some(issuer) = new {
            issuer.check()?;
            // A name that is free now would open whatever activity is later made under it.
            for (index, name) in issuer.activities.iter().enumerate() {
                ledger.activities.get(name).map_err(|why| why.in_field(format!("activities[{index}]")))?;
            }
            check_limit!(too_many_issuers => "token issuers", issuers.len() + usize::from(old.is_none()), limits::ISSUERS)?;
        }
        Ok(Decision::new(
            (old != new.as_ref()).then(|| Event::IssuerSet { name: name.clone(), issuer: new.clone() }),
            (),
        ))
    }
}

/// For each issuer that lists the activity, the event that takes it out. One that is left with none goes.
pub(in crate::ledger) fn detaching<'a>(ledger: &'a Ledger, gone: &'a Name) -> impl Iterator<Item = Event> + 'a {
    ledger.access.issuers.iter().filter(|(_, issuer)| issuer.activities.contains(gone)).map(move |(name, issuer)| {
        let activities = Vec::from_iter(issuer.activities.iter().filter(|name| *name != gone).cloned());
        let issuer = (!activities.is_empty()).then(|| Arc::new(Issuer { activities, ..Issuer::clone(issuer) }));
        Event::IssuerSet { name: name.clone(), issuer }
    })
}
