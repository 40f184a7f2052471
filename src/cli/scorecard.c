#include "scorecard.h"

#include <math.h>
#include <string.h>

#include "memory.h"

enum { LISTED = 10 };

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

typedef int mark_order(const void *a, const void *b);

/* How many marks, from the first on, rank alike. */
static size_t run_length(const mark *first, const mark *end, mark_order *order) {
    size_t length = 1;
    while (first + length < end && order(first, first + length) == 0)
        length++;
    return length;
}

static json_t *figure(double value) {
    return isnan(value) ? json_null() : json_real(round(value * 1e6) / 1e6);
}

static json_t *figures_json(mark *marks, size_t count) {
    figures found = metrics_figures(marks, count);
    return json_pack("{sI sI sI so s[oo] so so so so}", "answers", (json_int_t)found.answers,
                     "correct", (json_int_t)found.correct, "refused", (json_int_t)found.refused,
                     "accuracy", figure(found.accuracy), "accuracyInterval",
                     figure(found.accuracy_low), figure(found.accuracy_high), "balancedAccuracy",
                     figure(found.balanced_accuracy), "f1", figure(found.f1), "meanAbsoluteError",
                     figure(found.mean_absolute_error), "calibrationError",
                     figure(found.calibration_error));
}

static const char *type_of(const mark *given) {
    return rubric_type_names[given->rubric->type];
}

static const char *question_of(const mark *given) {
    return given->rubric->id;
}

static int by_type(const void *a, const void *b) {
    return strcmp(type_of(a), type_of(b));
}

static int by_question(const void *a, const void *b) {
    return strcmp(question_of(a), question_of(b));
}

static json_t *groups_json(trial *run, mark_order *order, const char *(*name_of)(const mark *)) {
    qsort(run->marks, run->mark_count, sizeof *run->marks, order);
    json_t *groups = json_object();
    for (mark *first = run->marks, *end = first + run->mark_count; first < end;) {
        size_t length = run_length(first, end, order);
        const char *name = name_of(first);
        json_object_set_new(groups, name, figures_json(first, length));
        first += length;
    }
    return groups;
}

/* As `expected` spells it. */
static json_t *option_json(const rubric *asked, size_t option) {
    if (asked->type == RUBRIC_CHOICE)
        return json_string(rubric_label(asked, option));
    return asked->type == RUBRIC_SCORE ? json_integer((json_int_t)option)
                                       : json_boolean(option == OPTION_TRUE);
}

static json_t *mistake_json(const mark *wrong, json_t *details) {
    json_t *mistake = json_pack("{ss so so}", "question", wrong->rubric->id, "expected",
                                option_json(wrong->rubric, wrong->expected), "answer",
                                option_json(wrong->rubric, wrong->answer));
    json_object_update_new(mistake, details);
    return mistake;
}

static int by_confusion(const void *a, const void *b) {
    const mark *left = a, *right = b;
    if (left->rubric != right->rubric)
        return ORDER(left->rubric->number, right->rubric->number);
    return left->expected != right->expected ? ORDER(left->expected, right->expected)
                                             : ORDER(left->answer, right->answer);
}

typedef struct {
    const mark *earliest;
    size_t count;
} confusion;

static int commonest_first(const void *a, const void *b) {
    const confusion *left = a, *right = b;
    return left->count != right->count ? ORDER(right->count, left->count)
                                       : by_confusion(left->earliest, right->earliest);
}

static json_t *confusions_json(mark *wrong, size_t count) {
    qsort(wrong, count, sizeof *wrong, by_confusion);
    confusion *kinds = new_array(confusion, count);
    size_t kind_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_confusion(&wrong[i - 1], &wrong[i]) != 0)
            kinds[kind_count++] = (confusion){.earliest = &wrong[i]};
        confusion *kind = &kinds[kind_count - 1];
        kind->count++;
        if (wrong[i].source->line < kind->earliest->source->line)
            kind->earliest = &wrong[i];
    }
    qsort(kinds, kind_count, sizeof *kinds, commonest_first);
    json_t *list = json_array();
    for (size_t i = 0; i < kind_count && i < LISTED; i++) {
        json_t *details = json_pack("{sI sI}", "count", (json_int_t)kinds[i].count, "firstLine",
                                    (json_int_t)kinds[i].earliest->source->line);
        json_array_append_new(list, mistake_json(kinds[i].earliest, details));
    }
    free(kinds);
    return list;
}

static int most_confident_first(const void *a, const void *b) {
    const mark *left = a, *right = b;
    if (left->probability != right->probability)
        return ORDER(right->probability, left->probability);
    return left->source != right->source ? ORDER(left->source->line, right->source->line)
                                         : by_question(a, b);
}

static json_t *misses_json(mark *wrong, size_t count) {
    qsort(wrong, count, sizeof *wrong, most_confident_first);
    json_t *list = json_array();
    for (size_t i = 0; i < count && i < LISTED; i++) {
        json_t *details =
            json_pack("{so sO? sI}", "probability", figure(wrong[i].probability), "id",
                      wrong[i].source->id, "line", (json_int_t)wrong[i].source->line);
        json_array_append_new(list, mistake_json(&wrong[i], details));
    }
    return list;
}

static void add_mistakes(json_t *card, const trial *run) {
    mark *wrong = new_array(mark, run->mark_count);
    size_t count = 0;
    for (const mark *each = run->marks; each < run->marks + run->mark_count; each++)
        if (!each->refused && !mark_is_right(each))
            wrong[count++] = *each;
    json_object_set_new(card, "confusions", confusions_json(wrong, count));
    json_object_set_new(card, "misses", misses_json(wrong, count));
    free(wrong);
}

static json_t *latency_json(trial *run, double share) {
    return figure(metrics_quantile(run->latencies_ms, run->answered_cases, share));
}

json_t *scorecard_new(trial *run) {
    json_t *card = json_pack("{ss}", "model", run->model), *refusals = json_array(), *refusal;
    json_object_update_new(card, figures_json(run->marks, run->mark_count));
    json_object_set_new(card, "medianMs", latency_json(run, 0.5));
    json_object_set_new(card, "p95Ms", latency_json(run, 0.95));
    json_object_set_new(card, "types", groups_json(run, by_type, type_of));
    json_object_set_new(card, "questions", groups_json(run, by_question, question_of));
    const char *reason;
    json_object_foreach(run->refusals, reason, refusal) {
        json_array_append(refusals, refusal);
    }
    json_object_set_new(card, "refusals", refusals);
    add_mistakes(card, run);
    return card;
}
