-- wrk's script. Each request names the next user of a sequence that never repeats one.
-- Arguments: method, path with {user} in it or not, population, this process's first turn, threads of all processes,
-- and any number of bodies, among which the user's number chooses. `key:SECRET` stands for no body, and that key.
-- `keys:FILE` in place of the bodies gives each user the key on their line of the file. These users come again and
-- again, and {lap}, before {user} in the path, counts how often.
-- A single body may have {user} in it any number of times, and each is then the next user.

-- A prime, so that multiplying by it visits the whole population once, in scattered order.
local STRIDE = 7368787
local threads = {}
local befores, afters = {}, {}
local population, step

function setup(thread)
  thread:set("place", #threads)
  table.insert(threads, thread)
end

local function use_own_keys(method, path, file)
  -- Without {lap}, each request is whole in `tails`.
  local head, tails, user = nil, {}, 0
  for key in io.lines(file) do
    wrk.headers["Authorization"] = "Bearer " .. key
    local text = wrk.format(method, (path:gsub("{user}", user)), wrk.headers)
    local lap = text:find("{lap}", 1, true)
    head, tails[user] = lap and text:sub(1, lap - 1), lap and text:sub(lap + 5) or text
    user = user + 1
  end
  request = function()
    local lap, tail = math.floor(turn / population), tails[turn * STRIDE % population]
    turn = turn + step
    return head and head .. lap .. tail or tail
  end
end

local function next_user()
  -- Once everyone has come, newcomers follow.
  local user = turn < population and turn * STRIDE % population or turn
  turn = turn + step
  return user
end

function init(args)
  population, turn, step = tonumber(args[3]), tonumber(args[4]) + place, tonumber(args[5])
  if args[6] and args[6]:sub(1, 5) == "keys:" then
    return use_own_keys(args[1], args[2], args[6]:sub(6))
  end
  if args[6] and args[6]:find("{user}", 1, true) then
    request = function() return wrk.format(args[1], args[2], wrk.headers, (args[6]:gsub("{user}", next_user))) end
    return
  end
  for choice = 1, math.max(1, #args - 5) do
    local body = args[5 + choice]
    if body and body:sub(1, 4) == "key:" then
      wrk.headers["Authorization"], body = "Bearer " .. body:sub(5), nil
    end
    local text = wrk.format(args[1], args[2], wrk.headers, body)
    befores[choice], afters[choice] = text:match("^(.*){user}(.*)$")
    if not befores[choice] then
      request = function() return text end
    end
  end
end

function request()
  local user = next_user()
  local choice = user % #befores + 1
  return befores[choice] .. user .. afters[choice]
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
