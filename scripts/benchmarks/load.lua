-- wrk's script. Each request names the next user of a sequence that never repeats one.
-- Arguments: method, path with {user} in it or not, population, this process's first turn, threads of all processes.

-- A prime, so that multiplying by it visits the whole population once, in scattered order.
local STRIDE = 7368787
local threads = {}
local before, after, population, step

function setup(thread)
  thread:set("place", #threads)
  table.insert(threads, thread)
end

function init(args)
  local text = wrk.format(args[1], args[2])
  before, after = text:match("^(.*){user}(.*)$")
  population, turn, step = tonumber(args[3]), tonumber(args[4]) + place, tonumber(args[5])
  if not before then
    request = function() return text end
  end
end

function request()
  -- Once everyone has come, newcomers follow.
  local user = turn < population and turn * STRIDE % population or turn
  turn = turn + step
  return before .. user .. after
end

function done(summary, latency)
  local next_turn = 0
  for _, thread in ipairs(threads) do
    next_turn = math.max(next_turn, thread:get("turn"))
  end
  local errors = summary.errors
  print(string.format(
    '{"replies": %d, "seconds": %f, "p99_ms": %f, "refused": %d, "broken": %d, "next_turn": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout, next_turn))
end
