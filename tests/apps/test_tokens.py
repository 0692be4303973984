"""Tokens that PyJWT makes, and a JWKS that rotates its keys, fails and hangs."""

import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from harness import ADMIN_KEY, GAME, NOW, Answer, Daybit, NewPeer, Peer, Reply, Start, eventually
from jwt.utils import base64url_encode

ISSUER, AUDIENCE = "the-login", "the-game"
SECRET = "a secret that is long enough for HS256, and for HS512 too, of 64 bytes"
PAGE = {"Origin": "https://game.example"}
# Three fetches at once, and then one in this many seconds.
FETCHES_AT_ONCE, FETCH_PERIOD = 3, 10


class Signer:
    def __init__(self, algorithm: str, kid: str, key: Any) -> None:
        self.algorithm, self.kid, self.key = algorithm, kid, key

    def jwk(self) -> dict[str, Any]:
        public = jwt.get_algorithm_by_name(self.algorithm).to_jwk(self.key.public_key(), as_dict=True)
        return {**public, "kid": self.kid}

    def token(self, **changes: object) -> str:
        """A claim that is `None` is left out."""
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "ann", "exp": NOW + 3600, **changes}
        claims = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(claims, self.key, self.algorithm, {"kid": self.kid})


RS256 = Signer("RS256", "rsa", rsa.generate_private_key(65537, 2048))
ES256 = Signer("ES256", "curve", ec.generate_private_key(ec.SECP256R1()))
HS256 = Signer("HS256", "secret", SECRET)
NEXT = Signer("ES256", "next", ec.generate_private_key(ec.SECP256R1()))


def published(*signers: Signer) -> Answer:
    return Answer(body=json.dumps({"keys": [signer.jwk() for signer in signers]}).encode())


def put_issuer(daybit: Daybit, workspace: str | None = None, **fields: object) -> Reply:
    body = {"issuer": ISSUER, "audience": AUDIENCE, "activities": ["game"], **fields}
    return daybit.call("PUT", "/v1/token-issuers/login", body, workspace=workspace)


def sign_in(daybit: Daybit, key: str | None, user: str = "ann", **options: Any) -> Reply:
    return daybit.call("POST", f"{GAME}/users/{user}/sign-in", {}, key=key, **options)


def stored_key(daybit: Daybit, role: str, **restrictions: object) -> str:
    return str(daybit.call("POST", "/v1/keys", {"name": role, "role": role, **restrictions}).ok()["secret"])


def last_error(daybit: Daybit) -> Any:
    return daybit.call("GET", "/v1/token-issuers").ok()["issuers"][0]["last_error"]


@pytest.fixture
def jwks(daybit: Daybit, new_peer: NewPeer) -> Peer:
    """That of the issuer of `daybit`."""
    jwks = new_peer()
    jwks.always(published(RS256, ES256))
    assert put_issuer(daybit, jwks_url=jwks.url).ok()["last_error"] is None
    return jwks


@pytest.mark.parametrize("signer", [RS256, ES256, HS256], ids=lambda signer: signer.algorithm)
def test_a_token_needs_its_signature_issuer_audience_and_expiry(daybit: Daybit, jwks: Peer, signer: Signer) -> None:
    if signer is HS256:
        put_issuer(daybit, secret=SECRET).ok()
    assert sign_in(daybit, signer.token()).ok()["first"]
    assert daybit.call("GET", f"{GAME}/users/ann", key=signer.token(aud=["another", AUDIENCE])).ok()["user"] == "ann"
    header, _, signature = signer.token().split(".")
    refused = {
        "another iss": signer.token(iss="another"),
        "no iss": signer.token(iss=None),
        "another aud": signer.token(aud="another"),
        "other auds": signer.token(aud=["another"]),
        "no aud": signer.token(aud=None),
        "expired": signer.token(exp=NOW - 1),
        "no exp": signer.token(exp=None),
        "not yet valid": signer.token(nbf=NOW + 600),
        "no sub": signer.token(sub=None),
        "changed claims": f"{header}.{signer.token(exp=NOW + 7200).split('.')[1]}.{signature}",
        "no signature": signer.token().rpartition(".")[0] + ".",
        "another's key": Signer("ES256", signer.kid, NEXT.key).token(),
        "another secret": Signer("HS256", signer.kid, SECRET.upper()).token(),
    }
    assert {why: sign_in(daybit, token).status for why, token in refused.items()} == dict.fromkeys(refused, 401)


