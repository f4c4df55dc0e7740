-- For wrk: asks in turn for the paths in the file named after "--", and prints one line of JSON.
local requests, last = {}, 0

function init(arguments)
    for path in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format(nil, path)
    end
end

function request()
    last = last % #requests + 1
    return requests[last]
end

function done(summary, latency)
    local errors = 0
    for _, count in pairs(summary.errors) do
        errors = errors + count
    end
    print(string.format('{"requests": %d, "errors": %d, "seconds": %f, "median": %f, "tail": %f}',
        summary.requests, errors, summary.duration / 1e6,
        latency:percentile(50) / 1e6, latency:percentile(95) / 1e6))
end
