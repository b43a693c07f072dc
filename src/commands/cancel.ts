/** Aborts when this process is told to end, so that a job can stop its servers first. */
export function cancelOnSignals(): AbortController {
  const cancel = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // The listener stays, or the libraries' exit hooks would end the process before clean-up. A second Ctrl-C does.
    process.on(signal, () => (cancel.signal.aborted && signal === "SIGINT" ? process.exit(2) : cancel.abort()));
  }
  return cancel;
}
