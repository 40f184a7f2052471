#include "models/auto/negation.h"

#include "base/pattern.h"

#define NOT "(?: not|n['’]?t)"
static pattern negated = PATTERN(
    "(?:(?:^|(?<=[.,;:!?] )|\\bplease )(?:do" NOT " (?!you|know|have|understand)|no need\\b|"
    "no \\w+(?: (?:needed|necessary|required|requested|wanted)|,? (?:thanks|thank you|please)))|"
    "\\b(?:i|we) (?:do" NOT " (?:want|need|wish)|no longer want)\\b|"
    "\\b(?:i['’]?m|i am|we['’]re|we are) not (?:asking|looking|requesting|trying)\\b|"
    "\\b(?:instead of|rather than) )"
    "(?:(?! but | just | only )[^.,;:!?]){0,200}+");

bool negation_is_in(text message) {
    return pattern_matches(&negated, message);
}

text negation_removed(arena *memory, text message) {
    static pattern words = PATTERN("\\w\\W++\\w++\\W++\\w");
    text rest = pattern_replace(memory, &negated, message, "");
    return pattern_matches(&words, rest) ? rest : message;
}
