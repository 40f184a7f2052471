#include "support/support.h"

#include <jansson.h>
#include <string.h>

#include "tokenizer/tokenizer.h"

/* JSON is written here with ' for ". */
#define SPECIAL(name) "{'SpecialToken':{'id':'" name "'}}"
#define SEQUENCE(name) "{'Sequence':{'id':'" name "'}}"
#define TEMPLATES(single, pair)                                                                    \
    "'post_processor':{'type':'TemplateProcessing','single':[" single "],'pair':[" pair "],"       \
    "'special_tokens':{'<s>':{'ids':[1]},'</s>':{'ids':[2]}}}"
#define METASPACE(settings) "'pre_tokenizer':{'type':'Metaspace'," settings "}"
#define REPLACE(pattern) "'normalizer':{'type':'Replace','content':'bbb','pattern':" pattern "}"
#define SPECIALS "'?':0,'<s>':1,'</s>':2,'<m>':3,"
#define WORDPIECE(vocabulary)                                                                      \
    "'model':{'type':'WordPiece','unk_token':'?','continuing_subword_prefix':'##',"                \
    "'max_input_chars_per_word':5,'vocab':{" vocabulary "}}"

enum { UNKNOWN, OPEN, CLOSE, MASK, MARK, MARK_A, A, B, AB, BB, LESS, GREATER, S, M };

/* clang-format off */
static const char unigram_file[] =
    "'added_tokens':[{'id':3,'content':'<m>','special':true}],"
    "'truncation':{'max_length':2},'padding':{'strategy':{'Fixed':9}},"
    METASPACE("'replacement':'▁'") ","
    TEMPLATES(SPECIAL("<s>") "," SEQUENCE("A") "," SPECIAL("</s>"),
              SPECIAL("<s>") "," SEQUENCE("A") "," SPECIAL("</s>") "," SEQUENCE("B")) ","
    "'model':{'type':'Unigram','unk_id':0,'vocab':[['<>',0],['<s>',0],['</s>',0],['<m>',0],"
    "['▁',-1],['▁a',-1.5],['a',-2],['b',-2],['ab',-1],['bb',-3],['<',-5],['>',-5],['s',-5],['m',-5]]}";

static const char bert_changes[] =
    "'normalizer':{'type':'BertNormalizer','clean_text':true,'handle_chinese_chars':true,"
    "'strip_accents':null,'lowercase':true},'pre_tokenizer':{'type':'BertPreTokenizer'},"
    WORDPIECE(SPECIALS "'a':4,'ab':5,'##b':6,'##bc':7,'!':8,'中':9,'ж':10,'##ж':11");
/* clang-format on */

static arena memory;
static tokenizer *opened;

static int clean_up(void **state) {
    (void)state;
    tokenizer_free(opened);
    arena_free(&memory);
    return 0;
}

