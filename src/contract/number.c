#include "contract/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Where JavaScript changes to exponent notation, as places of the decimal point. */
enum { MOST_PLAIN_PLACES = 21, FEWEST_PLAIN_PLACES = -5, PRINTED_BYTES = 64 };

typedef struct {
    uint64_t digits;
    int exponent; /* the value is digits * 10^exponent */
} decimal;

static decimal nearest_decimal(double value, int digit_count) {
    char printed[PRINTED_BYTES];
    snprintf(printed, sizeof printed, "%.*e", digit_count - 1, value);
    decimal nearest = {0};
    const char *at = printed;
    for (; *at != 'e'; at++) /* passes over the decimal point, whatever the locale's is */
        if (*at >= '0' && *at <= '9')
            nearest.digits = nearest.digits * 10 + (uint64_t)(*at - '0');
    nearest.exponent = (int)strtol(at + 1, NULL, 10) - (digit_count - 1);
    return nearest;
}

static double value_of(decimal number) {
    char printed[PRINTED_BYTES];
    snprintf(printed, sizeof printed, "%" PRIu64 "e%d", number.digits, number.exponent);
    return strtod(printed, NULL);
}

/* May end in zeros: a normal double with a shorter form rounds to it at DBL_DIG digits. */
static decimal shortest_decimal(double value) {
    for (int count = isnormal(value) ? DBL_DIG : 1; count < DBL_DECIMAL_DIG; count++) {
        decimal candidate = nearest_decimal(value, count);
        if (value_of(candidate) == value)
            return candidate;
        /* Doubles lie twice as far apart above a power of two, so the next decimal up may do. */
        candidate.digits++;
        if (frexp(value, &(int){0}) == 0.5 && value_of(candidate) == value)
            return candidate;
    }
    return nearest_decimal(value, DBL_DECIMAL_DIG);
}

void number_append(text_builder *out, double value) {
    if (value == 0) {
        text_append(out, text_of("0"));
        return;
    }
    if (value < 0)
        text_append(out, text_of("-"));
    decimal number = shortest_decimal(fabs(value));
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;

    static const char zeros[] = "00000000000000000000";
    char digits[24], printed[PRINTED_BYTES];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number.digits);
    int point = count + number.exponent;
    if (point > MOST_PLAIN_PLACES || point < FEWEST_PLAIN_PLACES)
        snprintf(printed, sizeof printed, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
                 point - 1);
    else if (point >= count)
        snprintf(printed, sizeof printed, "%s%.*s", digits, point - count, zeros);
    else if (point > 0)
        snprintf(printed, sizeof printed, "%.*s.%s", point, digits, digits + point);
    else
        snprintf(printed, sizeof printed, "0.%.*s%s", -point, zeros, digits);
    text_append(out, text_of(printed));
}
