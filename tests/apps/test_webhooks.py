"""Webhooks, as the `standardwebhooks` package verifies them, with receivers and replicas that fail."""

import time
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import pytest
import standardwebhooks
from harness import GAME, NOW, Answer, Daybit, NewPeer, Peer, Start, eventually

# A message is given up after this many seconds. That is longer than a replica's claim lasts unless it is renewed.
TIMEOUT = 15


class Webhook:
    def __init__(self, daybit: Daybit, receiver: Peer, **fields: object) -> None:
        made = daybit.call("POST", f"{GAME}/webhooks", {"url": receiver.url, **fields}).ok()
        self.receiver, self.id, self.secret = receiver, made["id"], made["secret"]

    def tries(self) -> list[tuple[str, Any]]:
        """The id and the verified body of each request."""
        verifier = standardwebhooks.Webhook(self.secret)
        requests = list(self.receiver.requests)
        return [(one.headers["webhook-id"], verifier.verify(one.body, one.headers)) for one in requests]

    def entries(self) -> list[Any]:
        """What a receiver has that drops the messages whose id it knows."""
        messages: dict[str, Any] = {}
        for id, body in self.tries():
            assert messages.setdefault(id, body) == body, "a repeated message has changed"
            assert (body["type"], body["data"]["activity"]) == ("feed.entries", "game")
            assert 1 <= len(body["data"]["entries"]) <= 100
        return [entry for body in messages.values() for entry in body["data"]["entries"]]

    def wait_for(self, entries: list[Any]) -> None:
        eventually("the last entry arrives", lambda: entries[-1] in self.entries())
        assert self.entries() == entries

    def listed(self, daybit: Daybit) -> Any:
        return next(one for one in daybit.call("GET", f"{GAME}/webhooks").ok()["webhooks"] if one["id"] == self.id)

    def wait_until(self, daybit: Daybit, **fields: object) -> Any:
        return eventually(f"{fields}", lambda: one if fields.items() <= (one := self.listed(daybit)).items() else None)


def sign_in(daybit: Daybit, users: Iterable[int]) -> None:
    for user in users:
        daybit.call("POST", f"{GAME}/users/{user}/sign-in", {}).ok()


def feed(daybit: Daybit) -> list[Any]:
    return list(daybit.call("GET", f"{GAME}/feed?limit=1000").ok()["entries"])


def test_the_entries_from_its_making_on_arrive_signed(daybit: Daybit, new_peer: NewPeer) -> None:
    sign_in(daybit, [0])
    webhook = Webhook(daybit, new_peer())
    sign_in(daybit, range(1, 21))
    webhook.wait_for(feed(daybit)[1:])
    assert [entry["user"] for entry in webhook.entries()] == [str(user) for user in range(1, 21)]
    assert webhook.secret.startswith("whsec_")
    assert webhook.secret not in daybit.call("GET", f"{GAME}/webhooks").text
    webhook.wait_until(daybit, state="active", behind=0, last_error=None)

    request, other = webhook.receiver.requests[0], Webhook(daybit, new_peer())
    assert (request.method, request.headers["content-type"]) == ("POST", "application/json")
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(other.secret).verify(request.body, request.headers)


def test_types_choose_the_entries(daybit: Daybit, new_peer: NewPeer) -> None:
    webhook = Webhook(daybit, new_peer(), types=["changed"])
    sign_in(daybit, [1, 2])
    daybit.call("PUT", f"{GAME}/users/1/days/2025-01-10", {"status": "signed", "reason": "forgot"}).ok()
    webhook.wait_for([entry for entry in feed(daybit) if entry["type"] == "changed"])


def test_a_message_is_repeated_at_growing_intervals_until_it_is_taken(daybit: Daybit, new_peer: NewPeer) -> None:
    receiver = new_peer()
    receiver.answer = lambda _: Answer(500 if len(receiver.requests) < 3 else 204)
    webhook = Webhook(daybit, receiver)
    sign_in(daybit, [0])
    receiver.wait_for(1)
    sign_in(daybit, range(1, 5))
    assert "500" in webhook.wait_until(daybit, state="failing", behind=5)["last_error"]
    webhook.wait_for(feed(daybit))
    assert [len(list(tries)) for _, tries in groupby(webhook.tries())] == [4, 1]
    first, second, third, fourth = (request.at for request in receiver.requests[:4])
    assert second - first < 5
    assert fourth - third > 2.5
    webhook.wait_until(daybit, state="active", behind=0, last_error=None)


def test_a_receiver_that_hangs_delays_nothing_else(start: Start, postgres: str, new_peer: NewPeer) -> None:
    first, second = start(postgres), start(postgres)
    first.add_game()
    hanging, other = Webhook(first, new_peer()), Webhook(first, new_peer())
    hanging.receiver.always(None)
    sign_in(first, [0])
    hanging.receiver.wait_for(1)
    hanging.receiver.always(Answer())
    sign_in(first, range(1, 10))
    sign_in(second, range(10, 20))
    other.wait_for(feed(first))
    assert len(hanging.receiver.requests) == 1
    assert hanging.listed(second)["behind"] == 20

    hanging.wait_for(feed(first))
    hung, repeated = hanging.receiver.requests[:2]
    assert repeated.body == hung.body
    assert repeated.at - hung.at > TIMEOUT - 2, "two replicas delivered at once"
    assert len(other.tries()) == len(dict(other.tries()))


