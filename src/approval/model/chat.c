#include "approval/model/chat.h"

#include <math.h>
#include <poll.h>

#include "contract/chat.h"
#include "runtime/admission.h"

enum { MOST_TRIES = 3, FIRST_PAUSE_MS = 200, NAP_MS = 5 };

static int read_reply(opinion *out, arena *memory, const completion *reply, model_prompt prompt) {
    if (chat_was_cut(reply->prompt_tokens, prompt.system, prompt.user))
        prompt.caveat =
            "The model's server read only a part of the prompt. Raise its context size.";
    return model_verdict_parse(out, memory, reply->answer, &prompt);
}

/* False at once if the pause would outlast the deadline, so that the real cause is reported. */
static bool pause_for(const runtime_call *route, double pause_ms) {
    double until_ms = route->runtime->clock() + pause_ms;
    if (until_ms >= route->stop.deadline_ms)
        return false;
    while (route->runtime->clock() < until_ms && !stop_due(&route->stop))
        poll(NULL, 0, NAP_MS);
    return true;
}

/* `*served` is how the server did, which a model's bad verdict does not spoil. */
static int ask_with_retries(opinion *out, int *served, arena *memory, runtime_call *route,
                            const completion_request *request, const model_prompt *prompt) {
    for (int tries = 1;; tries++) {
        completion reply;
        *served = route->source->complete(&reply, route->source, request, &route->details);
        if (stop_due(&route->stop))
            return *served = stop_check(&route->stop);
        int status = *served == SAYSO_OK ? read_reply(out, memory, &reply, *prompt) : *served;
        bool may_cure = *served == SAYSO_OK || reply.is_transient;
        if (status == SAYSO_OK || !may_cure || tries == MOST_TRIES ||
            !pause_for(route,
                       fmax(FIRST_PAUSE_MS << (tries - 1), failure_latest()->retry_after_ms)))
            return status;
    }
}

int chat_review(opinion *out, arena *memory, runtime_call *route, const model_reviewer *reviewer,
                const model_prompt *prompt, double limit_ms) {
    TRY(settings_check_enabled(&route->held->values, route->reference.provider));
    const completion_request request = {
        prompt->system, prompt->user, reviewer->options ? json5_to_json(reviewer->options) : NULL};
    int served = admission_enter(route, limit_ms), status = served;
    if (status == SAYSO_OK)
        status = ask_with_retries(out, &served, memory, route, &request, prompt);
    admission_leave(route, served, NULL);
    json_decref(request.options);
    return status;
}