def test_the_algorithm_follows_from_the_key(daybit: Daybit, jwks: Peer) -> None:
    # PyJWT refuses to use a public key as a secret.
    def signed_with_public_key(signer: Signer, encoding: Encoding) -> str:
        secret = signer.key.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)
        signed = Signer("HS256", signer.kid, SECRET).token().rpartition(".")[0]
        return f"{signed}.{base64url_encode(hmac.digest(secret, signed.encode(), 'sha256')).decode()}"

    confused = [signed_with_public_key(one, form) for one in (RS256, ES256) for form in (Encoding.PEM, Encoding.DER)]
    confused += [Signer(algorithm, RS256.kid, RS256.key).token() for algorithm in ("RS512", "PS256")]
    confused += [Signer("none", one.kid, None).token() for one in (RS256, ES256)]
    assert [sign_in(daybit, token).status for token in confused] == [401] * len(confused)
    sign_in(daybit, RS256.token()).ok()

    put_issuer(daybit, secret=SECRET).ok()
    confused = [Signer("HS512", "secret", SECRET).token(), Signer("none", "secret", None).token(), RS256.token()]
    assert [sign_in(daybit, token).status for token in confused] == [401] * len(confused)
    sign_in(daybit, HS256.token()).ok()


def test_a_secret_in_a_jwks_signs_nothing(daybit: Daybit, new_peer: NewPeer) -> None:
    jwks = new_peer()
    secret = {"kty": "oct", "alg": "HS256", "kid": HS256.kid, "k": base64url_encode(SECRET.encode()).decode()}
    jwks.always(Answer(body=json.dumps({"keys": [secret, ES256.jwk()]}).encode()))
    put_issuer(daybit, jwks_url=jwks.url).ok()
    assert sign_in(daybit, HS256.token()).status == 401
    sign_in(daybit, ES256.token()).ok()


def test_a_token_that_was_taken_expires_by_the_clock_of_the_service(daybit: Daybit, jwks: Peer) -> None:
    token = RS256.token(exp=NOW + 60)
    for seconds, status in [(0, 200), (59, 200), (60, 401)]:
        daybit.set_clock(NOW + seconds)
        assert sign_in(daybit, token).status == status
    token = RS256.token(exp=int(time.time()) + 3600)
    daybit.set_clock(int(time.time()) + 7200)
    assert sign_in(daybit, token).status == 401


def test_a_token_reaches_one_user_in_the_activities_of_its_issuer(daybit: Daybit, jwks: Peer) -> None:
    daybit.call("PUT", "/v1/activities/other", {}).ok()
    token = ES256.token()
    for part in ("", "/days", "/rewards", "/grants"):
        daybit.call("GET", f"{GAME}/users/ann{part}", key=token).ok()
        assert daybit.call("GET", f"{GAME}/users/bob{part}", key=token).status == 403
        assert daybit.call("GET", f"/v1/activities/other/users/ann{part}", key=token).status == 403
    assert sign_in(daybit, token, "bob").status == 403
    assert daybit.call("POST", "/v1/activities/other/users/ann/sign-in", {}, key=token).status == 403
    for path in (f"{GAME}/feed", f"{GAME}/users", f"{GAME}/webhooks", "/v1/token-issuers", "/v1/keys", "/metrics"):
        assert daybit.call("GET", path, key=token).status == 403, path
    assert daybit.call("GET", f"{GAME}/feed").ok()["entries"] == []


def test_a_token_may_give_a_time_zone_and_a_key_may_not(daybit: Daybit, jwks: Peer) -> None:
    daybit.call("PUT", GAME, {"remember_zones": True}).ok()
    path, body = f"{GAME}/users/ann/sign-in", {"time_zone": "Pacific/Honolulu"}
    key = stored_key(daybit, "punch", activities=["game"], user="ann")
    assert daybit.call("POST", path, body, key=key).status == 403
    assert daybit.call("POST", path, body, key=RS256.token()).ok()["day"] == "2025-01-14"


def test_user_claim_names_the_user(daybit: Daybit) -> None:
    put_issuer(daybit, secret=SECRET, user_claim="player").ok()
    sign_in(daybit, HS256.token(player=42), "42").ok()
    assert sign_in(daybit, HS256.token(player=42), "ann").status == 403
    assert sign_in(daybit, HS256.token(), "ann").status == 401


