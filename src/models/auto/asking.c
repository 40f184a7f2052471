#include "models/auto/asking.h"

#include "base/pattern.h"
#include "models/auto/grammar.h"

text asking_sentence(text instructions) {
    /* A full stop within a word, or after an abbreviation, ends nothing. */
    static pattern sentence =
        PATTERN("(?=\\S)(?:\\b(?:mrs?|ms|dr|st|prof|inc|ltd|vs|approx|e\\.g|i\\.e|(?-i:[A-Z]))\\.|"
                "[^.?!]|[.?!](?=\\S))++[.?!]?");
    /* Best first. */
    static pattern signs[] = {
        PATTERN("(?:^|[,:;] )\\K(?:" NEGATED_AUXILIARY "|" AUXILIARY
                "|how|what|which|to what)\\b.*\\?$"),
        PATTERN("^.*\\?$"),
        PATTERN("^.*\\b(?:whether|if|unless|rate|score|assess|grade|how)\\b.*"),
        PATTERN("^(?!you(?: are|['’]re| will)|as an? |act as|read |consider |look at|below ).+"),
    };
    text each, found;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        for (text rest = instructions; pattern_next(&each, &sentence, &rest);)
            if (pattern_find(&found, &signs[i], each))
                return found;
    return instructions;
}

bool asking_is_inverted(text sentence) {
    static pattern inverted =
        PATTERN("^(?:\\w+ ){0,2}\\W?(?:(?:false|no)\\W? (?:if|when)|(?:true|yes)\\W? unless) ");
    return pattern_matches(&inverted, sentence);
}

bool asking_wants_degree(text sentence) {
    static pattern degree =
        PATTERN("\\bhow (?!many|old|long|d[oi])|\\b(?:rate|rating|score|scale|grade|"
                "stars|extent|degree|urgency|severity|quality|satisfaction)\\b");
    return pattern_matches(&degree, sentence);
}

bool asking_points_to_evidence(text instructions, text yes_description) {
    /* "Does the reply answer the question?" and "Answer yes if ..." are questions of their own. */
    static pattern pointing = PATTERN(
        "^(?!" AUXILIARY "\\b)(?:.*\\b(?:answer to|what is the answer)\\b|(?:[^,]*, )?(?:please )?"
        "answer (?:\\S+ ){0,3}(?:question|query)\\b)|"
        "\\banswer (?:(?:\\S+ ){0,3}(?:question|query) (?:with |is )?|is )\\W?yes\\b(?! or)|\\byes "
        "answer");
    return pattern_matches(&pointing, instructions.length > 0 ? asking_sentence(instructions)
                                                              : yes_description);
}

bool asking_in_evidence(text *found, text value) {
    static pattern asking[] = {
        PATTERN("(?m)(?:^|[.!:] )\\K" AUXILIARY " [^.?!\\n]{3,250}+\\?"),
        PATTERN("(?m)^(?:\\w{1,20}: )?\\K(?:" AUXILIARY " [^\\n]{3,250}$|[^\\n]{3,250}\\?$)"),
    };
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(asking) && !any; i++)
        for (text rest = value; pattern_next(found, &asking[i], &rest);)
            any = true;
    return any;
}
