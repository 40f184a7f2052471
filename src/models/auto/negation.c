#include "models/auto/negation.h"

#include "base/pattern.h"

#define NOT "(?: not|n['’]?t)"
static pattern negated =
    PATTERN("(?:(?:^|(?<=[.,;:!?] |\\n)|\\b(?:please|and|but|so) )(?:do" NOT
            " (?!you|know|have|understand)|no need\\b|"
            "never (?!got|had|\\w+ed\\b)|no \\w+(?: "
            "(?:needed|necessary|required|requested|wanted)|,? (?:thanks|thank you|please)))|"
            "\\b(?:i|we) (?:(?:do|did)" NOT
            " (?:want|need|wish|ask|mean|intend)|no longer want|never (?:asked|wanted))\\b|"
            "\\b(?:you|it) (?:should|must)" NOT " |"
            "\\b(?:i['’]?m|i am|we['’]re|we are) not (?:asking|looking|requesting|trying)\\b|"
            "\\b(?:instead of|rather than) )"
            "(?:(?! but | just | only )[^.,;:!?\\n])*+");

bool negation_is_in(text message) {
    return pattern_matches(&negated, message);
}

text negation_removed(arena *memory, text message) {
    static pattern words = PATTERN("\\w\\W++\\w++\\W++\\w");
    text rest = pattern_replace(memory, &negated, message, "");
    return pattern_matches(&words, rest) ? rest : message;
}
