// The line between a tab and daybit, on which a story slows, fails or loses the requests that it names.

import { once } from "node:events";
import { createServer, request } from "node:http";

/** A rule holds for the requests whose method and URL, as in `PUT /v1/activities/sign`, match its pattern.
 * With a `folder`, such as `/daybit`, the service is under that path, and nothing is outside it. */
export async function startLine(t, target, folder = "") {
  let rules = [];
  const proxy = createServer(async (incoming, outgoing) => {
    if (!incoming.url.startsWith(`${folder}/`)) return outgoing.writeHead(404).end();
    const path = incoming.url.slice(folder.length);
    const rule = rules.find(({ pattern }) => pattern.test(`${incoming.method} ${path}`));
    rule?.onRequest();
    if (rule?.status)
      return outgoing
        .writeHead(rule.status, { Connection: "close", "Content-Type": "text/plain" })
        .end(rule.problem ? JSON.stringify(rule.problem) : "A proxy's error page");
    await rule?.wait;
    const { method, headers } = incoming;
    const forwarded = request(target + path, { method, headers, agent: false }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers);
      if (!rule?.losesReply) return reply.pipe(outgoing);
      // A browser would send a request again by itself if it got nothing at all.
      outgoing.flushHeaders();
      reply.resume().on("end", () => outgoing.socket?.end());
    });
    forwarded.on("error", () => outgoing.destroy());
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());

  /** `reached` settles with the first such request, and `end` makes the line good again. */
  function add(pattern, fault, onEnd) {
    const rule = { pattern, ...fault };
    const reached = new Promise((resolve) => Object.assign(rule, { onRequest: resolve }));
    rules.push(rule);
    function end() {
      rules = rules.filter((other) => other !== rule);
      onEnd?.();
    }
    return { reached, end };
  }
  return {
    url: `http://127.0.0.1:${proxy.address().port}${folder}`,
    /** The service gets them only at the `end`. */
    hold(pattern) {
      let release;
      const wait = new Promise((resolve) => {
        release = resolve;
      });
      return add(pattern, { wait }, release);
    },
    /** The service never gets them. With a `problem`, that is the answer, as if it were the service's own. */
    fail: (pattern, status = 503, problem = undefined) => add(pattern, { status, problem }),
    /** The service does the work, and its reply breaks off. From then on the `reads` fail, so that nothing tells how it went. */
    loseReply(pattern, reads) {
      let blind;
      const lost = add(pattern, { losesReply: true }, () => blind?.end());
      if (reads)
        lost.reached.then(() => {
          blind = add(reads, { status: 503 });
        });
      return lost;
    },
  };
}
