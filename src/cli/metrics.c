#include "metrics.h"

#include <math.h>

#include "memory.h"

enum { CALIBRATION_BINS = 10 };

typedef struct {
    double total, count;
} mean;

static void mean_add(mean *values, double value) {
    values->total += value;
    values->count++;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

bool mark_is_right(const mark *given) {
    return !given->refused && given->answer == given->expected;
}

static void set_accuracy(figures *out) {
    const double z = 1.959963984540054, n = (double)out->answers;
    double share = out->accuracy = (double)out->correct / n;
    double centre = share + z * z / (2 * n), scale = 1 + z * z / n;
    double reach = z * sqrt(share * (1 - share) / n + z * z / (4 * n * n));
    out->accuracy_low = fmax(0, (centre - reach) / scale);
    out->accuracy_high = fmin(1, (centre + reach) / scale);
}

/* Adds the classes of marks that share a rubric. */
static void add_classes(mean *recall, mean *f1, const mark *marks, size_t count) {
    typedef struct {
        double expected, answered, right;
    } tally;
    size_t classes = rubric_size(marks->rubric);
    tally *tallies = new_array(tally, classes);
    for (const mark *each = marks; each < marks + count; each++) {
        tallies[each->expected].expected++;
        tallies[each->expected].right += mark_is_right(each);
        if (!each->refused)
            tallies[each->answer].answered++;
    }
    for (const tally *each = tallies; each < tallies + classes; each++) {
        if (each->expected > 0)
            mean_add(recall, each->right / each->expected);
        if (each->expected + each->answered > 0)
            mean_add(f1, 2 * each->right / (each->expected + each->answered));
    }
    free(tallies);
}

static int by_rubric(const void *a, const void *b) {
    size_t left = ((const mark *)a)->rubric->number, right = ((const mark *)b)->rubric->number;
    return (left > right) - (left < right);
}

static void set_class_means(figures *out, mark *marks, size_t count) {
    qsort(marks, count, sizeof *marks, by_rubric);
    mean recall = {0}, f1 = {0};
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end == count || marks[end].rubric != marks[start].rubric) {
            add_classes(&recall, &f1, marks + start, end - start);
            start = end;
        }
    }
    out->balanced_accuracy = ratio(recall.total, recall.count);
    out->f1 = ratio(f1.total, f1.count);
}

/* A refusal's error is the largest that its scale allows. */
static double score_error(const mark *given) {
    double expected = (double)given->expected, top = (double)rubric_size(given->rubric) - 1;
    return given->refused ? fmax(expected, top - expected) : fabs(given->score - expected);
}

static double calibration_error(const mark *marks, size_t count) {
    double gaps[CALIBRATION_BINS] = {0}, answered = 0, total = 0;
    for (const mark *each = marks; each < marks + count; each++) {
        if (each->refused)
            continue;
        int bin = (int)fmin(each->probability * CALIBRATION_BINS, CALIBRATION_BINS - 1);
        gaps[bin] += each->probability - mark_is_right(each);
        answered++;
    }
    for (size_t bin = 0; bin < CALIBRATION_BINS; bin++)
        total += fabs(gaps[bin]);
    return ratio(total, answered);
}

figures metrics_figures(mark *marks, size_t count) {
    figures out = {.answers = count, .calibration_error = calibration_error(marks, count)};
    mean error = {0};
    size_t booleans = 0;
    double true_positives = 0;
    for (const mark *each = marks; each < marks + count; each++) {
        out.correct += mark_is_right(each);
        out.refused += each->refused;
        booleans += each->rubric->type == RUBRIC_BOOLEAN;
        true_positives += mark_is_right(each) && each->expected == OPTION_TRUE;
        if (each->rubric->type == RUBRIC_SCORE)
            mean_add(&error, score_error(each));
    }
    out.mean_absolute_error = ratio(error.total, error.count);
    set_accuracy(&out);
    set_class_means(&out, marks, count);
    if (booleans == count)
        out.f1 = ratio(2 * true_positives, 2 * true_positives + (double)(count - out.correct));
    else if (booleans > 0)
        out.f1 = NAN; /* the two kinds of F1 do not add up */
    return out;
}

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double metrics_quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, ascending);
    double rank = share * (double)(count - 1), below = values[(size_t)rank];
    return below + (rank - floor(rank)) * (values[(size_t)ceil(rank)] - below);
}