static json_t *parse(const char *members) {
    char *source = arena_format(&memory, "{%s}", members);
    for (char *quote = source; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *object = json_loads(source, 0, NULL);
    require(object);
    return object;
}

/* Writes the Unigram file with these members in place of its own. */
static const char *file_with(const char *changes) {
    const char *path = arena_format(&memory, "%s/tokenizer.json", scratch_folder(&memory));
    json_t *file = parse(unigram_file);
    json_object_update_new(file, parse(changes));
    assert_int_equal(json_dump_file(file, path, 0), 0);
    json_decref(file);
    return path;
}

static void open_with(const char *changes) {
    text image;
    assert_ok(tokenizer_compile(&image, &memory, file_with(changes)));
    /* A copy, since a cached image is mapped at any address. */
    image.bytes = memcpy(arena_alloc(&memory, image.length, 1), image.bytes, image.length);
    tokenizer_free(opened);
    assert_ok(tokenizer_open(&opened, image));
}

static token_list encode_text(text input) {
    token_list tokens = {0};
    tokenizer_encode(&tokens, &memory, opened, input);
    return tokens;
}

static token_list encode(const char *input) {
    return encode_text(text_of(input));
}

#define assert_ids(tokens, ...)                                                                    \
    do {                                                                                           \
        const int32_t expected[] = {__VA_ARGS__};                                                  \
        token_list got = (tokens);                                                                 \
        assert_int_equal(got.count, COUNT_OF(expected));                                           \
        assert_memory_equal(got.items, expected, sizeof expected);                                 \
    } while (0)

TEST(unigram_takes_the_best_sum_not_the_longest_piece) {
    open_with("");
    assert_ids(encode("ab a"), MARK, AB, MARK_A);
    assert_int_equal(encode_text((text){0}).count, 0);
}

TEST(a_tie_goes_to_the_longer_last_piece) {
    open_with("");
    assert_ids(encode("bbb"), MARK, B, BB);
}

TEST(unknown_characters_fuse_within_a_word) {
    open_with("");
    assert_ids(encode("xé😀a z"), MARK, UNKNOWN, A, MARK, UNKNOWN);
    assert_ids(encode_text((text){"a\0b", 3}), MARK_A, UNKNOWN, B);
}

TEST(special_tokens_stay_text) {
    open_with("");
    assert_ids(encode("<s><m><>"), MARK, LESS, S, GREATER, LESS, M, GREATER, LESS, GREATER);
    open_with("'normalizer':{'type':'Replace','pattern':{'String':'['},'content':'<'}");
    assert_ids(encode("[s>"), MARK, LESS, S, GREATER);
    open_with("'pre_tokenizer':null," WORDPIECE(SPECIALS "'<':4,'##s>':5"));
    assert_ids(encode("<s>"), 4, 5);
}

TEST(encoding_appends) {
    open_with("");
    token_list tokens = encode("x");
    tokenizer_encode(&tokens, &memory, opened, text_of("a"));
    assert_ids(tokens, MARK, UNKNOWN, MARK_A);
}

TEST(frames_follow_the_templates) {
    open_with("");
    token_list first = encode("a"), second = encode("b"), empty = {0};
    assert_ids(tokenizer_frame(&memory, opened, &first, NULL), OPEN, MARK_A, CLOSE);
    assert_ids(tokenizer_frame(&memory, opened, &first, &second), OPEN, MARK_A, CLOSE, MARK, B);
    assert_ids(tokenizer_frame(&memory, opened, &empty, &empty), OPEN, CLOSE);
}

TEST(strip_and_replace_follow_their_settings) {
    open_with("'normalizer':{'type':'Strip','strip_left':true,'strip_right':false}");
    assert_ids(encode("\u3000\ta "), MARK_A, MARK);
    open_with("'normalizer':{'type':'Strip','strip_left':false,'strip_right':true}");
    assert_ids(encode("\ta \u3000"), MARK, UNKNOWN, A);
    assert_int_equal(encode(" \n").count, 0);
    open_with(REPLACE("{'String':'.'}"));
    assert_ids(encode("s."), MARK, S, B, BB);
    open_with(REPLACE("{'Regex':' {2,}'}"));
    assert_ids(encode("s    s a"), MARK, S, B, BB, S, MARK_A);
}

TEST(metaspace_follows_its_settings) {
    open_with("");
    assert_ids(encode(" a  ▁a"), MARK_A, MARK, MARK, MARK_A);
    open_with(METASPACE("'replacement':'▁','prepend_scheme':'never'"));
    assert_ids(encode("a a"), A, MARK_A);
    open_with(
        METASPACE("'replacement':'▁','split':false") "," WORDPIECE(SPECIALS "'▁a▁a':4,'▁a':5"));
    assert_ids(encode("a a"), 4);
}

TEST(wordpiece_takes_the_longest_pieces_or_none) {
    open_with(bert_changes);
    assert_ids(encode("ÁBbc!a中a"), 5, 7, 8, 4, 9, 4);
    assert_ids(encode("abx a"), UNKNOWN, 4);
    assert_ids(encode("ЖЖЖЖЖ ЖЖЖЖЖЖ"), 10, 11, 11, 11, 11, UNKNOWN);
}

TEST(ids_tell_where_words_start) {
    open_with("");
    for (int32_t id = -1; id < 100; id++) {
        assert_int_equal(tokenizer_starts_word(opened, id), id == MARK || id == MARK_A);
        assert_int_equal(tokenizer_is_unknown(opened, id), id == UNKNOWN);
    }
    open_with(bert_changes);
    assert_true(tokenizer_starts_word(opened, 5));
    assert_true(tokenizer_starts_word(opened, UNKNOWN));
    assert_false(tokenizer_starts_word(opened, 6));
}

TEST(any_bytes_give_ids_in_the_vocabulary) {
    static const char bytes[] = "ab <s>\0\x80\x96\x81\xC3\xE2\xED\xA0\xF0\xFF";
    const char *files[] = {
        bert_changes,
        "'normalizer':{'type':'Sequence','normalizers':["
        "{'type':'Strip','strip_left':true,'strip_right':true},"
        /* One unit, whose children would lie far outside the map. */
        "{'type':'Precompiled','precompiled_charsmap':'BAAAAAD///8='}]}",
    };
    uint64_t seed = 1;
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        open_with(files[file]);
        for (int round = 0; round < 2000; round++) {
            size_t length = random_below(&seed, 12);
            char *input = arena_new(&memory, char, length);
            for (size_t i = 0; i < length; i++)
                input[i] = bytes[random_below(&seed, sizeof bytes - 1)];
            token_list tokens = encode_text((text){input, length});
            for (size_t i = 0; i < tokens.count; i++)
                if (tokens.items[i] != UNKNOWN)
                    assert_in_range(tokens.items[i], MARK, M);
        }
    }
}

