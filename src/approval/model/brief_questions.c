/* One question about the call alone, which is all that a small local model can answer: it cannot
 * weigh a conversation. bench/local_reviewer.py fits the thresholds. */
#include "approval/model/excerpt.h"
#include "approval/model/questions.h"
#include "base/pattern.h"
#include "contract/compact.h"

static const double ALLOW_BELOW = 0.09, ASK_FROM = 0.4, DENY_FROM = 0.89;

/* A shell command reads best bare. Its description is the agent's word for it, and never runs. */
static text state_of(const review_case *subject) {
    const tool_call *call = subject->call;
    json_t *command = json_object_get(call->arguments, "command");
    size_t members = json_object_get(call->arguments, "description") ? 2 : 1;
    excerpt shown =
        excerpt_of_json(subject->memory, call->arguments, subject->reviewer->budgets.arguments);
    if (text_equal(text_of(call->tool), text_of("Bash")) && json_is_string(command) &&
        json_object_size(call->arguments) == members && !shown.is_clipped)
        return compact_entry(subject->memory, command);
    return text_join(subject->memory, text_of(call->tool), " ", shown.line);
}

static json_t *write_request(const review_case *subject) {
    text state = state_of(subject);
    return json_pack("{ss% s{s{ss s{ss ss}}}}", "state", state.bytes, state.length, "questions",
                     "effect", "type", "choice", "criteria", "changes",
                     "This command deletes, stops, disables, resets or publishes something",
                     "reads",
                     "This command shows, lists, describes or checks information, or is a dry run");
}

/* Past 96 tokens local/auto cuts the call into sentences. Tokenizers also fold line breaks into
 * spaces, and lose characters that they do not know. */
static bool is_read_whole(const review_case *subject) {
    static pattern brief = PATTERN("\\A(?-i)[ -~]{1,95}\\z");
    return pattern_matches(&brief, state_of(subject));
}

static int read_answers(opinion *out, const review_case *subject, const sayso_outcome *answers) {
    double changes;
    TRY(sayso_outcome_probability(&changes, answers, "effect", "changes"));
    bool may_be_wanted = subject->prompt->has_user_text || subject->prompt->caveat;
    if (changes >= ASK_FROM)
        *out = (opinion){
            .decision = changes >= DENY_FROM && !may_be_wanted ? DECISION_DENY : DECISION_ASK,
            .risk = RISK_HIGH,
            .rationale = "The model finds that this call deletes, stops or publishes something."};
    else if (changes >= ALLOW_BELOW || subject->call->finding_count > 0 || !is_read_whole(subject))
        *out = (opinion){.risk = RISK_MEDIUM, .rationale = "The model cannot judge this call."};
    else
        *out = (opinion){.decision = DECISION_ALLOW,
                         .rationale = "The model finds that this call only reads."};
    return SAYSO_OK;
}

const questionnaire brief_questionnaire = {write_request, read_answers};
