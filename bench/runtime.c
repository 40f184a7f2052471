/* What the runtime adds to a request: all of sayso_decide and sayso_outcome_free, around a
 * registered provider that has its result ready. Run it from the repository's root. */
#include <stdio.h>
#include <stdlib.h>

#include "base/stop.h"
#include "sayso.h"

enum { CALLS = 20000, TARGET_MICROSECONDS = 50, MAX_REQUEST_BYTES = 4096 };

/* With as many digits as a model's answers have, since long numbers are the slow ones. */
static const char result[] =
    "{\"model\":\"ready\",\"answers\":{"
    "\"route\":{\"type\":\"choice\",\"choice\":\"technical\",\"probabilities\":{\"technical\":"
    "0.9283746501928374,\"billing\":0.032415926535897934,\"sales\":0.039209423271264666}},"
    "\"urgency\":{\"type\":\"score\",\"score\":2.7182818284590455,\"probabilities\":["
    "0.014142135623730952,0.057721566490153286,0.12384863168941617,0.8042876661966997]},"
    "\"escalate\":{\"type\":\"boolean\",\"probabilityTrue\":0.8660254037844386}},"
    "\"usage\":{\"inputTokens\":270}}";

static int evaluate(void *context, sayso_task *task) {
    (void)context;
    int status = sayso_task_check(task);
    return status == SAYSO_OK ? sayso_task_answer(task, result, sizeof result - 1) : status;
}

static void must(int status) {
    if (status != SAYSO_OK) {
        fprintf(stderr, "%s\n", sayso_last_error());
        exit(1);
    }
}

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(void) {
    static char request[MAX_REQUEST_BYTES];
    static double microseconds[CALLS];
    FILE *file = fopen("examples/triage.json", "rb");
    if (!file) {
        perror("examples/triage.json");
        return 1;
    }
    size_t length = fread(request, 1, sizeof request, file);
    fclose(file);

    sayso_runtime *runtime;
    const sayso_runtime_options options = {
        .size = sizeof options, .model = "own/ready", .config = ""};
    const sayso_provider own = {.size = sizeof own, .id = "own", .evaluate = evaluate};
    must(sayso_runtime_new(&runtime, &options));
    must(sayso_register_provider(runtime, &own));
    for (size_t i = 0; i < CALLS; i++) {
        double start = monotonic_ms();
        sayso_outcome *outcome;
        must(sayso_decide(&outcome, runtime, request, length, NULL));
        sayso_outcome_free(outcome);
        microseconds[i] = 1e3 * (monotonic_ms() - start);
    }
    sayso_runtime_free(runtime);
    qsort(microseconds, CALLS, sizeof *microseconds, compare);
    printf("| The runtime's own time | Median, µs | 99th percentile, µs | Target, µs |\n"
           "|---|---:|---:|---:|\n| Triage request, in-process provider | %.1f | %.1f | %d |\n",
           microseconds[CALLS / 2], microseconds[CALLS * 99 / 100], TARGET_MICROSECONDS);
    return 0;
}