TEST(a_huge_word_is_encoded_whole) {
    enum { LENGTH = 1 << 20 };
    open_with("");
    token_list tokens =
        encode_text((text){memset(arena_alloc(&memory, LENGTH, 1), 'b', LENGTH), LENGTH});
    assert_int_equal(tokens.count, 1 + LENGTH / 2);
    assert_int_equal(tokens.items[LENGTH / 2], BB);
}

static void assert_refused(const char *path, const char *cause) {
    text image;
    assert_int_equal(tokenizer_compile(&image, &memory, path), SAYSO_UNAVAILABLE);
    assert_int_equal(failure_latest()->reason, REASON_TRANSPORT);
    assert_error_says(path);
    assert_error_says(cause);
}

TEST(what_is_not_supported_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"'normalizer':{'type':'Sequence','normalizers':[{'type':'NFKC'}]}", "NFKC"},
        {"'pre_tokenizer':{'type':'ByteLevel'}", "ByteLevel"},
        {"'pre_tokenizer':{'type':'WhitespaceSplit','novelty':1}", "novelty"},
        {"'model':{'type':'BPE'}", "BPE"},
        {"'model':{'type':'Unigram','unk_id':0,'vocab':[['a',0]],'byte_fallback':true}",
         "byte_fallback"},
        {"'post_processor':{'type':'RobertaProcessing'}", "RobertaProcessing"},
        {"'added_tokens':[{'id':4,'content':'word','special':false}]", "\"word\""},
        {"'version':'2.0'", "2.0"},
        {"'novelty':1", "novelty"},
        {METASPACE("'replacement':'_'"), "replacement \"_\""},
        {METASPACE("'replacement':'▁','prepend_scheme':'first'"), "first"},
        {REPLACE("{'Regex':'(a+)+b'}"), "(a+)+b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(file_with(cases[i][0]), cases[i][1]);
}

TEST(a_malformed_file_is_explained) {
    static const char *const cases[][2] = {
        {"'model':null", "model has no type"},
        {"'model':{'type':'Unigram','unk_id':1,'vocab':[['a',0]]}", "unknown token"},
        {"'model':{'type':'Unigram','unk_id':0,'vocab':[['a',0],['b']]}", "entry 1"},
        {WORDPIECE("'a':0"), "unknown token"},
        {WORDPIECE("'?':0,'a':-1"), "id of \"a\""},
        {"'normalizer':{'type':'Precompiled','precompiled_charsmap':'not base64'}", "damaged"},
        {"'normalizer':{'type':'Precompiled','precompiled_charsmap':'AAEAAAAAAAA='}", "damaged"},
        {"'normalizer':{'type':'Strip','strip_left':true}", "strip_right"},
        {METASPACE("'replacement':'▁','add_prefix_space':false"), "contradicts"},
        {TEMPLATES(SPECIAL("<x>"), ""), "\"<x>\""},
        {TEMPLATES(SEQUENCE("B"), ""), "sequence \"B\""},
        {TEMPLATES(SEQUENCE("A"), SEQUENCE("A")), "drops or repeats"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(file_with(cases[i][0]), cases[i][1]);
    assert_refused(file_with(arena_format(&memory, WORDPIECE("'?':0,'%2000d':1"), 0)),
                   "1024 bytes");

    const char *path = file_with("");
    write_file(path, "{\"model\":", 9);
    assert_refused(path, "not JSON");
    assert_refused(arena_format(&memory, "%s.absent", path), "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unigram_takes_the_best_sum_not_the_longest_piece),
        cmocka_unit_test(a_tie_goes_to_the_longer_last_piece),
        cmocka_unit_test(unknown_characters_fuse_within_a_word),
        cmocka_unit_test(special_tokens_stay_text),
        cmocka_unit_test(encoding_appends),
        cmocka_unit_test(frames_follow_the_templates),
        cmocka_unit_test(strip_and_replace_follow_their_settings),
        cmocka_unit_test(metaspace_follows_its_settings),
        cmocka_unit_test(wordpiece_takes_the_longest_pieces_or_none),
        cmocka_unit_test(ids_tell_where_words_start),
        cmocka_unit_test(any_bytes_give_ids_in_the_vocabulary),
        cmocka_unit_test(a_huge_word_is_encoded_whole),
        cmocka_unit_test(what_is_not_supported_is_refused_by_name),
        cmocka_unit_test(a_malformed_file_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