def test_a_token_holds_only_in_the_workspace_of_its_issuer(daybit: Daybit, jwks: Peer) -> None:
    daybit.add_game("chess")
    daybit.add_game("farm")
    put_issuer(daybit, "chess", secret=SECRET).ok()
    for token, home in [(RS256.token(), None), (HS256.token(), "chess")]:
        sign_in(daybit, token, workspace=home).ok()
        for other in {None, "chess", "farm", "unknown"} - {home}:
            assert sign_in(daybit, token, workspace=other).status == 401, (home, other)


def test_an_issuer_outlasts_a_restart_and_never_shows_its_secret(daybit: Daybit, start: Start) -> None:
    assert SECRET not in json.dumps(put_issuer(daybit, secret=SECRET).ok())
    daybit.kill()
    daybit = start()
    assert SECRET not in json.dumps(daybit.call("GET", "/v1/token-issuers").ok())
    sign_in(daybit, HS256.token()).ok()


def test_a_change_of_an_issuer_holds_at_once_on_every_replica(start: Start, postgres: str, new_peer: NewPeer) -> None:
    first, second, jwks = start(postgres), start(postgres), new_peer()
    first.add_game()
    jwks.always(published(RS256))
    put_issuer(first, jwks_url=jwks.url).ok()
    sign_in(second, RS256.token()).ok()
    put_issuer(first, secret=SECRET).ok()
    assert sign_in(second, RS256.token()).status == 401
    sign_in(second, HS256.token()).ok()
    first.call("DELETE", "/v1/token-issuers/login").ok()
    assert sign_in(second, HS256.token()).status == 401


def test_a_new_key_is_fetched_and_a_withdrawn_one_ends(daybit: Daybit, jwks: Peer) -> None:
    old, fetches = RS256.token(), len(jwks.requests)
    sign_in(daybit, old).ok()
    assert len(jwks.requests) == fetches
    jwks.always(published(ES256, NEXT))
    sign_in(daybit, NEXT.token()).ok()
    sign_in(daybit, ES256.token()).ok()
    assert sign_in(daybit, old).status == 401


@pytest.mark.parametrize("failure", [Answer(500), Answer(body=b"<html>")], ids=["500", "html"])
def test_known_keys_outlast_a_jwks_that_fails(daybit: Daybit, jwks: Peer, failure: Answer) -> None:
    jwks.always(failure)
    assert sign_in(daybit, NEXT.token()).status == 401
    assert last_error(daybit)
    sign_in(daybit, RS256.token()).ok()
    jwks.always(published(RS256, NEXT))
    eventually("the new key is taken", lambda: sign_in(daybit, NEXT.token()).status == 200)
    assert last_error(daybit) is None


def test_a_jwks_that_hangs_delays_no_token_whose_key_is_known(daybit: Daybit, jwks: Peer) -> None:
    jwks.always(None)
    fetches = len(jwks.requests)
    with ThreadPoolExecutor() as threads:
        waiting = [threads.submit(sign_in, daybit, NEXT.token()) for _ in range(4)]
        jwks.wait_for(fetches + 1)
        sign_in(daybit, RS256.token()).ok()
        assert not any(one.done() for one in waiting)
        assert [one.result().status for one in waiting] == [401] * 4
    assert len(jwks.requests) == fetches + 1
    sign_in(daybit, ES256.token()).ok()


def test_unknown_key_ids_cause_few_fetches(daybit: Daybit, jwks: Peer) -> None:
    for number in range(100):
        assert sign_in(daybit, Signer("ES256", f"unknown-{number}", NEXT.key).token()).status == 401
    assert len(jwks.requests) <= FETCHES_AT_ONCE + 1 + (time.monotonic() - jwks.requests[0].at) // FETCH_PERIOD
    sign_in(daybit, RS256.token()).ok()


def test_a_redirect_of_a_jwks_is_not_followed(daybit: Daybit, new_peer: NewPeer) -> None:
    jwks, target = new_peer(), new_peer()
    jwks.always(Answer(302, headers={"Location": target.url}))
    target.always(published(RS256))
    assert "302" in put_issuer(daybit, jwks_url=jwks.url).ok()["last_error"]
    assert sign_in(daybit, RS256.token()).status == 401
    assert target.requests == []


def test_a_jwks_on_loopback_needs_the_flag_and_the_default_workspace(daybit: Daybit, jwks: Peer, start: Start) -> None:
    urls, fetches = [f"https://{host}:{jwks.port}/" for host in ("127.0.0.1", "localhost")], len(jwks.requests)
    daybit.add_game("chess")
    for url in urls:
        assert put_issuer(daybit, "chess", jwks_url=url).refusal == (400, "private_url")
    daybit.kill()
    daybit = start(private_urls=False)
    for url in urls:
        assert put_issuer(daybit, jwks_url=url).refusal == (400, "private_url")
    # The one that was stored under the flag is no longer called.
    assert sign_in(daybit, RS256.token()).status == 401
    assert "private" in last_error(daybit)
    assert len(jwks.requests) == fetches


