#include "providers/local.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpus.h"
#include "contract/answer.h"
#include "models/model.h"

typedef struct {
    provider interface;
    shelf *networks;
} local_provider;

typedef int file_action(const hub_snapshot *, const hub_file *, const hub_watch *);

static shelf *networks_of(provider *self) {
    return ((local_provider *)self)->networks;
}

static int find_model(const local_model **out, const char *id) {
    for (size_t i = 0; (*out = catalog_model(i)); i++)
        if (strcmp((*out)->id, id) == 0)
            return SAYSO_OK;
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "There is no local model \"%.200s\". `sayso models` lists them.", id);
}

static int check_limits(const local_model *model, const batch *request) {
    if (request->question_count > model->max_questions)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "questions has %zu members, and %s takes %zu. Split the request.",
                                 request->question_count, model->id, model->max_questions);
    for (size_t i = 0; i < request->question_count; i++) {
        const question *asked = &request->questions[i];
        if (asked->option_count > model->max_options)
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "questions.%.100s.criteria has %zu options, and %s takes %zu. "
                                     "Group them, and ask in two steps.",
                                     asked->id, asked->option_count, model->id, model->max_options);
        if (asked->type == QUESTION_BOOLEAN && model->needs_boolean_criteria &&
            !(asked->options[0].description && asked->options[1].description))
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "%s needs both sides of a boolean described. Give "
                                     "questions.%.100s.criteria a \"true\" and a \"false\" text.",
                                     model->id, asked->id);
    }
    return SAYSO_OK;
}

/* False if a logit is not finite. */
static bool softmax(double *logits, size_t count) {
    double top = logits[0], total = 0;
    for (size_t i = 0; i < count; i++)
        top = fmax(top, logits[i]);
    for (size_t i = 0; i < count; i++)
        total += logits[i] = exp(logits[i] - top);
    for (size_t i = 0; i < count; i++)
        logits[i] /= total;
    return isfinite(total);
}

/* A person pulls the whole model. A program pulls just the part that the failure names. */
static int name_remedy(int status, const local_model *model) {
    const failure cause = *failure_latest();
    if (status == SAYSO_UNAVAILABLE && cause.pull[0] && !strstr(cause.message, "sayso pull")) {
        failure_set(cause.reason, "%s Run `sayso pull local/%s`.", cause.message, model->id);
        memcpy(failure_latest()->pull, cause.pull, sizeof cause.pull);
    }
    return status;
}

static int evaluate(json_t **result, provider *self, const batch *request,
                    const provider_call *call) {
    model_call run = {
        .request = request,
        .networks = networks_of(self),
        .memory = call->memory,
        .stop = call->stop,
        .logits = arena_new(call->memory, double *, request->question_count),
    };
    TRY(find_model(&run.model, call->model));
    TRY(check_limits(run.model, request));
    for (size_t i = 0; i < request->question_count; i++)
        run.logits[i] = arena_new(call->memory, double, request->questions[i].option_count);
    TRY(name_remedy(run.model->score(&run), run.model));
    for (size_t i = 0; i < request->question_count; i++)
        if (!softmax(run.logits[i], request->questions[i].option_count))
            return error_unavailable(REASON_TRANSPORT,
                                     "%s gave a logit that is not finite. Try the other precision.",
                                     run.model->id);

    json_t *answers = json_object();
    for (size_t i = 0; i < request->question_count; i++)
        json_object_set_new(answers, request->questions[i].id,
                            answer_new(&request->questions[i], run.logits[i]));
    *result = json_pack("{s:s, s:o, s:{s:I}}", "model", run.model->id, "answers", answers, "usage",
                        "inputTokens", (json_int_t)run.input_tokens);
    return SAYSO_OK;
}

static json_t *describe(const local_model *model) {
    bool ready = true;
    json_int_t bytes = 0;
    for (const checkpoint *const *part = model->checkpoints; *part; part++) {
        ready = ready && (*part == model->optional || checkpoint_is_downloaded(*part));
        for (size_t i = 0; i < CHECKPOINT_FILES; i++)
            bytes += (json_int_t)(*part)->files[i].size;
    }
    json_t *capabilities = json_pack(
        "{s:[sss], s:i, s:i, s:i, s:i, s:s, s:b, s:s}", "questionTypes", "boolean", "choice",
        "score", "maxQuestions", (int)model->max_questions, "maxChoiceAlternatives",
        (int)model->max_options, "maxScoreLevels", (int)model->max_options, "maxInputTokens",
        (int)model->max_tokens, "inputTokenScope", "state-plus-each-criterion",
        "requiresBooleanCriteria", model->needs_boolean_criteria, "confidence", "none");
    return json_pack("{s:s, s:s, s:o, s:b, s:I}", "id", model->id, "name", model->name,
                     "capabilities", capabilities, "ready", ready, "downloadBytes", bytes);
}

static json_t *list_models(provider *self) {
    (void)self;
    json_t *models = json_array();
    for (size_t i = 0; catalog_model(i); i++)
        json_array_append_new(models, describe(catalog_model(i)));
    return models;
}

static int each_file(const checkpoint *source, file_action *action, const provider_call *call) {
    const hub_watch watch = {call->stop, call->progress, call->progress_context};
    for (size_t i = 0; i < CHECKPOINT_FILES; i++)
        TRY(action(&source->snapshot, &source->files[i], &watch));
    return SAYSO_OK;
}

/* A model, or one of its checkpoints as a model of its own, since a request may lack just that. */
static int find_download(local_model *out, const char *id) {
    const local_model *model;
    for (size_t i = 0; (model = catalog_model(i)); i++)
        for (const checkpoint *const *part = model->checkpoints; *part; part++)
            if (strcmp((*part)->id, id) == 0) {
                *out = (local_model){.checkpoints = {*part}};
                return SAYSO_OK;
            }
    TRY(find_model(&model, id));
    *out = *model;
    return SAYSO_OK;
}

static int pull(provider *self, const provider_call *call) {
    local_model model;
    TRY(find_download(&model, call->model));
    for (const checkpoint *const *part = model.checkpoints; *part; part++) {
        const network *loaded;
        TRY(each_file(*part, hub_fetch, call));
        TRY(shelf_get(&loaded, networks_of(self), *part, call->stop));
    }
    return SAYSO_OK;
}

static int verify(provider *self, const provider_call *call) {
    (void)self;
    local_model model;
    TRY(find_download(&model, call->model));
    for (const checkpoint *const *part = model.checkpoints; *part; part++)
        if (*part != model.optional || checkpoint_is_downloaded(*part))
            TRY(each_file(*part, hub_verify, call));
    return SAYSO_OK;
}

static void free_provider(provider *self) {
    shelf_free(networks_of(self));
    free(self);
}

int local_provider_new(provider **out, sayso_precision precision, int threads) {
    local_provider *self = malloc(sizeof *self);
    if (!self)
        return error_failed("Out of memory.");
    self->interface = (provider){.evaluate = evaluate,
                                 .list_models = list_models,
                                 .pull = pull,
                                 .verify = verify,
                                 .free = free_provider};
    int status = shelf_new(&self->networks, precision, threads ? (size_t)threads : cpus_usable());
    if (status == SAYSO_OK)
        *out = &self->interface;
    else
        free(self);
    return status;
}
