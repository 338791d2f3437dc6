-- For wrk: sends the requests in a file round and round, and prints the totals as a line of JSON.
-- Arguments: the file, in which each request is its length in bytes, a newline and the request;
-- then the milliseconds that a connection pauses between requests.

local requests, last = {}, 0

function init(args)
  local file = assert(io.open(args[1], "rb"))
  for length in file:lines() do
    requests[#requests + 1] = file:read(tonumber(length))
  end
  file:close()
  local pause = tonumber(args[2])
  if pause > 0 then
    delay = function() return pause end
  end
  print("ready")
  io.flush()
end

function request()
  last = last % #requests + 1
  return requests[last]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests":%d,"bytes":%d,"micros":%d,"p50":%d,"p99":%d,"refused":%d,"lost":%d}',
    summary.requests, summary.bytes, summary.duration, latency:percentile(50),
    latency:percentile(99), errors.status,
    errors.connect + errors.read + errors.write + errors.timeout))
end
