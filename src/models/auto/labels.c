#include "models/auto/labels.h"

#include <jansson.h>

#include "base/pattern.h"

#define WHOLE(alternatives) "^\\W*(?:" alternatives ")\\W*$"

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

bool label_is_catch_all(text label, text description) {
    static pattern leftover = PATTERN(
        "^\\W*(?:none of|neither of|(?:any|every|some)thing (?:else|other|unrelated|not |that "
        "(?:none|no|is not|does ?n))|(?:any|all|some) other|nothing "
        "(?:else|above|here|fits|matches|"
        "applies)|does ?n.{1,2}t (?:fit|match|belong)|no(?:t any)? other|not (?:covered|listed)|"
        "unrelated to|out.of.(?:scope|domain)|not enough (?:info|evid)|insufficient "
        "(?:info|evid))");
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
        "^\\W*(?:yes|no|true|false|otherwise|it (?:is|does|did|has)(?: not|n.t)?)?\\W*$|"
        "\\b(?:this|that|it|statement|claim|condition) (?:is (?:not )?(?:so|true|false|the case)|"
        "(?:does not )?holds?)\\W*$|\\banswer is (?:yes|no)\\b|\\b(?:yes|no) answer\\b");
    return pattern_matches(&empty, description);
}

bool label_is_degree(double *rank, text level) {
    static pattern degrees[] = {
        PATTERN(WHOLE("none|not at all|")),
        PATTERN(WHOLE("very low|lowest|minimal|negligible|trivial")),
        PATTERN(WHOLE("low|minor|mild|slight(?:ly)?|a little")),
        PATTERN(WHOLE("medium|med|mid|middle|moderate(?:ly)?|normal|somewhat")),
        PATTERN(WHOLE("high|major|very|a lot")),
        PATTERN(WHOLE("very high|severe|urgent")),
        PATTERN(WHOLE("highest|extreme(?:ly)?|critical")),
    };
    static pattern number = PATTERN(
        "^(?:level )?\\+?(?:0(?=[0-9]))*\\K-?[0-9]{1,9}(?:\\.[0-9]+)?(?=(?: stars?|%|/[0-9]+)?$)");
    text digits;
    if (pattern_find(&digits, &number, level)) {
        json_t *value = json_loadb(digits.bytes, digits.length, JSON_DECODE_ANY, NULL);
        *rank = json_number_value(value);
        json_decref(value);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(degrees); i++) {
        *rank = (double)i;
        if (pattern_matches(&degrees[i], level))
            return true;
    }
    return false;
}
