/* sayso models, pull, verify and probe */
#include <stdlib.h>

#include "commands.h"
#include "report.h"
#include "terminal.h"
#include "view.h"

static void put_capabilities(const json_t *capabilities) {
    static const struct {
        const char *key, *unit;
    } limits[] = {
        {"maxQuestions", "questions"},
        {"maxChoiceAlternatives", "labels"},
        {"maxScoreLevels", "levels"},
        {"maxInputTokens", "tokens"},
    };
    size_t index;
    json_t *type;
    json_array_foreach(json_object_get(capabilities, "questionTypes"), index, type) {
        fputs(index ? ", " : "  Answers ", stdout);
        terminal_put(stdout, json_string_value(type));
    }
    const char *lead = "; up to ";
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        const json_t *limit = json_object_get(capabilities, limits[i].key);
        if (limit) {
            printf("%s%.0f %s", lead, json_number_value(limit), limits[i].unit);
            lead = ", ";
        }
    }
    fputs(index ? "\n" : "", stdout);
    if (json_is_true(json_object_get(capabilities, "requiresBooleanCriteria")))
        puts("  A boolean needs descriptions of both true and false");
}

static void put_model(const json_t *model) {
    terminal_put(stdout, json_string_value(json_object_get(model, "reference")));
    fputs(json_is_true(json_object_get(model, "default")) ? " (default)\n  " : "\n  ", stdout);
    terminal_put(stdout, json_string_value(json_object_get(model, "name")));
    const char *guidance = json_string_value(json_object_get(model, "guidance"));
    if (json_is_true(json_object_get(model, "ready"))) {
        puts(": ready");
    } else if (guidance) {
        fputs(": not ready. ", stdout);
        terminal_put(stdout, guidance);
        putchar('\n');
    } else {
        printf(": not downloaded (%.0f MB)\n",
               json_number_value(json_object_get(model, "downloadBytes")) / 1e6);
    }
    put_capabilities(json_object_get(model, "capabilities"));
}

static void put_models(json_t *models) {
    for (size_t i = 0; i < json_array_size(models); i++)
        put_model(json_array_get(models, i));
    if (json_array_size(models) == 0)
        puts("The `plugins` section of the configuration turns every provider off.");
}

int run_models(session *current, const arguments *given) {
    return session_show(current, given, sayso_model_list, put_models);
}

static int run_job(session *current, session_job *job, const char *verdict) {
    TRY(session_select(current));
    const char *model = current->model;
    int status = session_run(current, job, model);
    if (status != SAYSO_OK)
        return view_failure(status, current->wants_json);
    if (current->wants_json) {
        report_value(json_pack("{ss ss}", "status", "ok", "model", model));
    } else {
        terminal_put(stdout, model);
        printf(" %s\n", verdict);
    }
    return SAYSO_OK;
}

int run_pull(session *current, const arguments *given) {
    (void)given;
    return run_job(current, sayso_model_pull, "is ready.");
}

int run_verify(session *current, const arguments *given) {
    (void)given;
    return run_job(current, sayso_model_verify, "matches its pinned hashes.");
}

typedef struct {
    double warmup_ms, inference_ms;
} probe_times;

static int query_probe(sayso_outcome **out, session *current, void *context) {
    probe_times *times = context;
    return sayso_model_probe(out, &times->warmup_ms, &times->inference_ms, current->runtime,
                             &current->options);
}

/* The outcome goes in as text, since jansson would print its numbers at full length. */
static void report_probe(const char *model, probe_times times, const char *outcome) {
    json_t *name = json_string(model);
    char *quoted = json_dumps(name, JSON_ENCODE_ANY), *line;
    if (!quoted || !outcome ||
        asprintf(&line, "{\"model\":%s,\"warmupMs\":%.1f,\"inferenceMs\":%.1f,\"outcome\":%s}",
                 quoted, times.warmup_ms, times.inference_ms, outcome) < 0)
        abort(); /* only for want of memory */
    report_json(line);
    free(line);
    free(quoted);
    json_decref(name);
}

int run_probe(session *current, const arguments *given) {
    (void)given;
    TRY(session_select(current));
    const char *model = current->model;
    probe_times times;
    sayso_outcome *outcome;
    int status = session_ask(&outcome, current, query_probe, &times);
    if (current->wants_json && status == SAYSO_OK) {
        report_probe(model, times, sayso_outcome_json(outcome));
    } else if (current->wants_json && status == SAYSO_UNAVAILABLE) {
        json_t *failure = view_failure_json(status);
        char *json = json_dumps(failure, JSON_COMPACT);
        report_probe(model, times, json);
        free(json);
        json_decref(failure);
        report_status(status);
    } else if (view_outcome(status, outcome, false) == SAYSO_OK) {
        printf("All three are right. Warm-up took %.0f ms, and inference %.0f ms.\n",
               times.warmup_ms, times.inference_ms);
    }
    sayso_outcome_free(outcome);
    return status;
}
