#include "providers/registered.h"

#include <math.h>
#include <string.h>

#include "contract/bounds.h"
#include "contract/card.h"
#include "contract/reference.h"

typedef struct {
    provider interface;
    arena memory; /* holds the provider itself */
    sayso_provider given;
    json_t *models;
} registered_provider;

/* Its failure is kept here, because the application may finish a task on another thread. */
typedef struct {
    sayso_task shown;
    const stop_signal *stop;
    json_t *result;
    int status; /* of its latest answer or failure */
    failure cause;
} task_state;

/* The reasons that a provider may give, with their usual guidance. */
static const char *const guidance_for[REASON_COUNT] = {
    [REASON_CREDENTIALS_UNAVAILABLE] = "The provider has no credentials. Set them.",
    [REASON_AUTHENTICATION] = "The provider's credentials were refused. Check them.",
    [REASON_RATE_LIMITED] = "The provider is throttled. Ask later, if you still need the answer.",
    [REASON_TRANSPORT] = "The provider's service failed. Check it before you ask again.",
    [REASON_INVALID_RESPONSE] = "The provider got a malformed answer. Check its service.",
    [REASON_UNSUPPORTED_INPUT] = "The model cannot take this request. Shorten or simplify it.",
};

static int conclude(task_state *state, int status) {
    if (status != SAYSO_OK)
        state->cause = *failure_latest();
    return state->status = status;
}

int sayso_task_check(sayso_task *task) {
    return stop_check(((task_state *)task)->stop);
}

int sayso_task_answer(sayso_task *task, const char *result, size_t length) {
    task_state *state = (task_state *)task;
    bool fits =
        result && length <= SAYSO_MAX_REQUEST_BYTES && !bounds_scan((text){result, length}).excess;
    json_decref(state->result);
    state->result =
        fits ? json_loadb(result, length,
                          JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL)
             : NULL;
    return conclude(state, state->result
                               ? SAYSO_OK
                               : error_unavailable(REASON_INVALID_RESPONSE,
                                                   "The provider's result is not JSON within the "
                                                   "limits of a request. Fix the provider."));
}

int sayso_task_fail(sayso_task *task, const char *reason, const char *guidance,
                    double retry_after_ms) {
    task_state *state = (task_state *)task;
    for (unavailable_reason each = 0; reason && each < REASON_COUNT; each++) {
        if (guidance_for[each] && strcmp(reason_name(each), reason) == 0) {
            failure_set(each, "%s", guidance && *guidance ? guidance : guidance_for[each]);
            failure_latest()->retry_after_ms =
                isfinite(retry_after_ms) ? fmax(0, retry_after_ms) : 0;
            return conclude(state, SAYSO_UNAVAILABLE);
        }
    }
    return conclude(state, error_invalid("A provider may not give the reason \"%.100s\". sayso.h "
                                         "lists the six that it may.",
                                         reason ? reason : ""));
}

static int evaluate(json_t **result, provider *self, const batch *request,
                    const provider_call *call) {
    const sayso_provider *given = &((registered_provider *)self)->given;
    task_state state = {
        .shown = {call->model, call->agent, request->compact.bytes, request->compact.length,
                  call->timeout_ms},
        .stop = call->stop,
    };
    int status = given->evaluate(given->context, &state.shown);
    *result = state.result;
    if (status != state.status || (status == SAYSO_OK && !state.result))
        return error_invalid("The provider %s returned %d. It must return what sayso_task_answer, "
                             "sayso_task_fail or a failed sayso_task_check returned.",
                             given->id, status);
    if (status != SAYSO_OK)
        *failure_latest() = state.cause;
    return status;
}

static int check_ready(provider *self, const char *model) {
    (void)model;
    const sayso_provider *given = &((registered_provider *)self)->given;
    if (given->is_ready && !given->is_ready(given->context))
        return error_unavailable(REASON_CREDENTIALS_UNAVAILABLE,
                                 "The provider %s has no credentials. Set them.", given->id);
    return SAYSO_OK;
}

static json_t *list_models(provider *self) {
    return json_deep_copy(((registered_provider *)self)->models);
}

static void free_provider(provider *self) {
    registered_provider *whole = (registered_provider *)self;
    json_decref(whole->models);
    arena memory = whole->memory;
    arena_free(&memory);
}

/* NULL unless every model has an id. Of two with one id, the first counts. */
static json_t *cards_new(const char *models) {
    json_t *declared = json_loads(models, 0, NULL), *ids = json_object();
    json_t *cards = json_is_array(declared) ? json_array() : NULL;
    for (size_t i = 0; cards && i < json_array_size(declared); i++) {
        json_t *card = card_new(json_array_get(declared, i));
        const char *id = json_string_value(json_object_get(card, "id"));
        if (!card) {
            json_decref(cards);
            cards = NULL;
        } else if (!json_object_get(ids, id)) {
            json_object_set_new(ids, id, json_true());
            json_array_append(cards, card);
        }
        json_decref(card);
    }
    json_decref(ids);
    json_decref(declared);
    return cards;
}

int registered_provider_new(provider **out, const sayso_provider *given) {
    if (!given->id || !reference_is_provider(text_of(given->id)))
        return error_invalid("A provider's id must have " PROVIDER_ID_RULE ".");
    if (!given->evaluate)
        return error_invalid("The provider %s needs an `evaluate` function.", given->id);
    json_t *models = cards_new(given->models ? given->models : "[]");
    if (!models)
        return error_invalid("The models of the provider %s must be JSON such as "
                             "[{\"id\": \"small\", \"name\": \"A small model\"}].",
                             given->id);
    arena memory = {0};
    registered_provider *self = arena_new(&memory, registered_provider, 1);
    self->interface = (provider){.evaluate = evaluate,
                                 .list_models = list_models,
                                 .free = free_provider,
                                 .check_ready = check_ready};
    self->given = *given;
    self->given.id = text_copy(&memory, text_of(given->id));
    self->models = models;
    self->memory = memory;
    *out = &self->interface;
    return SAYSO_OK;
}
