#include "flatten.h"

#include <stdlib.h>
#include <time.h>

// The part of tree-sitter's C API used here. The Go binding supplies the
// symbols, but cgo cannot reach a header in another module.
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;
  void *decode;
} TSInput;

void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse(void *, const void *, TSInput);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// The binding sends every allocation back through Go, which costs a third of the parse.
void flat_use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

typedef struct {
  const char *source;
  uint32_t length;
  time_t deadline;
  bool late;
} reader;

enum { CHUNK = 4096 };

// Small chunks, and an end of file once late, are what holds the parser to a deadline.
static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *count) {
  (void)point;
  reader *r = payload;
  r->late = r->late || time(NULL) > r->deadline;
  if (r->late || offset >= r->length) {
    *count = 0;
    return "";
  }
  *count = r->length - offset < CHUNK ? r->length - offset : CHUNK;
  return r->source + offset;
}

static int flatten(flat_tree *out, TSTreeCursor *cursor, uint32_t max_depth) {
  // While a node is open, its `next` holds the index of its parent.
  uint32_t parent = 0, depth = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    if (!ts_node_is_extra(node) || ts_node_is_error(node)) {
      uint32_t index = out->count++;
      out->nodes[index] = (flat_node){
          ts_node_start_byte(node), ts_node_end_byte(node), index + 1, ts_node_symbol(node),
          (uint8_t)ts_tree_cursor_current_field_id(cursor),
          (ts_node_is_named(node) ? FLAT_NAMED : 0) | (out->has_error && ts_node_is_missing(node) ? FLAT_MISSING : 0)};
      if (ts_tree_cursor_goto_first_child(cursor)) {
        if (++depth > max_depth) return FLAT_TOO_DEEP;
        out->nodes[index].next = parent;
        parent = index;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (!ts_tree_cursor_goto_parent(cursor)) return FLAT_OK;
      uint32_t closed = parent;
      parent = out->nodes[closed].next;
      out->nodes[closed].next = out->count;
      depth--;
    }
  }
}

flat_tree flat_parse(const void *language, const char *source, uint32_t length, uint32_t max_depth, int seconds) {
  flat_tree out = {.status = FLAT_FAILED};
  reader input = {source, length, time(NULL) + seconds, false};
  void *parser = ts_parser_new();
  void *tree = ts_parser_set_language(parser, language)
                   ? ts_parser_parse(parser, NULL, (TSInput){.payload = &input, .read = read_chunk})
                   : NULL;
  ts_parser_delete(parser);
  if (!tree) return out;

  TSNode root = ts_tree_root_node(tree);
  if (input.late) {
    out.status = FLAT_TOO_SLOW;
  } else if ((out.nodes = malloc(sizeof(flat_node) * ts_node_descendant_count(root)))) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    out.has_error = ts_node_has_error(root);
    out.status = flatten(&out, &cursor, max_depth);
    ts_tree_cursor_delete(&cursor);
  }
  ts_tree_delete(tree);
  return out;
}
