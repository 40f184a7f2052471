#include "supervisor.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trial.h"

enum { MAX_LINE_BYTES = 4 * 1024 * 1024, MOMENT_MS = 100 };

static volatile sig_atomic_t is_stopped;

static void on_stop(int number) {
    (void)number;
    is_stopped = 1;
}

/* The host waits for its pipes to close, so the child must not hold them. The alarm ends a child
 * whose parent was killed. */
static _Noreturn void be_child(int to_parent, supervised_job *job, const void *context,
                               double limit_ms) {
    dup2(to_parent, STDOUT_FILENO);
    if (!freopen("/dev/null", "w", stderr))
        _exit(1);
    alarm((unsigned)(limit_ms / 1000) + 2);
    const char *line = job(context);
    _exit(line && puts(line) >= 0 && fflush(stdout) == 0 ? 0 : 1);
}

static const char *read_line(char *line, int from_child, double deadline_ms) {
    size_t length = 0;
    while (length == 0 || line[length - 1] != '\n') {
        double left_ms = deadline_ms - trial_now_ms();
        if (is_stopped)
            return "The hook was told to stop.";
        if (left_ms <= 0)
            return "The hook ran out of time.";
        if (poll(&(struct pollfd){.fd = from_child, .events = POLLIN}, 1,
                 (int)ceil(fmin(left_ms, MOMENT_MS))) <= 0)
            continue;
        ssize_t count = read(from_child, line + length, MAX_LINE_BYTES - length);
        if (count <= 0)
            return "The hook crashed, or ran out of memory.";
        length += (size_t)count;
    }
    line[length - 1] = '\0';
    return NULL;
}

const char *supervisor_run(char **line, supervised_job *job, const void *context, double limit_ms) {
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    static const char cannot_start[] = "The system has no room for another process.";
    double deadline_ms = trial_now_ms() + limit_ms;
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        sigaction(stops[i], &(struct sigaction){.sa_handler = on_stop, .sa_flags = SA_RESTART},
                  NULL);
    int ends[2];
    *line = malloc(MAX_LINE_BYTES); /* pages that are never written cost nothing */
    if (!*line || pipe(ends) != 0)
        return cannot_start;
    pid_t child = fork();
    if (child == 0)
        be_child(ends[1], job, context, limit_ms);
    close(ends[1]);
    const char *fault = child < 0 ? cannot_start : read_line(*line, ends[0], deadline_ms);
    close(ends[0]);
    if (child > 0 && fault)
        kill(child, SIGKILL);
    /* A child that is stuck in the kernel would outlast even that, so only a finished one is
     * awaited. */
    if (!fault)
        waitpid(child, NULL, 0);
    return fault;
}
