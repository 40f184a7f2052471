/* A choice among topics. Similarity ranks the options, entailment weighs the nearest few, and a
 * close call gets a second look: at each label, and at the part of its description that fits best.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "models/auto/labels.h"
#include "models/auto/methods.h"
#include "models/auto/negation.h"
#include "models/auto/phrasing.h"
#include "models/auto/similarity.h"

enum { FEWEST_WEIGHED = 2, MOST_WEIGHED = 5, WINDOWS = 4 };

typedef struct {
    double similarity, margin; /* weights in the logit */
    double reach;              /* options this near to the most similar one are weighed */
    double settled;            /* a probability that needs no second look */
} balance;

static const balance USUAL = {13.5, 0.29, 0.15, 0.8};
/* Only entailment can tell "cancel it" from "do not cancel it". */
static const balance NEGATED = {7, 0.45, 1, 0};
/* Among a thousand sentences, some sentence is a little like any option. */
static const balance LONG = {10, 0.4, 0.2, 0};
static const balance UNREADABLE = {18, 0, 0, 0};

static const double CONTENDING = 0.05, PART_WEIGHT = 0.2, PART_EXPECTED = 0.6;
/* The log-odds that no option fits, from the best similarity and the best margin. */
static const double NONE_BIAS = 0.8, NONE_SIMILARITY = 12, NONE_MARGIN = 0.36;
/* Calibration. The more options there are, the more of them overlap in ways that no cosine shows.
 */
static const double SHARPNESS = 1.1, FEW_OPTIONS = 15, CROWDING = 0.11;

typedef struct {
    size_t option;
    const char *label;
    likeness like;
    double margin, baseline, part_margin, logit;
    bool contends;
} candidate;

typedef struct {
    const balance *weights;
    candidate *ranked; /* the options but for catch-alls, most similar first */
    size_t count, weighed;
} choice;

/* Labels break ties, so that the order of the options never matters. */
static int by_similarity(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    if (first->like.similarity != second->like.similarity)
        return first->like.similarity > second->like.similarity ? -1 : 1;
    return strcmp(first->label, second->label);
}

static double log_total(const choice *state) {
    double total = 0;
    for (size_t i = 0; i < state->count; i++)
        total += exp(state->ranked[i].logit);
    return log(total);
}

static int put(inquiry *work, const candidate *each, text wording, evidence *source, double *total,
               double weight) {
    return inquiry_claim(work, &(claim){.hypothesis = phrasing_topic(work->memory, wording),
                                        .total = total,
                                        .weight = weight,
                                        .source = source,
                                        .topic = each->like.best_part,
                                        .windows = WINDOWS});
}

static void add_second_look(choice *state) {
    double mean = 0, contenders = 0;
    for (candidate *each = state->ranked; each < state->ranked + state->weighed; each++) {
        each->part_margin -= PART_EXPECTED * (each->margin - BASELINE_WEIGHT * each->baseline);
        mean += each->contends ? each->part_margin : 0;
        contenders += each->contends;
    }
    for (candidate *each = state->ranked; each < state->ranked + state->weighed; each++)
        if (each->contends)
            each->logit += PART_WEIGHT * (each->part_margin - mean / contenders);
}

static int finish(inquiry *work, task *self) {
    (void)work;
    choice *state = self->state;
    add_second_look(state);
    double best_margin = state->weighed > 0 ? -INFINITY : 0;
    for (size_t i = 0; i < state->weighed; i++)
        best_margin = fmax(best_margin, state->ranked[i].margin);
    const double none_fits =
        NONE_BIAS - NONE_SIMILARITY * state->ranked[0].like.similarity - NONE_MARGIN * best_margin;
    const size_t options = self->asked->option_count;
    const double total = log_total(state);
    for (size_t i = 0; i < options && options > state->count; i++)
        self->logits[i] = total + none_fits - log((double)(options - state->count));
    for (size_t i = 0; i < state->count; i++)
        self->logits[state->ranked[i].option] = state->ranked[i].logit;
    for (size_t i = 0; i < options; i++)
        self->logits[i] *= SHARPNESS * pow(fmin(1, FEW_OPTIONS / (double)options), CROWDING);
    return SAYSO_OK;
}

