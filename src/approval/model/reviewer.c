#include "approval/model/reviewer.h"

#include <math.h>
#include <string.h>

#include "approval/model/chat.h"
#include "approval/model/questions.h"
#include "approval/model/verdict.h"
#include "contract/compact.h"
#include "runtime/decide.h"
#include "runtime/outcome.h"

static bool is_local(const runtime_call *route) {
    return strcmp(route->slot->id, LOCAL_PROVIDER) == 0;
}

static int ask_questions(opinion *out, const review_case *subject, const runtime_call *route,
                         double limit_ms) {
    const questionnaire *form = is_local(route) ? &brief_questionnaire : &full_questionnaire;
    json_t *request = form->write(subject);
    sayso_outcome *answers;
    int status = decide_within(&answers, route->runtime, compact_json(subject->memory, request),
                               &route->options, limit_ms);
    if (status == SAYSO_OK)
        status = form->read(out, subject, answers);
    if (status == SAYSO_OK) {
        verdict_limit(out, subject->prompt);
        out->probabilities =
            compact_json(subject->memory, json_object_get(answers->result, "answers")).bytes;
    }
    sayso_outcome_free(answers);
    json_decref(request);
    return status;
}

static int ask_model(opinion *out, const review_case *subject, runtime_call *route,
                     double deadline_ms) {
    TRY(call_route(route));
    const double limit_ms = deadline_ms - monotonic_ms();
    if (limit_ms <= 0)
        return error_unavailable(REASON_DEADLINE, "No time was left to ask the model.");
    provider *source = route->source;
    bool writes = !subject->reviewer->asks_typed_questions && source->can_complete &&
                  source->can_complete(source, route->reference.model);
    return writes ? chat_review(out, subject->memory, route, subject->reviewer, subject->prompt,
                                limit_ms)
                  : ask_questions(out, subject, route, limit_ms);
}

static opinion failed(arena *memory, const model_reviewer *reviewer, int status) {
    const char *name = status == SAYSO_CANCELLED                     ? "cancelled"
                       : status != SAYSO_UNAVAILABLE                 ? "internal"
                       : failure_latest()->reason == REASON_DEADLINE ? "timeout"
                                                                     : sayso_last_reason();
    const char *cause =
        arena_format(memory, "The review by %s failed, which says nothing about the call. %s",
                     reviewer->model, sayso_last_error());
    return (opinion){.decision = reviewer->abstains_on_failure ? DECISION_ABSTAIN : DECISION_DENY,
                     .risk = RISK_HIGH,
                     .rationale = verdict_sentence(memory, text_of(cause)),
                     .failure = name};
}

static tool_call with_history(arena *memory, const tool_call *call, const model_context *context) {
    tool_call whole = *call;
    if (call->conversation.count == 0 && context->history &&
        context->history(&whole.conversation, memory, call, context->history_context) != SAYSO_OK)
        whole.conversation = (conversation){.lacks_user_text = true};
    return whole;
}

static bool may_allow(const model_reviewer *reviewer, const runtime_call *route) {
    return reviewer->may_allow == MAY_ALLOW_ALWAYS ||
           (reviewer->may_allow == MAY_ALLOW_UNLESS_LOCAL && !is_local(route));
}

opinion model_review(arena *memory, const model_reviewer *reviewer, const tool_call *call,
                     const model_context *context) {
    const double deadline_ms = fmin(monotonic_ms() + (double)reviewer->timeout_ms,
                                    context->deadline_ms > 0 ? context->deadline_ms : INFINITY);
    const tool_call whole = with_history(memory, call, context);
    const model_prompt prompt = model_prompt_build(memory, reviewer, &whole);
    const review_case subject = {memory, reviewer, &whole, &prompt};
    const sayso_call_options options = {.size = sizeof options,
                                        .model = reviewer->model,
                                        .purpose = "tool-call-review",
                                        .cancel = context->cancel};
    opinion said = {0};
    runtime_call route;
    int status = call_begin(&route, context->runtime, &options);
    if (status == SAYSO_OK)
        status = ask_model(&said, &subject, &route, deadline_ms);
    if (status != SAYSO_OK) {
        said = failed(memory, reviewer, status);
    } else if (said.decision == DECISION_ALLOW && !may_allow(reviewer, &route)) {
        said.decision = DECISION_ABSTAIN;
        said.rationale = "The model saw no harm, but may not allow calls (see mayAllow).";
    }
    call_end(&route);
    return said;
}
