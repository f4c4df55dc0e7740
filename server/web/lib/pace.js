// Keeps slow work from piling up, or from finishing out of turn.

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * How long to rest after work in the background, so that it takes little of the indexer's time.
 * @param {number} start of the work, by `performance.now`
 */
export function restAfter(start) {
  return Math.min(5 * (performance.now() - start), 10_000);
}

/**
 * A function that starts `work`, or has it run once more if it is running already.
 * @param {() => unknown} work
 * @param {number} interval the least milliseconds from one start to the next
 */
export function paced(work, interval) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await Promise.all([work(), sleep(interval)]);
      }
    } finally {
      running = false;
    }
  };
}

/** A function that gives a new signal each time, and aborts the one before. */
export function turns() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
