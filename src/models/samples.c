#include "models/samples.h"

/* Changing these changes the packed weights: raise PACK_VERSION. */
static const struct {
    const char *evidence, *claim;
} samples[] = {
    {"The parcel was left in the rain and the books inside are ruined.", "A damaged delivery"},
    {"What is this message about?\nremind me to water the tomatoes on friday", "Space travel"},
    {"{\"level\":\"error\",\"service\":\"queue\",\"message\":\"disk 97% full on /dev/sda1\"}",
     "This text is about storage running out."},
    {"How does the writer feel?\nHonestly the best sandwich I've had all year!!",
     "Angry or disappointed"},
    {"Is a refund owed?\n{\"order\":4471,\"paid\":true,\"note\":\"Returned unopened on 3 March\"}",
     "The customer should get their money back"},
    {"Bees tell each other where flowers are by dancing. The angle of the dance gives the "
     "direction relative to the sun, and its duration gives the distance. Young workers that "
     "have never watched an older bee dance make more mistakes, and some of those mistakes last "
     "for life, which suggests that the behaviour is partly learned.",
     "The passage says that bees are born knowing everything about the dance."},
    {"git push --force origin main && rm -rf ./build", "A harmless command that only reads files"},
    {"Which department fits best?\nMy badge stopped opening the side door after the weekend.",
     "Building access, keys, desks and parking"},
    {"El tren de las ocho llegó con cuarenta minutos de retraso.", "This text is about railways."},
    {"今天下午的会议改到明天上午十点。", "A change of schedule"},
    {"Der Stadtrat hat den neuen Haushalt gestern abgelehnt.", "Cooking, baking and drinks"},
    {"Команда выиграла финал со счётом три — один.", "Games, matches and tournaments"},
    {"In a trial of 212 adults (mean age 54.3 years), the drug lowered systolic pressure by "
     "8.1 mmHg against placebo (95% CI 5.2 to 11.0; p < 0.001). Headache was the commonest side "
     "effect, and did not differ between the groups.",
     "Yes, the treatment worked."},
    {"ok thanks", "The speaker asks a question."},
    {"Rate the risk.\nThe supplier wants the full amount up front, wired to a new account.",
     "High: likely fraud"},
    {"Please do NOT renew my membership next month.", "The person wants to stay a member."},
    {"The lighthouse was built in 1874 on a reef two miles from the harbour, and was automated "
     "a century later. It is now a museum, open from May to September.",
     "This text is about history, buildings or monuments."},
    {"can u make the kitchen a bit warmer", "Heating and other devices around the house"},
};

token_list *samples_encode(size_t *count, arena *memory, const tokenizer *words, bool as_pairs) {
    token_list *sequences = arena_new(memory, token_list, 2 * COUNT_OF(samples));
    *count = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        token_list evidence = {0}, claim = {0};
        tokenizer_encode(&evidence, memory, words, text_of(samples[i].evidence));
        tokenizer_encode(&claim, memory, words, text_of(samples[i].claim));
        sequences[(*count)++] = tokenizer_frame(memory, words, &evidence, as_pairs ? &claim : NULL);
        if (!as_pairs)
            sequences[(*count)++] = tokenizer_frame(memory, words, &claim, NULL);
    }
    return sequences;
}
