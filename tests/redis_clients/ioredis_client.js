// Uses ioredis on the Redis port, whose clock says 2025-03-12. It writes to the first URL, and reads from the second.

import assert from "node:assert/strict";
import { Redis } from "ioredis";

const [writer, reader] = process.argv.slice(2).map((url) => new Redis(url));
const month = "sign:42:202503";

assert.deepEqual(await Promise.all([9, 10, 11, 11].map((offset) => writer.setbit(month, offset, 1))), [0, 0, 0, 1]);
assert.deepEqual(await reader.bitfield(month, "GET", "u12", 0), [0b111]);

const replies = await writer.multi().setbit("a", 0, 1).bitop("OR", "b", "a", month).append(month, "x").exec();
assert.deepEqual(
  replies?.map(([error, reply]) => error?.name ?? reply),
  [0, 2, "ReplyError"],
);
assert.deepEqual(await reader.getBuffer("b"), Buffer.from([0x80, 0x70]));
assert.deepEqual(await reader.pipeline().get("none").ttl("a").exec(), [
  [null, null],
  [null, -1],
]);

const keys = [];
for await (const page of reader.scanStream({ match: "?", count: 1 })) keys.push(...page);
assert.deepEqual(keys.sort(), ["a", "b"]);

assert.deepEqual(await Promise.all([writer.quit(), reader.quit()]), ["OK", "OK"]);
