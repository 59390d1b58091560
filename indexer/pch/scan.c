#include "indexer/pch/scan.h"

#include <string.h>

#include "base/file.h"
#include "base/lexer.h"
#include "base/source.h"
#include "indexer/flags.h"
#include "indexer/mentions.h"

enum {
    DEPTH_LIMIT = 32,
    SAMPLED_HEADERS = 300, /* the first ones are those that all units share */
};

struct scanned_file {
    const char *path;
    bool exists, is_guarded, is_sampled;
    bool sets_features; /* it starts with _GNU_SOURCE or the like */
    id_vec tested;
    string_vec includes; /* as written, with their quotes or brackets */
};

struct unit_scan {
    struct scanner *scanner;
    string_vec quoted_folders, angled_folders;
    struct map seen;
    string_vec *headers;
    struct arena scratch;
};

/* `#pragma once`, `#ifndef X` or `#if !defined(X)`, and then no other condition. */
static bool starts_with_guard(struct lexer lexer)
{
    struct token token = lexer_next_code(&lexer);
    if (token_is_directive(&token, "pragma") || token_is_directive(&token, "ifndef"))
        return true;
    bool is_guard = token_is_directive(&token, "if");
    while ((token = lexer_next_code(&lexer)).in_directive)
        is_guard = is_guard && !token_is(&token, "||");
    return is_guard && token_is_directive(&token, "define");
}

static void read_includes(struct scanned_file *file, const struct strbuf *text, struct arena *arena)
{
    struct lexer lexer = lexer_of(strbuf_text(text), text->length);
    struct lexer start = lexer;
    struct token first = lexer_next_code(&start);
    int depth = file->is_guarded && token_opens_conditional(&first) ? -1 : 0;
    bool in_condition = false;
    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        in_condition = token.in_directive ? in_condition : token_opens_conditional(&token);
        if (in_condition && token.kind == TOKEN_NAME)
            VEC_PUSH_IN(arena, &file->tested, name_hash(token.text, token.length));
        if (depth < 0 && token.text != first.text && !token.in_directive)
            file->is_guarded = false; /* something follows the guard's end */
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        depth += token_opens_conditional(&token) - token_is_directive(&token, "endif");
        if (!file->includes.count && token_is_directive(&token, "define")) {
            token = lexer_next_code(&lexer);
            file->sets_features |= token.kind == TOKEN_NAME && *token.text == '_' &&
                                   memmem(token.text, token.length, "_SOURCE", strlen("_SOURCE"));
        }
        if (depth > 0 || !token_is_directive(&token, "include"))
            continue;
        token = lexer_next_code(&lexer);
        if (token.kind == TOKEN_STRING && token.length > 2)
            VEC_PUSH_IN(arena, &file->includes, arena_strndup(arena, token.text, token.length));
    }
}

static struct scanned_file *scan_file(struct scanner *scanner, const char *path, bool is_main)
{
    struct strmap_entry *entry = strmap_entry(&scanner->files, path);
    if (entry->value)
        return entry->value;
    struct scanned_file *file = entry->value = ARENA_NEW(&scanner->arena, struct scanned_file);
    file->path = entry->key;

    struct strbuf text = {0};
    struct error unreadable;
    file->exists = is_file(path) && source_read(path, &text, NULL, &unreadable);
    file->is_guarded = !is_main && starts_with_guard(lexer_of(strbuf_text(&text), text.length));
    read_includes(file, &text, &scanner->arena);
    strbuf_free(&text);
    return file;
}

static struct scanned_file *find_header(struct unit_scan *scan, const char *includer,
                                        const char *written)
{
    const char *name = arena_strndup(&scan->scratch, written + 1, strlen(written) - 2);
    struct scanned_file *file = NULL;
    if (*written == '"') {
        const char *folder = path_folder(&scan->scratch, includer);
        file = scan_file(scan->scanner, path_join(&scan->scratch, folder, name), false);
    }
    VEC_EACH (folder, *written == '"' ? &scan->quoted_folders : &scan->angled_folders)
        if (!file || !file->exists)
            file = scan_file(scan->scanner, path_join(&scan->scratch, *folder, name), false);
    return file && file->exists ? file : NULL;
}

static void sample_tests(struct unit_scan *scan, struct scanned_file *header)
{
    struct scanner *scanner = scan->scanner;
    if (!header || header->is_sampled || scanner->sampled == SAMPLED_HEADERS)
        return;
    header->is_sampled = true;
    scanner->sampled++;
    VEC_EACH (name, &header->tested)
        map_add(&scanner->tested, *name);
    VEC_EACH (written, &header->includes)
        sample_tests(scan, find_header(scan, header->path, *written));
}

static bool add_includes(struct unit_scan *scan, const struct scanned_file *file, unsigned depth)
{
    VEC_EACH (written, &file->includes) {
        bool is_quoted = **written == '"';
        struct scanned_file *header = find_header(scan, file->path, *written);
        if (!header && is_quoted)
            return false;
        if (!is_quoted)
            sample_tests(scan, header);
        const char *spelling =
            is_quoted ? arena_printf(&scan->scratch, "\"%s\"", header->path) : *written;
        spelling = strmap_entry(&scan->scanner->spellings, spelling)->key;
        if (!map_add(&scan->seen, (uintptr_t)spelling))
            continue;
        /* What is not found is taken for a system header. */
        if (!header || (header->is_guarded && !strpbrk(header->path, "\"\n")))
            VEC_PUSH_IN(&scan->scanner->arena, scan->headers, spelling);
        if (is_quoted && depth < DEPTH_LIMIT)
            add_includes(scan, header, depth + 1);
    }
    return true;
}

bool scan_unit(struct scanner *scanner, const struct unit_command *unit, string_vec *headers)
{
    struct unit_scan scan = {.scanner = scanner, .headers = headers};
    scan.quoted_folders = search_folders(&unit->flags, true, &scan.scratch);
    scan.angled_folders = search_folders(&unit->flags, false, &scan.scratch);
    const struct scanned_file *file = scan_file(scanner, unit->path, true);
    bool is_fit =
        !file->sets_features && !has_flag(&unit->flags, FLAG_GPU) && add_includes(&scan, file, 0);
    map_free(&scan.seen);
    arena_free(&scan.scratch);
    return is_fit;
}

void scanner_free(struct scanner *scanner)
{
    map_free(&scanner->tested);
    strmap_free(&scanner->files);
    strmap_free(&scanner->spellings);
    arena_free(&scanner->arena);
}
