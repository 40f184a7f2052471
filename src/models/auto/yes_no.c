/* The question becomes a statement, and the log-odds of "yes" is a weighted sum of margins. */
#include <math.h>

#include "models/auto/labels.h"
#include "models/auto/methods.h"
#include "models/auto/phrasing.h"
#include "models/embedding.h"

enum { WINDOWS = 12 };

/* A statement is as likely true as not at this margin: the model is slow to call it entailed. */
static const double EVEN_MARGIN = -2, STATEMENT_WEIGHT = 0.45;
/* Criteria define a judgement ("Should we escalate?") that no evidence states, so beside them the
 * statement counts from the margin that silence gets. */
static const double CRITERION_WEIGHT = 0.25, SILENT_MARGIN = -6, WEIGHT_BESIDE_CRITERIA = 0.15;
/* Where silence is no answer, the denial and the plain answers count too. */
static const double AFFIRMED_WEIGHT = 0.09, DENIED_WEIGHT = 0.13, ANSWER_WEIGHT = 0.18;
/* "Unsure" wins once the evidence is less similar to the statement than about 0.15. */
static const double UNSURE_LOGIT = -0.9, RELATED = 0.25, UNRELATED_WEIGHT = 14;

typedef struct {
    size_t places[SIDE_UNSURE + 1]; /* the option of each side */
    double log_odds;
} sides;

static answer_side side_of(const task *self, size_t index) {
    const answer_side side = label_side(self->labels[index]);
    return side == SIDE_NEITHER &&
                   label_is_catch_all(self->labels[index], self->descriptions[index])
               ? SIDE_UNSURE
               : side;
}

bool yes_no_suits(const task *self) {
    size_t counts[SIDE_UNSURE + 1] = {0};
    for (size_t i = 0; i < self->asked->option_count && self->asked->option_count <= 3; i++)
        counts[side_of(self, i)]++;
    return counts[SIDE_YES] == 1 && counts[SIDE_NO] == 1 && counts[SIDE_NEITHER] == 0;
}

/* Finds the question in the evidence, and gives the evidence without it, or NULL. */
static int take_question(text *asked, evidence **rest, const inquiry *work) {
    const field_list *fields = &work->state->fields;
    *rest = NULL;
    for (size_t i = fields->count; i-- > 0;) {
        const text value = fields->items[i].value;
        if (!phrasing_find_question(asked, value))
            continue;
        const size_t start = (size_t)(asked->bytes - value.bytes), end = start + asked->length;
        const text left = text_join(work->memory, (text){value.bytes, start}, "",
                                    (text){value.bytes + end, value.length - end});
        field_list others = {0};
        for (size_t k = 0; k < fields->count; k++)
            if (k != i || left.length > 0)
                arena_push(work->memory, &others,
                           (field){fields->items[k].key, k == i ? left : fields->items[k].value});
        if (others.count == 1)
            others.items[0].key = text_of("");
        return others.count ? evidence_read(rest, work->call, work->state->words, others)
                            : SAYSO_OK;
    }
    return SAYSO_OK;
}

static int put(inquiry *work, claim made, text hypothesis, double weight) {
    made.hypothesis = hypothesis;
    made.weight = weight;
    return inquiry_claim(work, &made);
}

static int weigh_both_ways(inquiry *work, claim base, text asked) {
    TRY(put(work, base, base.topic, AFFIRMED_WEIGHT));
    TRY(put(work, base, phrasing_denial(work->memory, base.topic), -DENIED_WEIGHT));
    base.question = phrasing_as_question(work->memory, asked);
    base.windows = 1;
    TRY(put(work, base, text_of("The answer is yes."), ANSWER_WEIGHT));
    return put(work, base, text_of("The answer is no."), -ANSWER_WEIGHT);
}

static int weigh_from(inquiry *work, claim base, text hypothesis, double even, double weight) {
    *base.total -= weight * even;
    base.topic = hypothesis;
    return put(work, base, hypothesis, weight);
}

/* Silence counts as "no" here: few messages say that they are not about something. */
static int weigh_for_yes(inquiry *work, const task *self, claim base) {
    const sides *state = self->state;
    size_t described = 0;
    for (answer_side side = SIDE_YES; side <= SIDE_NO; side++)
        described += !label_is_empty_criterion(self->descriptions[state->places[side]]);
    for (answer_side side = SIDE_YES; side <= SIDE_NO; side++) {
        const text criterion = self->descriptions[state->places[side]];
        if (label_is_empty_criterion(criterion))
            continue;
        const text hypothesis = phrasing_topic(work->memory, criterion);
        const double weight = side == SIDE_YES ? CRITERION_WEIGHT : -CRITERION_WEIGHT;
        TRY(weigh_from(work, base, hypothesis, EVEN_MARGIN, weight));
        if (described == 2)
            TRY(put(work, (claim){.total = base.total}, hypothesis, -BASELINE_WEIGHT * weight));
    }
    if (!described)
        return weigh_from(work, base, base.topic, EVEN_MARGIN, STATEMENT_WEIGHT);
    if (self->instructions.length == 0)
        return SAYSO_OK;
    return weigh_from(work, base, base.topic, SILENT_MARGIN, WEIGHT_BESIDE_CRITERIA);
}

static int weigh_unsure(double *logit, inquiry *work, const claim *base) {
    const evidence_view *view;
    float *statement;
    TRY(evidence_embed(&view, base->source, &base->topic, 1));
    TRY(embedding_of_rubric(&statement, work->memory, view->embedder, &base->topic, 1,
                            work->call->stop));
    size_t nearest;
    double similarity = 0;
    if (evidence_nearest(&nearest, 1, base->source, view, statement))
        similarity = embedding_dot(view->passages + nearest * view->width, statement, view->width);
    *logit = UNSURE_LOGIT + UNRELATED_WEIGHT * fmax(0, RELATED - similarity);
    return SAYSO_OK;
}

static int finish(inquiry *work, task *self) {
    (void)work;
    const sides *state = self->state;
    self->logits[state->places[SIDE_YES]] = state->log_odds / 2;
    self->logits[state->places[SIDE_NO]] = -state->log_odds / 2;
    return SAYSO_OK;
}

int yes_no_begin(inquiry *work, task *self) {
    sides *state = self->state = arena_new(work->memory, sides, 1);
    for (size_t i = 0; i < self->asked->option_count; i++)
        state->places[side_of(self, i)] = i;
    self->next = finish;

    text asked;
    evidence *passage_alone = NULL;
    if (phrasing_points_to_question(self->instructions,
                                    self->descriptions[state->places[SIDE_YES]]))
        TRY(take_question(&asked, &passage_alone, work));
    if (passage_alone)
        TRY(inquiry_check_length(work, self, asked, "question in the state"));
    else
        TRY(method_question(&asked, work, self));
    const claim base = {.total = &state->log_odds,
                        .source = passage_alone ? passage_alone : work->state,
                        .topic = phrasing_statement(work->memory, asked),
                        .windows = WINDOWS};
    const bool has_unsure = self->asked->option_count == 3;
    if (has_unsure)
        TRY(weigh_unsure(&self->logits[state->places[SIDE_UNSURE]], work, &base));
    const bool asks = passage_alone || self->instructions.length > 0;
    return passage_alone || (has_unsure && asks) ? weigh_both_ways(work, base, asked)
                                                 : weigh_for_yes(work, self, base);
}
