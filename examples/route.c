/* Routes a support message to a team.
 *
 *     cc examples/route.c -Iinclude -Lbuild -lsayso -Wl,-rpath,"$PWD/build" -o route && ./route
 */
#include <stdio.h>
#include <string.h>

#include <sayso.h>

static const char request[] = "{\"state\": \"My card was charged twice for one order.\","
                              " \"questions\": {\"team\": {\"type\": \"choice\", \"criteria\": {"
                              "  \"billing\": \"This is about payments or refunds\","
                              "  \"technical\": \"This is about bugs or outages\"}}}}";

int main(void) {
    sayso_runtime *runtime = NULL;
    sayso_outcome *outcome = NULL;
    sayso_call_options options = {.size = sizeof options, .rubric_version = "routing-1"};
    const char *team;
    double probability;

    int status = sayso_runtime_new(&runtime, NULL);
    if (status == SAYSO_OK)
        status = sayso_decide(&outcome, runtime, request, strlen(request), &options);
    if (status == SAYSO_OK)
        status = sayso_outcome_choice(&team, outcome, "team");
    if (status == SAYSO_OK)
        status = sayso_outcome_probability(&probability, outcome, "team", team);

    if (status == SAYSO_OK)
        printf("Send it to %s (%.0f%%).\n", team, 100 * probability);
    else
        fprintf(stderr, "No answer: %s\n", sayso_last_error());

    sayso_outcome_free(outcome);
    sayso_runtime_free(runtime);
    return status;
}
