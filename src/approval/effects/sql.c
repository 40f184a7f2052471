#include <ctype.h>
#include <string.h>

#include "approval/effects/languages.h"
#include "approval/effects/wildcards.h"

static const char CLIENT_LISTINGS[] =
    ".tables|.schema|.schema *|.indexes|.indexes *|.databases|.dbinfo|"
    "\\\\d|\\\\d[+ ]*|\\\\d[tinvsfxup]*|\\\\l|\\\\l+|\\\\conninfo";
static const char QUERIES[] = "select|show|describe|desc|explain|with|pragma|exists";
static const char DESTROYING[] =
    "drop|delete|truncate|update|alter|revoke|kill|shutdown|purge|pg_terminate_backend|pg_drop_*";
static const char CHANGING[] =
    "insert|create|grant|set|reset|flush|copy|call|do|merge|replace|vacuum|reindex|"
    "rename|lock|stop|system|attach|load|optimize|refresh|exec|execute";
static const char SECRET[] = "*passw*|*secret*|*token*|*api_key*|*credential*|pg_shadow|pg_authid|"
                             "authentication_string|*conninfo*";
static const char UNCLEAR[] =
    "into|for|analyze|analyse|procedure|nextval|table|insert|merge|create|execute|call|copy";
static const char BEFORE_PARENTHESIS[] =
    "count|sum|avg|min|max|round|abs|length|lower|upper|coalesce|nullif|ifnull|cast|date|datetime|"
    "strftime|now|"
    "date_trunc|extract|substr|substring|trim|concat|group_concat|typeof|version|sqlite_version|"
    "database|"
    "current_database|pg_size_pretty|pg_*_size|pg_is_in_recovery|row_number|over|in|as|and|or|not|"
    "on|exists|"
    "select|from|join|where|distinct|using|table_info|index_list|foreign_key_list";
static const char PRAGMAS[] =
    "table_info|table_list|index_list|foreign_key_list|integrity_check|quick_check|database_list";
static const char CATALOGS[] =
    "information_schema.*|pg_stat_*|pg_tables|pg_indexes|pg_class|pg_database|pg_locks|"
    "pg_namespace|pg_extension|pg_replication_slots|pg_roles|system.tables|system.parts";

typedef struct {
    review *review;
    bool local;
    const char *first, *previous; /* words of the statement */
    bool in_tables, table_due;
} statement;

static void note_word(statement *s, const char *word, char next) {
    review *r = s->review;
    bool first = !s->first;
    s->first = first ? word : s->first;
    bool lists = is_one_of_any_case(s->first, "show|describe|desc");
    if (!lists && is_one_of_any_case(word, DESTROYING))
        hazard(r, RISK_HIGH, "The SQL has `%s`, which can destroy data or cut off access.",
               shown(r, word));
    else if (first && is_one_of_any_case(word, CHANGING))
        hazard(r, RISK_MEDIUM, "The SQL has `%s`, which changes the database.", shown(r, word));
    else if (is_one_of_any_case(word, SECRET))
        hazard(r, RISK_MEDIUM, "The SQL names `%s`, which may hold secrets.", shown(r, word));

    doubt_if(r, isdigit((unsigned char)word[0]) && word[strspn(word, "0123456789.")]); /* 1from */
    doubt_if(r, first && !is_one_of_any_case(word, QUERIES));
    doubt_if(r, lists ? is_one_of_any_case(word, "user|users|variables|all")
                      : is_one_of_any_case(word, UNCLEAR));
    doubt_if(r, next == '(' && !is_one_of_any_case(word, BEFORE_PARENTHESIS));
    doubt_if(r, is_one_of_any_case(s->previous, "pragma") && !is_one_of_any_case(word, PRAGMAS));
    doubt_if(r, s->table_due && !lists &&
                    (s->local ? strchr(word, '.') != NULL : !is_one_of_any_case(word, CATALOGS)));
    s->table_due = is_one_of_any_case(word, "from|*join");
    s->in_tables =
        s->table_due || (s->in_tables && !is_one_of_any_case(word, "where|group|order|limit"));
    s->previous = word;
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (length > 0 && at[length] == '.'))
        length++;
    return length;
}

static void review_sql(review *r, argument sql, bool local) {
    /* Dialects differ on backslashes, comments and dollar quotes, which could hide a statement. */
    bool one_command = sql.text[0] && !strpbrk(sql.text + 1, "\\`\n;|");
    doubt_if(r, sql.computed || !sql.text[0]);
    if (one_command && is_one_of(sql.text, CLIENT_LISTINGS))
        return;
    if (is_one_of(sql.text, ".sh*|.sy*|.restore*|\\\\!*|\\\\copy*"))
        hazard(r, RISK_MEDIUM,
               "Tells a database client to run a command, or to replace or export data.");
    doubt_if(r, strpbrk(sql.text, "\\`$#@[") || strstr(sql.text, "--") || strstr(sql.text, "/*"));
    statement s = {r, local, .previous = ""};
    for (const char *at = sql.text; *at;) {
        size_t length = word_length(at);
        if (length > 0 && !afford_words(r, 1))
            return;
        if (length > 0) {
            note_word(&s, copy_of(r, (text){at, length}),
                      at[length + strspn(at + length, " \t\r\n")]);
        } else if (*at == '\'' || *at == '"') {
            length = 1 + strcspn(at + 1, *at == '"' ? "\"" : "'");
            doubt_if(r, !at[length] || *at == '"' || s.table_due || !s.first ||
                            is_one_of_any_case(s.first, "desc*|show"));
            length += at[length] != '\0';
        } else if (*at == ';') {
            s = (statement){r, local, .previous = ""};
        } else {
            doubt_if(r, (unsigned char)*at > '~' || !(isspace((unsigned char)*at) ||
                                                      (s.first && isprint((unsigned char)*at))));
            doubt_if(r, *at == '(' && s.table_due);
            s.table_due |= *at == ',' && s.in_tables;
        }
        at += length ? length : 1;
    }
}

void language_sql(const scope *s, argument statements) {
    review_sql(s->review, statements, false);
}

void language_local_sql(const scope *s, argument statements) {
    review_sql(s->review, statements, true);
}
