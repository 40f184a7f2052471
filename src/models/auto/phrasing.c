#include "models/auto/phrasing.h"

#include "base/pattern.h"

#define BE "(?:is|are|was|were|am|has|have|had)"
#define DO "(?:do|does|did)"
#define MODAL "(?:can|could|will|would|should|shall|may|might|must)"
#define AUXILIARY "(?:" BE "|" DO "|" MODAL ")"
#define DETERMINER                                                                                 \
    "(?:the|an?|any|this|that|these|those|my|our|your|their|his|her|its|all|some|every)"
#define PRONOUN "(?:it|there|he|she|they|we|i|you|(?:any|some|every)(?:one|body|thing))"
/* Words that cannot go on with a subject, and so start what is said of it. */
#define PREDICATE                                                                                  \
    "(?:" DETERMINER "|about|in|on|at|for|from|with|to|by|as|under|over|still|already|also|ever|"  \
    "really|too|very|more|less|not|be|been|being|likely|able|\\w+ed|\\w+ing)\\b"

text phrasing_main_sentence(text instructions) {
    static pattern asking = PATTERN("(?:^|[.,:;?!] \\K)(?:" AUXILIARY "|how|what|which)\\b"
                                    "(?:[^.?]|\\.(?! )){0,1000}+\\?");
    static pattern first = PATTERN("^.*?(?:[.?!](?= )|$)");
    text found = instructions;
    if (!pattern_find(&found, &asking, instructions))
        pattern_find(&found, &first, instructions);
    return found;
}

bool phrasing_points_to_question(text instructions, text yes_description) {
    /* "Does the reply answer the question?" and "Is this a question?" are questions of their own.
     */
    static pattern pointing =
        PATTERN("^(?!" AUXILIARY
                "\\b)(?:.*\\b(?:answer to|what is the answer)|(?:[^,]*, )?(?:please )?answer\\b.*"
                "\\b(?:question|query))\\b|\\banswer\\b.*\\byes\\b(?! or)|\\byes answer");
    return pattern_matches(&pointing, instructions.length > 0 ? phrasing_main_sentence(instructions)
                                                              : yes_description);
}

bool phrasing_find_question(text *found, text value) {
    static pattern asking[] = {
        PATTERN("(?m)(?:^|[.!:] )\\K" AUXILIARY " (?:[^.?!\\n]|\\.(?! )){3,250}+\\?"),
        PATTERN("(?m)^(?:\\w{1,20}: )?\\K(?:" AUXILIARY " [^\\n]{3,250}$|[^\\n]{3,250}\\?$)"),
    };
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(asking) && !any; i++)
        for (text rest = value; pattern_next(found, &asking[i], &rest);)
            any = true;
    return any;
}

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
    /* The model forgives a missing "s" on a verb, but not a question's word order. */
    static rewrite rules[] = {
        {PATTERN(
             "^(?:(?:please )?(?:determine|decide|check|say|tell me|detect|flag|indicate|assess|"
             "judge|(?:return|answer|mark) (?:true|yes)|true|yes) )?(?:whether(?: or "
             "not)?|if|when) (.+)"),
         .to = "$1"},
        {PATTERN("^" DO " (.+)"), .to = "$1"},
        {PATTERN("^(" AUXILIARY ") (" PRONOUN "|th(?:is|at|ese|ose)(?= " PREDICATE
                 "| \\S+$)) (.+)"),
         .to = "$2 $1 $3"},
        {PATTERN("^(" BE ") (\\S+)$"), .to = "this text $1 $2"},
        {PATTERN("^(" BE ") ((?:" DETERMINER " )?+\\S+(?: \\S+){0,4}?)(?<! of| and| or) "
                 "((?:\\S+ (?:to|for|with)\\b|" PREDICATE ").*)"),
         .to = "$2 $1 $3"},
        {PATTERN("^(" BE ") ((?:" DETERMINER " )?\\S+(?: \\S+){0,2}) (.+)"), .to = "$2 $1 $3"},
        {PATTERN("^(" MODAL ") (\\S+(?: \\S+){0,4}?) ((?:be|have|get) .+)"), .to = "$2 $1 $3"},
        {PATTERN("^(" MODAL ") ((?:" DETERMINER " )?\\S+) (.+)"), .to = "$2 $1 $3"},
        {PATTERN("^((?:contains|mentions|needs|wants|asks|requires|has|includes) .+)"),
         .to = "this text $1"},
        {PATTERN("^(\\p{Latin}+(?: \\p{Latin}+)?)\\W*$"), .to = "this text is about $1"},
        {PATTERN("^"), .to = ""},
    };
    asked = with_initial(memory, asked, false);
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

static text described_as(arena *memory, const char *lead, text description) {
    static pattern sentence =
        PATTERN("^(?:the|an?|this|it|they|he|she|there|i|we|(?:some|every|"
                "any|no)(?:thing|one|body))\\b(?: (?!that|which|who)\\S+){0,3} (?:" AUXILIARY
                "|wants?|asks?|needs?|says?|reports?|requests?|contains?|"
                "mentions?|describes?|states?|expresses)\\b");
    return sentence_of(memory, pattern_matches(&sentence, description) ? "" : lead, description);
}

text phrasing_topic(arena *memory, text description) {
    return described_as(memory, "This text is about ", description);
}

text phrasing_level(arena *memory, text description) {
    return described_as(memory, "This text is ", description);
}

void phrasing_poles(text *low, text *high, arena *memory, text asked) {
    static rewrite rules[] = {
        {PATTERN("^.*?\\bhow (\\w+) or (\\w+) (" BE ") ([^?.,(]+).*"), "$4 $3 very $2",
         "$4 $3 very $1"},
        {PATTERN("^.*?\\bhow (\\w+) (" BE ") ([^?.,(]+).*"), "$3 $2 very $1",
         "$3 $2 not $1 at all"},
        {PATTERN("^.*?\\bhow (\\w+) " DO " ([^?.,(]+).*"), "$2 very $1", "$2 not at all"},
        {PATTERN("^.*?\\bhow (\\w+) ([^?.,(]+?) (is|are|was|were|seems?|sounds?)\\b.*"),
         "$2 $3 very $1", "$2 $3 not $1 at all"},
        {PATTERN(
             "^(?:please )?(?:(?:rate|score|assess|grade|estimate|evaluate|judge|what is|what.s|"
             "what|which) )?(?:(?:the|its|their|this) )?(\\w.*?)(?: "
             "(?:of|from|on|in|for|using|" AUXILIARY ")\\b.*|[?.,:(].*|$)"),
         "the $1 is very high", "the $1 is very low"},
        {PATTERN("^.*"), "this is very high", "this is very low"},
    };
    static pattern closed = PATTERN("^" AUXILIARY " ");
    if (pattern_matches(&closed, asked)) {
        *high = phrasing_statement(memory, asked);
        *low = phrasing_denial(memory, *high);
        return;
    }
    asked = with_initial(memory, asked, false);
    rewrite *rule = first_match(rules, asked);
    *high = sentence_of(memory, "", pattern_replace(memory, &rule->from, asked, rule->to));
    *low = sentence_of(memory, "", pattern_replace(memory, &rule->from, asked, rule->opposite));
}