static int look_again(inquiry *work, task *self) {
    choice *state = self->state;
    double lowest = state->weighed > 0 ? INFINITY : 0, highest = -INFINITY;
    for (size_t i = 0; i < state->count; i++) {
        candidate *each = &state->ranked[i];
        const double margin =
            i < state->weighed ? each->margin - BASELINE_WEIGHT * each->baseline : lowest;
        lowest = fmin(lowest, margin);
        each->logit =
            state->weights->similarity * each->like.similarity + state->weights->margin * margin;
        highest = fmax(highest, each->logit);
    }
    self->next = finish;
    const double total = log_total(state);
    size_t contenders = 0;
    for (candidate *each = state->ranked; each < state->ranked + state->weighed; each++) {
        each->contends = exp(highest - total) < state->weights->settled &&
                         self->descriptions[each->option].length > 0 &&
                         exp(each->logit - total) > CONTENDING;
        contenders += each->contends;
    }
    for (candidate *each = state->ranked; each < state->ranked + state->weighed; each++) {
        each->contends = each->contends && contenders > 1;
        if (!each->contends)
            continue;
        const text part = each->like.best_part, label = self->labels[each->option];
        const bool both = each->like.label_tells && !text_equal(part, label);
        TRY(put(work, each, part, work->topical, &each->part_margin, both ? 0.5 : 1));
        if (both)
            TRY(put(work, each, label, work->topical, &each->part_margin, 0.5));
    }
    return SAYSO_OK;
}

static const balance *balance_for(const evidence *source) {
    if (source->is_unreadable)
        return &UNREADABLE;
    if (source->tokens.count > MAX_LENGTH)
        return &LONG;
    for (size_t i = 0; i < source->passages.count; i++)
        if (negation_is_in(source->passages.items[i].body))
            return &NEGATED;
    return &USUAL;
}

static void rank(choice *state, const task *self, const likeness *likes, bool with_catch_alls) {
    for (size_t i = 0; i < self->asked->option_count; i++)
        if (with_catch_alls || !label_is_catch_all(self->labels[i], self->descriptions[i]))
            state->ranked[state->count++] =
                (candidate){.option = i, .label = self->asked->options[i].label, .like = likes[i]};
    qsort(state->ranked, state->count, sizeof *state->ranked, by_similarity);
}

int topics_begin(inquiry *work, task *self) {
    likeness *likes;
    TRY(similarity_measure(&likes, work, self));
    choice *state = self->state = arena_new(work->memory, choice, 1);
    state->weights = balance_for(work->topical);
    state->ranked = arena_new(work->memory, candidate, self->asked->option_count);
    rank(state, self, likes, false);
    if (state->count == 0)
        rank(state, self, likes, true);

    /* The baseline helps with descriptions and not with labels, and must apply to all or none. */
    bool all_described = true;
    for (size_t i = 0; i < state->count; i++)
        all_described = all_described && self->descriptions[state->ranked[i].option].length > 0;

    const double near = state->ranked[0].like.similarity - state->weights->reach;
    const size_t most = state->weights->margin > 0 ? smaller(state->count, MOST_WEIGHED) : 0;
    for (; state->weighed < most; state->weighed++) {
        candidate *each = &state->ranked[state->weighed];
        if (state->weighed >= FEWEST_WEIGHED && each->like.similarity < near)
            break;
        const text description = self->descriptions[each->option];
        const text wording = description.length > 0 ? description : self->labels[each->option];
        TRY(put(work, each, wording, work->topical, &each->margin, 1));
        if (all_described)
            TRY(put(work, each, wording, NULL, &each->baseline, 1));
    }
    self->next = look_again;
    return SAYSO_OK;
}
