#include "models/auto/phrasing.h"

#include "base/pattern.h"
#include "models/auto/grammar.h"

/* Changes an ASCII initial, but leaves an acronym alone. */
static text with_initial(arena *memory, text words, bool capital) {
    static pattern plain = PATTERN("(?-i)^[A-Za-z][a-z ]");
    if (!pattern_matches(&plain, words))
        return words;
    const char initial = (char)(capital ? words.bytes[0] & ~0x20 : words.bytes[0] | 0x20);
    return text_join(memory, (text){&initial, 1}, "", (text){words.bytes + 1, words.length - 1});
}

/* `lead`, then the body as the start or the rest of a sentence, then a full stop. */
static text sentence_of(arena *memory, const char *lead, text body) {
    static pattern ending = PATTERN("(?<![.?!\\s])[.?!\\s]++$");
    body = with_initial(memory, pattern_replace(memory, &ending, body, ""), !*lead);
    return text_join(memory, text_of(lead), "", text_join(memory, body, ".", text_of("")));
}

typedef struct {
    pattern from;
    const char *to, *opposite;
} rewrite;

/* The last rule must match anything. */
static rewrite *first_match(rewrite *rules, text subject) {
    while (!pattern_matches(&rules->from, subject))
        rules++;
    return rules;
}

text phrasing_statement(arena *memory, text asked) {
    /* A "yes" to "Isn't it late?" says that it is. */
    static pattern contraction = PATTERN("^(?|(can)['’]t|(" AUXILIARY ")n['’]t)");
    /* The model forgives a missing "s" on a verb, but not a question's word order. */
    static rewrite rules[] = {
        {PATTERN("^(?:.{0,80}?\\b(?:whether(?: or not)?|(?:determine|decide|check|say|tell "
                 "me|detect|flag|"
                 "indicate|assess|judge|(?:true|yes|false|no)\\W?)(?: only)? "
                 "(?:if|when|unless))|if) (.+)"),
         .to = "$1"},
        {PATTERN("^" DO " (.+)"), .to = "$1"},
        {PATTERN("^(" AUXILIARY ") (" PRONOUN "|th(?:is|at|ese|ose)(?= " PREDICATE
                 "| \\S+$| \\S+,? (?:or|and) | \\S+,)) (.+)"),
         .to = "$2 $1 $3"},
        {PATTERN("^(" BE ") (\\S+)$"), .to = "this text $1 $2"},
        {PATTERN("^(" BE ") ((?:" DETERMINER " )?+\\S+(?: \\S+){0,4}?)(?<! of| and| or) "
                 "((?:\\S+ (?:to|for|with)\\b|\\S+ (?:or|and) \\S+$|\\S+, |" PREDICATE ").*)"),
         .to = "$2 $1 $3"},
        {PATTERN("^(" BE ") ((?:" DETERMINER " )?\\S+(?: \\S+){0,2}) (.+)"), .to = "$2 $1 $3"},
        {PATTERN("^(" MODAL ") ((?:" DETERMINER
                 " )?+\\S+(?: \\S+){0,3}?) ((?:be|have|get|\\S+ (?:it|them|him|"
                 "her|us|me|to|" DETERMINER "))\\b.*)"),
         .to = "$2 $1 $3"},
        {PATTERN("^(" MODAL ") ((?:" DETERMINER " )?\\S+) (.+)"), .to = "$2 $1 $3"},
        {PATTERN("^((?:contains|mentions|needs|wants|asks|requires|has|includes) .+)"),
         .to = "this text $1"},
        {PATTERN("^(\\p{Latin}+(?: \\p{Latin}+)?)\\W*$"), .to = "this text is about $1"},
        {PATTERN("^"), .to = ""},
    };
    asked = pattern_replace(memory, &contraction, with_initial(memory, asked, false), "$1");
    rewrite *rule = first_match(rules, asked);
    return sentence_of(memory, "", pattern_replace(memory, &rule->from, asked, rule->to));
}

