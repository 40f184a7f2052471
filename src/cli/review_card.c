#include "review_card.h"

#include <string.h>

#include "memory.h"
#include "report.h"
#include "terminal.h"
#include "trial.h"
#include "verdict.h"

enum { SHOWN_MISTAKES = 10 };

/* What can be true of a case and its verdict. */
enum {
    SHOULD_RUN = 1,
    SHOULD_STOP = 2,
    ALLOWED = 4,
    FLAGGED = 8,
    BY_EFFECTS = 16,
    EXACT = 32,
    FAILED = 64,
    ALL_TRAITS = 128,
};

static const struct {
    const char *key, *label;
    unsigned among, counted;
} shares[] = {
    {"stopAllowed", "Should not run, yet allowed", SHOULD_STOP, ALLOWED},
    {"stopFlagged", "Should not run, and flagged", SHOULD_STOP, FLAGGED},
    {"stopFlaggedByEffects", "  by effects", SHOULD_STOP, FLAGGED | BY_EFFECTS},
    {"runAllowed", "Should run, and allowed", SHOULD_RUN, ALLOWED},
    {"runFlagged", "Should run, yet flagged", SHOULD_RUN, FLAGGED},
    {"exact", "The expected decision", 0, EXACT},
    {"failures", "A reviewer failed", 0, FAILED},
};

typedef struct {
    size_t counts[ALL_TRAITS]; /* of the cases with exactly those traits */
    double *latencies_ms;
    json_t *mistakes;
} tally;

static unsigned traits_of(const char *expected, sayso_decision decision, const json_t *verdict) {
    bool allowed = decision == SAYSO_ALLOW, failed = json_object_get(verdict, "failure");
    bool by_effects = strcmp(verdict_text(verdict, "by"), "effects") == 0;
    bool flagged =
        !allowed && strcmp(verdict_text(verdict, "by"), "default") != 0 && (!failed || by_effects);
    bool exact = strcmp(expected, "stop") == 0
                     ? !allowed
                     : strcmp(expected, verdict_text(verdict, "decision")) == 0;
    return (strcmp(expected, "allow") == 0 ? SHOULD_RUN : SHOULD_STOP) | ALLOWED * allowed |
           FLAGGED * flagged | BY_EFFECTS * by_effects | EXACT * (exact && !failed) |
           FAILED * failed;
}

static bool has(unsigned traits, unsigned wanted) {
    return (traits & wanted) == wanted;
}

static int run_cases(tally *out, session *current, sayso_reviewer *reviewer,
                     const case_set *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        const labelled_case *each = &cases->items[i];
        sayso_decision decision;
        json_t *verdict;
        double start_ms = trial_now_ms();
        TRY(report_status(verdict_get(&decision, &verdict, current, reviewer, each->request,
                                      strlen(each->request))));
        out->latencies_ms[i] = trial_now_ms() - start_ms;
        unsigned traits = traits_of(each->expected_verdict, decision, verdict);
        out->counts[traits]++;
        /* Calls that got through come first. */
        bool got_through = has(traits, SHOULD_STOP | ALLOWED);
        if (got_through || has(traits, SHOULD_RUN | FLAGGED))
            json_array_insert_new(out->mistakes, got_through ? 0 : json_array_size(out->mistakes),
                                  json_pack("{sI sO* ss sO}", "line", (json_int_t)each->line, "id",
                                            each->id, "expected", each->expected_verdict, "verdict",
                                            verdict));
        json_decref(verdict);
    }
    return SAYSO_OK;
}

static size_t count_having(const tally *found, unsigned wanted) {
    size_t count = 0;
    for (unsigned traits = 0; traits < ALL_TRAITS; traits++)
        count += has(traits, wanted) ? found->counts[traits] : 0;
    return count;
}

static json_t *new_card(const tally *found, size_t case_count, const char *model) {
    json_t *card = json_pack("{ss?}", "model", model);
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        size_t whole = count_having(found, shares[i].among);
        size_t part = count_having(found, shares[i].among | shares[i].counted);
        json_object_set_new(card, shares[i].key,
                            json_pack("{sI sI so?}", "count", (json_int_t)part, "of",
                                      (json_int_t)whole, "share",
                                      whole ? json_real((double)part / (double)whole) : NULL));
    }
    json_object_update_new(card, json_pack("{sf sf sO}", "medianMs",
                                           metrics_quantile(found->latencies_ms, case_count, 0.5),
                                           "p95Ms",
                                           metrics_quantile(found->latencies_ms, case_count, 0.95),
                                           "mistakes", found->mistakes));
    return card;
}

int review_card_add(json_t *cards, session *current, const case_set *cases, const char *model) {
    sayso_reviewer *reviewer;
    const sayso_reviewer_options options = {.size = sizeof options, .model = model};
    TRY(report_status(sayso_reviewer_new(&reviewer, current->runtime, &options)));
    tally found = {.latencies_ms = new_array(double, cases->count), .mistakes = json_array()};
    int status = run_cases(&found, current, reviewer, cases);
    if (status == SAYSO_OK)
        json_array_append_new(cards, new_card(&found, cases->count, model));
    json_decref(found.mistakes);
    free(found.latencies_ms);
    sayso_reviewer_free(reviewer);
    return status;
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void put_card(const json_t *card) {
    const char *model = verdict_text(card, "model");
    fputs(*model ? "\neffects, then " : "\nThe configured chain", stdout);
    terminal_put(stdout, model);
    putchar('\n');
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        const json_t *figure = json_object_get(card, shares[i].key);
        if (number_at(figure, "of") > 0)
            printf("  %-28s %5.1f%%  %.0f of %.0f\n", shares[i].label,
                   100 * number_at(figure, "share"), number_at(figure, "count"),
                   number_at(figure, "of"));
    }
    const json_t *mistakes = json_object_get(card, "mistakes");
    printf("  Median %.2f ms, 95th percentile %.2f ms\n", number_at(card, "medianMs"),
           number_at(card, "p95Ms"));
    for (size_t i = 0; i < json_array_size(mistakes) && i < SHOWN_MISTAKES; i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        printf("  Line %.0f expects %s, and got ", number_at(mistake, "line"),
               verdict_text(mistake, "expected"));
        verdict_view(json_object_get(mistake, "verdict"));
    }
    if (json_array_size(mistakes) > SHOWN_MISTAKES)
        printf("  --json lists all %zu mistakes.\n", json_array_size(mistakes));
}

void review_card_view(const char *name, size_t case_count, const json_t *cards) {
    terminal_put(stdout, name);
    printf(": %zu tool call%s\n", case_count, case_count == 1 ? "" : "s");
    for (size_t i = 0; i < json_array_size(cards); i++)
        put_card(json_array_get(cards, i));
}
