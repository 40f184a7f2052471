#include "models/auto/labels.h"

#include <jansson.h>

#include "base/pattern.h"

#define WHOLE(alternatives) "^\\W*+(?:" alternatives ")\\W*+$"

answer_side label_side(text label) {
    static pattern sides[] = {
        [SIDE_YES] = PATTERN(WHOLE("yes|true|sí|oui|ja|sim|да|是|はい")),
        [SIDE_NO] = PATTERN(WHOLE("no|false|non|nein|não|нет|否|いいえ")),
        [SIDE_UNSURE] = PATTERN(WHOLE("maybe|perhaps|possibly|partly|partially|mixed|unsure|"
                                      "uncertain|inconclusive|(?:it )?depends|not sure")),
    };
    for (answer_side side = SIDE_YES; side <= SIDE_UNSURE; side++)
        if (pattern_matches(&sides[side], label))
            return side;
    return SIDE_NEITHER;
}

/* What points to the other options. "Not covered by the warranty" is a topic like any other. */
#define THE_REST                                                                                   \
    "(?:.{0,60}\\b(?:these|those|above|others?|else(?:where)?|listed|categor(?:y|ies)|options?|"   \
    "labels?|class(?:es)?|topics?|teams?|intents?|skills?)\\b)"

bool label_is_catch_all(text label, text description) {
    static pattern leftover = PATTERN(
        "^\\W*+(?:(?:none|neither) of (?:the|them)|(?:any|every|some)thing (?:else|unrelated)|"
        "(?:any|all) others?\\b|out.of.(?:scope|domain)|(?:not enough|insufficient) (?:info|evid)|"
        "(?=(?:any|every|some)thing (?:not|that|which|other)\\b|nothing |no other|does ?n.{1,2}t |"
        "not (?:covered|listed|any|one)|unrelated to)" THE_REST ")");
    static pattern bare = PATTERN(WHOLE(
        "others?|none|neither|unknown|unclear|unrelated|irrelevant|misc(?:ellaneous)?|n/?a|"
        "not (?:applicable|stated|specified|mentioned)|no.match|off.topic|un(?:categori|"
        "classifi)[sz]?ed|fallback|catch.?all|can.?(?:no)?t tell|otr[oa]s?|autres?|sonstiges?|"
        "andere[s]?|outr[oa]s?|altro|другое|其他|その他"));
    return pattern_matches(&bare, label) || pattern_matches(&leftover, label) ||
           pattern_matches(&bare, description) || pattern_matches(&leftover, description);
}

bool label_is_empty_criterion(text description) {
    static pattern empty = PATTERN(
        "^\\W*+(?:yes|no|true|false|otherwise|it (?:is|does|did|has)(?: not|n.t)?)?\\W*+$|"
        "\\b(?:this|that|it|statement|claim|condition) (?:is (?:not )?(?:so|true|false|the case)|"
        "(?:does not )?holds?)\\W*$|\\banswer is (?:yes|no)\\b|\\b(?:yes|no) answer\\b");
    return pattern_matches(&empty, description);
}

bool label_is_number(double *value, text label) {
    static pattern number = PATTERN(
        "^(?:level )?\\+?(?:0(?=[0-9]))*\\K-?[0-9]{1,9}(?:\\.[0-9]+)?(?=(?: stars?|%|/[0-9]+)?$)");
    text digits;
    if (!pattern_find(&digits, &number, label))
        return false;
    json_t *parsed = json_loadb(digits.bytes, digits.length, JSON_DECODE_ANY, NULL);
    *value = json_number_value(parsed);
    json_decref(parsed);
    return true;
}

bool label_is_degree(double *rank, text level) {
    static pattern degrees[] = {
        PATTERN(WHOLE("none|not at all|never|")),
        PATTERN(
            WHOLE("very low|lowest|minimal|negligible|trivial|strongly disagree|very unlikely")),
        PATTERN(WHOLE("low|minor|mild|slight(?:ly)?|a little|(?:somewhat )?(?:disagree|unlikely)")),
        PATTERN(WHOLE("medium|med|mid|middle|moderate(?:ly)?|normal|somewhat|neutral|neither agree "
                      "nor disagree")),
        PATTERN(WHOLE("high|major|very|a lot|(?:somewhat )?(?:agree|likely)")),
        PATTERN(WHOLE("very high|severe|urgent|strongly agree|very likely")),
        PATTERN(WHOLE("highest|extreme(?:ly)?|critical")),
    };
    if (label_is_number(rank, level))
        return true;
    for (size_t i = 0; i < COUNT_OF(degrees); i++) {
        *rank = (double)i;
        if (pattern_matches(&degrees[i], level))
            return true;
    }
    return false;
}