def test_one_user_has_600_requests_a_minute(daybit: Daybit, jwks: Peer) -> None:
    keys = [RS256.token(), ES256.token(), stored_key(daybit, "punch", activities=["game"], user="ann")]
    started, taken = time.monotonic(), 0
    while (reply := daybit.call("GET", f"{GAME}/users/ann", key=keys[taken % 3], headers=PAGE)).status == 200:
        taken += 1
        # Ten come back each second.
        assert taken <= 601 + 10 * (time.monotonic() - started)
    assert (reply.status, taken >= 600) == (429, True)
    assert 1 <= int(reply.headers["Retry-After"]) <= 60
    assert is_open(reply)
    assert "retry-after" in listed(reply, "Access-Control-Expose-Headers")
    sign_in(daybit, RS256.token(sub="bob"), "bob").ok()
    sign_in(daybit, ADMIN_KEY).ok()
    eventually("the user may call again", lambda: sign_in(daybit, keys[0]).status == 200)


def is_open(reply: Reply) -> bool:
    assert "Access-Control-Allow-Credentials" not in reply.headers
    return reply.headers["Access-Control-Allow-Origin"] in ("*", PAGE["Origin"])


def listed(reply: Reply, header: str) -> set[str]:
    return {name.strip().lower() for name in reply.headers.get(header, "").split(",")}


def preflight(daybit: Daybit, method: str, path: str) -> Reply:
    asked = {"Access-Control-Request-Method": method, "Access-Control-Request-Headers": "authorization,content-type"}
    return daybit.call("OPTIONS", path, key=None, headers={**PAGE, **asked})


def test_a_preflight_is_answered_for_the_routes_that_users_reach(daybit: Daybit) -> None:
    reads = [("GET", part) for part in ("", "/days", "/rewards", "/grants")]
    for method, part in [("POST", "/sign-in"), ("POST", "/make-up"), *reads]:
        reply = preflight(daybit, method, f"{GAME}/users/ann{part}")
        assert reply.status in (200, 204) and is_open(reply), part
        assert listed(reply, "Access-Control-Allow-Methods") == {method.lower()}
        assert listed(reply, "Access-Control-Allow-Headers") >= {"authorization", "content-type", "daybit-workspace"}
    for path in ("/v1/keys", "/v1/token-issuers", "/v1/backup", f"{GAME}/feed", f"{GAME}/webhooks"):
        assert not is_open(preflight(daybit, "GET", path)), path


def test_a_page_reads_only_the_replies_to_tokens_and_keys_of_one_user(daybit: Daybit, jwks: Peer) -> None:
    page = {**PAGE, "Sec-Fetch-Site": "cross-site"}
    for key in (RS256.token(), stored_key(daybit, "punch", activities=["game"], user="ann")):
        for user, status in [("ann", 200), ("bob", 403)]:
            reply = sign_in(daybit, key, user, headers=page)
            assert (reply.status, is_open(reply)) == (status, True)
    expired = sign_in(daybit, RS256.token(exp=NOW - 1), headers=page)
    assert (expired.status, is_open(expired)) == (401, True)
    stored = [stored_key(daybit, role, activities=["game"]) for role in ("admin", "write", "read", "punch")]
    for other in (None, ADMIN_KEY, *stored):
        assert not is_open(sign_in(daybit, other, headers=page))
        assert not is_open(daybit.call("GET", f"{GAME}/users/ann", key=other, headers=page))


def test_a_service_with_no_key_is_closed_to_pages(start: Start) -> None:
    daybit = start(keys=False)
    daybit.call("PUT", GAME, {"feed_days": 7}, key=None).ok()
    issuer = {"issuer": ISSUER, "audience": AUDIENCE, "activities": ["game"], "secret": SECRET}
    assert daybit.call("PUT", "/v1/token-issuers/login", issuer, key=None).status == 409
    assert not is_open(preflight(daybit, "POST", f"{GAME}/users/ann/sign-in"))
    for key in (None, HS256.token()):
        reply = sign_in(daybit, key, headers={**PAGE, "Sec-Fetch-Site": "cross-site"})
        assert reply.status in (401, 403) and not is_open(reply)
    assert daybit.call("GET", f"{GAME}/feed", key=None).ok()["entries"] == []
