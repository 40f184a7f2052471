/* A smoke test that a model loads, answers, and is not plainly wrong. */
#include "base/stop.h"
#include "runtime/decide.h"
#include "runtime/outcome.h"

enum { WARMUP_LIMIT_MS = 120000 };

static const char probe_request[] =
    "{\"state\": \"Our team won the football final last night, and I am thrilled!\","
    " \"questions\": {"
    "  \"topic\": {\"type\": \"choice\", \"criteria\": {\"cooking\": \"This text is about "
    "cooking\","
    "   \"sport\": \"This text is about sport\", \"finance\": \"This text is about finance\"}},"
    "  \"mood\": {\"type\": \"score\", \"criteria\": [\"The writer is unhappy\","
    "   \"The writer feels nothing\", \"The writer is happy\"]},"
    "  \"lost\": {\"type\": \"boolean\", \"criteria\": {\"true\": \"The writer's team lost\","
    "   \"false\": \"The writer's team won\"}}}}";

/* The right option sits at a different place in each, so no fixed bias passes. */
static const struct {
    const char *id, *label;
} right_answers[] = {{"topic", "sport"}, {"mood", "2"}, {"lost", "false"}};

static int check_answers(const sayso_outcome *outcome) {
    const char *model = json_string_value(json_object_get(outcome->result, "model"));
    for (size_t i = 0; i < COUNT_OF(right_answers); i++) {
        const char *id = right_answers[i].id, *label = right_answers[i].label;
        double probability;
        TRY(sayso_outcome_probability(&probability, outcome, id, label));
        if (probability <= 0.5)
            return error_unavailable(
                REASON_INVALID_RESPONSE,
                "%s got the probe's easy question \"%s\" wrong: it gave the right option, \"%s\", "
                "only %.0f%%. Use another model, or check a local one with `sayso verify`.",
                model, id, label, 100 * probability);
    }
    return SAYSO_OK;
}

static int ask_timed(sayso_outcome **out, double *elapsed_ms, sayso_runtime *runtime,
                     const sayso_call_options *options, double limit_ms) {
    sayso_outcome_free(*out);
    double start = monotonic_ms();
    int status = decide_within(out, runtime, text_of(probe_request), options, limit_ms);
    *elapsed_ms = monotonic_ms() - start;
    if (status == SAYSO_OK && (status = check_answers(*out)) != SAYSO_OK)
        outcome_set_unavailable(*out);
    return status;
}

int sayso_model_probe(sayso_outcome **out, double *warmup_ms, double *inference_ms,
                      sayso_runtime *runtime, const sayso_call_options *options) {
    *out = NULL;
    *inference_ms = 0;
    TRY(ask_timed(out, warmup_ms, runtime, options, WARMUP_LIMIT_MS));
    return ask_timed(out, inference_ms, runtime, options, 0);
}
