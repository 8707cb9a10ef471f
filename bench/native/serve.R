# The R side of races/r.js. Each line of the input names a script, which ends by calling `race`. Each answer is one line.

# The least seconds for a call, and the first call's result. `leastTime` in races/r.js does the same.
least_time <- function(call, inputs, budget, batch) {
  run <- compiler::cmpfun(eval(bquote(function(.calls) { for (.i in seq_len(.calls)) .result <- .(call); .result }), inputs))
  now <- function() as.numeric(Sys.time())
  start <- now()
  result <- run(1)
  least <- now() - start
  calls <- 1
  start <- now()
  while (least < 10 * budget && now() - start < budget) {
    before <- now()
    run(calls)
    seconds <- now() - before
    if (seconds < batch) calls <- 2 * calls else {
      if (seconds / calls < 0.9 * least) start <- now()
      least <- min(least, seconds / calls)
    }
  }
  list(seconds = least, result = result)
}

race <- function(inputs, packages, setup, call, key, budget, batch) {
  absent <- Filter(function(name) !requireNamespace(name, quietly = TRUE), packages)
  if (length(absent) > 0) return(paste("absent", absent[1]))
  inputs <- list2env(inputs)
  eval(setup, inputs)
  timed <- least_time(call, inputs, budget, batch)
  inputs$result <- timed$result
  sprintf("timed %.17g %.17g", timed$seconds, as.numeric(eval(key, inputs)))
}

options(warn = -1)
requests <- file("stdin", "r")
while (length(script <- readLines(requests, 1)) > 0) {
  sink(nullfile())
  answer <- tryCatch(suppressMessages(source(script)$value), error = function(error) paste("error", conditionMessage(error)))
  sink()
  cat(gsub("\n", " ", answer[1]), "\n", sep = "")
  flush(stdout())
}