def test_a_redirect_is_a_failure_and_is_not_followed(daybit: Daybit, new_peer: NewPeer) -> None:
    target = new_peer()
    webhooks = {status: Webhook(daybit, new_peer()) for status in (301, 302, 303, 307, 308)}
    for status, webhook in webhooks.items():
        webhook.receiver.always(Answer(status, headers={"Location": target.url}))
    sign_in(daybit, [1])
    for status, webhook in webhooks.items():
        webhook.receiver.wait_for(2)
        assert str(status) in webhook.wait_until(daybit, state="failing", behind=1)["last_error"]
    assert target.requests == []


def test_a_410_or_a_deletion_ends_a_webhook_for_good(daybit: Daybit, start: Start, new_peer: NewPeer) -> None:
    gone, deleted, other = (Webhook(daybit, new_peer()) for _ in range(3))
    gone.receiver.always(Answer(410))
    sign_in(daybit, [0])
    assert "410" in gone.wait_until(daybit, state="gone")["last_error"]
    deleted.wait_for(feed(daybit))
    daybit.call("DELETE", f"{GAME}/webhooks/{deleted.id}").ok()
    sign_in(daybit, [1])
    other.wait_for(feed(daybit))
    daybit.stop()
    daybit = start()
    for user in (2, 3):
        sign_in(daybit, [user])
        other.wait_for(feed(daybit))
    assert (len(gone.tries()), len(deleted.tries())) == (1, 1)
    assert gone.listed(daybit)["state"] == "gone"


def test_one_that_falls_behind_the_feed_stops_and_says_so(daybit: Daybit, new_peer: NewPeer) -> None:
    webhook = Webhook(daybit, new_peer())
    webhook.receiver.always(Answer(503))
    sign_in(daybit, [1])
    webhook.receiver.wait_for(1)
    daybit.set_clock(NOW + 10 * 86_400)
    sign_in(daybit, [2])
    assert webhook.wait_until(daybit, state="fell_behind")["last_error"]
    assert [entry["user"] for entry in webhook.entries()] == ["1"]


def hang_within_a_backlog(daybit: Daybit, webhook: Webhook) -> None:
    """Lets 250 entries gather, takes the first hundred, and leaves the message after those unanswered."""
    receiver = webhook.receiver
    receiver.always(None)
    sign_in(daybit, [0])
    receiver.wait_for(1)
    sign_in(daybit, range(1, 251))
    receiver.answer = lambda request: None if b'"150"' in request.body else Answer()
    receiver.hang_up()
    eventually("a message hangs", lambda: any(entry["user"] == "150" for entry in webhook.entries()))
    receiver.always(Answer())


def assert_repeated(webhook: Webhook, user: str) -> None:
    ids = [id for id, body in webhook.tries() if any(entry["user"] == user for entry in body["data"]["entries"])]
    assert len(ids) > 1 and len(set(ids)) == 1


@pytest.mark.parametrize("end", [Daybit.kill, Daybit.stop], ids=["SIGKILL", "SIGTERM"])
def test_a_restart_on_sqlite_loses_nothing(daybit: Daybit, start: Start, new_peer: NewPeer, end: Any) -> None:
    webhook = Webhook(daybit, new_peer())
    hang_within_a_backlog(daybit, webhook)
    sign_in(daybit, range(251, 260))
    started = time.monotonic()
    end(daybit)
    assert time.monotonic() - started < TIMEOUT - 5, "the stop waited for the receiver"
    daybit = start()
    # No request is needed to take it up again.
    eventually("the delivery goes on", lambda: len(webhook.entries()) >= 260)
    webhook.wait_for(feed(daybit))
    assert_repeated(webhook, "150")


def test_another_replica_goes_on_where_one_was_killed(start: Start, postgres: str, new_peer: NewPeer) -> None:
    first = start(postgres)
    first.add_game()
    webhook = Webhook(first, new_peer())
    hang_within_a_backlog(first, webhook)
    # It starts only now, so it is the first that delivers.
    second = start(postgres)
    sign_in(second, range(251, 260))
    first.kill()
    sign_in(second, range(260, 300))
    entries = feed(second)
    assert len(entries) == 300
    webhook.wait_for(entries)
    assert_repeated(webhook, "150")
    webhook.wait_until(second, state="active", behind=0)


def test_a_webhook_needs_a_feed(daybit: Daybit, new_peer: NewPeer) -> None:
    daybit.call("PUT", "/v1/activities/quiet", {}).ok()
    assert daybit.call("POST", "/v1/activities/quiet/webhooks", {"url": new_peer().url}).status == 409


def test_loopback_needs_the_flag_and_the_default_workspace(daybit: Daybit, start: Start, new_peer: NewPeer) -> None:
    receiver = new_peer()
    urls = [receiver.url, f"http://localhost:{receiver.port}/"]
    stored = [Webhook(daybit, receiver, url=url) for url in urls]
    daybit.add_game("chess")
    for url in urls:
        assert daybit.call("POST", f"{GAME}/webhooks", {"url": url}, workspace="chess").refusal == (400, "private_url")
    daybit.stop()
    daybit = start(private_urls=False)
    for url in urls:
        assert daybit.call("POST", f"{GAME}/webhooks", {"url": url}).refusal == (400, "private_url")
    # Those that were stored under the flag are refused at each call, by address and as the name resolves.
    sign_in(daybit, [1])
    for webhook in stored:
        assert "private" in webhook.wait_until(daybit, state="failing")["last_error"]
    assert receiver.requests == []
