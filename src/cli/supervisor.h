/* Work that must not take this process with it, however it ends. */
#ifndef SAYSO_CLI_SUPERVISOR_H
#define SAYSO_CLI_SUPERVISOR_H

/* Returns one line of text without its end, or NULL after a failure. */
typedef char *supervised_job(const void *context);

/* Runs `job` in a child process. Returns NULL and sets `*line`, for the caller to free, or else
 * returns a sentence on why there is none. SIGINT, SIGTERM and SIGHUP end only the wait. */
const char *supervisor_run(char **line, supervised_job *job, const void *context, double limit_ms);

#endif
