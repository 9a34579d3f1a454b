#include <stdbool.h>
#include <stdint.h>

// One node of a tree laid out in document order. Its subtree ends before index `next`.
typedef struct {
  uint32_t start, end, next;
  uint16_t symbol;
  uint8_t field, flags;
} flat_node;

enum { FLAT_NAMED = 1, FLAT_MISSING = 2 };
enum { FLAT_OK, FLAT_TOO_DEEP, FLAT_TOO_SLOW, FLAT_FAILED };

typedef struct {
  flat_node *nodes;
  uint32_t count;
  int status;
  bool has_error;
} flat_tree;

void flat_use_libc_allocator(void);
flat_tree flat_parse(const void *language, const char *source, uint32_t length, uint32_t max_depth, int seconds);
