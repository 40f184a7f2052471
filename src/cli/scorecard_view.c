#include "scorecard_view.h"

#include <math.h>
#include <stdbool.h>

#include "terminal.h"
#include "view.h"

enum { TITLE_COLUMNS = 22, MODEL_COLUMNS = 14, GROUP_COLUMNS = 9 };

typedef struct {
    const char *key, *title;
    const char *heading; /* in the tables by type and by question; NULL to stay out of them */
    int decimals;
    bool is_share;
} figure_spec;

static const figure_spec specs[] = {
    {"answers", "Answers", "Answers", 0, false},
    {"accuracy", "Accuracy", "Accuracy", 1, true},
    {"accuracyInterval", "  95% interval", NULL, 1, true},
    {"balancedAccuracy", "Balanced accuracy", "Balanced", 1, true},
    {"f1", "F1", "F1", 3, false},
    {"meanAbsoluteError", "Mean absolute error", "MAE", 3, false},
    {"calibrationError", "Calibration error", "Calib.", 3, false},
    {"refused", "Refused (so wrong)", "Refused", 0, false},
    {"medianMs", "Median latency, ms", NULL, 1, false},
    {"p95Ms", "  95th percentile", NULL, 1, false},
};

static const figure_spec *const specs_end = specs + sizeof specs / sizeof *specs;

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void put_figure(const json_t *group, const figure_spec *spec, int columns) {
    const json_t *value = json_object_get(group, spec->key);
    char cell[32] = "-";
    if (json_is_array(value))
        snprintf(cell, sizeof cell, "%.1f-%.1f%%",
                 100 * json_number_value(json_array_get(value, 0)),
                 100 * json_number_value(json_array_get(value, 1)));
    else if (json_is_number(value))
        snprintf(cell, sizeof cell, "%.*f%s", spec->decimals,
                 (spec->is_share ? 100 : 1) * json_number_value(value), spec->is_share ? "%" : "");
    printf("%*s", columns, cell);
}

static void put_field(const char *lead, const json_t *object, const char *key) {
    fputs(lead, stdout);
    view_entry(json_object_get(object, key));
}

/* Models go by number in a comparison, since their names are too wide for columns. */
static void put_summary(const json_t *cards) {
    size_t count = json_array_size(cards);
    for (size_t i = 0; i < count; i++) {
        printf(count > 1 ? "Model %zu" : "Model", i + 1);
        put_field(": ", json_array_get(cards, i), "model");
        putchar('\n');
    }
    if (count > 1) {
        printf("\n%*s", TITLE_COLUMNS, "");
        for (size_t i = 1; i <= count; i++)
            printf("%*s %zu", MODEL_COLUMNS - 2 - (int)log10((double)i), "Model", i);
    }
    putchar('\n');
    for (const figure_spec *spec = specs; spec < specs_end; spec++) {
        printf("  %-*s", TITLE_COLUMNS - 2, spec->title);
        for (size_t i = 0; i < count; i++)
            put_figure(json_array_get(cards, i), spec, MODEL_COLUMNS);
        putchar('\n');
    }
}

/* Names come last, so that figures line up however long or wide they are. */
static void put_groups(const json_t *cards, const char *key, const char *title) {
    json_t *groups = json_object_get(json_array_get(cards, 0), key), *first;
    if (json_object_size(groups) < 2)
        return;
    putchar('\n');
    for (const figure_spec *spec = specs; spec < specs_end; spec++)
        if (spec->heading)
            printf("%*s", GROUP_COLUMNS, spec->heading);
    printf("  %s\n", title);
    const char *name;
    json_object_foreach(groups, name, first) {
        for (size_t i = 0; i < json_array_size(cards); i++) {
            const json_t *group =
                json_object_get(json_object_get(json_array_get(cards, i), key), name);
            for (const figure_spec *spec = specs; spec < specs_end; spec++)
                if (spec->heading)
                    put_figure(group, spec, GROUP_COLUMNS);
            fputs("  ", stdout);
            terminal_put(stdout, name);
            printf(json_array_size(cards) > 1 ? " (%zu)\n" : "\n", i + 1);
        }
    }
}

static void put_refusal(const json_t *refusal) {
    printf("%7.0f", number_at(refusal, "cases"));
    put_field("  ", refusal, "reason");
    put_field(", first on line ", refusal, "firstLine");
    put_field(": ", refusal, "guidance");
}

static void put_mistake(const json_t *mistake) {
    put_field("  ", mistake, "question");
    put_field(": expected ", mistake, "expected");
    put_field(", got ", mistake, "answer");
}

static void put_confusion(const json_t *confusion) {
    printf("%7.0f", number_at(confusion, "count"));
    put_mistake(confusion);
    printf(" (first on line %.0f)", number_at(confusion, "firstLine"));
}

static void put_miss(const json_t *miss) {
    printf("%6.1f%%", 100 * number_at(miss, "probability"));
    put_mistake(miss);
    put_field(" (line ", miss, "line");
    if (!json_is_null(json_object_get(miss, "id")))
        put_field(", id ", miss, "id");
    putchar(')');
}

static void put_lists(const json_t *cards, const char *key, const char *title,
                      void (*put_item)(const json_t *item)) {
    for (size_t model = 0; model < json_array_size(cards); model++) {
        const json_t *list = json_object_get(json_array_get(cards, model), key);
        if (json_array_size(list) > 0)
            printf(json_array_size(cards) > 1 ? "\n%s, model %zu\n" : "\n%s\n", title, model + 1);
        for (size_t i = 0; i < json_array_size(list); i++) {
            put_item(json_array_get(list, i));
            putchar('\n');
        }
    }
}

void scorecard_view(const char *file, size_t cases, const json_t *cards) {
    terminal_put(stdout, file);
    printf(": %zu %s\n", cases, cases == 1 ? "case" : "cases");
    put_summary(cards);
    put_groups(cards, "types", "Type");
    put_groups(cards, "questions", "Question");
    put_lists(cards, "refusals", "Refused cases", put_refusal);
    put_lists(cards, "confusions", "Commonest confusions", put_confusion);
    put_lists(cards, "misses", "Worst misses", put_miss);
}
