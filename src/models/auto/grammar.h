/* English word classes, as pieces of regular expressions. */
#ifndef SAYSO_MODELS_AUTO_GRAMMAR_H
#define SAYSO_MODELS_AUTO_GRAMMAR_H

#define BE "(?:is|are|was|were|am|has|have|had)"
#define DO "(?:do|does|did)"
#define MODAL "(?:can|could|will|would|should|shall|may|might|must)"
#define AUXILIARY "(?:" BE "|" DO "|" MODAL ")"
#define NEGATED_AUXILIARY "(?:" AUXILIARY "n['’]t|can['’]t|won['’]t)"
#define DETERMINER                                                                                 \
    "(?:the|an?|any|this|that|these|those|my|our|your|their|his|her|its|all|some|every)"
#define PRONOUN "(?:it|there|he|she|they|we|i|you|(?:any|some|every)(?:one|body|thing))"
/* Words that cannot go on with a subject, and so start what is said of it. */
#define PREDICATE                                                                                  \
    "(?:" DETERMINER "|about|in|on|at|for|from|with|to|by|as|under|over|still|already|also|ever|"  \
    "really|too|very|more|less|not|be|been|being|likely|able|\\w+ed|\\w+ing)\\b"

#endif
