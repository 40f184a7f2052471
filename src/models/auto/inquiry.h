/* One request's work. Each question is a task that puts claims forward, and goes on once they are
 * weighed. The claims of all tasks are weighed together, as one batch. */
#ifndef SAYSO_MODELS_AUTO_INQUIRY_H
#define SAYSO_MODELS_AUTO_INQUIRY_H

#include "models/auto/evidence.h"

typedef struct inquiry inquiry;
typedef struct task task;
typedef int task_step(inquiry *work, task *self);

struct task {
    const question *asked;
    text instructions, *labels, *descriptions; /* as plain words; empty where there are none */
    double *logits;
    task_step *next; /* runs once the claims so far are weighed */
    void *state;
};

typedef struct {
    text hypothesis;
    /* Adds `weight` times the margin, which is the log-odds of entailment, to `*total`. */
    double *total, weight;
    evidence *source; /* NULL to weigh the claim against no evidence */
    /* Evidence that is too long for one sequence is read in the `windows` most like `topic`, and
     * the best margin counts. */
    text topic;
    size_t windows;
    text question; /* if not empty, only this and the evidence's closing are the premise */
} claim;

struct inquiry {
    model_call *call;
    arena *memory;
    const network *judge; /* the entailment model */
    evidence *state, *topical;
    /* A question that stands in the state, and the state without it, once a task has looked. */
    text inner_question;
    evidence *passage_alone;
    struct {
        struct weighing *items;
        size_t count, capacity;
    } pending;
    struct {
        token_list *items;
        size_t count, capacity;
    } pairs;
};

/* Refuses a text of the question that would leave no room for evidence. */
int inquiry_check_length(const inquiry *work, const task *self, text wording, const char *part);

int inquiry_claim(inquiry *work, const claim *made);

/* Weighs every claim made since the last call. */
int inquiry_weigh(inquiry *work);

#endif
