/* Ordered levels, at positions from -1 to 1. The margins' slope along them says which end the
 * evidence leans to, and with a pull towards the middle that gives a bell over the levels. */
#include <math.h>

#include "base/pattern.h"
#include "models/auto/asking.h"
#include "models/auto/labels.h"
#include "models/auto/methods.h"
#include "models/auto/phrasing.h"

enum { LEVEL_WINDOWS = 6, POLE_WINDOWS = 12 };

static const double LEVEL_WEIGHT = 0.33, SLOPE_WEIGHT = 0.48, LEVEL_PULL = 0.7;
static const double POLE_WEIGHT = 0.4, EVEN_POLES = 1, POLE_PULL = 2;
/* Every text has some degree, so "unknown" beside a scale is left a little under its middle. */
static const double CATCH_ALL_LOGIT = -1;

typedef struct {
    double *positions, *margins;
    double lean, pull;
} scale;

static bool is_bare(double *rank, const task *self, size_t level) {
    const bool labelled = self->asked->type == QUESTION_CHOICE;
    return labelled
               ? self->descriptions[level].length == 0 && label_is_degree(rank, self->labels[level])
               : label_is_degree(rank, self->descriptions[level]);
}

static size_t count_bare(const task *self) {
    size_t count = 0;
    double rank;
    for (size_t i = 0; i < self->asked->option_count; i++)
        count += is_bare(&rank, self, i);
    return count;
}

static bool is_catch_all(const task *self, size_t index) {
    return self->asked->type == QUESTION_CHOICE && !is_bare(&(double){0}, self, index) &&
           label_is_catch_all(self->labels[index], self->descriptions[index]);
}

/* Numbers, such as years or status codes, are degrees only if the question says so. */
bool scale_suits(const task *self) {
    if (self->asked->type == QUESTION_SCORE)
        return true;
    for (size_t i = 0; i < self->asked->option_count; i++)
        if (!is_bare(&(double){0}, self, i) && !is_catch_all(self, i))
            return false;
    bool numbers = false;
    for (size_t i = 0; i < self->asked->option_count; i++)
        numbers = numbers || label_is_number(&(double){0}, self->labels[i]);
    return count_bare(self) >= 2 && (!numbers || asking_wants_degree(self->instructions));
}

/* Degrees have an order of their own, even if they are listed highest first. Other levels have the
 * order of the list. */
static double *positions_of(arena *memory, const task *self) {
    const size_t count = self->asked->option_count;
    double *ranks = arena_new(memory, double, count), *positions = arena_new(memory, double, count);
    bool ranked = true;
    for (size_t i = 0; i < count; i++) {
        if (is_catch_all(self, i))
            ranks[i] = NAN; /* neither above nor below any other */
        else if (!is_bare(&ranks[i], self, i))
            ranked = false;
    }
    const bool listed =
        self->asked->type == QUESTION_SCORE && (!ranked || ranks[0] <= ranks[count - 1]);
    for (size_t i = 0; listed && i < count; i++)
        ranks[i] = (double)i;
    const double steps = (double)(listed ? count : count_bare(self)) - 1;
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other < count; other++)
            positions[i] += ((ranks[i] > ranks[other]) - (ranks[i] < ranks[other])) / steps;
    return positions;
}

static int finish(inquiry *work, task *self) {
    (void)work;
    const scale *state = self->state;
    const double *at = state->positions;
    double moment = 0, spread = 1e-9;
    for (size_t i = 0; i < self->asked->option_count; i++) {
        moment += state->margins[i] * at[i];
        spread += at[i] * at[i];
    }
    const double lean = state->lean + SLOPE_WEIGHT * moment / spread;
    for (size_t i = 0; i < self->asked->option_count; i++)
        self->logits[i] = is_catch_all(self, i) ? CATCH_ALL_LOGIT
                                                : LEVEL_WEIGHT * state->margins[i] + lean * at[i] -
                                                      state->pull * at[i] * at[i];
    return SAYSO_OK;
}

/* Bare levels have no meaning to weigh, so only the two ends are, in the question's words. */
static int weigh_poles(inquiry *work, const task *self, scale *state) {
    const size_t last = self->asked->option_count - 1;
    text asked, poles[2];
    double rank;
    if (self->asked->type == QUESTION_CHOICE || is_bare(&rank, self, 0) ||
        is_bare(&rank, self, last)) {
        TRY(method_question(&asked, work, self));
        phrasing_poles(&poles[0], &poles[1], work->memory, asked);
    } else {
        poles[0] = phrasing_level(work->memory, self->descriptions[0]);
        poles[1] = phrasing_level(work->memory, self->descriptions[last]);
    }
    state->lean = -POLE_WEIGHT * EVEN_POLES;
    state->pull = POLE_PULL;
    for (size_t end = 0; end < 2; end++)
        TRY(inquiry_claim(work, &(claim){.hypothesis = poles[end],
                                         .total = &state->lean,
                                         .weight = end ? POLE_WEIGHT : -POLE_WEIGHT,
                                         .source = work->state,
                                         .topic = poles[end],
                                         .windows = POLE_WINDOWS}));
    return SAYSO_OK;
}

/* "Furious: shouts or threatens" is weighed whole, and by its name alone. */
static int weigh_level(inquiry *work, text description, double *margin) {
    static pattern name = PATTERN("^[^:;0-9]{3,60}(?=[:;] )");
    text wordings[2] = {description};
    double rank;
    const bool named =
        pattern_find(&wordings[1], &name, description) && !label_is_degree(&rank, wordings[1]);
    for (size_t i = 0; i < (named ? 2U : 1U); i++)
        TRY(inquiry_claim(work, &(claim){.hypothesis = phrasing_level(work->memory, wordings[i]),
                                         .total = margin,
                                         .weight = named ? 0.5 : 1,
                                         .source = work->state,
                                         .topic = description,
                                         .windows = LEVEL_WINDOWS}));
    return SAYSO_OK;
}

int scale_begin(inquiry *work, task *self) {
    const size_t count = self->asked->option_count;
    scale *state = self->state = arena_new(work->memory, scale, 1);
    *state = (scale){.positions = positions_of(work->memory, self),
                     .margins = arena_new(work->memory, double, count),
                     .pull = LEVEL_PULL};
    self->next = finish;
    if (self->asked->type == QUESTION_CHOICE || count_bare(self) * 2 > count)
        return weigh_poles(work, self, state);
    for (size_t i = 0; i < count; i++)
        TRY(weigh_level(work, self->descriptions[i], &state->margins[i]));
    return SAYSO_OK;
}
