#include "approval/reviewer.h"

#include <math.h>

#include "approval/callback.h"
#include "approval/log/entries.h"
#include "approval/log/sessions.h"
#include "contract/name.h"
#include "runtime/cancel.h"
#include "runtime/options.h"

enum { MAX_NAME_LENGTH = 128 };

static int add_members(sayso_reviewer *self, const sayso_reviewer_options *options) {
    for (size_t i = 0; i < options->member_count; i++) {
        const sayso_member *member = options->members ? &options->members[i] : NULL;
        if (!member || !member->review || !member->name ||
            !name_fits(text_of(member->name), MAX_NAME_LENGTH))
            return error_invalid(
                "members[%zu] needs a function, and a name of 1 to 128 characters.", i);
        policy_add_callback(&self->policy, &self->memory, *member);
    }
    return SAYSO_OK;
}

static int set_up(sayso_reviewer *self, const sayso_reviewer_options *options) {
    TRY(policy_read(&self->policy, &self->memory, self->held->values.document));
    if (options->model) {
        model_reference reference;
        TRY(reference_parse(&reference, &self->memory, options->model));
        policy_use_model(&self->policy, &self->memory, reference.whole);
    }
    if (options->log_as && !name_fits(text_of(options->log_as), MAX_NAME_LENGTH))
        return error_invalid("log_as must have 1 to 128 characters.");
    if (options->log_as && self->policy.logs) {
        self->log_as = text_copy(&self->memory, text_of(options->log_as));
        self->store.path = store_path(&self->memory);
    }
    self->history = options->history;
    self->history_context = options->history_context;
    return add_members(self, options);
}

int sayso_reviewer_new(sayso_reviewer **out, sayso_runtime *runtime,
                       const sayso_reviewer_options *options) {
    *out = NULL;
    sayso_reviewer_options chosen;
    TRY(runtime_check(runtime));
    TRY(options_read(&chosen, sizeof chosen, options));
    arena memory = {0};
    sayso_reviewer *self = arena_new(&memory, sayso_reviewer, 1);
    *self = (sayso_reviewer){.memory = memory, .runtime = runtime, .store = STORE_AT(NULL)};
    pthread_mutex_lock(&runtime->mutex);
    self->held = runtime_hold_settings(runtime);
    pthread_mutex_unlock(&runtime->mutex);
    int status = set_up(self, &chosen);
    if (status == SAYSO_OK)
        *out = self;
    else
        sayso_reviewer_free(self);
    return status;
}

void sayso_reviewer_free(sayso_reviewer *reviewer) {
    if (!reviewer)
        return;
    store_close(&reviewer->store);
    runtime_release_settings(reviewer->held);
    arena memory = reviewer->memory;
    arena_free(&memory);
}

static int reviewer_check(const sayso_reviewer *reviewer) {
    return reviewer ? SAYSO_OK
                    : error_invalid("The reviewer is NULL. Make one with sayso_reviewer_new.");
}

int sayso_reviewer_settings(char **out, const sayso_reviewer *reviewer) {
    *out = NULL;
    TRY(reviewer_check(reviewer));
    return json_give(out, policy_describe(&reviewer->policy));
}

void reviewer_record(sayso_reviewer *self, review_request *request, review_verdict *verdict,
                     double milliseconds) {
    /* After one wait for a locked log, the review does not wait again. */
    if (!self->log_as || verdict->warning)
        return;
    log_entry entry = {self->log_as, &request->call, verdict, milliseconds, self->policy.written};
    if (entries_add(&self->store, &entry, self->policy.log_entries) != SAYSO_OK)
        verdict->warning = text_copy(&request->memory, text_of(sayso_last_error()));
}

typedef struct {
    sayso_reviewer *reviewer;
    review_request request;
} public_review;

static int fetch_history(conversation *out, arena *memory, const tool_call *call, void *context) {
    (void)memory, (void)call;
    public_review *self = context;
    return callback_history(out, self->reviewer->history, self->reviewer->history_context,
                            &self->request);
}

static int review(sayso_decision *decision, char **json, public_review *self, text call,
                  const sayso_call_options *given) {
    double start_ms = monotonic_ms();
    sayso_call_options options;
    TRY(reviewer_check(self->reviewer));
    TRY(options_read(&options, sizeof options, given));
    if (!isfinite(options.timeout_ms) || options.timeout_ms < 0)
        return error_invalid("timeout_ms must be a number above 0, or 0 for none.");
    const stop_signal stop = {.cancelled = options.cancel ? &options.cancel->triggered : NULL};
    TRY(stop_check(&stop));
    TRY(request_parse(&self->request, call.bytes, call.length));
    const model_context context = {.runtime = self->reviewer->runtime,
                                   .cancel = options.cancel,
                                   .deadline_ms =
                                       options.timeout_ms > 0 ? start_ms + options.timeout_ms : 0,
                                   .history = self->reviewer->history ? fetch_history : NULL,
                                   .history_context = self};
    review_verdict verdict = reviewer_judge(self->reviewer, &self->request, &context);
    TRY(stop_check(&stop));
    reviewer_record(self->reviewer, &self->request, &verdict, monotonic_ms() - start_ms);
    return verdict_give(decision, json, &verdict);
}

int sayso_review(sayso_decision *decision, char **verdict, sayso_reviewer *reviewer,
                 const char *call, size_t length, const sayso_call_options *options) {
    *decision = SAYSO_DENY;
    *verdict = NULL;
    public_review self = {.reviewer = reviewer};
    int status = review(decision, verdict, &self, (text){call, length}, options);
    request_free(&self.request);
    return status;
}

int sayso_review_approve(sayso_reviewer *reviewer, const char *call, size_t length) {
    TRY(reviewer_check(reviewer));
    review_request request = {0};
    int status = request_parse(&request, call, length);
    if (status == SAYSO_OK)
        status =
            request.call.session_id
                ? session_approve(&reviewer->store, &request.call, reviewer->policy.written)
                : error_invalid("An approval holds for one session. Give the call a sessionId.");
    request_free(&request);
    return status;
}
