// Uses node-redis on the Redis port, whose clock says 2025-03-12. It writes to the first URL, and reads from the second.

import assert from "node:assert/strict";
import { createClient, RESP_TYPES } from "redis";

const [writer, reader] = await Promise.all(process.argv.slice(2).map((url) => createClient({ url }).connect()));
const month = "sign:42:202503";

assert.deepEqual(await Promise.all([9, 10, 11, 11].map((offset) => writer.setBit(month, offset, 1))), [0, 0, 0, 1]);
assert.deepEqual(await reader.bitField(month, [{ operation: "GET", encoding: "u12", offset: 0 }]), [0b111]);
assert.equal(await reader.bitCount(month), 3);

const transaction = writer.multi().setBit("a", 0, 1).bitOp("OR", "b", ["a", month]).expire("b", 60);
assert.deepEqual(await transaction.exec(), [0, 2, 1]);
const binary = reader.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
assert.deepEqual(await binary.mGet(["b", "none"]), [Buffer.from([0x80, 0x70]), null]);

const keys = [];
for await (const page of reader.scanIterator({ MATCH: "?", COUNT: 1 })) keys.push(...page);
assert.deepEqual(keys.sort(), ["a", "b"]);
assert.match(await reader.info("server"), /redis_version:8/);
await assert.rejects(writer.hSet("profile", "name", "x"), /unknown command/);

await Promise.all([writer.close(), reader.close()]);
