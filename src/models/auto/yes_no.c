/* The question becomes a statement, and the log-odds of "yes" is a weighted sum of margins. */
#include <math.h>

#include "models/auto/asking.h"
#include "models/auto/labels.h"
#include "models/auto/methods.h"
#include "models/auto/phrasing.h"
#include "models/auto/similarity.h"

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
/* The entailment model misses much in other languages, which similarity makes up for. The cap is
 * for a text that names the subject in order to deny it. */
static const double FOREIGN_WEIGHT = 10, FOREIGN_EVEN = 0.1, FOREIGN_MOST = 3;

typedef struct {
    size_t places[SIDE_UNSURE + 1]; /* the option of each side */
    double log_odds;
    text criteria[SIDE_NO + 1]; /* as statements; empty where they say nothing */
    size_t described;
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

/* Finds a question in the evidence, if other evidence is left without it. */
static int take_question(inquiry *work) {
    const field_list *fields = &work->state->fields;
    text *asked = &work->inner_question;
    for (size_t i = fields->count; i-- > 0;) {
        const text value = fields->items[i].value;
        if (!asking_in_evidence(asked, value))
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
        return others.count
                   ? evidence_read(&work->passage_alone, work->call, work->state->words, others)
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
static int weigh_statement(inquiry *work, claim base, double sign) {
    bool foreign;
    double similarity;
    TRY(evidence_is_foreign(&foreign, base.source));
    if (foreign) {
        TRY(similarity_to(&similarity, work, base.source, base.topic));
        *base.total += sign * fmin(FOREIGN_WEIGHT * (similarity - FOREIGN_EVEN), FOREIGN_MOST);
    }
    return weigh_from(work, base, base.topic, EVEN_MARGIN, sign * STATEMENT_WEIGHT);
}

static int weigh_criteria(inquiry *work, const task *self, claim base, double sign) {
    const sides *state = self->state;
    for (answer_side side = SIDE_YES; side <= SIDE_NO; side++) {
        const text criterion = state->criteria[side];
        const double weight = side == SIDE_YES ? CRITERION_WEIGHT : -CRITERION_WEIGHT;
        if (criterion.length > 0)
            TRY(weigh_from(work, base, criterion, EVEN_MARGIN, weight));
        if (state->described == 2)
            TRY(put(work, (claim){.total = base.total}, criterion, -BASELINE_WEIGHT * weight));
    }
    if (self->instructions.length == 0)
        return SAYSO_OK;
    return weigh_from(work, base, base.topic, SILENT_MARGIN, sign * WEIGHT_BESIDE_CRITERIA);
}

static int weigh_unsure(inquiry *work, const task *self, const claim *base) {
    const sides *state = self->state;
    const text subjects[] = {base->topic, state->criteria[SIDE_YES], state->criteria[SIDE_NO]};
    double best = 0, similarity;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        TRY(similarity_to(&similarity, work, base->source, subjects[i]));
        best = fmax(best, similarity);
    }
    self->logits[state->places[SIDE_UNSURE]] =
        UNSURE_LOGIT + UNRELATED_WEIGHT * fmax(0, RELATED - best);
    return SAYSO_OK;
}

static int finish(inquiry *work, task *self) {
    (void)work;
    const sides *state = self->state;
    self->logits[state->places[SIDE_YES]] = state->log_odds / 2;
    self->logits[state->places[SIDE_NO]] = -state->log_odds / 2;
    return SAYSO_OK;
}

static sides *read_sides(arena *memory, const task *self) {
    sides *state = arena_new(memory, sides, 1);
    for (size_t i = 0; i < self->asked->option_count; i++) {
        const answer_side side = side_of(self, i);
        state->places[side] = i;
        if (side != SIDE_UNSURE && !label_is_empty_criterion(self->descriptions[i])) {
            state->criteria[side] = phrasing_topic(memory, self->descriptions[i]);
            state->described++;
        }
    }
    return state;
}

int yes_no_begin(inquiry *work, task *self) {
    sides *state = self->state = read_sides(work->memory, self);
    self->next = finish;

    bool inner =
        asking_points_to_evidence(self->instructions, self->descriptions[state->places[SIDE_YES]]);
    if (inner && !work->passage_alone)
        TRY(take_question(work));
    inner = inner && work->passage_alone;
    text asked = work->inner_question;
    TRY(inner ? inquiry_check_length(work, self, asked, "question in the state")
              : method_question(&asked, work, self));
    const claim base = {.total = &state->log_odds,
                        .source = inner ? work->passage_alone : work->state,
                        .topic = phrasing_statement(work->memory, asked),
                        .windows = WINDOWS};
    const bool has_unsure = self->asked->option_count == 3, inverted = asking_is_inverted(asked);
    if (has_unsure)
        TRY(weigh_unsure(work, self, &base));
    if (inner || (has_unsure && !state->described && !inverted))
        return weigh_both_ways(work, base, asked);
    const double sign = inverted ? -1 : 1;
    return state->described ? weigh_criteria(work, self, base, sign)
                            : weigh_statement(work, base, sign);
}
