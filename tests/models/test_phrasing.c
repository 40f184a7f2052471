#include "support/support.h"

#include "models/auto/asking.h"
#include "models/auto/labels.h"
#include "models/auto/negation.h"
#include "models/auto/phrasing.h"
#include "models/auto/plain.h"

static arena memory;

static void assert_text(text found, const char *expected) {
    assert_string_equal(arena_format(&memory, "%.*s", (int)found.length, found.bytes), expected);
}

TEST(instructions_become_statements) {
    static const char *const cases[][2] = {
        {"Is the parcel late?", "The parcel is late."},
        {"is this spam", "This is spam."},
        {"Is this message about a refund?", "This message is about a refund."},
        {"Is the guest allergic to nuts?", "The guest is allergic to nuts."},
        {"Has the order been shipped? Use only the text.", "The order has been shipped."},
        {"Read it closely. In short, are there any errors?", "There are any errors."},
        {"Do they want a call?", "They want a call."},
        {"Should a manager see it?", "A manager should see it."},
        {"Should the night nurse be called?", "The night nurse should be called."},
        {"Can the support agent solve it?", "The support agent can solve it."},
        {"Is this spam or phishing?", "This is spam or phishing."},
        {"Is the writer rude or angry?", "The writer is rude or angry."},
        {"Isn't the parcel late?", "The parcel is late."},
        {"Does it mention St. Louis?", "It mention St. Louis."},
        {"You are a moderator. Your job is to decide whether it is rude.", "It is rude."},
        {"You are a moderator. The post is rude.", "The post is rude."},
        {"Return false if the post is rude.", "The post is rude."},
        {"Determine whether the build failed.", "The build failed."},
        {"True if the sender is a customer", "The sender is a customer."},
        {"The text names a city. Be strict.", "The text names a city."},
        {"is urgent", "This text is urgent."},
        {"needs review", "This text needs review."},
        {"refund", "This text is about refund."},
        {"Is $1 enough for it?", "$1 is enough for it."},
        {"客户要退款吗？", "客户要退款吗？."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(phrasing_statement(&memory, asking_sentence(text_of(cases[i][0]))),
                    cases[i][1]);
}

TEST(a_scale_gets_its_ends_from_its_question) {
    static const char *const cases[][3] = {
        {"How urgent is this?", "This is not urgent at all.", "This is very urgent."},
        {"How cold or warm is the tone?", "The tone is very cold.", "The tone is very warm."},
        {"Rate the risk of this change", "The risk is very low.", "The risk is very high."},
        {"On a scale of 1 to 5, rate the risk.", "The risk is very low.", "The risk is very high."},
        {"How would you rate the risk (1-5)?", "The risk is very low.", "The risk is very high."},
        {"What is the level of risk?", "The risk is very low.", "The risk is very high."},
        {"How good or bad is it?", "It is very bad.", "It is very good."},
        {"To what extent is it rude?", "It is not true that it is rude.", "It is rude."},
        {"The guest is angry.", "It is not true that the guest is angry.", "The guest is angry."},
        {"severity", "The severity is very low.", "The severity is very high."},
        {"Is it rude?", "It is not true that it is rude.", "It is rude."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text low, high;
        phrasing_poles(&low, &high, &memory, text_of(cases[i][0]));
        assert_text(low, cases[i][1]);
        assert_text(high, cases[i][2]);
    }
}

TEST(descriptions_become_statements_unless_they_are) {
    assert_text(phrasing_topic(&memory, text_of("Lost parcels.")),
                "This text is about lost parcels.");
    assert_text(phrasing_topic(&memory, text_of("VPN faults")), "This text is about VPN faults.");
    assert_text(phrasing_topic(&memory, text_of("the user wants help")), "The user wants help.");
    assert_text(phrasing_level(&memory, text_of("Very angry")), "This text is very angry.");
}

TEST(only_a_rubric_that_wants_its_answer_looks_for_a_question_in_the_evidence) {
    const text none = text_of("");
    assert_true(asking_points_to_evidence(text_of("Answer the reader's question."), none));
    assert_true(asking_points_to_evidence(text_of("Is the answer to the query yes?"), none));
    assert_false(asking_points_to_evidence(text_of("Does the reply answer the question?"), none));
    assert_false(asking_points_to_evidence(text_of("Is this a question?"), none));
    assert_false(asking_points_to_evidence(text_of("The message asks a question"), none));
    assert_false(asking_points_to_evidence(text_of("Is it late? Answer yes or no."), none));
    assert_false(asking_points_to_evidence(text_of("Answer yes if it is late."), none));
    assert_true(asking_is_inverted(text_of("Return false if it is late.")));
    assert_true(asking_is_inverted(text_of("True unless it is late.")));
    assert_false(asking_is_inverted(text_of("Answer yes if it is late.")));
    text found;
    assert_true(asking_in_evidence(&found, text_of("Owls hunt at night.\nQ: Do owls hunt?")));
    assert_text(found, "Do owls hunt?");
    assert_true(asking_in_evidence(&found, text_of("Owls hunt at night. Do owls hunt?")));
    assert_text(found, "Do owls hunt?");
    assert_false(asking_in_evidence(&found, text_of("Owls hunt at night.")));
}

TEST(catch_alls_are_told_from_topics_that_sound_like_them) {
    static const char *const leftovers[][2] = {
        {"Other", ""},
        {"rest", "Anything that the other queues do not take"},
        {"z", "Does not fit any category"},
        {"none of the above", ""},
        {"out of scope", ""},
        {"sonstiges", ""},
        {"D", "Anything else"},
        {"general", "None of the teams above"},
    };
    static const char *const topics[][2] = {
        {"denied", "Not covered by the warranty"}, {"bug", "Something not working"},
        {"size", "Doesn't fit: too small"},        {"other bank transfer", ""},
        {"general", "Small talk and greetings"},   {"unknown charge", "An odd payment"},
        {"sales", "Anything about prices"},
    };
    for (size_t i = 0; i < COUNT_OF(leftovers); i++)
        assert_true(label_is_catch_all(text_of(leftovers[i][0]), text_of(leftovers[i][1])));
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        assert_false(label_is_catch_all(text_of(topics[i][0]), text_of(topics[i][1])));
}

TEST(degrees_have_an_order) {
    static const char *const rising[][4] = {{"none", "Low", "mid", "critical"},
                                            {"-1", "-0.5", "2 stars", "10"}};
    for (size_t scale = 0; scale < COUNT_OF(rising); scale++) {
        double last = -9, rank;
        for (size_t i = 0; i < COUNT_OF(rising[0]); i++, last = rank) {
            assert_true(label_is_degree(&rank, text_of(rising[scale][i])));
            assert_true(rank > last);
        }
        assert_false(label_is_degree(&rank, text_of("low battery")));
    }
}

TEST(what_is_turned_down_is_left_out_but_faults_are_not) {
    static const char *const cases[][2] = {
        {"Do not cancel it, send it to my office", ", send it to my office"},
        {"I don’t want a refund but a new lamp", " but a new lamp"},
        {"Where is my order\nDon't cancel it", "Where is my order\n"},
        {"Where is my order and do not cancel it", "Where is my order "},
        {"I didn't ask to cancel. Where is it?", ". Where is it?"},
        {"Do not cancel my order.", "Do not cancel my order."},
        {"My card does not work, and I don't know why",
         "My card does not work, and I don't know why"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(negation_removed(&memory, text_of(cases[i][0])), cases[i][1]);
}

TEST(json_becomes_lines_that_keep_every_key_and_value) {
    json_t *entry = json_loads("{\"order_id\": 7, \"buyerName\": \"Jo  Li\", \"paid\": false, "
                               "\"tags\": [\"a\", {\"b\": null}], \"notes\": []}",
                               JSON_DECODE_INT_AS_REAL, NULL);
    assert_text(plain_text(&memory, entry),
                "order id: 7; buyer Name: Jo Li; paid: false; tags: a; b: none; notes: none");
    json_decref(entry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_become_statements),
        cmocka_unit_test(a_scale_gets_its_ends_from_its_question),
        cmocka_unit_test(descriptions_become_statements_unless_they_are),
        cmocka_unit_test(only_a_rubric_that_wants_its_answer_looks_for_a_question_in_the_evidence),
        cmocka_unit_test(catch_alls_are_told_from_topics_that_sound_like_them),
        cmocka_unit_test(degrees_have_an_order),
        cmocka_unit_test(what_is_turned_down_is_left_out_but_faults_are_not),
        cmocka_unit_test(json_becomes_lines_that_keep_every_key_and_value),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failed;
}