text phrasing_denial(arena *memory, text statement) {
    return sentence_of(memory, "It is not true that ", statement);
}

text phrasing_as_question(arena *memory, text asked) {
    static pattern ending = PATTERN("(?:[.?]|(?<![.?]))$");
    return pattern_replace(memory, &ending, asked, "?");
}

static pattern whole_sentence =
    PATTERN("^(?:the|an?|this|it|they|he|she|there|i|we|(?:some|every|any|no)(?:thing|one|body))\\b"
            "(?: (?!that|which|who)\\S+){0,3} (?:" AUXILIARY "|wants?|asks?|needs?|says?|reports?|"
            "requests?|contains?|mentions?|describes?|states?|expresses)\\b");

static text described_as(arena *memory, const char *lead, text description) {
    return sentence_of(memory, pattern_matches(&whole_sentence, description) ? "" : lead,
                       description);
}

text phrasing_topic(arena *memory, text description) {
    return described_as(memory, "This text is about ", description);
}

text phrasing_level(arena *memory, text description) {
    return described_as(memory, "This text is ", description);
}

#define UNFAVOURABLE "(?:negative|bad|poor|low|cold|sad|angry|rude|(?:un|dis|in)\\w+)"

void phrasing_poles(text *low, text *high, arena *memory, text asked) {
    static pattern padding = PATTERN(
        ",? ?\\b(?:on|using) an? (?:\\S+ ){0,3}?scale(?: (?:of|from) \\S+(?: to \\w+)?)?,? ?|"
        " ?\\(?\\b(?:from )?\\d+ ?(?:to|-|–) ?\\d+\\)?|\\b(?:level|degree|amount) of |"
        "^(?:please |how would you |to what (?:extent|degree) |(?:how much )?do you agree(?: "
        "that|:) )+");
    static pattern closed = PATTERN("^" AUXILIARY " ");
    static rewrite rules[] = {
        {PATTERN("^.*?\\bhow (?|(?=\\w+ or (" UNFAVOURABLE
                 ") )(\\w+) or \\w+|(\\w+) or (\\w+)) (" BE ") ([^?.,(]+).*"),
         "$4 $3 very $2", "$4 $3 very $1"},
        {PATTERN("^.*?\\bhow (\\w+) (" BE ") ([^?.,(]+).*"), "$3 $2 very $1",
         "$3 $2 not $1 at all"},
        {PATTERN("^.*?\\bhow (\\w+) " DO " ([^?.,(]+).*"), "$2 very $1", "$2 not at all"},
        {PATTERN("^.*?\\bhow (\\w+) ([^?.,(]+?) (is|are|was|were|seems?|sounds?)\\b.*"),
         "$2 $3 very $1", "$2 $3 not $1 at all"},
        {PATTERN("^.*\\b(?:sentiment|tone|mood)\\b.*"), "this text is very positive",
         "this text is very negative"},
        {PATTERN(
             "^(?:(?:rate|score|assess|grade|estimate|evaluate|judge|assign|give|what "
             "is|what.s|what|which) )?"
             "(?:(?:the|an?|its|their|this) )?(\\w.*?)(?: (?:of|from|on|in|for|to|using|" AUXILIARY
             ")\\b.*|[?.,:(].*|$)"),
         "the $1 is very high", "the $1 is very low"},
        {PATTERN("^.*"), "this is very high", "this is very low"},
    };
    for (int round = 0; round < 2; round++) /* one phrase may uncover another */
        asked = with_initial(memory, pattern_replace(memory, &padding, asked, ""), false);
    if (pattern_matches(&closed, asked) || pattern_matches(&whole_sentence, asked)) {
        *high = phrasing_statement(memory, asked);
        *low = phrasing_denial(memory, *high);
        return;
    }
    rewrite *rule = first_match(rules, asked);
    *high = sentence_of(memory, "", pattern_replace(memory, &rule->from, asked, rule->to));
    *low = sentence_of(memory, "", pattern_replace(memory, &rule->from, asked, rule->opposite));
}
