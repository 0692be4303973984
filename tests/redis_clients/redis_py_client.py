"""Uses redis-py on the Redis port, whose clock says 2025-03-12. It writes to one URL, and reads from another."""

import sys

import redis


def use(protocol: int) -> None:
    writer, reader = (redis.Redis.from_url(url, protocol=protocol, client_name="shop") for url in sys.argv[1:])
    assert writer.ping() and writer.flushdb()
    writer.delete("sign:42:202503")

    assert [writer.setbit("sign:42:202503", offset, 1) for offset in (9, 10, 11, 11)] == [0, 0, 0, 1]
    assert writer.expire("sign:42:202503", 86_400)
    assert reader.bitfield("sign:42:202503").get("u12", 0).execute() == [0b111]
    assert reader.bitcount("sign:42:202503", 0, 10, "BIT") == 2
    assert reader.bitpos("sign:42:202503", 1) == 9

    for transaction in (True, False):
        pipeline = writer.pipeline(transaction=transaction)
        pipeline.set("a", b"\xf0\x00", ex=60)
        pipeline.setbit("b", 3, 1)
        pipeline.bitop("XOR", "c", "a", "b")
        pipeline.delete("b")
        assert pipeline.execute() == [True, 0, 2, 1]
    assert reader.mget("c", "b") == [b"\xe0\x00", None]
    assert reader.ttl("a") == 60
    assert set(reader.scan_iter("?")) == {b"a", b"c"}
    assert writer.bitfield("a", default_overflow="FAIL").incrby("u4", 0, 1).execute() == [None]
    assert reader.info("persistence")["loading"] == 0

    try:
        writer.hset("profile", "name", "x")
    except redis.ResponseError as error:
        assert "unknown command" in str(error)
    else:
        raise AssertionError("a hash was stored")


use(2)
use(3)
